"""Keeping status true: every read first finishes the tasks and flows whose supervisors have died.

A released lock shows that a supervisor on this machine has died. On a shared bus, so does an expired lease.
"""

from __future__ import annotations

from contextlib import suppress

from trinity.bus.database import DamageError, patiently
from trinity.engine import expiry, outcome
from trinity.engine.context import Context
from trinity.errors import NewerStateError, StorageError
from trinity.model import Flow, Task, Trigger, now
from trinity.runner import liveness


def reconcile(context: Context) -> dict[str, Exception]:
    """Finish all work whose supervisor has died. Returns the error for any that it could not, by flow or task id.

    That happens with the work of a newer build or of another user (as under `sudo -E`), which only they can finish.
    """
    bus = context.bus
    left: dict[str, Exception] = {}
    for task in bus.tasks.supervised(everywhere=True):
        try:
            if task.output_file and bus.owns(task) and not liveness.held(task.output_file):
                _recover_task(context, task, task.output_file)
        except PermissionError as error:
            left[task.step.flow_id or task.id] = error
        if _overdue(task):
            _expire(context, task)
    for flow in bus.flows.between_steps():
        try:
            _recover_flow(context, flow)
        except (PermissionError, NewerStateError) as error:
            left[flow.id] = error
    context.tell_user()
    return left


def _recover_flow(context: Context, flow: Flow) -> None:
    bus = context.bus
    if not bus.owns(flow) or (bus.shared and not bus.owns(bus.flows.get(flow.id))):
        expiry.expire_flow(bus, flow)
    elif not liveness.has_live_process(flow, bus.tasks.of_flow(flow.id)):
        context.advance_flow(flow.id, Trigger.ABANDONED)


def has_ended(context: Context, task_id: str, whole_flow: bool = True) -> bool:
    """Whether a task has ended, and all that follows from that has been done. It waits out a server's restart."""
    return context.bus.retrying(lambda: _has_ended(context, task_id, whole_flow))


def _has_ended(context: Context, task_id: str, whole_flow: bool) -> bool:
    bus = context.bus
    task = bus.tasks.peek(task_id)
    if whole_flow and task.step.stands_for_flow and task.step.flow_id and not bus.flows.finished(task.step.flow_id):
        with suppress(StorageError):  # the work has begun, so a full disk must not end the wait for it
            if obstacle := reconcile(context).get(task.step.flow_id):
                raise obstacle
        return bus.flows.finished(task.step.flow_id)
    if whole_flow and outcome.is_gated_step(task) and outcome.of_step(task, ()).pending:
        with suppress(StorageError):
            reconcile(context)
        return bus.flows.finished(task.step.flow_id or "")
    if task.output_file is None:
        return task.status.final
    if bus.owns(task) and not liveness.held(task.output_file):
        if not task.status.final:
            try:
                _recover_task(context, task, task.output_file)
            except DamageError:
                raise  # reads may go on from SQLite's cache, so waiting would never end
            except StorageError:
                return False
        if not bus.shared or bus.tasks.peek(task_id).status.final:
            return True
    if _overdue(task):
        return task.status.final or _expire(context, task)
    return task.status.final and not bus.owns(task)


def after_own_run(context: Context, task: Task) -> None:
    """`after_end` for the task's own supervisor or worker. It keeps the lease, since a flow's step may be slow."""
    if not (context.bus.shared and task.step.flow_id):
        return patiently(lambda: after_end(context, task))
    from trinity.runner.lease import extended  # only a shared bus needs it

    with extended(context.bus, task.id):
        return patiently(lambda: after_end(context, task))


def after_end(context: Context, task: Task, by_its_supervisor: bool = True) -> None:
    """Update zc's state file, and advance the task's flow or tell the user. Whoever recorded its end calls this."""
    if task.turn.instance:
        context.instances_changed(task.turn.project or task.cwd)
    if task.step.flow_id:
        context.advance_flow(task.step.flow_id, Trigger.STEP_ENDED if by_its_supervisor else Trigger.RESCUED)
    else:
        context.tell_user()


def _overdue(task: Task) -> bool:
    """Whether the lease seems to have expired, judged without asking the server."""
    return task.owner.lease_until is not None and task.owner.lease_until < now()


def _expire(context: Context, task: Task) -> bool:
    expired = expiry.expire(context.bus, task)
    if expired and context.bus.owns(task):
        after_end(context, task, by_its_supervisor=False)
    return expired


def _recover_task(context: Context, task: Task, output_file: str) -> None:
    from trinity.runner.record import recover  # rarely needed, and slow to load

    if recover(context.bus, task.id, output_file):
        after_end(context, task, by_its_supervisor=False)
