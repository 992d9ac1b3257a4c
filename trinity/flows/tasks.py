"""Reading, awaiting and cancelling any task."""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence

from trinity.bus.store import Bus
from trinity.flows.settle import ended, reconcile, settled
from trinity.model import FlowKind, Outcome, Result, Status, Task

POLL_SECONDS = 0.02
SHARED_POLL_SECONDS = 0.1
CANCEL_SECONDS = 30


def status(bus: Bus, prefix: str) -> Task:
    task_id = bus.tasks.resolve(prefix)
    reconcile(bus)
    return bus.tasks.get(task_id)


def recent(bus: Bus, limit: int, agent: str | None = None) -> list[Task]:
    reconcile(bus)
    return bus.tasks.newest(limit, agent)


def latest(bus: Bus, source: str, include_reviews: bool = False) -> Task | None:
    reconcile(bus)
    return bus.tasks.latest(source, include_reviews)


def wait(
    bus: Bus,
    ids: Sequence[str],
    timeout: float | None = None,
    first: bool = False,
    whole_flows: bool = True,
    tick: Callable[[], None] = lambda: None,
) -> list[Task]:
    """The tasks, once all have ended, or the `first` has, or `timeout` has passed. Never ends one."""
    began, pending = time.monotonic(), list(ids)
    while pending := [task_id for task_id in pending if not settled(bus, task_id, whole_flows)]:
        waited = time.monotonic() - began
        if (first and len(pending) < len(ids)) or (timeout is not None and waited >= timeout):
            break
        bus.insist(tick)
        # Short tasks are seen at once, and long ones cost next to nothing.
        time.sleep(min(SHARED_POLL_SECONDS if bus.shared else POLL_SECONDS, 0.002 + waited / 50))
    return bus.insist(lambda: [bus.tasks.get(task_id) for task_id in ids])


def cancel(bus: Bus, ids: Sequence[str], wait_seconds: float = CANCEL_SECONDS) -> list[Task]:
    """Cancel tasks and all that they dispatched, and return them once their processes are gone."""
    reconcile(bus)
    with bus.transaction():
        reached = {task.id: task for task_id in ids for task in _with_descendants(bus, task_id)}
        doomed = [task for task in reached.values() if not task.status.final]
        for task in reached.values():
            if task.flow_id and _stands_for_flow(bus, task):
                bus.flows.stop(task.flow_id, "it was cancelled")
        for task in doomed:
            bus.tasks.request_cancel(task.id)
        # Read again: a worker may have claimed one until the request locked its row.
        unowned = [task for task in doomed if bus.tasks.peek(task.id).output_file is None]
        for task in unowned:
            bus.tasks.finish(task.id, Outcome(Status.CANCELLED))
    for task in filter(bus.owns, unowned):
        ended(bus, task, by_its_supervisor=False)
    wait(bus, list(reached), wait_seconds, whole_flows=False)
    wait(bus, [task.id for task in reached.values() if _stands_for_flow(bus, task)], wait_seconds)
    return [bus.tasks.get(task_id) for task_id in ids]


def result(bus: Bus, task: Task) -> Result:
    """What a task has come to. One that fronts a flow has come to what the flow has."""
    if not (task.fronts and task.flow_id):
        return {Status.COMPLETED: Result.PASSED}.get(
            task.status, Result.FAILED if task.status.final else Result.PENDING
        )
    found = bus.flows.get(task.flow_id).result
    # Of several candidates, one may be accepted and another not.
    beaten = found is Result.PASSED and task.gate_status and not task.accepted_at
    return Result.FAILED if beaten else found


def _stands_for_flow(bus: Bus, task: Task) -> bool:
    """Cancelling one reviewer leaves the rest of its panel at work."""
    return task.fronts and task.flow_id is not None and bus.flows.get(task.flow_id).kind is not FlowKind.PANEL


def _with_descendants(bus: Bus, task_id: str) -> list[Task]:
    top = bus.tasks.peek(task_id)
    tops = bus.tasks.of_flow(top.flow_id) if top.flow_id and _stands_for_flow(bus, top) else [top]
    found = {task.id: task for task in tops}
    for root_id in {task.root_id or task.id for task in tops}:
        for task in bus.tasks.family(root_id):
            if task.spawned_by in found:
                found[task.id] = task
    return list(found.values())
