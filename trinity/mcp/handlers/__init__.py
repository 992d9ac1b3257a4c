"""What each tool does: call one function of the layers below, and shape what it returns."""
