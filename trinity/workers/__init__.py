"""Workers, which take queued tasks and run them."""
