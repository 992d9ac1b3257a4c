"""What each release has stored, for every later build to open. `record.py` says how to add a release."""
