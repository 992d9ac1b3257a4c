"""One task: creating it, starting it, waiting for it, cancelling it, and its outcome."""
