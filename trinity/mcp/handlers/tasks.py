"""The tools for tasks and messages, and which agents a client may name.

The command line is more lenient about names, since its user owns the bus.
"""

from __future__ import annotations

import json
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from trinity.agents import targets
from trinity.agents.registry import PEOPLE
from trinity.engine import dispatch, messages, tasks
from trinity.engine.context import Context
from trinity.engine.outcome import of as outcome_of
from trinity.engine.task_json import task_json
from trinity.errors import TrinityError
from trinity.mcp import bounds
from trinity.mcp.handlers import briefs
from trinity.mcp.handlers.terms import terms
from trinity.mcp.results import is_error
from trinity.mcp.wire import Json, ToolResult, Wait
from trinity.model import LONG_TEXTS, FlowKind, Task, identity
from trinity.runner import liveness


def dispatch_to(
    context: Context,
    target_agent: str,
    task: str,
    source_agent: str,
    cwd: str | None,
    task_type: str | None,
    instance: str | None,
    worktree: bool,
    start: bool,
    wait: bool,
    wait_timeout: float,
    brief: bool,
    **asked: Any,
) -> ToolResult | Wait:
    check_source(context, source_agent)
    request = dispatch.DispatchRequest(
        task, source_agent, task_type, cwd, start or wait, instance, terms=terms(**asked)
    )
    send = _in_worktree if worktree and identity(target_agent) != identity(source_agent) else dispatch.dispatch
    return _sent(send(context, target_agent, request), wait, wait_timeout, brief)


def _in_worktree(context: Context, agent: str, request: dispatch.DispatchRequest) -> dispatch.Dispatched:
    from trinity.zc import dispatching  # few dispatches need it

    if not (request.instance and request.start):
        raise TrinityError("worktree needs an instance, whose name it goes by, and start or wait.")
    here, notes = context.at(request.cwd), list[str]()
    dispatch.check_target(here, agent, starting=True)
    options = dispatching.ZcOptions(terms=request.terms, worktree=True, announce=notes.append, source=request.source)
    (task,) = dispatching.dispatch(
        here, [(targets.instance_key(agent, request.instance), request.prompt)], options
    ).tasks
    return dispatch.Dispatched(here, agent, request, None, task, " ".join(notes) or None)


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
    brief: bool,
    **asked: Any,
) -> ToolResult | Wait:
    check_source(context, source_agent)
    if previous_agent:
        check_known(context, previous_agent)
    request = dispatch.DispatchRequest(task, source_agent, task_type, cwd, start or wait, terms=terms(**asked))
    return _sent(dispatch.dispatch_auto(context, request, previous_agent), wait, wait_timeout, brief)


def _sent(sent: dispatch.Dispatched, wait: bool, seconds: float, brief: bool) -> ToolResult | Wait:
    if sent.task and wait:
        return Wait((sent.task.id,), seconds)
    if sent.notice:  # it tells of a command, where a client needs a tool
        advice = dispatch.WORKER_ADVICE.format(agent=sent.agent)
        sent = sent._replace(notice=sent.notice.replace(advice, "Call trinity_worker to run it."))
    if sent.task and brief:
        return briefs.of(sent.context, [sent.task])._replace(note=sent.notice or "")
    return ToolResult(dispatch.dispatched_json(sent))


def status(context: Context, task_id: str, wait: bool, wait_timeout: float, brief: bool) -> ToolResult | Wait:
    task = tasks.status(context, task_id)
    if wait:
        return Wait((task.id,), wait_timeout)
    return briefs.of(context, [task]) if brief else ToolResult(_whole(context, task))


def _whole(context: Context, task: Task) -> Json:
    """The task, and the steps of the pipeline that it stands for."""
    fields = task_json(task, context.bus)
    if task.step.stands_for_flow and outcome_of(context.bus, task).flow is FlowKind.PIPELINE:
        from trinity.flows.pipeline import view  # any other task is quicker without it

        if shown := view.of_task(context.bus, task):
            fields.update(steps=[*map(view.step_json, shown.steps)], branch=shown.branch)
    return fields


def outcome(context: Context, awaited: Sequence[Task]) -> ToolResult:
    """The result of waiting for one task."""
    (task,) = awaited
    fields = _whole(context, task)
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


def send(context: Context, target_agent: str, message: str, source_agent: str, task_id: str | None) -> ToolResult:
    check_source(context, source_agent)
    check_known(context, target_agent)
    return ToolResult(messages.send(context.bus, source_agent, target_agent, message, task_id)._asdict())


def inbox(context: Context, agent: str, unread_only: bool, mark_read: bool, limit: int) -> ToolResult:
    check_known(context, agent)
    found = messages.inbox(context, agent, unread_only, mark_read, limit, room=bounds.REPLY_BYTES - 1000)
    more = mark_read and len(found) < limit and context.bus.messages.newest(agent, True, 1)
    return ToolResult([each._asdict() for each in found], note="More are unread: call again." if more else "")


def check_source(context: Context, agent: str) -> None:
    """Refuse an unknown source: an invented name would get round the rule against delegating to oneself."""
    if agent not in ("user", "mcp") and not context.registry.find(agent):
        raise context.registry.unknown(agent, "source agent")


def check_known(context: Context, agent: str) -> None:
    """Refuse an agent that neither the config nor the bus knows."""
    bus = context.bus
    if agent in PEOPLE or bus.tasks.newest(1, agent) or bus.messages.has_taken_part(agent):
        return
    if not (context.registry.find(agent) or liveness.workers_for(bus, agent)):
        raise context.registry.unknown(agent, "agent")
