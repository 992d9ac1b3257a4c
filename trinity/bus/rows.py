"""How a task is spelled as a row."""

from __future__ import annotations

import json
from collections.abc import Callable
from enum import Enum
from typing import Any

from trinity import limits
from trinity.bus.database import Row
from trinity.bus.machine import IMPOSTOR, Machine, elsewhere
from trinity.model import LONG_TEXTS, Access, ChangedFile, Conversation, Failure, Status, Task, Usage


def _columns(long_text: str) -> str:
    return ", ".join(long_text.format(name) if name in LONG_TEXTS else name for name in Task._fields)


WHOLE = _columns("{}")
# One character more than a list shows, so that the reader can tell that there is more.
BRIEF = _columns(f"substr({{}}, 1, {limits.LISTED_CHARACTERS + 1})")
BARE = _columns("''")


def _usage(stored: str) -> Usage:
    return Usage(**json.loads(stored))


_READERS: dict[str, Callable[[Any], object]] = {
    "status": Status,
    "failure": Failure,
    "access": Access,
    "conversation": Conversation,
    "capped": bool,
    "fronts": bool,
    "held": bool,
    "needs_input": bool,
    "changes": lambda stored: tuple(ChangedFile(*each) for each in json.loads(stored)),
    "usage": _usage,
    "session_usage": _usage,
}
_POSITIONS = [(Task._fields.index(name), read) for name, read in _READERS.items()]
_WARNINGS = Task._fields.index("warnings")


def sealed(task: Task, machine: Machine) -> Task:
    """`task` as this machine's. The prompt has a seal of its own, since most reads leave it out."""
    terms = machine.seal(*_terms(task))
    return task._replace(machine=machine.id, seal=terms and f"{terms} {machine.seal('prompt', task.id, task.prompt)}")


def _terms(task: Task) -> tuple[object, ...]:
    """What decides where a task runs, with what rights, and which files are its own."""
    places = (task.cwd, task.project, task.output_file, task.flow_id, task.instance, task.conversation.value)
    return "task", task.id, task.target_agent, to_column(task.access), task.depth, *places


def _checked(task: Task, machine: Machine, whole: bool) -> Task:
    if task.machine == machine.id:
        terms, _, prompt = (task.seal or "").partition(" ")
        if machine.sealed(terms, *_terms(task)) and (
            not whole or machine.sealed(prompt, "prompt", task.id, task.prompt)
        ):
            return task
        task = task._replace(machine=IMPOSTOR)
    return task if task.output_file is None else task._replace(output_file=elsewhere(task.host, task.output_file))


def to_task(row: Row, machine: Machine, whole: bool = False) -> Task:
    values = list(row)
    for position, read in _POSITIONS:
        if values[position] is not None:
            values[position] = read(values[position])
    values[_WARNINGS] = tuple(json.loads(values[_WARNINGS])) if values[_WARNINGS] else ()
    return _checked(Task(*values), machine, whole) if machine.id else Task(*values)


def to_column(value: object) -> object:
    if value is None or type(value) is str:
        return value
    if isinstance(value, Enum):
        return value.value
    if isinstance(value, Usage):
        return json.dumps(value._asdict())
    if isinstance(value, tuple):
        return json.dumps(value)
    return int(value) if isinstance(value, bool) else value
