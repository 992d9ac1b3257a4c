"""The evidence of a task, as one bundle."""
