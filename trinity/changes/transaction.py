"""Making a change in a checkout: all of it or none, whatever stops this process.

A journal in the state folder says what is being replaced. The new files are written beside the checkout's, and
renamed into place. Renaming the journal then commits the change. One that is still there is rolled back, by this
process or by the next command. Where a branch moves with the files, that is the last step, and commits the change.
"""

from __future__ import annotations

import fcntl
import json
import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from trinity import files
from trinity.changes import checkpoint, places
from trinity.changes.change import Change, Edit, Staged, from_json
from trinity.changes.disk import EXECUTABLE, SYMLINK, Copies, Disk, File
from trinity.config import jsonfile, paths
from trinity.errors import TrinityError
from trinity.git import status
from trinity.git.branches import BranchMove
from trinity.git.run import git
from trinity.text import one_line


@contextmanager
def alone_in(root: str) -> Iterator[Copies]:
    """Be the only one of Trinity's commands that changes this checkout's files."""
    if not os.path.isdir(root):
        raise TrinityError(f"The checkout {root} is gone. Put it back, and run this again.")
    recover()
    with jsonfile.flocked(root, fcntl.LOCK_EX), Copies.opened() as copies:
        yield copies


def commit(change: Change, copies: Copies, record: str, value: object, move: BranchMove | None = None) -> None:
    """Make `change`, and in the same step save `value` for `load(record)`. Call it inside `alone_in`."""
    journal = os.path.join(paths.private_dir(places.folder("journals")), f"{os.urandom(6).hex()}.json")
    paths.private_dir(os.path.dirname(record))
    try:
        checkpoint.save(journal, [change, value, *([move, record] if move else [])])
        aside = _aside(change.root, journal)
        if change.edits:
            os.mkdir(aside, 0o700)
            with open(os.path.join(aside, ".gitignore"), "w", encoding="ascii") as file:
                file.write("*\n")
        for number, edit in enumerate(change.edits):
            if edit.new:
                _write(edit.new, os.path.join(aside, f"new-{number}"), copies)
        _exchange(change.root, change.edits, aside)
        _stage(change.root, change.staged, copies)
        files.delete(aside)
        if move:
            move.make(change.root)
        os.replace(journal, record)
    except BaseException as error:
        _roll_back(journal, copies)
        if isinstance(error, OSError):
            raise TrinityError(f"Nothing was changed in {change.root}: {error.strerror}.") from None
        raise


def load(record: str) -> object:
    with suppress(FileNotFoundError), open(record, encoding="ascii") as file:
        return json.load(file)[1]
    return None


def recover() -> None:
    """Roll back what killed commands have left half done."""
    for journal in places.journals():
        if change := _journalled(journal):
            try:
                with jsonfile.flocked(change.root, fcntl.LOCK_EX), Copies.opened() as copies:
                    _roll_back(journal, copies)
            except (OSError, TrinityError) as error:
                step = "Mend that, and the next command goes on with it."
                raise TrinityError(
                    f"An interrupted change to {change.root} is not yet rolled back: {error}. {step}"
                ) from None


def _journalled(journal: str) -> Change | None:
    with suppress(FileNotFoundError), open(journal, encoding="ascii") as file:
        return from_json(json.load(file)[0])
    return None


def _aside(root: str, journal: str) -> str:
    """A folder on the checkout's own file system, from which files can be renamed."""
    return os.path.join(root, f".trinity-merge-{os.path.basename(journal).partition('.')[0]}")


def _write(file: File, path: str, copies: Copies) -> None:
    assert file.blob
    if file.mode == SYMLINK:
        os.symlink(copies.read(file.blob), os.fsencode(path))
        return
    descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o777 if file.mode == EXECUTABLE else 0o666)
    with open(descriptor, "wb") as target, open(copies.path(file.blob), "rb") as source:
        if file.permissions is not None:
            os.fchmod(descriptor, file.permissions)
        shutil.copyfileobj(source, target)


def _exchange(root: str, edits: Sequence[Edit], aside: str) -> None:
    """Only renames, so that a full disk cannot stop it half-way. Deletions go first, to make room."""
    for number, edit in sorted(enumerate(edits), key=lambda pair: pair[1].new is not None):
        if edit.old:
            facts = os.lstat(os.path.join(root, edit.path))
            if (facts.st_size, facts.st_mtime_ns) != (edit.old.size, edit.old.modified):
                raise TrinityError(f"Nothing was changed: {one_line(edit.path)} was being edited. Run this again.")
            os.rename(os.path.join(root, edit.path), os.path.join(aside, f"old-{number}"))
        if edit.new:
            _put(os.path.join(aside, f"new-{number}"), os.path.join(root, edit.path))
    for edit in edits:
        if not edit.new:
            _remove_empty_parents(root, edit.path)


def _put(source: str, path: str) -> None:
    os.makedirs(os.path.dirname(path), exist_ok=True)
    if os.path.isdir(path) and not os.path.islink(path):
        for folder, _, _ in os.walk(path, topdown=False):
            os.rmdir(folder)
    if os.path.lexists(path):  # such as another case of its name
        raise TrinityError(f"Nothing was changed: {one_line(path)} is in the way. Move it, and run this again.")
    os.rename(source, path)


def _remove_empty_parents(root: str, path: str) -> None:
    """As git does. The current folder stays, as a shell is standing in it."""
    with suppress(OSError):
        while (path := os.path.dirname(path)) and not os.path.samefile(os.path.join(root, path), "."):
            os.rmdir(os.path.join(root, path))


def _stage(root: str, staged: Sequence[Staged], copies: Copies) -> None:
    if not staged:
        return
    ids = {blob.id for each in staged for blob in (each.old, each.new) if blob}
    status.write_blobs(root, map(copies.path, filter(copies.has, ids)), {})
    entries = {each.path: each.new for each in sorted(staged, key=lambda each: each.new is not None)}
    git(root, "update-index", "-z", "--index-info", stdin=status.index_rows(entries, len(min(ids))), apart=True)


def _kept(journal: str, root: str) -> bool:
    """Keep a change whose branch has moved, since only its record is missing."""
    with open(journal, encoding="ascii") as file:
        move, record = json.load(file)[2:] or (None, "")
    if not (move and BranchMove(*move).was_made(root)):
        return False
    if os.path.isdir(os.path.dirname(record)):
        os.replace(journal, record)
    else:
        os.unlink(journal)
    return True


def _roll_back(journal: str, copies: Copies) -> None:
    """Put back each file that is as the change left it, or missing. One that was edited since stays as it is."""
    change = _journalled(journal)
    if change is None or _kept(journal, change.root):
        return
    if os.path.isdir(change.root):
        aside, disk = _aside(change.root, journal), Disk(change.root)
        for edit in change.edits:
            if edit.new and disk.holds(edit.path, edit.new):
                os.unlink(os.path.join(change.root, edit.path))
        for edit in change.edits:
            if not edit.old:
                _remove_empty_parents(change.root, edit.path)
        disk = Disk(change.root)
        for number, edit in enumerate(change.edits):
            if edit.old and not disk.look(edit.path):
                if not os.path.lexists(source := os.path.join(aside, f"old-{number}")):
                    os.makedirs(aside, 0o700, exist_ok=True)
                    files.delete(source := os.path.join(aside, "restored"))
                    _write(edit.old, source, copies)
                _put(source, os.path.join(change.root, edit.path))
        index = status.indexed(change.root) if change.staged else {}
        _stage(change.root, [each.reversed for each in change.staged if index.get(each.path) == each.new], copies)
        files.delete(aside)
    os.unlink(journal)
