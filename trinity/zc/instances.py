"""A project's zc instances: finding them by key, checking on them and clearing them."""

from __future__ import annotations

import os
import re
import time
from collections.abc import Callable, Sequence
from contextlib import suppress

from trinity.bus.store import Bus
from trinity.config import pointers
from trinity.engine import instance_names, tasks
from trinity.engine.context import Context
from trinity.engine.recovery import reconcile
from trinity.errors import NotFoundError, StorageError, TrinityError
from trinity.hints import TYPE_CHECKING, NamedTuple
from trinity.model import Status, Task, age, identity, names_of
from trinity.runner import lineage, run_files
from trinity.text import one_line
from trinity.zc import placing, state_file

if TYPE_CHECKING:  # `worktrees` is loaded only where some instance has one
    from trinity.changes.worktrees.records import WorktreeRecord

ALL = "all"


class Heartbeat(NamedTuple):
    """What a heartbeat sees of a task."""

    task: Task
    bytes: int | None = None  # None while there is no output file
    growth: int = 0  # since the heartbeat before
    silence: float = 0  # seconds since it last printed
    activity: str = ""


def current(context: Context) -> list[Task]:
    """The latest turn of each instance, and any earlier one whose result has not been shown."""
    reconcile(context)
    turns = context.bus.instances.tasks(context.project)
    latest = {task.turn.instance: task.id for task in turns}
    reported = context.bus.instances.reported(context.project)
    return [task for task in turns if task.id == latest[task.turn.instance] or task.id not in reported]


def select(context: Context, keys: Sequence[str]) -> list[Task]:
    """The tasks that `keys` name. A key is an instance, a provider's several instances, or a task's id."""
    known = current(context)
    found: dict[str, Task] = {}
    for key in keys:
        matches = [task for task in known if task.turn.instance == key]
        matches = matches or [task for task in known if _named_by(key)(task.turn.instance or "")]
        if not matches and len(key) >= 4:
            with suppress(NotFoundError):
                matches = [tasks.status(context, key)]
        if not matches:
            raise _unknown(key, known)
        found.update((task.id, task) for task in matches)
    return list(found.values())


def id_of(context: Context, word: str) -> str:
    """The id of an instance's latest turn, or of a later gate of its worktree. Any other word is returned as it is."""
    bus, latest = context.bus, {task.turn.instance: task for task in current(context)}
    key = word if word in latest else instance_names.in_use(context, word)
    turn, record = latest.get(key), _worktrees(context).get(key)
    if record:
        ids = [*bus.instances.in_folder(record.cwd, record.created_at)[-1:], record.gate_id or ""]
        known = [
            *map(bus.tasks.peek, filter(bus.tasks.exists, ids)),
            *([turn] if turn and not turn.step.flow_id else []),
        ]
        turn = max(known, key=lambda task: task.times.created_at, default=turn)
    return turn.id if turn else word


def _worktrees(context: Context) -> dict[str, WorktreeRecord]:
    if not placing.any_worktree():
        return {}
    from trinity.zc import worktrees

    return worktrees.of_folder(context.project)


def worktree_of(context: Context, word: str, by_id: bool = True) -> WorktreeRecord | None:
    """The worktree of the instance that `word` names, or the one in which the task with that id ran."""
    record = _worktrees(context).get(instance_names.in_use(context, word))
    if record or not (by_id and placing.any_worktree() and re.fullmatch("[0-9a-f]{4,12}", word)):
        return record
    from trinity.zc import worktrees

    with suppress(NotFoundError):
        return worktrees.holding(context.bus.tasks.peek(context.bus.tasks.resolve(word)).cwd)
    return None


def turns_in(context: Context, record: WorktreeRecord) -> list[Task]:
    """The agents' runs in an instance's worktree since its work last landed, oldest first."""
    since = record.moved_at or record.created_at
    found = map(context.bus.tasks.get, context.bus.instances.in_folder(record.cwd, since))
    return [task for task in found if context.bus.owns(task)]


