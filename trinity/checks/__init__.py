"""A project's checks: finding them, and telling whether a change has altered them."""
