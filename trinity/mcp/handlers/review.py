"""The tool that convenes a panel."""

from __future__ import annotations

from collections.abc import Sequence

from trinity.flows.context import Context
from trinity.flows.outcome import of as outcome_of
from trinity.flows.panel import request, seats
from trinity.flows.panel.freeze import Selection
from trinity.mcp.handlers.names import check_source
from trinity.mcp.handlers.outcomes import is_error
from trinity.mcp.replies import Result, Wait
from trinity.model import Task


def review(
    context: Context,
    focus: str | None,
    source_agent: str,
    cwd: str | None,
    staged: bool,
    base: str | None,
    head: str | None,
    pr: int | None,
    scope: str | None,
    providers: tuple[str, ...],
    preset: str | None,
    wait: bool,
    wait_timeout: float,
) -> Result | Wait:
    context = context.at(cwd)
    check_source(context, source_agent)
    lineup = seats.choose(context, providers, preset, author=source_agent)
    asked = request.Request(lineup, focus or "", Selection(staged, base, head, pr, scope), cwd=cwd, source=source_agent)
    reviewers = request.begin(context, [asked])
    return Wait(tuple(each.id for each in reviewers), wait_timeout) if wait else outcome(context, reviewers)


def outcome(context: Context, reviewers: Sequence[Task]) -> Result:
    (standing,) = request.standings(context.bus, reviewers)
    failed = bool(standing.error) or is_error(outcome_of(context.bus, reviewers[0]))
    return Result({**request.standing_json(standing), "task_ids": [each.id for each in reviewers]}, failed)
