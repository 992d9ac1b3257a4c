"""The tool that continues, steers and retries."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from trinity.engine import dispatch, steering
from trinity.engine.context import Context
from trinity.engine.task_json import task_json
from trinity.flows import briefing, continuing
from trinity.flows.continuing import ContinueRequest
from trinity.mcp.handlers import briefs, gate, review, tasks
from trinity.mcp.handlers.terms import terms
from trinity.mcp.wire import ToolResult, Wait
from trinity.model import FlowKind, Task
from trinity.zc import instances


def go_on(
    context: Context,
    task_id: str,
    cwd: str | None,
    message: str | None,
    agent: str | None,
    fix_rounds: int | None,
    wait: bool,
    wait_timeout: float,
    brief: bool,
    **asked: Any,
) -> ToolResult | Wait:
    context = context.at(cwd)
    request = ContinueRequest(instances.id_of(context, task_id), message, agent, fix_rounds, terms(**asked))
    return _begun(context, briefing.whole(context, continuing.begin(context, request)), wait, wait_timeout, brief)


def retry(
    context: Context, task_id: str, cwd: str | None, wait: bool, wait_timeout: float, brief: bool, **asked: Any
) -> ToolResult | Wait:
    context = context.at(cwd)
    task = dispatch.retry(context, instances.id_of(context, task_id), terms=terms(**asked))
    return _begun(context, [task], wait, wait_timeout, brief)


def _begun(context: Context, started: Sequence[Task], wait: bool, seconds: float, brief: bool) -> ToolResult | Wait:
    if wait:
        return Wait(tuple(each.id for each in started), seconds)
    return (briefs.outcome if brief else outcome)(context, started)


def outcome(context: Context, started: Sequence[Task]) -> ToolResult:
    """What the tool that began the work gives."""
    step = started[0].step
    kind = context.bus.flows.peek(step.flow_id).kind if step.flow_id and step.stands_for_flow else None
    if kind in (FlowKind.GATE, FlowKind.PIPELINE):
        return gate.outcome(context, started)
    return review.outcome(context, started) if kind is FlowKind.PANEL else tasks.outcome(context, started[:1])


def steer(context: Context, task_id: str, cwd: str | None, message: str, only: bool, brief: bool) -> ToolResult:
    context = context.at(cwd)
    steered = steering.steer(context, task_id, message, only)
    if brief:
        return briefs.of(context, [steered.task])._replace(note=steered.sentence)
    return ToolResult({**task_json(steered.task, context.bus, ["prompt"]), "delivered": steered.started})
