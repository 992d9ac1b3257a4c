"""Doing what a request asks of the bus: a tool's call, a resource's read or a query of the Tasks extension.

A handle of that extension holds all that is needed to answer for it, so any server on the same bus can, also after a
restart. It is a task's id or, for a tool with a `then`, the tool's name and the ids, joined by dots. For a call that
asked for a brief, that name is `brief`.
"""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from trinity import limits
from trinity.engine import outcome, tasks
from trinity.engine.context import Context
from trinity.errors import NotFoundError, TrinityError
from trinity.mcp import catalog, results, waiting
from trinity.mcp.declaration import Tool
from trinity.mcp.protocol import BusRequest, ResourceRead, TaskMethod, TaskQuery, ToolCall
from trinity.mcp.wire import Code, Json, RpcError, RpcRequest, ToolResult, Wait, as_text, quoted
from trinity.model import FlowKind

POLL_MILLISECONDS = 1000
# The kinds of flow that a tool with a `then` starts, unless it takes any work.
_FLOWS = {"trinity_orchestrate": (FlowKind.GATE, FlowKind.PIPELINE), "trinity_review": (FlowKind.PANEL,)}


def perform(context: Context, work: BusRequest, caller: waiting.WaitingClient) -> Json:
    request, job = work
    try:
        if isinstance(job, ToolCall):
            return request.reply(_call(context, request, job, caller))
        if isinstance(job, ResourceRead):
            return request.cacheable(_read(context, request, job.uri), public=False)
        return request.reply(_answer_query(context, request, job))
    except RpcError as error:
        return error.reply(request.id)
    except (TrinityError, OSError) as error:
        return RpcError(Code.INTERNAL_ERROR, results.cause(error)).reply(request.id)


def _call(context: Context, request: RpcRequest, call: ToolCall, caller: waiting.WaitingClient) -> Json:
    tool, cwd = catalog.BRIEFLY if call.arguments.get("brief") else call.tool, call.arguments.get("cwd")
    try:
        result = results.handler(call.tool.run)(context, **call.arguments)
        if isinstance(result, waiting.LongCall):
            result = result.run(waiting.Waiter(request, caller, result.seconds))
        elif isinstance(result, Wait):
            if request.takes_tasks and waiting.pending(context, result.task_ids):
                return _new_handle(context, tool, result.task_ids)
            left = waiting.Waiter(request, caller, result.seconds).left(context, result.task_ids)
            result = results.after(context, tool, result.task_ids, left)
    except (TrinityError, OSError) as error:
        result = results.refused(error)
    return request.tool_result(results.presentable(context, result, cwd if isinstance(cwd, str) else None))


def _read(context: Context, request: RpcRequest, uri: str) -> Json:
    if source := _source(uri):
        with suppress(NotFoundError):
            result = results.handler(source.tool.run)(context, **source.arguments)
            assert isinstance(result, ToolResult)
            text = as_text(results.presentable(context, result).value)
            return {"contents": [{"uri": uri, "mimeType": catalog.MIME_TYPE, "text": text}]}
    code = Code.INVALID_PARAMS if request.revision.stateless else Code.NOT_FOUND
    raise RpcError(code, f"Resource not found: {quoted(uri)}.", {"uri": uri[:2000]})


def _source(uri: str) -> ToolCall | None:
    """Each resource is what one of the tools gives."""
    name, given = {catalog.HEALTH: "trinity_doctor", catalog.RECENT: "trinity_tasks"}.get(uri), {}
    if not name and uri.startswith(catalog.ONE_TASK):
        name, given = "trinity_status", {"task_id": uri.removeprefix(catalog.ONE_TASK)}
    with suppress(RpcError):
        return ToolCall(catalog.TOOLS[name], catalog.TOOLS[name].read(given)) if name else None
    return None


def _new_handle(context: Context, tool: Tool, task_ids: Sequence[str]) -> Json:
    name = ".".join([tool.name, *task_ids] if tool.then else task_ids)
    return {"resultType": "task", **_described(context, name, task_ids), "status": "working"}


def _answer_query(context: Context, request: RpcRequest, query: TaskQuery) -> Json:
    tool, task_ids = _resolve(context, query.handle)
    if query.method is TaskMethod.CANCEL:
        tasks.cancel(context, task_ids, wait_seconds=0, panels=True)
    if query.method is not TaskMethod.GET:  # no task asks for input, so an update has nothing to answer
        return {}
    left = waiting.pending(context, task_ids)
    described = _described(context, query.handle, task_ids)
    if left:
        return {**described, "status": "working"}
    found = (outcome.of(context.bus, context.bus.tasks.peek(each)) for each in task_ids)
    if all(each.verdict is outcome.Verdict.CANCELLED for each in found):
        return {**described, "status": "cancelled"}
    # An agent's failure is a result too: `failed` would mean an error of the protocol.
    result = request.tool_result(results.presentable(context, results.after(context, tool, task_ids)))
    return {**described, "status": "completed", "result": {"resultType": "complete", **result}}


def _resolve(context: Context, name: str) -> tuple[Tool, list[str]]:
    first, *rest = name.split(".", limits.DESCENDANTS)
    tool = catalog.BRIEFLY if first == catalog.BRIEFLY.name else catalog.TOOLS.get(first)
    tool, task_ids = (tool, rest) if tool and tool.then else (catalog.TOOLS["trinity_status"], [name])
    if not task_ids or not all(each.isascii() and _fits(context, tool, each) for each in task_ids):
        raise RpcError(Code.INVALID_PARAMS, f"Task not found: {quoted(name)}.")
    return tool, task_ids


def _fits(context: Context, tool: Tool, task_id: str) -> bool:
    """Whether `tool` could have given a handle for this task."""
    bus = context.bus
    if not bus.tasks.exists(task_id):
        return False
    step, kinds = bus.tasks.peek(task_id).step, _FLOWS.get(tool.name)
    return not kinds or (step.stands_for_flow and bus.flows.get(step.flow_id or "").kind in kinds)


def _described(context: Context, name: str, task_ids: Sequence[str]) -> Json:
    found = [context.bus.tasks.peek(each) for each in task_ids]
    times = [task.times for task in found]
    return {
        "taskId": name,
        "statusMessage": waiting.state(context, found),
        "createdAt": min(each.created_at for each in times),
        "lastUpdatedAt": max(each.finished_at or each.started_at or each.created_at for each in times),
        "ttlMs": None,
        "pollIntervalMs": POLL_MILLISECONDS,
    }
