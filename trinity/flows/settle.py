"""Keeping status true: every read first finishes the tasks and flows whose supervisors have died."""

from __future__ import annotations

from contextlib import suppress

from trinity.bus.store import Bus
from trinity.errors import StorageError
from trinity.model import Task
from trinity.runner import liveness


def reconcile(bus: Bus) -> None:
    for task in bus.tasks.supervised():
        if task.output_file and not liveness.held(task.output_file):
            _rescue(bus, task, task.output_file)
    for flow in bus.flows.between_steps():
        if not liveness.attended(flow, bus.tasks.of_flow(flow.id)):
            from trinity.flows.durable import engine

            engine.advance(bus, flow.id, engine.Cue.ABANDONED)


def settled(bus: Bus, task_id: str, whole_flow: bool = True) -> bool:
    """Whether a task has ended, and all that follows from that has been done."""
    task = bus.tasks.peek(task_id)
    if whole_flow and task.fronts and task.flow_id and not bus.flows.finished(task.flow_id):
        with suppress(StorageError):  # a full disk ends no wait: the work has begun, and is not refused
            reconcile(bus)
        return bus.flows.finished(task.flow_id)
    if task.output_file is None:
        return task.status.final
    if liveness.held(task.output_file):
        return False
    if not task.status.final:
        try:
            _rescue(bus, task, task.output_file)
        except StorageError:
            return False
    return True


def ended(bus: Bus, task: Task, by_its_supervisor: bool = True) -> None:
    """What follows the end of a task, done by whichever process recorded it."""
    if task.instance:
        from trinity.flows import view

        view.refresh(bus, task.project or task.cwd)
    if task.flow_id:
        from trinity.flows.durable import engine

        engine.advance(bus, task.flow_id, engine.Cue.STEP_ENDED if by_its_supervisor else engine.Cue.RESCUED)


def _rescue(bus: Bus, task: Task, output_file: str) -> None:
    from trinity.runner.recovery import recover  # rarely needed, and slow to load

    if recover(bus, task.id, output_file):
        ended(bus, task, by_its_supervisor=False)
