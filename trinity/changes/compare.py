"""The change between two checkpoints, and what became of the branch."""

from __future__ import annotations

import os
from collections.abc import Mapping
from contextlib import suppress

from trinity import limits
from trinity.changes import checkpoint, history, kinds
from trinity.changes.change import Change, Edit, Staged
from trinity.changes.checkpoint import Checkpoint
from trinity.changes.disk import FOLDER, Copies, Disk, File, same
from trinity.git import status
from trinity.git.run import GitError, git
from trinity.git.status import Blob
from trinity.text import one_line


def compare(before: Checkpoint, after: Checkpoint, copies: Copies, held: str) -> tuple[Change, list[str]]:
    """The change, and warnings. `held` is the folder in which `history` holds the repository's objects."""
    edits: list[Edit] = []
    staged: tuple[Staged, ...] = ()
    warnings = []
    for prefix, head in before.heads.items():
        root, env = os.path.join(before.root, prefix), dict[str, str]()
        if prefix in after.unreadable:
            warnings.append(
                f"git can no longer read the repository {one_line(root)}, so new files there are not listed."
            )
        moved = head != after.heads[prefix]
        if not prefix and head and moved and (after.unreadable[:1] == [""] or not status.sizes(root, [head], {})):
            env = history.environment(root, held, after.unreadable[:1] == [""])
        try:
            edits += _edits(before, after, prefix, copies, env)
            staged = staged if prefix else _staged(before, after, env)
        except GitError:
            warnings.append(
                f"The commit that {one_line(root)} stood at is gone, so only uncommitted work was compared."
            )
            known = (path for path in before.files if _owner(before, path) == prefix)
            edits += _differing(before, after, {path: after.files.get(path) for path in known}, {})
    if "" not in after.unreadable and (before.heads[""], before.branch) != (after.heads[""], after.branch):
        warnings.append(_branch_moved(before, after, held))
    return Change(before.root, after.heads[""], tuple(sorted(edits, key=lambda each: each.path)), staged), warnings


def _owner(taken: Checkpoint, path: str) -> str:
    return max((prefix for prefix in taken.heads if path.startswith(prefix)), key=len)


def _edits(before: Checkpoint, after: Checkpoint, prefix: str, copies: Copies, env: Mapping[str, str]) -> list[Edit]:
    root, head = os.path.normpath(os.path.join(before.root, prefix)), before.heads[prefix]
    disk = Disk(before.root)
    if prefix and prefix in after.unreadable:  # a submodule's objects outlast its folder
        env = {"GIT_DIR": os.path.join(before.root, ".git", "modules", prefix), "GIT_WORK_TREE": before.root}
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
    kept = copies.add_checked_out(root, {path: blobs[path] for path in small}, env)
    committed = {prefix + path: kept.get(path) or File(blob.mode, size=-1) for path, blob in blobs.items()}
    return _differing(before, after, now, committed)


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
