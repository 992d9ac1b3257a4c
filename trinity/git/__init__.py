"""Every call of git."""
