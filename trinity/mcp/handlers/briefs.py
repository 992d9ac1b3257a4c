"""The result of any tool that is asked for a brief. It is sent once, as text, since its point is to be small."""

from __future__ import annotations

from collections.abc import Sequence

from trinity.engine.context import Context
from trinity.engine.outcome import of as outcome_of
from trinity.engine.outcome import of_flow
from trinity.flows import brief, briefing
from trinity.flows.brief import Brief
from trinity.mcp import results
from trinity.mcp.wire import ToolResult
from trinity.model import Task


def of(context: Context, tasks: Sequence[Task]) -> ToolResult:
    return shown(context, briefing.of(context, tasks))


def outcome(context: Context, tasks: Sequence[Task]) -> ToolResult:
    """After a wait. Several tasks are the candidates or the reviewers of one flow."""
    bus, first = context.bus, tasks[0]
    whole = len(tasks) > 1 and all(each.step.stands_for_flow for each in tasks)
    found = of_flow(bus, first.step.flow_id or "") if whole else outcome_of(bus, first)
    return of(context, tasks)._replace(failed=results.is_error(found))


def shown(context: Context, briefs: Sequence[Brief]) -> ToolResult:
    safe = results.without_commands(context, [each.id for each in briefs])
    renamed = [each._replace(why=safe(each.why), notes=tuple(map(safe, each.notes))) for each in briefs]
    return ToolResult(brief.as_json(brief.shortened(renamed)), structured=False)
