"""Reading a provider's `cli` string. No shell is involved."""

from __future__ import annotations

import os
import re
import shlex

_VARIABLE = r"\$(?:\{(\w+)\}|(\w+))"
_SECRET = r"""(?x)
    ( (?i:key|token|secret|password|auth)["']? (?:[=:]\s*|\s+) | (?i:bearer)\s+ | (?<![\w-])[A-Z_][A-Z0-9_]*= )
    (?: "[^"$]+" | '[^']+' | (?![-$"'])[^\s"']+ )
    | (?<=://) [^/\s:@]+:[^/\s]+ (?=@) | \b(?:sk-|gh[pousr]_)[\w-]{8,}
"""


def expand(word: str) -> str:
    return os.path.expandvars(os.path.expanduser(word))


def split(cli: str) -> tuple[dict[str, str], tuple[str, ...]]:
    """The leading `NAME=value` words, and the command. Raises ValueError for an open quote."""

    # A variable may hold several words, but a home folder with a space in it is one.
    def fill(match: re.Match[str]) -> str:
        name = match[1] or match[2]
        return match[0] if name == "HOME" else os.environ.get(name, match[0])

    def fill_home(match: re.Match[str]) -> str:
        return os.path.expanduser("~") if "HOME" in match.groups() else match[0]

    words = shlex.split(re.sub(_VARIABLE, fill, cli))
    words = [re.sub(_VARIABLE, fill_home, os.path.expanduser(word)) for word in words]
    env = {}
    while words and re.match(r"[A-Za-z_]\w*=", words[0]):
        name, _, value = words.pop(0).partition("=")
        env[name] = os.path.expanduser(value)
    return env, tuple(words)


def masked(cli: str) -> str:
    """`cli` without the values that look like keys."""
    return re.sub(_SECRET, lambda match: f"{match[1] or ''}***", cli)
