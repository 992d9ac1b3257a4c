"""`diff` and `undo`, which may name an instance in place of a task."""

from __future__ import annotations

from typing import NamedTuple

from trinity.changes.change import Change
from trinity.engine.context import Context
from trinity.flows import undo as undoing
from trinity.zc import instances


class Undone(NamedTuple):
    name: str
    redone: bool
    change: Change
    left: list[str]  # there is no copy, or git ignores it and it has changed again
    unclear: list[str]  # left, as it may be someone else's

    @property
    def revert(self) -> str:
        return f"trinity undo {self.name}{'' if self.redone else ' --redo'}"

    def as_json(self) -> dict[str, object]:
        return {
            "id": self.name,
            "undone": not self.redone,
            "checkout": self.change.root,
            "files": [each.listed._asdict() for each in self.change.edits],
            "staged": [each.path for each in self.change.staged],
            "left": self.left + self.unclear,
            "revert": self.revert,
        }


def find(context: Context, word: str) -> undoing.UndoTarget:
    return undoing.find(context, instances.id_of(context, word), instances.worktree_of(context, word, by_id=False))


def undo(context: Context, word: str, everything: bool = False, redo: bool = False) -> Undone:
    work = find(context, word)
    change, left = undoing.undo(context, work, everything, redo)
    return Undone(work.name, redo, change, left, [] if everything or redo else undoing.unclear(work))
