"""What users set up: paths, the project, trinity.json, trust and resume pointers."""
