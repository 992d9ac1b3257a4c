"""From what a handler returns or raises to what a client may see."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from importlib import import_module
from typing import cast

from trinity import errors, sensitive
from trinity.engine.context import Context
from trinity.mcp import secrets, shorten, waiting
from trinity.mcp.declaration import Tool
from trinity.mcp.replies import ToolResult, Wait, refusal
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


def handler(name: str) -> Callable[..., ToolResult | Wait]:
    module, function = name.split(".")
    return cast("Callable[..., ToolResult | Wait]", getattr(import_module(f"trinity.mcp.handlers.{module}"), function))


def after(context: Context, tool: Tool, task_ids: Sequence[str], unsettled: Sequence[str] = ()) -> ToolResult:
    """The result of a wait. One that ran out keeps its value, so that the ids are not lost."""
    result = handler(tool.then or "tasks.outcome")(context, [context.bus.tasks.get(each) for each in task_ids])
    assert isinstance(result, ToolResult)
    if not unsettled:
        return result
    task = context.bus.tasks.peek(unsettled[0])
    step = "Wait again with trinity_status, or stop it with trinity_cancel."
    if waiting.is_unclaimed(task):
        step = "No worker has taken it yet; trinity_worker runs it."
    so_far = result.value if isinstance(result.value, dict) else {"tasks": result.value}
    return refusal(Code.TIMEOUT, f"The wait has ended, and task {task.id} goes on. {step}", so_far)


def cause(error: Exception) -> str:
    """Never a TrinityError's `private` part, nor the file of an OSError, which may be an agent's program."""
    told = f"The system refused: {error.strerror}." if isinstance(error, OSError) else str(error)
    return storable(one_line(told, 2000))


def refused(error: Exception) -> ToolResult:
    code = next((code for kind, code in _CODES.items() if isinstance(error, kind)), Code.INVALID_PARAMS)
    return refusal(code, cause(error))


def presentable(context: Context, result: ToolResult) -> ToolResult:
    """Without keys or the config's commands, and small enough for a model."""
    projects = _projects(context, result.value)
    keys = sorted({key for each in projects for key in secrets.known(each)}, key=len, reverse=True)
    commands = {text: name for each in reversed(projects) for text, name in secrets.commands(each).items()}
    masked = False

    def clean(text: str) -> str:
        nonlocal masked
        text = storable(commands.get(text, text))
        for command, name in commands.items():  # as a reason, a timeline or stored JSON quotes it
            text = text.replace(f"`{command}`", f"`{name}`").replace(
                f'"name": {json.dumps(command)}', f'"name": "{name}"'
            )
        safe = sensitive.masked(text, keys)
        masked = masked or safe != text
        return safe

    value, note = shorten.fitted(_each_text(result.value, clean))
    notes = (note or result.note, f"Keys in this reply are masked as {sensitive.MASK}." if masked else "")
    return ToolResult(value, result.failed, " ".join(filter(None, notes)))


def _projects(context: Context, value: object) -> list[Context]:
    """The server's, and that of each task in a reply: each has its own keys and commands."""
    found = {context.project: context}
    for task_id in set(_task_ids(value)):
        with suppress(errors.TrinityError):
            task = context.bus.tasks.peek(task_id)
            folder = (
                context.bus.flows.peek(task.step.flow_id).project
                if task.step.flow_id
                else task.turn.project or task.cwd
            )
            if folder not in found and context.bus.owns(task):
                found[folder] = context.at(folder)
    return list(found.values())


def _task_ids(value: object) -> Iterator[str]:
    if isinstance(value, dict):
        yield from (each for name in ("id", "task_id") if isinstance(each := value.get(name), str))
        value = list(value.values())
    for each in value if isinstance(value, (list, tuple)) else ():
        yield from _task_ids(each)


def _each_text(value: object, change: Callable[[str], str]) -> object:
    if isinstance(value, dict):
        return {storable(str(name)): _each_text(each, change) for name, each in value.items()}
    if isinstance(value, (list, tuple)):
        return [_each_text(each, change) for each in value]
    return change(value) if isinstance(value, str) else value
