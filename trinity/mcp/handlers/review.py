"""The tool that has a panel review a change."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from trinity.changes.freeze import Selection
from trinity.engine.context import Context
from trinity.engine.outcome import of as outcome_of
from trinity.flows.panel import members, request
from trinity.mcp.handlers import briefs
from trinity.mcp.handlers.tasks import check_source
from trinity.mcp.handlers.terms import terms
from trinity.mcp.results import is_error
from trinity.mcp.wire import ToolResult, Wait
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
    exclude: tuple[str, ...],
    confirm: bool,
    wait: bool,
    wait_timeout: float,
    brief: bool,
    **given: Any,
) -> ToolResult | Wait:
    context = context.at(cwd)
    check_source(context, source_agent)
    reviewers = members.choose(context, providers, preset, author=source_agent)
    asked = request.ReviewRequest(
        members.with_confirmers(context, reviewers, source_agent) if confirm else reviewers,
        focus or "",
        Selection(staged, base, head, pr, scope, exclude),
        cwd=cwd,
        source=source_agent,
        terms=terms(**given),
    )
    started = request.begin(context, [asked])
    if wait:
        return Wait(tuple(each.id for each in started), wait_timeout)
    return (briefs.outcome if brief else outcome)(context, started)


def outcome(context: Context, reviewers: Sequence[Task]) -> ToolResult:
    (panel_report,) = request.panel_reports(context.bus, reviewers)
    failed = bool(panel_report.error) or is_error(outcome_of(context.bus, reviewers[0]))
    return ToolResult({**request.report_json(panel_report), "task_ids": [each.id for each in reviewers]}, failed)
