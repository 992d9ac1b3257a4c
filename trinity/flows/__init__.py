"""What Trinity does, as the one API that every front end calls."""
