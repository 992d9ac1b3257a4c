"""Folders in the system's place for temporary files. Each is locked while in use, so one that a kill left is known."""

from __future__ import annotations

import fcntl
import glob
import os
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

_PREFIX = "trinity-temporary-"
_NEW_SECONDS = 60


@contextmanager
def _locked(path: str, how: int) -> Iterator[None]:
    descriptor = os.open(path, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
    try:
        fcntl.flock(descriptor, how)
        yield
    finally:
        os.close(descriptor)


@contextmanager
def folder(parent: str | None = None) -> Iterator[str]:
    with tempfile.TemporaryDirectory(prefix=_PREFIX, dir=parent) as path, _locked(path, fcntl.LOCK_SH):
        yield path


def abandoned() -> list[str]:
    """This user's own. An empty one may be about to be locked."""
    found = []
    # Not `gettempdir`, which tries a write, and so fails on a full disk.
    for path in sorted(glob.glob(os.path.join(glob.escape(os.environ.get("TMPDIR") or "/tmp"), f"{_PREFIX}*"))):
        with suppress(OSError), _locked(path, fcntl.LOCK_EX | fcntl.LOCK_NB):
            facts = os.stat(path)
            if facts.st_uid == os.geteuid() and (os.listdir(path) or time.time() - facts.st_mtime > _NEW_SECONDS):
                found.append(path)
    return found
