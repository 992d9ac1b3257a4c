"""Taking a change out of a checkout, putting it back, and bringing one in. Each is one merge, made all or nothing."""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import Any, NamedTuple

from trinity import files
from trinity.changes import losses, merge, places, transaction
from trinity.changes.change import Change, from_json, joined
from trinity.changes.disk import Copies, same
from trinity.config import project
from trinity.errors import TrinityError
from trinity.git import status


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
    return [os.path.basename(path).removesuffix(".json") for path in files.children(places.folder("merged"))]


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


def redo(name: str, here: str) -> Done:
    undone = merged(name).undone
    if undone is None:
        raise TrinityError(f"{name} has not been undone, so there is nothing to put back.")
    root = where_it_is_now(undone, here).root
    with transaction.alone_in(root) as copies:
        so_far = merged(name)  # again, as another command may have redone it meanwhile
        wanted = (so_far.undone or Change(root, None))._replace(root=root).reversed
        made = _plan(wanted, copies, "Take your later edits out of the way.")
        transaction.commit(made.change, copies, record(name), so_far._replace(undone=None))
    return made


def apply(name: str, change: Change, copies: Copies) -> Done:
    """Call it inside `transaction.alone_in`."""
    so_far = merged(name)
    earlier = so_far.applied if so_far.applied and not so_far.undone else change._replace(edits=())
    made = _plan(change, copies, "Take your edits there out of the way, or merge it by hand.")
    # For `undo`, this adds to what was applied before, except in a file that has been reset or edited since.
    found = {each.path: each.old for each in made.change.edits}
    earlier = earlier._replace(edits=tuple(e for e in earlier.edits if same(e.new, found.get(e.path, e.new))))
    transaction.commit(made.change, copies, record(name), Merged(joined([earlier, made.change])))
    return made


def where_it_is_now(change: Change, here: str) -> Change:
    """If its checkout has been moved, it is the one that holds the folder `here`, provided that has its commit."""
    found = project.find(here)
    moved = not os.path.isdir(change.root) and found.git_dir and change.head
    return change._replace(root=found.top) if moved and status.sizes(found.top, [change.head or ""], {}) else change


def _plan(wanted: Change, copies: Copies, step: str) -> Done:
    """A file of which there is no copy is left. So is an ignored one with a conflict: programs keep writing those."""
    left = {each.path for each in wanted.edits if not (each.kept and each.reversed.kept)}
    ignored = {each.path for each in wanted.edits if each.ignored}
    while True:
        edits = tuple(each for each in wanted.edits if each.path not in left)
        change, conflicts = merge.plan(wanted._replace(edits=edits), copies)
        if not conflicts:
            return Done(change, sorted(left))
        if fatal := [path for path in conflicts if path not in ignored - left]:
            raise ConflictError(fatal, step)
        left.update(conflicts)
