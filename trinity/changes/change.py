"""A change: each file's version before and after. It needs only its copies, and no repository."""

from __future__ import annotations

import json
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from trinity.changes.disk import File, same
from trinity.git.status import Blob
from trinity.model import ChangedFile
from trinity.text import storable


class Edit(NamedTuple):
    path: str
    old: File | None
    new: File | None
    committed: File | None = None  # where this differs from `old`, there was uncommitted work
    ignored: bool = False  # by git, so it is shown in no diff
    shared_with: tuple[str, ...] = ()  # other runs that were at work, and may have made it

    @property
    def reversed(self) -> Edit:
        return self._replace(old=self.new, new=self.old)

    @property
    def kept(self) -> bool:
        """Whether there is a copy of the version that it replaced."""
        return self.old is None or self.old.blob is not None

    @property
    def listed(self) -> ChangedFile:
        return ChangedFile(storable(self.path), "added" if not self.old else "modified" if self.new else "deleted")


class Staged(NamedTuple):
    """An edit to the index."""

    path: str
    old: Blob | None
    new: Blob | None
    discarded: bool = False  # `old` was neither committed nor on disk, and was unstaged
    shared_with: tuple[str, ...] = ()

    @property
    def reversed(self) -> Staged:
        return self._replace(old=self.new, new=self.old)


class Change(NamedTuple):
    root: str
    head: str | None  # the commit that was checked out at its end
    edits: tuple[Edit, ...] = ()
    staged: tuple[Staged, ...] = ()

    @property
    def paths(self) -> set[str]:
        return {each.path for each in self.edits} | {each.path for each in self.staged}

    def own(self, tasks: Iterable[str] = ()) -> Change:
        """Without what a run other than those of `tasks` may have done."""
        ours = set(tasks)
        return self._replace(
            edits=tuple(each for each in self.edits if ours.issuperset(each.shared_with)),
            staged=tuple(each for each in self.staged if ours.issuperset(each.shared_with)),
        )

    @property
    def reversed(self) -> Change:
        return self._replace(
            edits=tuple(each.reversed for each in self.edits), staged=tuple(each.reversed for each in self.staged)
        )


def joined(by_start: Sequence[Change], by_end: Sequence[Change] = ()) -> Change:
    """Several changes as one. If they overlapped, `by_end` has them in the order in which they ended."""
    by_end = by_end or by_start
    first = {each.path: each for change in reversed(by_start) for each in change.edits}
    last = {each.path: each for change in by_end for each in change.edits}
    edits = (
        first[path]._replace(new=each.new, ignored=each.ignored or first[path].ignored) for path, each in last.items()
    )
    was = {each.path: each.old for change in reversed(by_start) for each in change.staged}
    now = {each.path: each for change in by_end for each in change.staged}
    return by_end[-1]._replace(
        edits=tuple(sorted((each for each in edits if not same(each.old, each.new)), key=lambda each: each.path)),
        staged=tuple(each._replace(old=was[path]) for path, each in now.items() if was[path] != each.new),
    )


def from_json(stored: list[Any]) -> Change:
    root, head, edits, staged = stored
    return Change(
        root,
        head,
        tuple(
            Edit(path, old and File(*old), new and File(*new), committed and File(*committed), ignored, tuple(others))
            for path, old, new, committed, ignored, others in edits
        ),
        tuple(
            Staged(path, old and Blob(*old), new and Blob(*new), lost, tuple(others))
            for path, old, new, lost, others in staged
        ),
    )


def load(path: str) -> Change | None:
    with suppress(FileNotFoundError, ValueError), open(path, encoding="ascii") as file:
        return from_json(json.load(file))
    return None
