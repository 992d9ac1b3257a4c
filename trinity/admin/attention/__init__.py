"""What needs the user: `status` without an id, and `notify`."""
