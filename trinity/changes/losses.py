"""Which of a change's edits cost the user work that was in no commit."""

from __future__ import annotations

import difflib
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import islice
from typing import NamedTuple

from trinity import limits, sensitive
from trinity.changes import kinds
from trinity.changes.change import Change, Edit
from trinity.changes.disk import Copies, File, same
from trinity.text import one_line

_MOST_NAMED = 20
_MOST_COMPARED = 200
_ALIKE = 0.66  # the share of two lines' characters that must match
Lines = Counter[bytes]


class Losses(NamedTuple):
    discarded: list[str]  # deleted, or put back as it was committed
    overwritten: list[str]  # replaced by something new, which the task may well have asked for
    for_good: list[str]  # those of both of which there is no copy
    removed: list[str]  # folders that an install or a build makes again


def of(change: Change, copies: Copies) -> Losses:
    found = Losses([], [], [], [])
    at_stake = [each for each in change.edits if not same(each.old, each.committed)]
    moved = _Moved(change.edits if at_stake else (), copies)
    for edit in at_stake:
        if edit.ignored and kinds.is_replaceable(edit.path):
            found.removed.extend([] if edit.new else [edit.path])
        elif (discarded := _is_discarded(edit, moved, copies)) is not None:
            (found.discarded if discarded else found.overwritten).append(edit.path)
            found.for_good.extend([] if edit.kept else [edit.path])
    found.discarded.extend(each.path for each in change.staged if each.discarded and each.path not in found.discarded)
    return found


class _Moved:
    """What the change has put anywhere. Work that was only moved is not lost."""

    def __init__(self, edits: Sequence[Edit], copies: Copies) -> None:
        self.files = {_identity(each.new) for each in edits if each.new}
        self.lines: Lines = Counter()
        room = limits.IGNORED_BYTES
        for each in edits:
            if each.new and not same(each.new, each.committed) and (room := room - each.new.size) > 0:
                self.lines.update((_lines(each.new, copies) or Counter()) - (_lines(each.old, copies) or Counter()))


def _identity(file: File) -> object:
    return file.blob or (file.size, file.modified)


def _is_discarded(edit: Edit, moved: _Moved, copies: Copies) -> bool | None:
    """False if the user's work was overwritten, and None if it is still there."""
    if edit.old is None:  # the user had deleted it
        return same(edit.new, edit.committed) or None
    if edit.path.endswith("/"):
        return True
    if _identity(edit.old) in moved.files:
        return None
    committed, old, new = (_lines(each, copies) for each in (edit.committed, edit.old, edit.new))
    gone_or_reset = edit.new is None or same(edit.new, edit.committed)
    private = edit.ignored and sensitive.has_secret_name(edit.path)
    if committed is None or old is None or new is None:
        emptied = not edit.kept and edit.new and 2 * edit.new.size < edit.old.size
        return bool(gone_or_reset or private or emptied) or (None if edit.ignored and edit.kept else False)
    added, removed = old - committed, committed - old
    missing = list(((added & (old - new)) - moved.lines).elements())
    if not gone_or_reset and not private and len(missing) <= _MOST_COMPARED:  # a line that was corrected is not lost
        written = list(islice(new - old, _MOST_COMPARED))
        missing = [line for line in missing if not difflib.get_close_matches(line[:200], written, 1, _ALIKE)]
    if added and 2 * len(missing) < sum(added.values()):
        return None
    is_back = not removed - (new - old)
    if gone_or_reset or (edit.committed and is_back and (added or removed)):
        return True
    return private or (False if added and not edit.ignored else None)


def _lines(file: File | None, copies: Copies) -> Lines | None:
    """Without their spaces, which a formatter may change. None for what is large, binary or was not kept."""
    if file is None:
        return Counter()
    data = copies.read(file.blob) if file.blob and file.size <= limits.IGNORED_FILE_BYTES else b"\0"
    return None if b"\0" in data else Counter(filter(None, (b"".join(row.split()) for row in data.splitlines())))


def named(names: Sequence[str], most: int = _MOST_NAMED, shorten: Callable[[str], str] = one_line) -> str:
    more = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(map(shorten, names[:most])) + more


def sentences(found: Losses, undo: str) -> list[str]:
    """`undo` is the command that takes the change back."""
    said = []
    for verb, paths in (("discarded", found.discarded), ("overwritten", found.overwritten)):
        if kept := [path for path in paths if path not in found.for_good]:
            said.append(f"Uncommitted work was {verb} in {named(kept)}. `{undo}` brings it back.")
    if found.for_good:
        said.append(
            f"Deleted, moved or overwritten, and too large for the checkpoint to bring back: {named(found.for_good)}."
        )
    if found.removed:
        said.append(f"Removed, and to be installed or built again: {named(found.removed)}.")
    return said
