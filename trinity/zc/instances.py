"""A project's zc instances: finding them by key, checking on them and clearing them."""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NamedTuple

from trinity.bus.store import Bus
from trinity.config import pointers
from trinity.engine import tasks
from trinity.engine.context import Context
from trinity.engine.recovery import reconcile
from trinity.errors import NotFoundError, StorageError, TrinityError
from trinity.model import Status, Task, age
from trinity.runner import lineage, run_files
from trinity.text import one_line
from trinity.zc import state_file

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
    """The id of an instance's latest turn. Any other word is returned as it is."""
    return next((task.id for task in reversed(current(context)) if task.turn.instance == word), word)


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
    known = current(context)
    matches = [task for task in known if _named_by(key)(task.turn.instance or "")]
    if not matches and key != ALL and not any(map(_named_by(key), pointers.keys(context.project))):
        raise _unknown(key, known)
    return matches


def clear(context: Context, key: str, turns: Sequence[Task]) -> None:
    """Cancel what still runs, then forget the instances and their conversations. History stays."""
    bus = context.bus
    ended = tasks.cancel(context, [task.id for task in turns if not task.status.final])
    if stuck := [task.id for task in ended if not task.status.final]:
        raise TrinityError(f"Task {stuck[0]} has not stopped yet, so nothing was cleared. Try again.")
    pointers.clear(context.project, _named_by(key))
    for task in turns:
        bus.instances.forget(task.id)
    state_file.refresh(bus, context.project)


def _named_by(key: str) -> Callable[[str], bool]:
    """A test for the instances that `key` names: one, all of a provider's, or all."""
    return lambda name: key in (ALL, name) or (":" not in key and name.startswith(f"{key}:"))


def _unknown(key: str, known: Sequence[Task]) -> NotFoundError:
    names = ", ".join(dict.fromkeys(task.turn.instance or "" for task in known[-20:]))
    step = f"This folder has: {names}." if names else "Nothing has been dispatched from this folder."
    return NotFoundError(f"Unknown instance: {one_line(key, 60)}. {step}")
