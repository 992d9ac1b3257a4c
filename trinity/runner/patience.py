"""Outlasting trouble with the bus, such as a full disk, in a process that holds what no other has."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from trinity.bus.database import DamageError
from trinity.errors import StorageError

PATIENCE_SECONDS = 600
PAUSE_SECONDS = 0.25
T = TypeVar("T")


def patiently(action: Callable[[], T]) -> T:
    """`action` must be safe to repeat after a StorageError."""
    give_up, told = time.monotonic() + PATIENCE_SECONDS, False
    while True:
        try:
            return action()
        except StorageError as error:
            if isinstance(error, DamageError) or time.monotonic() > give_up:
                raise
            if not told:
                with suppress(OSError):  # the log may be on the same disk
                    print(f"Waiting: {error}", file=sys.stderr, flush=True)
            told = True
        time.sleep(PAUSE_SECONDS)
