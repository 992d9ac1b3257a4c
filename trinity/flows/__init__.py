"""Work of several steps: panels, gates and pipelines, and the loop that moves them on."""
