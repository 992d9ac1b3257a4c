"""Bringing accepted changes onto a branch, each checked together with what is there."""
