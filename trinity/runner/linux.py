"""Two Linux features that keep an agent's processes from outliving its run. Elsewhere these do nothing."""

from __future__ import annotations

import fcntl
import os
import sys

from trinity import TYPE_CHECKING

if TYPE_CHECKING:
    import signal as signal
else:  # all that `signal` adds is enums, and loading those would be a quarter of a guard's start
    import _signal as signal

_PR_SET_CHILD_SUBREAPER = 36
_F_SETSIG = 10


def available() -> bool:
    """TRINITY_PROCESSES=ps makes Linux work as macOS does, so that tests can cover both."""
    return sys.platform.startswith("linux") and os.environ.get("TRINITY_PROCESSES") != "ps"


def adopt_orphans() -> bool:
    """Become the parent of any descendant whose own parent ends, so that none can slip away."""
    if not available():
        return False
    try:
        import ctypes
    except ImportError:  # a Python built without libffi
        return False
    return bool(ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) == 0)


class TermOnDeath:
    """Has the kernel send TERM to a process group if this process is killed.

    The group inherits the reading end of a pipe that only we can write to, set to signal when it closes.
    """

    def __enter__(self) -> TermOnDeath:
        self._ends = os.pipe() if available() else ()
        for reader in self._ends[:1]:
            os.set_inheritable(reader, True)
        return self

    def aim(self, group: int) -> None:
        for reader in self._ends[:1]:
            fcntl.fcntl(reader, _F_SETSIG, signal.SIGTERM)
            fcntl.fcntl(reader, fcntl.F_SETFL, os.O_ASYNC)
            fcntl.fcntl(reader, fcntl.F_SETOWN, -group)

    def __exit__(self, *_: object) -> None:
        for end in self._ends:
            os.close(end)
