"""Reading, awaiting and cancelling any task."""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence

from trinity.bus.store import Bus
from trinity.flows import outcome
from trinity.flows.settle import ended, reconcile, settled
from trinity.model import FlowKind, Result, Task
from trinity.runner import cancelling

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


def cancel(bus: Bus, ids: Sequence[str], wait_seconds: float = CANCEL_SECONDS, panels: bool = False) -> list[Task]:
    """Cancel tasks and all that they dispatched, and return them once their processes are gone.

    A task that fronts a flow takes the flow with it. A reviewer does so only with `panels`.
    """
    reconcile(bus)
    with bus.transaction():
        named = [bus.tasks.peek(task_id) for task_id in ids]
        fronts = [task for task in named if _stands_for_flow(bus, task, panels)]
        members = [each for task in fronts for each in bus.tasks.of_flow(task.flow_id or "")]
        asked = cancelling.request(bus, [*named, *members], fronts)
    for task in filter(bus.owns, asked.unowned):
        ended(bus, task, by_its_supervisor=False)
    wait(bus, [task.id for task in asked.reached], wait_seconds, whole_flows=False)
    wait(bus, [task.id for task in asked.fronts], wait_seconds)
    return [bus.tasks.get(task_id) for task_id in ids]


def result(bus: Bus, task: Task) -> Result:
    return outcome.of(bus, task).result


def _stands_for_flow(bus: Bus, task: Task, panels: bool) -> bool:
    if not (task.fronts and task.flow_id):
        return False
    return panels or bus.flows.peek(task.flow_id).kind is not FlowKind.PANEL
