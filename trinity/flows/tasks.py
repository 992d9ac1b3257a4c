"""Reading, awaiting and cancelling any task."""

from __future__ import annotations

import time
from collections.abc import Sequence

from trinity.bus.store import Bus
from trinity.flows.settle import ended, reconcile, settled
from trinity.model import Outcome, Status, Task

POLL_SECONDS = 0.02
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


def wait(bus: Bus, ids: Sequence[str], timeout: float | None = None, first: bool = False) -> list[Task]:
    """The tasks, once all have ended, or the `first` has, or `timeout` has passed. Never ends one."""
    began, pending = time.monotonic(), list(ids)
    while pending := [task_id for task_id in pending if not settled(bus, task_id)]:
        waited = time.monotonic() - began
        if (first and len(pending) < len(ids)) or (timeout is not None and waited >= timeout):
            break
        # Short tasks are seen at once, and long ones cost next to nothing.
        time.sleep(min(POLL_SECONDS, 0.002 + waited / 50))
    return [bus.tasks.get(task_id) for task_id in ids]


def cancel(bus: Bus, ids: Sequence[str], wait_seconds: float = CANCEL_SECONDS) -> list[Task]:
    """Cancel tasks and all that they dispatched, and return them once their processes are gone."""
    reconcile(bus)
    with bus.transaction():
        doomed = [task for task_id in ids for task in _with_descendants(bus, task_id) if not task.status.final]
        for task in doomed:
            bus.tasks.request_cancel(task.id)
        unowned = [task for task in doomed if task.output_file is None]
        for task in unowned:
            bus.tasks.finish(task.id, Outcome(Status.CANCELLED))
    for task in unowned:
        ended(bus, task)
    wait(bus, [task.id for task in doomed], wait_seconds)
    return [bus.tasks.get(task_id) for task_id in ids]


def _with_descendants(bus: Bus, task_id: str) -> list[Task]:
    top = bus.tasks.peek(task_id)
    found = {top.id: top}
    for task in bus.tasks.family(top.root_id or top.id):
        if task.spawned_by in found:
            found[task.id] = task
    return list(found.values())
