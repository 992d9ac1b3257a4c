"""The revisions of MCP, and what differs between them."""

from __future__ import annotations

from enum import Enum

PREFIX = "io.modelcontextprotocol/"
TASKS_EXTENSION = PREFIX + "tasks"


class Revision(str, Enum):
    NOV_2024 = "2024-11-05"
    MAR_2025 = "2025-03-26"
    JUN_2025 = "2025-06-18"
    NOV_2025 = "2025-11-25"
    JUL_2026 = "2026-07-28"

    @property
    def stateless(self) -> bool:
        """Every request names the revision, and there is no handshake."""
        return self >= Revision.JUL_2026

    @property
    def has_batches(self) -> bool:
        return self is Revision.MAR_2025

    @property
    def has_progress_messages(self) -> bool:
        return self >= Revision.MAR_2025

    @property
    def has_structured_content(self) -> bool:
        return self >= Revision.JUN_2025

    @property
    def shows_bad_arguments(self) -> bool:
        """They are a tool's result, which the model sees, and not an error of the protocol."""
        return self >= Revision.NOV_2025


WITH_HANDSHAKE = {each.value: each for each in Revision if not each.stateless}
STATELESS = {each.value: each for each in Revision if each.stateless}
