"""Managed git worktrees, in which an agent works without touching the checkout."""
