"""The command line: each command parses its arguments, calls the layers below, and prints the result."""
