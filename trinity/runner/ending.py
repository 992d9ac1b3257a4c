"""How an agent's process came to an end. What that means for its task is decided in `judge.py`."""

from __future__ import annotations

from enum import Enum

from trinity.records import NamedTuple


class Cause(str, Enum):
    EXITED = "exited"
    LAUNCH = "launch"  # it could not be started
    DEADLINE = "deadline"
    CANCELLED = "cancelled"
    FLOODED = "flooded"  # it printed more than a run may
    HOPELESS = "hopeless"  # it was retrying a key that had been refused
    LINGERED = "lingered"  # it had said its last word, and did not exit
    LOST = "lost"  # a process of ours above it died
    LAPSED = "lapsed"  # its lease could not be renewed


class Ending(NamedTuple):
    cause: Cause
    returncode: int | None = None  # negative for a signal
    detail: str = ""
