"""The change between two checkpoints, and what became of the branch."""

from __future__ import annotations

import os
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import PurePath

from trinity import limits
from trinity.changes import checkpoint, history, kinds
from trinity.changes.change import Change, Edit, Staged
from trinity.changes.checkpoint import Checkpoint
from trinity.changes.disk import FOLDER, Copies, Disk, File, same
from trinity.git import status
from trinity.git.run import GitError, git
from trinity.git.status import Blob
from trinity.text import one_line

_ATTRIBUTES = ".gitattributes"


def compare(before: Checkpoint, after: Checkpoint, copies: Copies, held: str) -> tuple[Change, list[str]]:
    """The change, and warnings. `held` is the folder in which `history` holds the repository's objects."""
    edits: list[Edit] = []
    staged: tuple[Staged, ...] = ()
    warnings = []
    for prefix, head in before.heads.items():
        root, env = os.path.join(before.root, prefix), dict[str, str]()
        if prefix in after.unreadable:
            warnings.append(f"git can no longer read {one_line(root)}, so new files there are not listed.")
            if not any(map(os.path.lexists, (f"{root}/.git", _submodule_folder(before.root, prefix)))):
                edits.append(Edit(f"{prefix}.git/", File(FOLDER), None, ignored=True))
        moved = head != after.heads[prefix]
        if not prefix and head and moved and (after.unreadable[:1] == [""] or not status.sizes(root, [head], {})):
            env = history.environment(root, held, after.unreadable[:1] == [""])
        try:
            edits += copies.tried_twice(partial(_edits, before, after, prefix, copies, env))
            staged = staged if prefix else _staged(before, after, env)
        except GitError:
            warnings.append(
                f"The commit that {one_line(root)} stood at is gone, so only uncommitted work was compared."
            )
            known = (path for path in before.files if _owner(before, path) == prefix)
            edits += _differing(before, after, {path: after.files.get(path) for path in known}, {})
    if "" not in after.unreadable and (before.heads[""], before.branch) != (after.heads[""], after.branch):
        warnings.append(_branch_moved(before, after, held))
    if dropped := [each for each in before.stashes if each not in after.stashes]:
        warnings.append(f"A stash was popped or dropped. `git stash apply {dropped[0]}` works until git collects it.")
    edits = sorted(_sparing_moved(edits, before.at), key=lambda each: each.path)
    return Change(before.root, after.heads[""], tuple(edits), staged), warnings


def _submodule_folder(root: str, prefix: str) -> str:
    return os.path.join(root, ".git", "modules", prefix)


def _sparing_moved(edits: list[Edit], began: int) -> list[Edit]:
    """If something without a copy is gone, a new file that is older than the run may be it, under another name.

    Such a file is treated as one without a copy too, so that no diff shows it and no undo deletes it.
    """
    if all(each.kept or kinds.is_replaceable(each.path) for each in edits):
        return edits
    return [
        each._replace(new=each.new._replace(blob=None))
        if each.new and not each.old and each.new.modified < began
        else each
        for each in edits
    ]


def _owner(taken: Checkpoint, path: str) -> str:
    return max((prefix for prefix in taken.heads if path.startswith(prefix)), key=len)


def _edits(before: Checkpoint, after: Checkpoint, prefix: str, copies: Copies, env: Mapping[str, str]) -> list[Edit]:
    root, head = os.path.normpath(os.path.join(before.root, prefix)), before.heads[prefix]
    disk = Disk(before.root)
    if prefix and prefix in after.unreadable:  # a submodule's objects outlast its folder
        env = {"GIT_DIR": _submodule_folder(before.root, prefix), "GIT_WORK_TREE": before.root}
        root = before.root
    now = {path: file for path, file in after.files.items() if _owner(before, path) == prefix}
    if head != after.heads[prefix]:
        others = {prefix + path for path in status.changed_between(root, head, after.heads[prefix], env)}
        now.update(checkpoint.keep(disk, copies, dict.fromkeys(others - now.keys(), False), None))
    # What lay in a folder that was only noted is not known, so it cannot be called new.
    noted = tuple(path for path, file in before.files.items() if file and file.mode == FOLDER)
    now = {
        path: file
        for path, file in now.items()
        if (not same(before.files[path], file) if path in before.files else not path.startswith(noted))
    }
    blobs = status.committed(root, head, (path[len(prefix) :] for path in now), env)
    sizes = status.sizes(root, {blob.id for blob in blobs.values()}, env)
    wanted = {path: sizes[blob.id] for path, blob in blobs.items() if blob.id in sizes}
    small = checkpoint.affordable(wanted, limits.CHECKPOINT_FILE_BYTES, limits.CHECKPOINT_BYTES)
    with _earlier_attributes(before, prefix, now, copies) as overlay:
        kept = copies.add_checked_out(root, {path: blobs[path] for path in small}, {**env, **overlay})
    committed = {prefix + path: kept.get(path) or File(blob.mode, size=-1) for path, blob in blobs.items()}
    return _differing(before, after, now, committed)


