"""Measuring and deleting whole folders, which another process may be deleting too."""

from __future__ import annotations

import os
import shutil
from contextlib import suppress


def children(folder: str) -> list[str]:
    try:
        return [os.path.join(folder, name) for name in sorted(os.listdir(folder))]
    except (FileNotFoundError, NotADirectoryError):
        return []


def size(folder: str) -> int:
    total = 0
    for parent, _, names in os.walk(folder):
        for name in names:
            with suppress(OSError):
                total += os.lstat(os.path.join(parent, name)).st_size
    return total


def delete(path: str) -> None:
    """As much as can be deleted, also where a build has left folders read-only. No symlink is followed."""
    if os.path.islink(path) or not os.path.isdir(path):
        with suppress(OSError):
            os.unlink(path)
        return
    _make_writable(path)
    for parent, names, _ in os.walk(path):
        for name in names:
            _make_writable(os.path.join(parent, name))
    shutil.rmtree(path, ignore_errors=True)


def _make_writable(folder: str) -> None:
    with suppress(OSError):
        if not os.path.islink(folder):
            os.chmod(folder, 0o700)