def awaited(context: Context) -> list[Task]:
    """What `zc wait` means without a key: whatever has not been reported yet, else the latest results."""
    known = current(context)
    if caller := lineage.caller():  # an agent waits for what it dispatched, never for itself
        known = [task for task in known if task.origin.spawned_by == caller.task_id]
    reported = context.bus.instances.reported(context.project)
    return [task for task in known if task.id not in reported] or known


def mark_reported(context: Context, shown: Sequence[Task]) -> None:
    for task in shown:
        if task.status.final:
            with suppress(StorageError):  # it is then shown once more
                context.bus.instances.mark_reported(task.id)


def heartbeats(context: Context, selected: Sequence[Task]) -> list[Heartbeat]:
    found = [_heartbeat(context, task) for task in selected]
    state_file.refresh(context.bus, context.project)
    return found


def _heartbeat(context: Context, task: Task) -> Heartbeat:
    from trinity.runner.output import last_activity  # other zc commands start quicker without it

    if task.output_file and not context.bus.owns(task):
        return _heartbeat_elsewhere(context.bus, task)
    size = run_files.size(task.output_file) if task.output_file else None
    if task.output_file is None or size is None:
        return Heartbeat(task)
    activity = last_activity(task.output_file)
    if task.status is not Status.RUNNING:
        return Heartbeat(task, size, activity=activity)
    before = context.bus.instances.last_heartbeat(task.id)
    context.bus.instances.record_heartbeat(task.id, size)
    growth = max(0, size - (before.bytes if before else 0))
    return Heartbeat(task, size, growth, time.time() - os.path.getmtime(task.output_file), activity)


def _heartbeat_elsewhere(bus: Bus, task: Task) -> Heartbeat:
    tail, saved_at = bus.tails.get(task.id), bus.tails.saved_at(task.id)
    if not (tail and saved_at):
        return Heartbeat(task, 0)
    silence = age(saved_at) if task.status is Status.RUNNING else 0
    return Heartbeat(task, tail.skipped + len(tail.stdout), silence=silence, activity=one_line(tail.activity, 150))


def to_clear(context: Context, key: str) -> list[Task]:
    """The tasks that `clear` would drop or cancel."""
    known, turns = current(context), context.bus.instances.tasks(context.project)
    matches = [task for task in turns if _named_by(key)(task.turn.instance or "")]
    if (
        not matches
        and key != ALL
        and not any(map(_named_by(key), (*pointers.keys(context.project), *_worktrees(context))))
    ):
        raise _unknown(key, known)
    return matches


def clear(context: Context, key: str, turns: Sequence[Task]) -> list[str]:
    """Cancel what still runs, then forget the instances and their conversations. History stays.

    So does a worktree that holds work. Returns the names of those.
    """
    bus = context.bus
    ended = tasks.cancel(context, [task.id for task in turns if not task.status.final])
    if stuck := [task.id for task in ended if not task.status.final]:
        raise TrinityError(f"Task {stuck[0]} has not stopped yet, so nothing was cleared. Try again.")
    pointers.clear(context.project, _named_by(key))
    for task in turns:
        bus.instances.forget(task.id)
    state_file.refresh(bus, context.project)
    theirs = [record for name, record in _worktrees(context).items() if _named_by(key)(name)]
    if not theirs:
        return []
    from trinity.zc import worktrees

    return [record.name for record in theirs if worktrees.release(bus, record)]


def _named_by(key: str) -> Callable[[str], bool]:
    """A test for the instances that `key` names: one, all of a provider's under any alias or model, or all."""

    def matches(name: str) -> bool:
        agent, _, instance = name.partition(":")
        aliases = (f"{each}:{instance}" for each in names_of(agent))
        return key in (ALL, name, agent, *aliases) or identity(key) == identity(agent.partition("@")[0])

    return matches


def _unknown(key: str, known: Sequence[Task]) -> NotFoundError:
    names = ", ".join(dict.fromkeys(task.turn.instance or "" for task in known[-20:]))
    step = f"This folder has: {names}." if names else "Nothing has been dispatched from this folder."
    return NotFoundError(f"Unknown instance: {one_line(key, 60)}. {step}")
