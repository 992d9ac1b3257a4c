"""What an agent may not do from inside its task."""

from __future__ import annotations

from trinity.errors import TrinityError
from trinity.runner import lineage


def only_the_user(action: str) -> None:
    """Refuse inside a task. `action` completes "only the user can"."""
    if lineage.caller():
        raise TrinityError(f"Refused: only the user can {action}, and this is inside a task. Say so in your answer.")
