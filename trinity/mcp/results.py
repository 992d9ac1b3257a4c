"""From what a handler returns or raises to what a client may see: without keys or configured commands, and cut to fit.

A value that is too large gives up as little as will do, and says what.
"""

from __future__ import annotations

import json
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from importlib import import_module
from typing import NamedTuple, Union, cast

from trinity import errors, limits, sensitive
from trinity.agents import cli_string
from trinity.config import jsonfile, paths
from trinity.engine.context import Context
from trinity.engine.outcome import Outcome, Verdict
from trinity.errors import TrinityError
from trinity.mcp import bounds, waiting
from trinity.mcp.declaration import Tool
from trinity.mcp.wire import Code, Json, ToolResult, Wait, as_text, refusal
from trinity.text import one_line, storable

Given = Union[ToolResult, Wait, waiting.LongCall]
_CODES = {
    errors.SelfDelegationError: Code.SELF_DELEGATION,
    errors.DepthError: Code.DEPTH_EXCEEDED,
    errors.NotFoundError: Code.NOT_FOUND,
    errors.RootError: Code.ROOT_VIOLATION,
    errors.StorageError: Code.INTERNAL_ERROR,
    OSError: Code.INTERNAL_ERROR,
}
# These repeat what the caller has sent or another field holds, so they are cut first.
_ECHOES = ("prompt", "task", "system_prompt")
_SHORTEST = 100
_ROOM_FOR_A_TAIL = 1000


class Cut(NamedTuple):
    characters: int
    nulls: bool = True
    entries: int | None = None


def handler(name: str) -> Callable[..., Given]:
    """The function in `handlers` that `module.function` names."""
    module, function = name.split(".")
    return cast("Callable[..., Given]", getattr(import_module(f"trinity.mcp.handlers.{module}"), function))


def after(context: Context, tool: Tool, task_ids: Sequence[str], pending: Sequence[str] = ()) -> ToolResult:
    """The result of a wait. One that ran out keeps its value, so that the ids are not lost."""
    result = handler(tool.then or "tasks.outcome")(context, [context.bus.tasks.get(each) for each in task_ids])
    assert isinstance(result, ToolResult)
    if not pending:
        return result
    task = context.bus.tasks.peek(pending[0])
    step = "Wait again with trinity_status, or stop it with trinity_cancel."
    if waiting.is_unclaimed(task):
        step = "No worker has taken it yet; trinity_worker runs it."
    so_far = result.value if isinstance(result.value, dict) else {"tasks": result.value}
    ran_out = refusal(Code.TIMEOUT, f"The wait has ended, and task {task.id} goes on. {step}", so_far)
    return ran_out._replace(structured=result.structured)


def cause(error: Exception) -> str:
    """An error's message, without its `private` part or an OSError's file, which may be an agent's program."""
    told = f"The system refused: {error.strerror}." if isinstance(error, OSError) else str(error)
    return storable(one_line(told, 2000))


def refused(error: Exception) -> ToolResult:
    code = next((code for kind, code in _CODES.items() if isinstance(error, kind)), Code.INVALID_PARAMS)
    return refusal(code, cause(error))


def presentable(context: Context, result: ToolResult, cwd: str | None = None) -> ToolResult:
    """The result without keys or the config's commands, and small enough for a model."""
    projects = _projects(context, result.value, cwd)
    keys = sorted({key for each in projects for key in _keys(each)}, key=len, reverse=True)
    renamed = _renaming(projects)
    masked = False

    def clean(text: str) -> str:
        nonlocal masked
        text = renamed(text)
        safe = sensitive.masked(text, keys)
        masked = masked or safe != text
        return safe

    value, note = fitted(_each_text(result.value, clean))
    notes = (note or result.note, f"Keys in this reply are masked as {sensitive.MASK}." if masked else "")
    return result._replace(value=value, note=" ".join(filter(None, notes)))


def without_commands(context: Context, task_ids: Sequence[str]) -> Callable[[str], str]:
    """For a text on these tasks that is about to be cut, after which `presentable` would not know a command."""
    return _renaming(_projects(context, [{"id": each} for each in task_ids]))


def _renaming(projects: Sequence[Context]) -> Callable[[str], str]:
    commands = {text: name for each in reversed(projects) for text, name in _commands(each).items()}

    def renamed(text: str) -> str:
        text = storable(commands.get(text, text))
        for command, name in commands.items():  # as a reason, a timeline or stored JSON quotes it
            text = text.replace(f"`{command}`", f"`{name}`")
            text = text.replace(f'"name": {json.dumps(command)}', f'"name": "{name}"')
        return text

    return renamed


