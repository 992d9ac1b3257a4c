"""What the reviews of one branch know of the earlier ones."""

from __future__ import annotations

from collections.abc import Mapping

from trinity.flows.panel.directory import ReviewSubject
from trinity.git.store import Store


def recall(
    store: Store | None,
    subject: ReviewSubject,
    folder: str,
    checkout: str | None = None,
    disputes: Mapping[str, str] | None = None,
) -> list[str]:
    """The sections of the prompt that tell of earlier reviews."""
    return []
