"""The keys that an agent was given, and might therefore repeat in its output."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from trinity.errors import TrinityError
from trinity.flows.context import Context

_NAME = r"(?i)(^|[_-]|api)(key|token|secret|password|passwd|credentials?|auth|headers)$"
_WITHIN = r"(?i)\bbearer +([^\s'\"]+)|://[^/\s:@]+:([^/\s]+)@"
# Anything shorter would also match ordinary words.
_SHORTEST = 8


def known(context: Context) -> list[str]:
    """From our environment, and from each agent's variables and command. Longest first, as one may hold another."""
    named = list(os.environ.items())
    with suppress(TrinityError, OSError):  # a broken config must not keep a result from its reader
        for provider in context.registry.all():
            named += [*provider.env.items(), *_options(provider.argv)]
    found = {value for name, value in named if re.search(_NAME, name)}
    found.update("".join(groups) for _, value in named for groups in re.findall(_WITHIN, value))
    return sorted((each for each in found if len(each) >= _SHORTEST and not os.path.exists(each)), key=len)[::-1]


def _options(argv: Sequence[str]) -> Iterator[tuple[str, str]]:
    """`--name value`, `--name=value` and `NAME=value`."""
    for word, following in zip(argv, [*argv[1:], ""]):
        name, equals, value = word.partition("=")
        if equals:
            yield name, value
        elif word.startswith("-") and not following.startswith("-"):
            yield word, following
