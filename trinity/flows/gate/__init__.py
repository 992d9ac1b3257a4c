"""The acceptance gate: work, review, checks and fix rounds."""
