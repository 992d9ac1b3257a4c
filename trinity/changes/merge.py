"""The three-way merge under `undo`, `worktree apply` and `land`. It works aside, and changes no checkout."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import NamedTuple

from trinity import limits
from trinity.changes import trees
from trinity.changes.change import Change, Edit, Staged
from trinity.changes.disk import SYMLINK, Copies, Disk, File, same
from trinity.git import status
from trinity.git.run import GitError, git, line, listing, names
from trinity.git.store import Store

_OURS, _THEIRS = "branch", "change"  # as conflict markers name the sides


class MergePlan(NamedTuple):
    change: Change  # from the files as they are now
    conflicts: list[str]


def plan(wanted: Change, copies: Copies) -> MergePlan:
    """How to make `wanted` in a checkout that may have moved on from where it starts. What it replaces is saved."""
    disk = Disk(wanted.root)
    edits = {each.path: each for each in _following_renames(wanted, disk)}
    ours = {path: disk.keep(path, copies) for path in edits}
    result = {path: each.new for path, each in edits.items() if same(ours[path], each.old)}
    contested = [path for path, each in edits.items() if path not in result and not same(ours[path], each.new)]
    conflicts = [path for path in contested if any(_too_large(each) for each in (*edits[path][1:3], ours[path]))]
    if contested and not conflicts:
        # A new file may be a contested one under another name.
        added = [path for path in result if not (edits[path].old and edits[path].new) and not edits[path].ignored]
        small = [path for path in added if not any(map(_too_large, edits[path][1:3]))]
        merged, conflicts = _merged([edits[path] for path in (*contested, *small)], ours, copies)
        result.update(merged)
    steps = [
        Edit(path, ours[path], _with_permissions(new, ours[path], edits[path]), ignored=edits[path].ignored)
        for path, new in sorted(result.items())
        if not same(ours[path], new)
    ]
    conflicts += _blocked(disk, steps)
    return MergePlan(wanted._replace(edits=tuple(steps), staged=_staged(wanted, copies)), sorted(set(conflicts)))


def _following_renames(wanted: Change, disk: Disk) -> Iterable[Edit]:
    """An edit to a file that the user has since renamed with git goes to its new name."""
    gone = {each.path for each in wanted.edits if each.old and each.new and not disk.facts(each.path)}
    renamed = status.renamed_since(wanted.root, wanted.head) if gone and wanted.head else {}
    taken = {each.path for each in wanted.edits}
    renamed = {old: new for old, new in renamed.items() if old in gone and new not in taken}
    return (each._replace(path=renamed.get(each.path, each.path)) for each in wanted.edits)


def _too_large(file: File | None) -> bool:
    return file is not None and (file.blob is None or file.size > limits.UNTRACKED_FILE_BYTES)


def _merged(
    edits: Iterable[Edit], ours: Mapping[str, File | None], copies: Copies
) -> tuple[dict[str, File | None], list[str]]:
    """What git makes of these files, and those on which it finds a conflict."""
    edits = [_with_line_ends_of(ours[each.path], each, copies) for each in edits]
    with trees.repository(copies) as scratch:
        base, theirs = scratch.tree({e.path: e.old for e in edits}), scratch.tree({e.path: e.new for e in edits})
        here = scratch.tree({each.path: ours[each.path] for each in edits})  # last, as the index must hold it
        if unmerged := _by_git(scratch.root, base, here, theirs, {}):
            return {}, _named(unmerged)
        blobs = status.indexed(scratch.root)
        copies.add_blobs(scratch.root, (blob.id for blob in blobs.values() if blob), {})
    return {each.path: File(*blob) if (blob := blobs.get(each.path)) else None for each in edits}, []


def _by_git(root: str, base: str, ours: str, theirs: str, env: Mapping[str, str]) -> dict[str, str]:
    """Merge trees into an index that holds `ours`. Returns each path with a conflict, and the last of its versions."""
    env = {**env, f"GITHEAD_{ours}": _OURS, f"GITHEAD_{theirs}": _THEIRS}
    try:
        git(root, "merge-recursive", base, "--", ours, theirs, env=env)
    except GitError:
        if not (rows := names(git(root, "ls-files", "-z", "--unmerged", env=env))):
            raise
        return {path: facts[:-2] for facts, path in (row.split("\t", 1) for row in rows)}
    return {}


def _named(unmerged: Iterable[str]) -> list[str]:
    """git sets aside, as NAME~SIDE, a file that is in the way of a folder."""
    return sorted({path.removesuffix(f"~{_OURS}").removesuffix(f"~{_THEIRS}") for path in unmerged})


def of_trees(store: Store, base: str, ours: str, theirs: str) -> tuple[str, list[str]]:
    """The tree `ours` with the change from `base` to `theirs`, and the files that conflict, which get markers."""
    if base == ours or theirs in (base, ours):
        return (theirs if base == ours else ours), []
    for side in (ours, theirs):
        store.fetch(base, side)
    env = store.as_objects
    with trees.over(store) as root:
        git(root, "read-tree", ours, env=env)
        unmerged = _by_git(root, base, ours, theirs, env)
        if unmerged:
            _keep_conflicts(root, unmerged, env)
        return line(git(root, "write-tree", "--missing-ok", env=env)), _named(unmerged)


def _keep_conflicts(root: str, unmerged: Mapping[str, str], env: Mapping[str, str]) -> None:
    """Put each file with a conflict into the index as git has left it. One in a folder's way gets another name."""
    git(root, "update-index", "--force-remove", "-z", "--stdin", stdin=listing(unmerged), env=env)
    others, disk = names(git(root, "ls-files", "-z", env=env)), Disk(root)
    folders = {path[: slash.start()] for path in others for slash in re.finditer("/", path)}
    rows = listing(f"{version}\t{path}{'~file' * (path in folders)}" for path, version in unmerged.items())
    git(root, "update-index", "-z", "--index-info", stdin=rows, env=env)
    marked = [path for path, version in unmerged.items() if version[:3] == "100" and disk.look(path)]
    git(root, "update-index", "-z", "--stdin", stdin=listing(marked), env=env)


