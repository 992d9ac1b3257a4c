"""Converting between a `Task` and its row, and sealing the row on a shared bus."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable
from enum import Enum

from trinity import limits
from trinity.bus.database import Row
from trinity.bus.machine import UNSEALED, Machine, elsewhere
from trinity.hints import Any
from trinity.model import GROUPS, LONG_TEXTS, Access, Budget, ChangedFile, Conversation, Failure, Status, Task, Usage

_UNGROUPED = [name for name in Task._fields if name not in GROUPS]
FIELDS = [*_UNGROUPED, *(name for group in GROUPS.values() for name in group._fields)]
_PLACES = {name: place for place, name in enumerate(FIELDS)}
_COLUMN_OF = {"stands_for_flow": "fronts"}  # any other field has its column's name
_LISTS = ("warnings", "allow", "refused")


def _columns(long_text: str) -> str:
    return ", ".join(long_text.format(name) if name in LONG_TEXTS else _COLUMN_OF.get(name, name) for name in FIELDS)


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
    "stands_for_flow": bool,
    "held": bool,
    "needs_input": bool,
    "changes": lambda stored: tuple(ChangedFile(*each) for each in json.loads(stored)),
    "budget": lambda stored: Budget(**json.loads(stored)),
    "usage": _usage,
    "session_usage": _usage,
}
# Where each of these is in a row. A task's groups follow its other fields.
_READ_AT = [(_PLACES[name], read) for name, read in _READERS.items()]
_LISTS_AT = [_PLACES[name] for name in _LISTS]
_GROUPS_AT = [(each, _PLACES[each._fields[0]], _PLACES[each._fields[-1]] + 1) for each in GROUPS.values()]


def sealed(task: Task, machine: Machine) -> Task:
    """`task` as this machine's. The prompt has a seal of its own, since most reads leave it out."""
    terms = machine.seal(*_sealed_values(task))
    seal = terms and f"{terms} {machine.seal('prompt', task.id, task.prompt)}"
    return task._replace(owner=task.owner._replace(machine=machine.id, seal=seal))


def _sealed_values(task: Task) -> tuple[object, ...]:
    """What decides where a task runs, with what rights, and which files are its own."""
    turn = task.turn
    places = task.cwd, turn.project, task.output_file, task.step.flow_id, turn.instance, turn.conversation.value
    rights = to_column(task.terms.access), task.origin.depth
    # Each is named, and left out if it is not set, so that rows from before these terms keep their seals.
    later = {name: to_column(getattr(task.terms, name)) for name in ("model", "on_quota", "budget", "budget_id")}
    named = ([name, value] for name, value in later.items() if value is not None)
    return "task", task.id, task.target_agent, *rights, *places, *task.terms.allow, *named


def _checked(task: Task, machine: Machine, whole: bool) -> Task:
    """Mark a row whose seal is wrong, and keep another machine's path from being opened here."""
    if task.machine == machine.id:
        terms, _, prompt = (task.owner.seal or "").partition(" ")
        intact = machine.sealed(terms, *_sealed_values(task))
        if intact and (not whole or machine.sealed(prompt, "prompt", task.id, task.prompt)):
            return task
        task = task._replace(owner=task.owner._replace(machine=UNSEALED))
    return task if task.output_file is None else task._replace(output_file=elsewhere(task.owner.host, task.output_file))


def values_of(task: Task, names: Iterable[str]) -> list[object]:
    """The columns of these fields."""
    parts: tuple[Any, ...] = task
    values = sum(parts[len(_UNGROUPED) :], parts[: len(_UNGROUPED)])
    return [to_column(values[_PLACES[name]]) for name in names]


def to_task(row: Row, machine: Machine, whole: bool = False) -> Task:
    values = list(row)
    for place, read in _READ_AT:
        if values[place] is not None:
            values[place] = read(values[place])
    for place in _LISTS_AT:
        values[place] = tuple(json.loads(values[place])) if values[place] not in (None, "[]") else ()
    groups = [tuple.__new__(group, values[start:end]) for group, start, end in _GROUPS_AT]
    task = Task._make(values[: len(_UNGROUPED)] + groups)
    return _checked(task, machine, whole) if machine.id else task


def to_row(task: Task) -> list[object]:
    """In the order of `WHOLE`."""
    return values_of(task, FIELDS)


def to_column(value: object) -> object:
    if value is None or type(value) is str:
        return value
    if isinstance(value, Enum):
        return value.value
    if isinstance(value, (Usage, Budget)):
        return json.dumps(value._asdict())
    if isinstance(value, tuple):
        return json.dumps(value) if value else "[]"
    return int(value) if isinstance(value, bool) else value
