"""A worktree's whole change, as a patch that is never held in memory."""

from __future__ import annotations

import io
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import filterfalse
from typing import NamedTuple

from trinity import limits
from trinity.changes import ignored
from trinity.changes.worktrees import lifecycle
from trinity.changes.worktrees.records import WorktreeRecord
from trinity.git import worktree
from trinity.git.provided import Provided
from trinity.git.run import git, names
from trinity.git.status import quoted
from trinity.git.store import Difference, Store

PIECE = 64 * 1024


class Diff(NamedTuple):
    base: str
    stat: str
    status: str
    untracked_files: list[str]
    ignored_files: list[str]  # that the checkout lacks. They are not in the patch
    large_files: list[str]  # the patch says only that they differ


@contextmanager
def diff(
    record: WorktreeRecord, base: str | None = None, stat_only: bool = False
) -> Iterator[tuple[Diff, Iterator[str]]]:
    """What has changed, and the text of the patch in pieces."""
    with lifecycle.contents(record, base) as (store, before, taken), tempfile.TemporaryFile() as patch:
        # git takes a larger file for binary without reading it.
        store.git("config", "core.bigFileThreshold", str(limits.UNTRACKED_FILE_BYTES))
        large = _large(store, store.differences(before, taken.tree))
        if not stat_only:
            without_large = store.amended(taken.tree, (each.old for each in large))
            store.write_patch(before, without_large, patch, binary=True)
            patch.seek(0, os.SEEK_END)
            patch.writelines(map(_mention, large))
            patch.seek(0)
        untracked = names(git(record.worktree_path, "ls-files", "-z", "--others", "--exclude-standard"))
        found = Diff(
            base or record.base_commit,
            store.stat(before, taken.tree),
            worktree.status(record.worktree_path),
            [*filterfalse(Provided(record.worktree_path).covers, untracked)],
            ignored.only_in(record.worktree_path, record.repo_path),
            [each.new.path for each in large],
        )
        with io.TextIOWrapper(patch, "utf-8", "surrogateescape", newline="") as text:
            yield found, iter(lambda: text.read(PIECE), "")


def _mention(large: Difference) -> bytes:
    """A section that `git apply` refuses, so that the file is not missed. git would read the file to write it."""
    old, new = quoted(f"a/{large.old.path}"), quoted(f"b/{large.new.path}")
    index = f"index {large.old.blob[:12]}..{large.new.blob[:12]}"
    return os.fsencode(f"diff --git {old} {new}\n{index}\nBinary files {old} and {new} differ\n")


def _large(store: Store, differences: list[Difference]) -> list[Difference]:
    blobs = [entry.blob for each in differences for entry in each if entry.mode.startswith("100")]
    sizes = store.git("cat-file", "--batch-check=%(objectsize)", stdin="".join(f"{each}\n" for each in blobs).encode())
    over = {
        blob
        for blob, size in zip(blobs, sizes.splitlines())
        if size.isdigit() and int(size) > limits.UNTRACKED_FILE_BYTES
    }
    return [each for each in differences if over & {each.old.blob, each.new.blob}]
