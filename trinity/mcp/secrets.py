"""What a reply to another program must not repeat: keys that an agent was given, and commands from config."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress

from trinity import sensitive
from trinity.agents import cli_string
from trinity.config import jsonfile, paths
from trinity.engine.context import Context
from trinity.errors import TrinityError


def known(context: Context) -> list[str]:
    """From our environment, the server's token, and each agent's variables and command."""
    named = list(os.environ.items())
    with suppress(TrinityError, OSError):  # a broken config must not keep a result from its reader
        named.append(("token", (jsonfile.read_text(os.path.join(paths.state_dir(), "mcp-token")) or "").strip()))
        for provider in context.registry.all():
            named += [*provider.env.items(), *_options(provider.argv)]
    return sensitive.values(named)


def commands(context: Context) -> dict[str, str]:
    """The checks that the config names, as the bus records them, each with the key that names it."""
    found = {}
    with suppress(TrinityError, OSError):
        config = context.registry.config
        found[" && ".join(config.setting("worktree", "setup")[0].texts())] = "worktree.setup"
        found.update((text, f"verify[{n}]") for n, text in enumerate(config.setting("verify")[0].texts()))
    return {cli_string.masked(text): key for text, key in found.items() if text}


def _options(argv: Sequence[str]) -> Iterator[tuple[str, str]]:
    """`--name value`, `--name=value` and `NAME=value`."""
    for word, following in zip(argv, [*argv[1:], ""]):
        name, equals, value = word.partition("=")
        if equals:
            yield name, value
        elif word.startswith("-") and not following.startswith("-"):
            yield word, following
