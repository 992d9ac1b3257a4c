"""Review panels: showing a change to reviewers, running them, and writing their reports."""
