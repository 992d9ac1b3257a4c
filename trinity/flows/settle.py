"""Keeping status true: every read first finishes the tasks and flows whose supervisors have died.

Locks tell that of this machine's, and leases of any machine's.
"""

from __future__ import annotations

from contextlib import suppress

from trinity.bus.store import Bus
from trinity.errors import NewerStateError, StorageError
from trinity.model import Flow, Task, now
from trinity.runner import liveness


def reconcile(bus: Bus) -> dict[str, Exception]:
    """Returns why any work had to be left, by its flow's id or else its own.

    That is the work of a newer build or of another user (as under `sudo -E`), which only they can finish.
    """
    left: dict[str, Exception] = {}
    for task in bus.tasks.supervised(everywhere=True):
        try:
            if task.output_file and bus.owns(task) and not liveness.held(task.output_file):
                _rescue(bus, task, task.output_file)
        except PermissionError as error:
            left[task.flow_id or task.id] = error
        if _overdue(task):
            _expire(bus, task)
    for flow in bus.flows.between_steps():
        try:
            _see_to(bus, flow)
        except (PermissionError, NewerStateError) as error:
            left[flow.id] = error
    return left


def _see_to(bus: Bus, flow: Flow) -> None:
    if not bus.owns(flow) or (bus.shared and not bus.owns(bus.flows.get(flow.id))):
        from trinity.flows import lapses

        lapses.write_off(bus, flow)
    elif not liveness.attended(flow, bus.tasks.of_flow(flow.id)):
        from trinity.flows.durable import engine

        engine.advance(bus, flow.id, engine.Cue.ABANDONED)


def settled(bus: Bus, task_id: str, whole_flow: bool = True) -> bool:
    """Whether a task has ended, and all that follows from that has been done. It waits out a restart."""
    return bus.insist(lambda: _settled(bus, task_id, whole_flow))


def _settled(bus: Bus, task_id: str, whole_flow: bool) -> bool:
    task = bus.tasks.peek(task_id)
    if whole_flow and task.fronts and task.flow_id and not bus.flows.finished(task.flow_id):
        with suppress(StorageError):  # a full disk ends no wait: the work has begun, and is not refused
            if obstacle := reconcile(bus).get(task.flow_id):
                raise obstacle
        return bus.flows.finished(task.flow_id)
    if task.output_file is None:
        return task.status.final
    if bus.owns(task) and not liveness.held(task.output_file):
        if not task.status.final:
            try:
                _rescue(bus, task, task.output_file)
            except StorageError:
                return False
        if not bus.shared or bus.tasks.peek(task_id).status.final:
            return True
    if _overdue(task):
        return task.status.final or _expire(bus, task)
    return task.status.final and not bus.owns(task)


def follow_up(bus: Bus, task: Task) -> None:
    """`ended`, by the task's own supervisor or worker. A flow's step may take longer than a lease."""
    from trinity.runner.patience import patiently

    if not (bus.shared and task.flow_id):
        return patiently(lambda: ended(bus, task))
    from trinity.runner.lease import extended

    with extended(bus, task.id):
        return patiently(lambda: ended(bus, task))


def ended(bus: Bus, task: Task, by_its_supervisor: bool = True) -> None:
    """What follows the end of one of this machine's tasks, done by whichever process recorded it."""
    if task.instance:
        from trinity.flows import view

        view.refresh(bus, task.project or task.cwd)
    if task.flow_id:
        from trinity.flows.durable import engine

        engine.advance(bus, task.flow_id, engine.Cue.STEP_ENDED if by_its_supervisor else engine.Cue.RESCUED)


def _overdue(task: Task) -> bool:
    """A first look, which costs no round trip."""
    return task.lease_until is not None and task.lease_until < now()


def _expire(bus: Bus, task: Task) -> bool:
    from trinity.flows import lapses

    expired = lapses.expire(bus, task)
    if expired and bus.owns(task):
        ended(bus, task, by_its_supervisor=False)
    return expired


def _rescue(bus: Bus, task: Task, output_file: str) -> None:
    from trinity.runner.recovery import recover  # rarely needed, and slow to load

    if recover(bus, task.id, output_file):
        ended(bus, task, by_its_supervisor=False)
