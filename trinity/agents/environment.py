"""Running an agent in a worktree."""

from __future__ import annotations

import shutil
from collections.abc import Mapping

from trinity.agents.provider import Provider


def with_variables(provider: Provider, env: Mapping[str, str] | None) -> Provider:
    """`provider` with a worktree's variables. Those of its own config win."""
    if not (env and provider.argv):
        return provider
    # The new PATH has folders that the agent can write to, so its own program is found without them.
    program = "/" not in provider.argv[0] and shutil.which(provider.argv[0], path=provider.env.get("PATH"))
    return provider._replace(argv=(program or provider.argv[0], *provider.argv[1:]), env={**env, **provider.env})