def _with_line_ends_of(ours: File | None, edit: Edit, copies: Copies) -> Edit:
    """A checkout may have CRLF where git would write LF, or the reverse. That is no edit to every line."""
    if not (ours and ours.blob and edit.old and edit.old.blob and edit.new and edit.new.blob):
        return edit
    here, old, new = (copies.read(blob) for blob in (ours.blob, edit.old.blob, edit.new.blob))
    if (b"\r\n" in here) == (b"\r\n" in old) or any(b"\0" in data or b"\n" not in data for data in (here, old)):
        return edit
    end = b"\r\n" if b"\r\n" in here else b"\n"
    was, now = (copies.add_bytes(data.replace(b"\r\n", b"\n").replace(b"\n", end)) for data in (old, new))
    return edit._replace(old=edit.old._replace(blob=was), new=edit.new._replace(blob=now))


def _with_permissions(new: File | None, ours: File | None, edit: Edit) -> File | None:
    """A file keeps its permissions, unless the edit itself changes them."""
    if new is None:
        return None
    was, wanted = (each.permissions if each else None for each in (edit.old, edit.new))
    if ours is None or ours.permissions is None or ours.mode == SYMLINK:
        return new._replace(permissions=wanted)
    if wanted is not None and ours.permissions == was and edit.new and new.mode == edit.new.mode:
        return new._replace(permissions=wanted)
    if new.mode == ours.mode:
        return new._replace(permissions=ours.permissions)
    plain = ours.permissions & ~0o111
    return new._replace(permissions=plain | (plain & 0o444) >> 2 if new.mode.endswith("755") else plain)


def _blocked(disk: Disk, steps: Iterable[Edit]) -> Iterable[str]:
    """New files that something of the user's is in the way of: a folder with files, or a file where a folder goes."""
    deleted = {each.path for each in steps if each.new is None}
    for path in (each.path for each in steps if each.new and not each.old):
        if disk.facts(path) and not (disk.is_folder(path) and deleted.issuperset(disk.walk(path))):
            yield path
        parent = path
        while parent := os.path.dirname(parent):
            if disk.facts(parent) and not disk.is_folder(parent) and parent not in deleted:
                yield parent


def _staged(wanted: Change, copies: Copies) -> tuple[Staged, ...]:
    """The edits to index entries that the user has not staged anew since."""
    with suppress(GitError):  # the repository is gone
        if wanted.staged and os.path.lexists(os.path.join(wanted.root, ".git")):
            index = status.indexed(wanted.root)
            fitting = [each for each in wanted.staged if index.get(each.path) == each.old]
            known = status.sizes(wanted.root, {each.new.id for each in fitting if each.new}, {})
            return tuple(each for each in fitting if not each.new or each.new.id in known or copies.has(each.new.id))
    return ()
