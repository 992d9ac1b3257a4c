"""What each tool does: call a flow, and shape what it returns."""
