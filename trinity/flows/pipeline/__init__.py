"""Pipelines: steps from a file, each given the results of those before it."""
