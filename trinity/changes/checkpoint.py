"""A checkpoint: a checkout's commit, and a copy of all that differs from it. Taking one only reads the checkout."""

from __future__ import annotations

import json
import os
import time
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from trinity import files, limits
from trinity.changes import kinds
from trinity.changes.disk import FOLDER, Copies, Disk, File
from trinity.config import jsonfile, paths, pointers, project
from trinity.errors import TrinityError
from trinity.git import status
from trinity.git.run import GitError
from trinity.git.status import Blob, CheckoutStatus

# A disk may give the same time to two writes that are this close.
_TICK_NANOSECONDS = 2 * 10**9
_NO_REPOSITORY = CheckoutStatus(None, None, [], {}, [], [], [], [])


class Checkpoint(NamedTuple):
    root: str
    at: int  # nanoseconds
    branch: str | None
    heads: dict[str, str | None]  # the commit of "", and of each repository inside it, by its path with a slash
    files: dict[str, File | None]  # a folder that is only noted ends in a slash
    ignored: list[str]  # those of `files` that git ignores
    staged: dict[str, Blob | None]
    only_staged: list[str]
    unmerged: list[str]
    stashes: list[str]
    unreadable: list[str]  # repositories that git could no longer read


def take(
    root: str, copies: Copies, ours: Sequence[str], before: Checkpoint | None = None, recent: Checkpoint | None = None
) -> Checkpoint:
    """It covers every path of the checkpoint `before` as well. `ours` are Trinity's own files and folders.

    A file that has not been touched since `before`, or since any `recent` checkpoint, is not read again.
    """
    at, disk = time.time_ns(), Disk(root)
    found = Checkpoint(root, at, None, {}, {}, [], {}, [], [], _stashes(root), [])
    listed: dict[str, bool] = {}  # whether git ignores it
    pending = list(before.heads) if before else [""]
    for prefix in pending:
        state = _status(disk, copies, prefix, found.unreadable if before else None)
        found.heads[prefix] = state.head
        if not prefix:
            found = found._replace(
                branch=state.branch, staged=state.staged, only_staged=state.only_staged, unmerged=state.unmerged
            )
        if not before:
            pending += _inner_repositories(disk, prefix, state)
            hidden = (prefix + path for path in status.overlooked(os.path.join(root, prefix)))
            listed.update((path, False) for path in hidden if disk.facts(path))
        listed.update(_listed(disk, prefix, state, _within(root, ours)))
    if before:
        listed.update(dict.fromkeys(before.files.keys() - listed.keys(), False))
        listed.update(dict.fromkeys(before.ignored, True))
    listed = {path: ignored for path, ignored in listed.items() if path not in found.heads}
    if len(listed) > limits.CHECKPOINT_ENTRIES:
        raise TrinityError(f"over {limits.CHECKPOINT_ENTRIES} files are not committed. Have git ignore their folder")
    found.files.update(keep(disk, copies, listed, before or recent))
    found.ignored.extend(path for path, ignored in listed.items() if ignored)
    staged = status.sizes(root, {blob.id for blob in found.staged.values() if blob and not copies.has(blob.id)}, {})
    copies.add_blobs(root, affordable(staged, limits.CHECKPOINT_FILE_BYTES, limits.CHECKPOINT_BYTES), {})
    return found


def _stashes(root: str) -> list[str]:
    with suppress(OSError), open(os.path.join(project.find(root).identity, "logs", "refs", "stash"), "rb") as log:
        return [row.split()[1].decode() for row in log]
    return []


def _status(disk: Disk, copies: Copies, prefix: str, unreadable: list[str] | None) -> CheckoutStatus:
    """After a run, a repository may be gone or broken. It is then added to `unreadable`."""
    if unreadable is None:
        return status.status(os.path.join(disk.root, prefix))
    with suppress(GitError):
        if disk.facts(f"{prefix}.git"):
            return copies.tried_twice(lambda: status.status(os.path.join(disk.root, prefix)))
    unreadable.append(prefix)
    return _NO_REPOSITORY


