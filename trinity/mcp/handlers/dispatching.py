"""The two tools that dispatch."""

from __future__ import annotations

from trinity.engine import dispatch
from trinity.engine.context import Context
from trinity.mcp.handlers.names import check_known, check_source
from trinity.mcp.replies import ToolResult, Wait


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
    if sent.notice:  # it names the command line's means
        means = dispatch.MEANS.format(agent=sent.agent)
        sent = sent._replace(notice=sent.notice.replace(means, "Call trinity_worker to run it."))
    return ToolResult(dispatch.dispatched_json(sent))
