"""Which agents exist, how each is called and how its output reads. Nothing here starts a process."""