@contextmanager
def _earlier_attributes(
    before: Checkpoint, prefix: str, changed: Collection[str], copies: Copies
) -> Iterator[dict[str, str]]:
    """The environment in which git reads each `.gitattributes` as it was, should the run have changed one."""
    if not any(path.endswith(_ATTRIBUTES) for path in changed):
        yield {}
        return
    with copies.scratch() as tree:
        for path in {os.path.normpath(folder / _ATTRIBUTES) for each in changed for folder in PurePath(each).parents}:
            # One that was as committed is among the files that git checks out, and is read from there.
            file = before.files.get(path) if path in changed else Disk(before.root).keep(path, copies)
            if file and file.blob:
                os.makedirs(os.path.dirname(os.path.join(tree, path)), exist_ok=True)
                os.link(copies.path(file.blob), os.path.join(tree, path))
        os.makedirs(os.path.join(tree, prefix), exist_ok=True)
        yield {"GIT_WORK_TREE": os.path.join(tree, prefix)}


def _differing(
    before: Checkpoint, after: Checkpoint, now: Mapping[str, File | None], committed: Mapping[str, File]
) -> list[Edit]:
    ignored, edits = set(after.ignored), []
    for path, new in now.items():
        old = before.files[path] if path in before.files else committed.get(path)
        edit = Edit(path, old, new, committed.get(path), path in ignored and path not in committed)
        if path.endswith("/"):
            matters = (not new or new.size < old.size) if old else bool(new and not edit.ignored)
        else:
            matters = not same(old, new) and not (edit.ignored and kinds.is_replaceable(path))
        if matters and not (kinds.is_ours(path) or (kinds.is_noise(path) and not edit.committed)):
            edits.append(edit)
    return edits


def _staged(before: Checkpoint, after: Checkpoint, env: Mapping[str, str]) -> tuple[Staged, ...]:
    if "" in after.unreadable:
        return ()
    paths = {*before.staged, *after.staged} - {*before.unmerged, *after.unmerged}
    paths = {path for path in paths if before.staged.get(path, "") != after.staged.get(path, "")}

    def index(taken: Checkpoint) -> dict[str, Blob | None]:
        return {**status.committed(taken.root, taken.heads[""], paths - taken.staged.keys(), env), **taken.staged}

    old, new = index(before), index(after)
    unstaged = set(before.only_staged) - after.staged.keys() if before.heads[""] == after.heads[""] else set()
    return tuple(
        Staged(path, old.get(path), new.get(path), path in unstaged)
        for path in sorted(paths)
        if old.get(path) != new.get(path)
    )


def _branch_moved(before: Checkpoint, after: Checkpoint, held: str) -> str:
    old, new = before.heads[""], after.heads[""]
    was, now = (
        f"{one_line(taken.branch or 'no branch')} at {(taken.heads[''] or 'no commit')[:10]}"
        for taken in (before, after)
    )
    said = f"The branch moved during this run, from {was} to {now}."
    if old and new and before.branch == after.branch:
        with suppress(GitError):
            env = history.environment(before.root, held, False)
            if dropped := int(git(before.root, "rev-list", "--count", old, f"^{new}", env=env)):
                said += f" It no longer has {dropped} of its commits."
    return f"{said} Undoing the run restores files, and leaves the branch where it is."
