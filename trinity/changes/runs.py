"""The checkpoints around one run. They lie in its folder, which is named after its task."""

from __future__ import annotations

import hashlib
import json
import os
import shutil
import tempfile
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import NamedTuple

from trinity import files, limits
from trinity.changes import change, checkpoint, history, losses, places, transaction
from trinity.changes.change import Change
from trinity.changes.checkpoint import Checkpoint
from trinity.changes.compare import compare
from trinity.changes.disk import Copies, File
from trinity.changes.losses import Losses
from trinity.config import jsonfile, paths
from trinity.errors import TrinityError
from trinity.model import ChangedFile

BEFORE, AFTER, CHANGE, _REPORT = (f"checkpoint-{name}.json" for name in ("before", "after", "change", "report"))
_OVERLAPS, _HELD = "overlaps", "objects"
# Stands among the runs that may have made an edit, for whoever else uses the checkout.
_ANYONE = "anyone"
_PAUSE = "pause-"


class RunChanges(NamedTuple):
    changes: tuple[ChangedFile, ...]
    warnings: list[str]


def begin(root: str, folder: str, ours: Sequence[str], is_alive: Callable[[str], bool] | None) -> None:
    """`is_alive` tells of another run's folder whether it still runs. Without it, this is no run, only a watch."""
    with suppress(TrinityError):
        transaction.recover()
    with Copies.opened() as copies:
        shared = paths.private_dir(_checkout_folder(root))
        if is_alive:
            _meet_others(shared, folder, is_alive)
        recent = os.path.join(shared, "recent.json")
        taken = checkpoint.take(root, copies, ours, recent=checkpoint.load(recent))
        checkpoint.save(os.path.join(folder, BEFORE), taken)
        checkpoint.save(recent, taken)
    history.hold(root, os.path.join(folder, _HELD))


def _checkout_folder(root: str) -> str:
    return places.folder("checkouts", hashlib.sha256(os.fsencode(root)).hexdigest()[:16])


def _meet_others(shared: str, folder: str, is_alive: Callable[[str], bool]) -> None:
    """Each run at work in a checkout has a link in `shared`. Two that meet there note each other."""
    with jsonfile.locked(os.path.join(shared, "runs")):
        for other in [os.readlink(entry.path) for entry in os.scandir(shared) if entry.is_symlink()]:
            if not os.path.isdir(other):
                files.delete(os.path.join(shared, os.path.basename(other)))
                continue
            _note_overlap(other, folder)  # even a lost run: it has yet to take its second checkpoint
            if is_alive(other):
                _note_overlap(folder, other)
        os.symlink(folder, os.path.join(shared, os.path.basename(folder)))


def _note_overlap(folder: str, other: str) -> None:
    with open(os.open(os.path.join(folder, _OVERLAPS), os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600), "w") as file:
        file.write(f"{os.path.basename(other)}\n")


def _overlapping(folder: str) -> list[str]:
    with suppress(FileNotFoundError), open(os.path.join(folder, _OVERLAPS), encoding="ascii") as file:
        return [os.path.join(os.path.dirname(folder), name) for name in file.read().split()]
    return []


def watch_folder(folder: str) -> str:
    """For a run in a worktree, that of the checkpoints of the checkout that it is meant to leave alone."""
    return os.path.join(folder, "checkout")


def pause(folder: str, ours: Sequence[str]) -> list[str]:
    """Begin a time in which the run does nothing. Returns the folder to `end` after it, if the run has a checkpoint.

    It counts as another run that overlaps, which may have written any file.
    """
    before = checkpoint.load(os.path.join(folder, BEFORE))
    if before is None:
        return []
    other = tempfile.mkdtemp(prefix=_PAUSE, dir=folder)
    begin(before.root, other, ours, None)
    return [other]


def _pauses(folder: str) -> list[str]:
    return [entry.path for entry in os.scandir(folder) if entry.name.startswith(_PAUSE) and entry.is_dir()]


@contextmanager
def so_far(folder: str, ours: Sequence[str]) -> Iterator[str]:
    """The folder of a run that began with this one and has just ended."""
    with tempfile.TemporaryDirectory(dir=folder) as other:
        shutil.copy(os.path.join(folder, BEFORE), other)
        end(other, ours)
        yield other


def end(
    folder: str,
    ours: Sequence[str],
    written: Callable[[str], Collection[str]] = lambda _: (),
    until: float | None = None,
    drafts: Callable[[], Collection[str]] = tuple,
) -> RunChanges | None:
    """None if the run had no first checkpoint. It is safe to repeat.

    `written` gives the full paths that a run's own tools wrote. No edit later than the time `until` is the run's.
    `drafts` gives the files in which the run replaced only what its flow's earlier runs wrote.
    """
    with suppress(FileNotFoundError), open(os.path.join(folder, _REPORT), encoding="ascii") as file:
        listed, warnings = json.load(file)
        return RunChanges(tuple(ChangedFile(*each) for each in listed), warnings)
    before = checkpoint.load(os.path.join(folder, BEFORE))
    if before is None:
        return None
    try:
        with Copies.opened() as copies:
            after = checkpoint.take(before.root, copies, ours, before)
            found, warnings = compare(before, after, copies, os.path.join(folder, _HELD))
            found, others = _shared_out(found, folder, before, after, written)
            found = found if until is None else _not_after(found, until)
            checkpoint.save(os.path.join(folder, AFTER), after)
            checkpoint.save(os.path.join(folder, CHANGE), found)
            lost = losses.of(found, copies)
            if any(lost) and (own := drafts()):
                lost = Losses(*([path for path in listed if path not in own] for listed in lost))
            report = _report(os.path.basename(folder), found, lost, others, warnings)
            checkpoint.save(os.path.join(folder, _REPORT), report)
    finally:
        files.delete(os.path.join(_checkout_folder(before.root), os.path.basename(folder)))
    files.delete(os.path.join(folder, _HELD))
    return report


