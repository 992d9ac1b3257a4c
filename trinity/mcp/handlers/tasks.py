"""The tools that dispatch, read and cancel tasks."""

from __future__ import annotations

import json
from collections.abc import Sequence
from contextlib import suppress

from trinity.engine import dispatch, tasks
from trinity.engine.context import Context
from trinity.engine.outcome import of as outcome_of
from trinity.engine.task_json import task_json
from trinity.mcp.handlers.names import check_known, check_source
from trinity.mcp.replies import ToolResult, Wait
from trinity.mcp.results import is_error
from trinity.model import LONG_TEXTS, Task


def dispatch_to(
    context: Context,
    target_agent: str,
    task: str,
    source_agent: str,
    cwd: str | None,
    task_type: str | None,
    instance: str | None,
    start: bool,
    wait: bool,
    wait_timeout: float,
) -> ToolResult | Wait:
    check_source(context, source_agent)
    request = dispatch.DispatchRequest(task, source_agent, task_type, cwd, start=start or wait, instance=instance)
    return _sent(dispatch.dispatch(context, target_agent, request), wait, wait_timeout)


def dispatch_auto(
    context: Context,
    task: str,
    source_agent: str,
    cwd: str | None,
    task_type: str | None,
    previous_agent: str | None,
    start: bool,
    wait: bool,
    wait_timeout: float,
) -> ToolResult | Wait:
    check_source(context, source_agent)
    if previous_agent:
        check_known(context, previous_agent)
    request = dispatch.DispatchRequest(task, source_agent, task_type, cwd, start=start or wait)
    return _sent(dispatch.dispatch_auto(context, request, previous_agent), wait, wait_timeout)


def _sent(sent: dispatch.Dispatched, wait: bool, seconds: float) -> ToolResult | Wait:
    if sent.task and wait:
        return Wait((sent.task.id,), seconds)
    if sent.notice:  # it tells of a command, where a client needs a tool
        advice = dispatch.WORKER_ADVICE.format(agent=sent.agent)
        sent = sent._replace(notice=sent.notice.replace(advice, "Call trinity_worker to run it."))
    return ToolResult(dispatch.dispatched_json(sent))


def status(context: Context, task_id: str, wait: bool, wait_timeout: float) -> ToolResult | Wait:
    task = tasks.status(context, task_id)
    return Wait((task.id,), wait_timeout) if wait else ToolResult(task_json(task, context.bus))


def outcome(context: Context, awaited: Sequence[Task]) -> ToolResult:
    """The result of waiting for one task."""
    (task,) = awaited
    fields = task_json(task, context.bus)
    with suppress(ValueError):  # an imported row may hold anything
        fields["route"] = json.loads(task.route_json or "")
    failed = is_error(outcome_of(context.bus, task))
    if task.step.flow_id:
        from trinity.flows.panel.request import panel_reports, report_json  # slow, and only flows need it

        for panel_report in panel_reports(context.bus, awaited):
            fields["review"] = report_json(panel_report)
            failed = failed or bool(panel_report.error)
    return ToolResult(fields, failed)


def latest(context: Context, agent: str, include_reviews: bool) -> ToolResult:
    check_known(context, agent)
    task = tasks.latest(context, agent, include_reviews)
    return ToolResult(task_json(task, context.bus) if task else None)


def recent(context: Context, agent: str | None, limit: int) -> ToolResult:
    if agent:
        check_known(context, agent)
    return ToolResult([task_json(task, context.bus, LONG_TEXTS) for task in tasks.recent(context, limit, agent)])


def cancel(context: Context, task_id: str) -> ToolResult:
    (task,) = tasks.cancel(context, [task_id])
    return ToolResult(task_json(task, context.bus))
