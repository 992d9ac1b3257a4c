"""What can be told of a provider without running it."""

from __future__ import annotations

import os

from trinity.agents import environment
from trinity.agents.provider import Provider
from trinity.model import Access

SHORT_TIMEOUT = 60


def notes(provider: Provider) -> list[str]:
    """What is worth knowing about a usable provider. Names of variables only, never their values."""
    found = [f"endpoint {host}" for host in environment.endpoint_hosts(provider, os.environ)]
    if stripped := [name for name in environment.denied(provider, os.environ) if name not in provider.env]:
        found.append(f"runs without {', '.join(stripped)}")
    if provider.refusal(Access.EDIT):
        found.append("runs only with full access")
    if provider.timeout and provider.timeout < SHORT_TIMEOUT:
        found.append(f"its timeout of {provider.timeout:g}s is too short for most work")
    return found
