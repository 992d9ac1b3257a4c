"""What may be asked for at all, and what only a person may ask for."""

from __future__ import annotations

import os

from trinity.agents import allowing
from trinity.errors import TrinityError
from trinity.model import Access, Terms
from trinity.runner import lineage


def check_asked(terms: Terms) -> None:
    """Refuse an `--allow` that is malformed, has no effect, or is wider than that of the task that asks.

    This only tells the caller why. A child's terms are narrowed to its parent's row when it is put on the bus.
    """
    if problem := next(filter(None, map(allowing.problem, terms.allow)), None):
        raise TrinityError(f"{problem}.")
    if terms.allow and terms.access is Access.READ:
        raise TrinityError("--allow needs edit access: under read an agent runs no command. Leave one of them out.")
    caller = lineage.caller() if terms.allow else None
    if caller and caller.access is not Access.FULL:
        theirs = os.environ.get(allowing.VARIABLE, "").splitlines()
        if wider := next((each for each in terms.allow if not allowing.covers(theirs, each)), None):
            raise TrinityError(f"Refused: a task cannot allow `{wider}`, as it may not run that itself. Ask the user.")
