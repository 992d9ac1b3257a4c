"""Reading a provider's `cli` string. No shell is involved."""

from __future__ import annotations

import os
import re
import shlex

_VARIABLE = r"\$(?:\{(\w+)\}|(\w+))"
# What gives a name its value: `NAME=`, `--option `, a header's or JSON's colon, or a scheme of authorization.
_NAMED = r"""(?x) (?<![\w-]) (?: (?P<scheme>(?i:bearer)|Basic)\s+ | (?P<option>--?[\w-]+)\s+ | (?P<name>[\w-]+)["']?=
    | (?<=["'])(?P<quoted>[\w-]+)["']?:\s* | (?P<header>[\w-]+):\s+ )"""
_VALUE = r"""(?x) "[^"$]+" | '[^']+' | (?![-$"']) (?:(?i:bearer|basic|token)\s+(?!\$))? [^\s"']+"""
_SECRET_NAME = r"""(?x) ( (?:\b|_)(pat|pass|pwd?|auth|dsn|keys) | key|token|secrets?|passw(or)?d|passphrase|credentials?
    | authorization|cookie|webhook ) (\b|_|\d) (?!(file|path|dir|sock)$|with_)"""
_PLAIN = r"(?i)true|false|yes|no|on|off|\d{1,3}|(bearer|basic|token)"
_KEY = r"(?<=://)[^/\s:@]+:[^/\s]+(?=@)|\b(?:sk-|gh[pousr]_|github_pat_|glpat-|xox[abprs]-)[\w-]{8,}"


def expand(word: str) -> str:
    return os.path.expandvars(os.path.expanduser(word))


def variables(text: str) -> list[str]:
    """The names of those that `text` refers to."""
    return [braced or bare for braced, bare in re.findall(_VARIABLE, text)]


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
    """`cli` without the values that may be secrets, by their names or their form."""
    shown, done, read = [], 0, 0
    for named in re.finditer(_NAMED, cli):
        if named.start() < done:
            continue
        name = re.sub("(?<=[a-z])(?=[A-Z])|-", "_", named[named.lastgroup or 0]).lower()
        by_name = named["scheme"] or re.search(_SECRET_NAME, name)
        by_form = named["name"] and named["name"].isupper() and named.start() >= read
        if (by_name or by_form) and (value := re.compile(_VALUE).match(cli, named.end())):
            read = value.end()
            if not re.fullmatch(_PLAIN, value[0]) if by_name else _looks_random(value[0]):
                shown += [cli[done : named.end()], "***"]
                done = value.end()
    return re.sub(_KEY, "***", "".join(shown) + cli[done:])


def _looks_random(value: str) -> bool:
    """A long run of letters and digits together is no word, path or version."""
    return any(not (run.isalpha() or run.isdigit()) for run in re.findall(r"[a-zA-Z0-9]{16,}", value))
