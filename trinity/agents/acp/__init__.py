"""A client of the Agent Client Protocol, version 1. Only `client.py` does any I/O."""
