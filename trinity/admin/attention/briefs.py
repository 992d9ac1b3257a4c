"""`status` without an id, in brief."""

from __future__ import annotations

from trinity.admin.attention.status import ProjectStatus
from trinity.flows.brief import Brief

MOST = 5  # with their next commands, more would not fit


def of(found: ProjectStatus) -> list[Brief]:
    """What needs the user comes first."""
    entries = [*found.needs_you, *found.running]
    shown = [Brief(each.id, each.agent, each.outcome, each.why, next=each.next or "") for each in entries[:MOST]]
    if entries[MOST:]:
        shown[-1] = shown[-1]._replace(notes=(f"`trinity status` lists {len(entries) - MOST} more",))
    return shown