def _report(task_id: str, found: Change, lost: Losses, others: Sequence[str], about_git: Sequence[str]) -> RunChanges:
    unclear, told = [each.path for each in found.edits if each.shared_with], {*lost.discarded, *lost.overwritten}
    warnings = losses.sentences(lost, f"trinity undo {task_id}{' --all' if told.intersection(unclear) else ''}")
    warnings += about_git
    if others:
        warnings.append(f"It overlapped with task {losses.named(others)} in this checkout.")
    if unclear:
        step = f"`trinity diff {task_id} --all` shows them."
        warnings.append(f"These edits may be someone else's, and are not counted: {losses.named(unclear)}. {step}")
    own = found.own().edits
    if hidden := [each.path for each in own if each.ignored and each.old and each.new and each.path not in told]:
        warnings.append(f"Files that git ignores were edited, and are in no diff: {losses.named(hidden)}.")
    listed = tuple(each.listed for each in own if not each.ignored)
    if len(listed) > limits.CHANGES:
        step = f"`trinity diff {task_id}` has them all."
        warnings.append(f"Only {limits.CHANGES} of {len(listed)} changed files are listed. {step}")
    return RunChanges(listed[: limits.CHANGES], warnings)


def _not_after(found: Change, until: float) -> Change:
    """Mark the edits that were made after a time. That of a deletion is its folder's, or later."""

    def is_later(path: str) -> bool:
        path = os.path.join(found.root, path.rstrip("/"))
        while not os.path.lexists(path):
            path = os.path.dirname(path)
        return os.lstat(path).st_ctime > until

    return found._replace(
        edits=tuple(each._replace(shared_with=(_ANYONE,)) if is_later(each.path) else each for each in found.edits),
        staged=tuple(
            each._replace(shared_with=(_ANYONE,)) if is_later(".git/index") else each for each in found.staged
        ),
    )


def _shared_out(
    found: Change, folder: str, before: Checkpoint, after: Checkpoint, written: Callable[[str], Collection[str]]
) -> tuple[Change, list[str]]:
    """Mark each edit that another run may have made, and name the runs that overlapped.

    An edit is this run's if it was made while no other ran, or if only this agent's own tools wrote the file.
    """
    spans, pauses = dict(_spans(folder, before, after)), _pauses(folder)
    wrote = {each: written(each) for each in (folder, *spans)} if spans else {}

    def rivals(path: str, version: Callable[[Checkpoint, str], object]) -> tuple[str, ...]:
        full = os.path.join(found.root, path)
        meanwhile = [other for other, (start, stop) in spans.items() if version(start, path) != version(stop, path)]
        if meanwhile and full in wrote[folder]:
            meanwhile = [other for other in meanwhile if other in pauses or full in wrote[other]]
        return tuple(_ANYONE if other in pauses else os.path.basename(other) for other in meanwhile)

    edits = {each.path: each for each in found.edits}

    def on_disk(taken: Checkpoint, path: str) -> object:
        if path in taken.files:
            return _content(taken.files[path])
        # It was as that checkpoint's commit has it.
        if taken.heads == before.heads:
            return _content(edits[path].committed)
        return _content(edits[path].new) if taken.heads == after.heads and path not in after.files else taken.heads

    def in_index(taken: Checkpoint, path: str) -> object:
        return taken.staged.get(path, taken.heads[""])

    marked = found._replace(
        edits=tuple(each._replace(shared_with=rivals(each.path, on_disk)) for each in found.edits),
        staged=tuple(each._replace(shared_with=rivals(each.path, in_index)) for each in found.staged),
    )
    return marked, [os.path.basename(other) for other in spans if other not in pauses]


def _content(file: File | None) -> object:
    return file and (file.mode, file.blob or (file.size, file.modified))


def _spans(folder: str, before: Checkpoint, after: Checkpoint) -> Iterator[tuple[str, tuple[Checkpoint, Checkpoint]]]:
    """For each other run, the checkpoints between which both were at work."""
    for other in (*_overlapping(folder), *_pauses(folder)):
        if began := checkpoint.load(os.path.join(other, BEFORE)):
            ended = checkpoint.load(os.path.join(other, AFTER)) or after
            start, stop = (began if began.at > before.at else before), (ended if ended.at < after.at else after)
            if start.at < stop.at:
                yield other, (start, stop)


def change_of(folders: Sequence[str], everything: bool = False) -> Change | None:
    """What these runs changed together. With `everything`, also what others may have changed meanwhile."""
    loaded = {folder: found for folder in folders if (found := change.load(os.path.join(folder, CHANGE)))}
    own = {folder: each if everything else each.own(map(os.path.basename, folders)) for folder, each in loaded.items()}

    def by_time_of(name: str) -> list[Change]:
        return [own[folder] for folder in sorted(own, key=lambda each: os.stat(os.path.join(each, name)).st_mtime_ns)]

    return change.joined(by_time_of(BEFORE), by_time_of(AFTER)) if own else None
