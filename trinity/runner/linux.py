"""Two promises that only Linux can make. Elsewhere these calls do nothing."""

from __future__ import annotations

import os
import signal
import sys

_PR_SET_PDEATHSIG = 1
_PR_SET_CHILD_SUBREAPER = 36


def _prctl(option: int, value: int) -> bool:
    # The same test as `processes.has_proc`, which a guard does not load unless it has to.
    if not sys.platform.startswith("linux") or os.environ.get("TRINITY_PROCESSES") == "ps":
        return False
    try:
        import ctypes
    except ImportError:  # a Python built without libffi
        return False
    return bool(ctypes.CDLL(None).prctl(option, value, 0, 0, 0) == 0)


def adopt_orphans() -> bool:
    """Become the parent of any descendant whose own parent ends, so that none can slip away."""
    return _prctl(_PR_SET_CHILD_SUBREAPER, 1)


def end_with_parent() -> None:
    _prctl(_PR_SET_PDEATHSIG, signal.SIGTERM)