def _projects(context: Context, value: object, cwd: str | None = None) -> list[Context]:
    """The server's project, the call's, and that of each task in a reply. Each has its own keys and commands."""
    found = {context.project: context}
    with suppress(errors.TrinityError):
        found.update((each.project, each) for each in map(context.at, [cwd] if cwd else []))
    for task_id in set(_task_ids(value)):
        with suppress(errors.TrinityError):
            task = context.bus.tasks.peek(task_id)
            flow_id = task.step.flow_id
            folder = context.bus.flows.peek(flow_id).project if flow_id else task.turn.project or task.cwd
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


def _keys(context: Context) -> list[str]:
    """The secrets in our environment, the server's token, and each agent's variables and command."""
    named = list(os.environ.items())
    with suppress(TrinityError, OSError):  # a broken config must not keep a result from its reader
        named.append(("token", (jsonfile.read_text(os.path.join(paths.state_dir(), "mcp-token")) or "").strip()))
        for provider in context.registry.all():
            named += [*provider.env.items(), *_options(provider.argv)]
    return sensitive.values(named)


def _commands(context: Context) -> dict[str, str]:
    """The checks that the config names, as the bus records them, each with the key that names it."""
    found = {}
    with suppress(TrinityError, OSError):
        config = context.registry.config
        found[" && ".join(config.setting("worktree", "setup")[0].texts())] = "worktree.setup"
        found.update((text, f"verify[{n}]") for n, text in enumerate(config.setting("verify")[0].texts()))
    return {cli_string.masked(text): key for text, key in found.items() if text}


def _options(argv: Sequence[str]) -> Iterator[tuple[str, str]]:
    """The name and value of each `--name value`, `--name=value` and `NAME=value`."""
    for word, following in zip(argv, [*argv[1:], ""]):
        name, equals, value = word.partition("=")
        if equals:
            yield name, value
        elif word.startswith("-") and not following.startswith("-"):
            yield word, following


def is_error(found: Outcome) -> bool:
    """A tool's `isError`. A panel that asks for fixes has done its job, so that is no error."""
    return found.exit_code != errors.DONE and not found.pending and found.verdict is not Verdict.NEEDS_FIXES


def fitted(value: object) -> tuple[object, str]:
    """The value, and a note if lists in it have lost entries. Texts go first, then null fields, then entries."""
    if _fits(value):
        return value, ""
    nulls = _fits(_cut(value, Cut(_SHORTEST)))
    if nulls or _fits(_cut(value, Cut(_SHORTEST, False))):
        characters = _largest(_SHORTEST, lambda count: _fits(_cut(value, Cut(count, nulls))))
        return _cut(value, Cut(characters, nulls)), ""
    entries = _largest(1, lambda count: _fits(_cut(value, Cut(_SHORTEST, False, count))))
    return _cut(value, Cut(_SHORTEST, False, entries)), f"Only the first {entries} entries of a list fit in a reply."


def _fits(value: object) -> bool:
    return len(as_text(value).encode()) <= bounds.REPLY_BYTES


def _largest(least: int, fits: Callable[[int], bool]) -> int:
    most = bounds.REPLY_BYTES
    while least < most:
        middle = (least + most + 1) // 2
        least, most = (middle, most) if fits(middle) else (least, middle - 1)
    return least


def _cut(value: object, cut: Cut) -> object:
    if isinstance(value, list):
        return [_cut(each, cut) for each in value[: cut.entries]]
    if isinstance(value, str):
        return value if len(value) <= 2 * cut.characters else value[: 2 * cut.characters] + "…"
    if not isinstance(value, dict):
        return value
    fields: Json = {}
    shortened = []
    for name, each in value.items():
        room = min(cut.characters, limits.LISTED_CHARACTERS) if name in _ECHOES else cut.characters
        if isinstance(each, str) and len(each) > room:
            fields[name] = _ends(each, room, _whereabouts(value, name))
            shortened.append(name)
        elif cut.nulls or each not in (None, []):
            fields[name] = _cut(each, cut)
    if shortened:
        earlier = listed if isinstance(listed := value.get("truncated"), list) else ()
        fields["truncated"] = list(dict.fromkeys(map(str, [*earlier, *shortened])))
    return fields


def _ends(text: str, room: int, whereabouts: str) -> str:
    if room < _ROOM_FOR_A_TAIL:
        return text[:room] + "…"
    return f"{text[: room // 2]}\n\n[... cut here{whereabouts} ...]\n\n{text[-(room // 2) :]}"


def _whereabouts(fields: Json, name: str) -> str:
    if name in ("result", "error") and fields.get("output_file"):
        return f"; the whole output is in {fields['output_file']}"
    if fields.get("path"):
        return f"; the whole is in {fields['path']}"
    if "read" in fields:
        return f"; `trinity inbox {fields.get('target_agent')} --all` gives it whole"
    return f"; `trinity status {fields['id']}` gives it whole" if "id" in fields else ""
