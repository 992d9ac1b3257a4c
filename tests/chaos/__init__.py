"""The fault campaign. docs/faults.md describes it."""
