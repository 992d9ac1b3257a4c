"""An outcome as a tool's `isError`."""

from __future__ import annotations

from trinity import errors
from trinity.engine.outcome import Outcome, Verdict


def is_error(found: Outcome) -> bool:
    """A panel's findings are what was asked for. Only one without a verdict has failed."""
    return found.exit_code != errors.DONE and not found.pending and found.verdict is not Verdict.NEEDS_FIXES
