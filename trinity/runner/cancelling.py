"""Asking for the end of tasks, and of all that they dispatched. Their supervisors do the rest."""

from __future__ import annotations

import os
import time
from collections.abc import Sequence
from contextlib import closing

from trinity.bus.store import Bus
from trinity.hints import NamedTuple
from trinity.limits import GRACE_SECONDS
from trinity.model import RunResult, Status, Task
from trinity.runner import liveness

FLOW_CANCELLED = "it was cancelled"
POLL_SECONDS = 0.02


class Cancellation(NamedTuple):
    reached: list[Task]  # the tasks that were named, and their descendants
    flow_tasks: list[Task]  # the tasks that stand for the flows that were stopped
    unowned: list[Task]  # nobody was running these, so they have ended already


def request(bus: Bus, tops: Sequence[Task], with_flows: Sequence[Task] = ()) -> Cancellation:
    """A flow is stopped if it was begun below `tops`, or if one of `with_flows` stands for it."""
    with bus.transaction():
        below = _descendants(bus, tops)
        reached = list({task.id: task for task in (*tops, *below)}.values())
        flow_tasks = [task for task in (*with_flows, *below) if task.step.stands_for_flow and task.step.flow_id]
        for task in flow_tasks:
            bus.flows.stop(task.step.flow_id or "", FLOW_CANCELLED)
        unfinished = [task for task in reached if not task.status.final]
        for task in unfinished:
            bus.tasks.request_cancel(task.id)
        # Read again: a worker may have claimed one until the request locked its row.
        unowned = [task for task in unfinished if bus.tasks.peek(task.id).output_file is None]
        for task in unowned:
            bus.tasks.finish(task.id, RunResult(Status.CANCELLED))
    return Cancellation(reached, flow_tasks, unowned)


def pass_on(bus: Bus, task_id: str) -> None:
    """Cancel what a task's agent dispatched on this machine's own bus, which the canceller cannot reach."""
    if bus.for_agents == bus.location or not os.path.exists(bus.for_agents):
        return
    with closing(Bus(bus.for_agents)) as own, own.transaction():
        family = own.tasks.family(task_id)
        request(own, family, family)
    # The task's lease is not renewed meanwhile, so the wait must end before the lease does.
    give_up = time.monotonic() + GRACE_SECONDS + 1
    while time.monotonic() < give_up and any(liveness.held(task.output_file) for task in family if task.output_file):
        time.sleep(POLL_SECONDS)


def _descendants(bus: Bus, tops: Sequence[Task]) -> list[Task]:
    ids, found = {task.id for task in tops}, []
    for root_id in {task.origin.root_id or task.id for task in tops}:
        for task in bus.tasks.family(root_id):
            if task.origin.spawned_by in ids:
                ids.add(task.id)
                found.append(task)
    return found
