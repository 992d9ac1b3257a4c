"""Keeping status true: every read first finishes the tasks whose supervisors have died."""

from __future__ import annotations

from trinity.bus.store import Bus
from trinity.model import Task
from trinity.runner import liveness


def reconcile(bus: Bus) -> None:
    for task in bus.tasks.supervised():
        if task.output_file and not liveness.held(task.output_file):
            _rescue(bus, task, task.output_file)


def settled(bus: Bus, task_id: str) -> bool:
    """Whether a task has ended, and its supervisor has done all that follows from that."""
    task = bus.tasks.peek(task_id)
    if task.output_file is None:
        return task.status.final
    if liveness.held(task.output_file):
        return False
    if not task.status.final:
        _rescue(bus, task, task.output_file)
    return True


def ended(bus: Bus, task: Task) -> None:
    """What follows the end of a task, done by whichever process recorded it."""
    if task.instance:
        from trinity.flows import view

        view.refresh(bus, task.cwd)


def _rescue(bus: Bus, task: Task, output_file: str) -> None:
    from trinity.runner.recovery import recover  # rarely needed, and it loads every adapter

    if recover(bus, task.id, output_file):
        ended(bus, task)
