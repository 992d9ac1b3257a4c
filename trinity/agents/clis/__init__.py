"""One module per known CLI: its flags for each access level, and how its events read."""
