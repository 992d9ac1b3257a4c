"""The ignored files of removed worktrees. They are moved, and not committed: they may be large, or secret."""

from __future__ import annotations

import os
import re
import shutil

from trinity import files
from trinity.changes import ignored
from trinity.changes.worktrees.records import WorktreeIndex, WorktreeRecord
from trinity.config import jsonfile, paths


def save(index: WorktreeIndex, record: WorktreeRecord) -> None:
    entries = ignored.only_in(record.worktree_path, record.repo_path)
    if not entries:
        return
    folder = _folder(index, record)
    for level in (os.path.dirname(folder), folder):
        paths.private_dir(level)
    jsonfile.replace(origin_file(folder), {"repo_path": record.repo_path}, 0o600)
    for entry in (each.rstrip("/") for each in entries):
        target = os.path.join(folder, entry)
        while os.path.lexists(target):  # an earlier, interrupted cleanup has saved one of that name
            target += "~"
        paths.private_dir(os.path.dirname(target))
        shutil.move(os.path.join(record.worktree_path, entry), target)


def folder_of(index: WorktreeIndex, record: WorktreeRecord) -> str | None:
    return folder if os.path.isdir(folder := _folder(index, record)) else None


def everything(index: WorktreeIndex) -> list[str]:
    return [*filter(os.path.isdir, files.children(os.path.join(index.root, "_saved")))]


def is_spare(folder: str) -> bool:
    """Whether the checkout now has each of its files, just the same."""
    checkout = jsonfile.load(origin_file(folder)).get("repo_path")
    return isinstance(checkout, str) and ignored.all_copied(folder, checkout)


def origin_file(folder: str) -> str:
    return f"{folder}.json"


def _folder(index: WorktreeIndex, record: WorktreeRecord) -> str:
    """The same at each attempt, and another for a later worktree of that name."""
    return os.path.join(index.root, "_saved", f"{record.name}-{re.sub('[^0-9]', '', record.created_at)[:20]}")