def _inner_repositories(disk: Disk, prefix: str, state: CheckoutStatus) -> list[str]:
    """Submodules and clones. A linked worktree that lies here is a checkout of its own."""
    declared = (f"{prefix}{path}/" for path in status.submodules(os.path.join(disk.root, prefix)))
    cloned = (prefix + path for path in state.untracked if path.endswith("/"))
    found = [path for path in declared if disk.facts(f"{path}.git")]
    return list(dict.fromkeys(found + [path for path in cloned if disk.is_folder(f"{path}.git")]))


def _within(root: str, ours: Iterable[str]) -> tuple[str, ...]:
    real = map(os.path.realpath, ours)
    return tuple(f"{os.path.relpath(path, root)}/" for path in real if paths.within(path, root))


def _listed(disk: Disk, prefix: str, state: CheckoutStatus, ours: tuple[str, ...]) -> Iterator[tuple[str, bool]]:
    def others(names: Iterable[str]) -> Iterator[str]:
        return (path for path in names if not (kinds.is_noise(path) or f"{path}/".startswith(ours)))

    yield from ((prefix + path, False) for path in (*state.tracked, *state.unmerged))
    yield from ((path, False) for path in others(prefix + path for path in state.untracked))
    for entry in others(prefix + path for path in state.ignored):
        inside = [entry]
        if entry.endswith("/") and not kinds.is_replaceable(entry):
            with suppress(PermissionError):
                few = list(islice(disk.walk(entry[:-1]), limits.IGNORED_FILES + 1))
                inside = few if len(few) <= limits.IGNORED_FILES else inside
        yield from ((path, True) for path in others(inside) if not _is_for_pointers(disk, path))


def _is_for_pointers(disk: Disk, path: str) -> bool:
    """Whether an ignored file is one that zc writes: a config with only resume pointers, or the rule that hides it."""
    with suppress(TrinityError):
        if f"/{path}".endswith("/.claude/trinity.json"):
            return jsonfile.load(os.path.join(disk.root, path)).keys() <= {pointers.KEY}
    return f"/{path}".endswith("/.claude/.gitignore")


def keep(disk: Disk, copies: Copies, listed: Mapping[str, bool], known: Checkpoint | None) -> dict[str, File | None]:
    """Note each path, and copy as many as the limits allow. `listed` tells which of them git ignores."""
    noted: dict[str, File | None] = {}
    for path in listed:
        with suppress(PermissionError):
            noted[path] = disk.look(path)
    sizes = {path: file.size for path, file in noted.items() if file and file.mode != FOLDER}
    plain = {path: size for path, size in sizes.items() if not listed[path]}
    ignored = {path: size for path, size in sizes.items() if listed[path] and not kinds.is_replaceable(path)}
    for path in (
        *affordable(plain, limits.CHECKPOINT_FILE_BYTES, limits.CHECKPOINT_BYTES),
        *affordable(ignored, limits.IGNORED_FILE_BYTES, limits.IGNORED_BYTES),
    ):
        old = known.files.get(path) if known else None
        untouched = (
            known and old and old._replace(blob=None) == noted[path] and old.changed < known.at - _TICK_NANOSECONDS
        )
        with suppress(PermissionError):
            noted[path] = old if untouched and old and old.blob and copies.has(old.blob) else disk.keep(path, copies)
    return noted


def affordable(sizes: Mapping[str, int], each: int, total: int) -> Collection[str]:
    """The smallest, up to the limits."""
    chosen = []
    for name in sorted(sizes, key=sizes.__getitem__)[: limits.UNTRACKED_FILES]:
        total -= sizes[name]
        if sizes[name] > each or total < 0:
            break
        chosen.append(name)
    return chosen


def save(path: str, value: object) -> None:
    """Write a record whole or not at all, for this user alone."""
    files.replace(path, json.dumps(value), 0o600)


def load(path: str) -> Checkpoint | None:
    with suppress(FileNotFoundError, ValueError), open(path, encoding="ascii") as file:
        found = Checkpoint(*json.load(file))
        return found._replace(
            files={name: each and File(*each) for name, each in found.files.items()},
            staged={name: each and Blob(*each) for name, each in found.staged.items()},
        )
    return None
