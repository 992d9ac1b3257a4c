"""Editing the flags that a user wrote in a `cli` string."""

from __future__ import annotations

from collections.abc import Collection, Sequence


def _name(arg: str) -> str:
    return arg.partition("=")[0] if arg.startswith("-") else ""


def has(args: Sequence[str], *names: str) -> bool:
    return any(_name(arg) in names for arg in args)


def value(args: Sequence[str], *names: str) -> str:
    """What the last of these flags is set to."""
    pairs = zip(args, (*args[1:], ""))
    return next(reversed([arg.partition("=")[2] or following for arg, following in pairs if _name(arg) in names]), "")


def without(
    args: Sequence[str], switches: Collection[str] = (), valued: Collection[str] = (), lists: Collection[str] = ()
) -> tuple[str, ...]:
    """`args` less some flags: `switches` take no value, `valued` at most one, `lists` any number."""
    kept: list[str] = []
    values_to_drop = 0
    for arg in args:
        if values_to_drop and not arg.startswith("-"):
            values_to_drop -= 1
            continue
        name = _name(arg)
        values_to_drop = len(args) if name in lists else int(name in valued and "=" not in arg)
        # A bare `--` would turn the flags that we add into a prompt.
        if arg != "--" and not any(name in names for names in (switches, valued, lists)):
            kept.append(arg)
    return tuple(kept)


def replaced(args: Sequence[str], value: str | None, *names: str) -> tuple[str, ...]:
    """`args`, with `value` for a flag that has these names. With no value, the user's own stays."""
    return tuple(args) if value is None else (*without(args, valued=names), names[0], value)


def after(args: Sequence[str], *subcommands: str) -> tuple[str, ...]:
    """`args` less the subcommand, so that it can be put first whether or not the user wrote it."""
    position = next((n for n, arg in enumerate(args) if arg in subcommands), len(args))
    return (*args[:position], *args[position + 1 :])
