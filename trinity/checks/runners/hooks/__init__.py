"""Code that runs inside a check. It is copied beside the reports, and imports nothing else of Trinity."""
