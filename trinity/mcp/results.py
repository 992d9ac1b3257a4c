"""From what a handler returns or raises to what a client may see."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from importlib import import_module
from typing import cast

from trinity import errors
from trinity.flows import secrets
from trinity.flows.context import Context
from trinity.mcp import shorten
from trinity.mcp.declaration import Tool
from trinity.mcp.replies import Result, Wait, refusal
from trinity.mcp.wire import Code
from trinity.text import one_line, storable

_CODES = {
    errors.SelfDelegationError: Code.SELF_DELEGATION,
    errors.DepthError: Code.DEPTH_EXCEEDED,
    errors.NotFoundError: Code.NOT_FOUND,
    errors.RootError: Code.ROOT_VIOLATION,
    errors.StorageError: Code.INTERNAL_ERROR,
    OSError: Code.INTERNAL_ERROR,
}


def handler(name: str) -> Callable[..., Result | Wait]:
    module, function = name.split(".")
    return cast("Callable[..., Result | Wait]", getattr(import_module(f"trinity.mcp.handlers.{module}"), function))


def after(context: Context, tool: Tool, task_ids: Sequence[str], unsettled: Sequence[str] = ()) -> Result:
    """The result of a wait. One that ran out keeps its value, so that the ids are not lost."""
    result = handler(tool.then or "tasks.outcome")(context, [context.bus.tasks.get(each) for each in task_ids])
    assert isinstance(result, Result)
    if not unsettled:
        return result
    task = context.bus.tasks.peek(unsettled[0])
    step = "Wait again with trinity_status, or stop it with trinity_cancel."
    if task.output_file is None and not task.status.final and not task.held:
        step = "No worker has taken it yet; trinity_worker runs it."
    so_far = result.value if isinstance(result.value, dict) else {"tasks": result.value}
    return refusal(Code.TIMEOUT, f"The wait has ended, and task {task.id} goes on. {step}", so_far)


def cause(error: Exception) -> str:
    """Never a TrinityError's `private` part, nor the file of an OSError, which may be an agent's program."""
    told = f"The system refused: {error.strerror}." if isinstance(error, OSError) else str(error)
    return storable(one_line(told, 2000))


def refused(error: Exception) -> Result:
    code = next((code for kind, code in _CODES.items() if isinstance(error, kind)), Code.INVALID_PARAMS)
    return refusal(code, cause(error))


def presentable(context: Context, result: Result) -> Result:
    """Without keys, and small enough for a model."""
    value, note = shorten.fitted(_masked(result.value, secrets.known(context)))
    return Result(value, result.failed, note or result.note)


def _masked(value: object, keys: Sequence[str]) -> object:
    if isinstance(value, dict):
        return {storable(str(name)): _masked(each, keys) for name, each in value.items()}
    if isinstance(value, (list, tuple)):
        return [_masked(each, keys) for each in value]
    if not isinstance(value, str):
        return value
    text = storable(value)
    for key in keys:
        text = text.replace(key, "***")
    return text
