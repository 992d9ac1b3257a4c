"""Making a value fit in one reply, giving up as little as will do and saying what."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from trinity import limits
from trinity.mcp import bounds
from trinity.mcp.wire import Json, as_text

# These repeat what the caller has sent or another field holds, so they are cut first.
_ECHOES = ("prompt", "task", "system_prompt")
_SHORTEST = 100
_ROOM_FOR_A_TAIL = 1000


class Cut(NamedTuple):
    characters: int
    nulls: bool = True
    entries: int | None = None


def fitted(value: object) -> tuple[object, str]:
    """The value, and a note if lists in it have lost entries. Texts go first, then null fields, then entries."""
    if _fits(value):
        return value, ""
    nulls = _fits(_cut(value, Cut(_SHORTEST)))
    if nulls or _fits(_cut(value, Cut(_SHORTEST, False))):
        characters = _largest(_SHORTEST, lambda count: _fits(_cut(value, Cut(count, nulls))))
        return _cut(value, Cut(characters, nulls)), ""
    entries = _largest(1, lambda count: _fits(_cut(value, Cut(_SHORTEST, False, count))))
    return _cut(value, Cut(_SHORTEST, False, entries)), f"Only the first {entries} entries of a list fit in a reply."


def _fits(value: object) -> bool:
    return len(as_text(value).encode()) <= bounds.REPLY_BYTES


def _largest(least: int, fits: Callable[[int], bool]) -> int:
    most = bounds.REPLY_BYTES
    while least < most:
        middle = (least + most + 1) // 2
        least, most = (middle, most) if fits(middle) else (least, middle - 1)
    return least


def _cut(value: object, cut: Cut) -> object:
    if isinstance(value, list):
        return [_cut(each, cut) for each in value[: cut.entries]]
    if isinstance(value, str):
        return value if len(value) <= 2 * cut.characters else value[: 2 * cut.characters] + "…"
    if not isinstance(value, dict):
        return value
    fields: Json = {}
    shortened = []
    for name, each in value.items():
        room = min(cut.characters, limits.LISTED_CHARACTERS) if name in _ECHOES else cut.characters
        if isinstance(each, str) and len(each) > room:
            fields[name] = _ends(each, room, _whereabouts(value, name))
            shortened.append(name)
        elif cut.nulls or each not in (None, []):
            fields[name] = _cut(each, cut)
    if shortened:
        earlier = value.get("truncated")
        fields["truncated"] = list(
            dict.fromkeys(map(str, [*(earlier if isinstance(earlier, list) else ()), *shortened]))
        )
    return fields


def _ends(text: str, room: int, whereabouts: str) -> str:
    if room < _ROOM_FOR_A_TAIL:
        return text[:room] + "…"
    return f"{text[: room // 2]}\n\n[... cut here{whereabouts} ...]\n\n{text[-(room // 2) :]}"


def _whereabouts(fields: Json, name: str) -> str:
    if name in ("result", "error") and fields.get("output_file"):
        return f"; the whole output is in {fields['output_file']}"
    if fields.get("path"):
        return f"; the whole is in {fields['path']}"
    if "read" in fields:
        return f"; `trinity inbox {fields.get('target_agent')} --all` gives it whole"
    return f"; `trinity status {fields['id']}` gives it whole" if "id" in fields else ""
