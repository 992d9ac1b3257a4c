"""What makes a flow of several tasks go on without its caller."""
