"""Sleeping until a lock is released. A thread blocks on each, and serves every wait in this process."""

from __future__ import annotations

import fcntl
import threading
from collections.abc import Sequence
from contextlib import suppress

_changed = threading.Condition()
_held: set[str] = set()  # the locks on which a thread is blocked


def watch(paths: Sequence[str]) -> None:
    with _changed:
        for path in set(paths) - _held:
            threading.Thread(target=_block, args=[path], daemon=True).start()
            _held.add(path)


def released(paths: Sequence[str], seconds: float) -> bool:
    """Whether any of these watched locks has been released, or is within `seconds`."""
    with _changed:
        return _changed.wait_for(lambda: not _held.issuperset(paths), seconds)


def _block(path: str) -> None:
    with suppress(OSError), open(path, "rb", buffering=0) as file:
        fcntl.flock(file, fcntl.LOCK_SH)
    with _changed:
        _held.discard(path)
        _changed.notify_all()
