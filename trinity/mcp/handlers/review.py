"""The tool that convenes a panel."""

from __future__ import annotations

from collections.abc import Sequence

from trinity.flows import tasks
from trinity.flows.context import Context
from trinity.flows.panel import request, seats
from trinity.flows.panel.freeze import Selection
from trinity.mcp.handlers.names import check_source
from trinity.mcp.replies import Result, Wait
from trinity.model import Result as Outcome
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
    check_source(context, source_agent)
    lineup = seats.choose(context, providers, preset, author=source_agent)
    asked = request.Request(lineup, focus or "", Selection(staged, base, head, pr, scope), cwd=cwd, source=source_agent)
    reviewers = request.begin(context, [asked])
    return Wait(tuple(each.id for each in reviewers), wait_timeout) if wait else outcome(context, reviewers)


def outcome(context: Context, reviewers: Sequence[Task]) -> Result:
    """Findings are what was asked for. Only a review without a verdict has failed."""
    (standing,) = request.standings(context.bus, reviewers)
    failed = bool(standing.error) or tasks.result(context.bus, reviewers[0]) is Outcome.INCONCLUSIVE
    return Result({**request.standing_json(standing), "task_ids": [each.id for each in reviewers]}, failed)
