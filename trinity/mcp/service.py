"""Doing what a request asks of the bus: a tool's call, a resource's read or a query of the Tasks extension."""

from __future__ import annotations

from contextlib import suppress

from trinity.engine.context import Context
from trinity.errors import NotFoundError, TrinityError
from trinity.mcp import catalog, results, task_extension, waiting
from trinity.mcp.protocol import BusRequest, ResourceRead, ToolCall
from trinity.mcp.replies import RpcRequest, Wait
from trinity.mcp.wire import Code, Json, RpcError, as_text, quoted


def perform(context: Context, work: BusRequest, caller: waiting.WaitingClient) -> Json:
    request, job = work
    try:
        if isinstance(job, ToolCall):
            return request.reply(_call(context, request, job, caller))
        if isinstance(job, ResourceRead):
            return request.cacheable(_read(context, request, job.uri), public=False)
        return request.reply(task_extension.answer(context, request, job))
    except RpcError as error:
        return error.reply(request.id)
    except (TrinityError, OSError) as error:
        return RpcError(Code.INTERNAL_ERROR, results.cause(error)).reply(request.id)


def _call(context: Context, request: RpcRequest, call: ToolCall, caller: waiting.WaitingClient) -> Json:
    try:
        result = results.handler(call.tool.run)(context, **call.arguments)
        if isinstance(result, Wait):
            if request.takes_tasks and waiting.pending(context, result.task_ids):
                return task_extension.handle(context, call.tool, result.task_ids)
            left = waiting.wait(context, request, result, caller)
            result = results.after(context, call.tool, result.task_ids, left)
    except (TrinityError, OSError) as error:
        result = results.refused(error)
    return request.tool_result(results.presentable(context, result))


def _read(context: Context, request: RpcRequest, uri: str) -> Json:
    if source := _source(uri):
        with suppress(NotFoundError):
            result = results.handler(source.tool.run)(context, **source.arguments)
            assert not isinstance(result, Wait)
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
