"""The tools that read and cancel tasks."""

from __future__ import annotations

import json
from collections.abc import Sequence
from contextlib import suppress

from trinity.flows import tasks
from trinity.flows.context import Context
from trinity.flows.outcome import of as outcome_of
from trinity.flows.shapes import task_json
from trinity.mcp.handlers.names import check_known
from trinity.mcp.handlers.outcomes import is_error
from trinity.mcp.replies import Result, Wait
from trinity.model import LONG_TEXTS, Task


def status(context: Context, task_id: str, wait: bool, wait_timeout: float) -> Result | Wait:
    task = tasks.status(context.bus, task_id)
    return Wait((task.id,), wait_timeout) if wait else Result(task_json(task, bus=context.bus))


def outcome(context: Context, awaited: Sequence[Task]) -> Result:
    """The result of waiting for one task."""
    (task,) = awaited
    fields = task_json(task, bus=context.bus)
    with suppress(ValueError):  # an imported row may hold anything
        fields["route"] = json.loads(task.route_json or "")
    failed = is_error(outcome_of(context.bus, task))
    if task.flow_id:
        from trinity.flows.panel.request import standing_json, standings

        for standing in standings(context.bus, awaited):
            fields["review"] = standing_json(standing)
            failed = failed or bool(standing.error)
    return Result(fields, failed)


def latest(context: Context, agent: str, include_reviews: bool) -> Result:
    check_known(context, agent)
    task = tasks.latest(context.bus, agent, include_reviews)
    return Result(task_json(task, bus=context.bus) if task else None)


def recent(context: Context, agent: str | None, limit: int) -> Result:
    if agent:
        check_known(context, agent)
    return Result([task_json(task, LONG_TEXTS, context.bus) for task in tasks.recent(context.bus, limit, agent)])


def cancel(context: Context, task_id: str) -> Result:
    (task,) = tasks.cancel(context.bus, [task_id])
    return Result(task_json(task, bus=context.bus))
