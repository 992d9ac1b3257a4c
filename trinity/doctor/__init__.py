"""Checks of the installation. None of them starts an agent."""
