"""Taking a change out of a checkout, putting it back, and bringing one in. Each is one merge, made all or nothing."""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import Any, NamedTuple

from trinity.changes import losses, merge, places, transaction
from trinity.changes.change import Change, from_json, joined
from trinity.changes.disk import FOLDER, Copies, Disk
from trinity.errors import TrinityError


class Merged(NamedTuple):
    """What has been done in the checkout with one task's or worktree's change."""

    applied: Change | None = None
    undone: Change | None = None  # what undoing it did


class Done(NamedTuple):
    change: Change
    left: list[str]  # paths that stay as they are


class ConflictError(TrinityError):
    def __init__(self, paths: Sequence[str], step: str) -> None:
        super().__init__(
            f"The change does not fit the checkout, which is as it was. It conflicts in {losses.named(paths)}. {step}"
        )


def record(name: str) -> str:
    return places.folder("merged", f"{name}.json")


def names() -> list[str]:
    folder = places.folder("merged")
    return [name.removesuffix(".json") for name in os.listdir(folder)] if os.path.isdir(folder) else []


def merged(name: str) -> Merged:
    stored: Any = transaction.load(record(name)) or ()
    return Merged(*(each and from_json(each) for each in stored))


def undo(name: str, change: Change) -> Done:
    """What has been undone already is not undone again."""
    with transaction.alone_in(change.root) as copies:
        so_far = merged(name)
        earlier = [so_far.undone] if so_far.undone else []
        done = {each.path for undone in earlier for each in undone.edits}
        unstaged = {each.path for undone in earlier for each in undone.staged}
        wanted = change._replace(
            edits=tuple(each for each in change.edits if each.path not in done),
            staged=tuple(each for each in change.staged if each.path not in unstaged),
        )
        step = f"Take your later edits out of the way, or undo it by hand from `trinity diff {name}`."
        made = _plan(wanted.reversed, copies, step)
        transaction.commit(made.change, copies, record(name), so_far._replace(undone=joined([*earlier, made.change])))
    return made


def redo(name: str) -> Done:
    undone = merged(name).undone
    if undone is None:
        raise TrinityError(f"{name} has not been undone, so there is nothing to put back.")
    with transaction.alone_in(undone.root) as copies:
        so_far = merged(name)
        made = _plan(
            (so_far.undone or Change(undone.root, None)).reversed, copies, "Take your later edits out of the way."
        )
        transaction.commit(made.change, copies, record(name), so_far._replace(undone=None))
    return made


def apply(name: str, change: Change, copies: Copies, again: bool) -> Done:
    """Call it inside `transaction.alone_in`. With `again`, this very change has been applied before."""
    so_far = merged(name)
    earlier = so_far.applied if so_far.applied and not so_far.undone and so_far.applied.root == change.root else None
    if earlier and again:
        # A merge may not see that it is there, where the user has edited it since. Only what was reset comes again.
        disk, replaced = Disk(change.root), {each.path: each.old for each in earlier.edits}
        edits = (
            e for e in change.edits if any(disk.holds(e.path, was) for was in (e.old, replaced.get(e.path, e.old)))
        )
        change = change._replace(edits=tuple(edits))
    made = _plan(change, copies, "Take your edits there out of the way, or merge it by hand.")
    if made.change.edits or not earlier:
        transaction.commit(made.change, copies, record(name), Merged(joined([*filter(None, [earlier]), made.change])))
    return made


def _plan(wanted: Change, copies: Copies, step: str) -> Done:
    """A file of which there is no copy is left. So is an ignored one with a conflict: programs keep writing those."""
    left = {each.path for each in wanted.edits if not each.reversed.kept or (each.old and each.old.mode == FOLDER)}
    ignored = {each.path for each in wanted.edits if each.ignored}
    while True:
        edits = tuple(each for each in wanted.edits if each.path not in left)
        change, conflicts = merge.plan(wanted._replace(edits=edits), copies)
        if not conflicts:
            return Done(change, sorted(left))
        if fatal := [path for path in conflicts if path not in ignored - left]:
            raise ConflictError(fatal, step)
        left.update(conflicts)
