"""The life of a detached supervisor: wait for a slot, run one task, and do what follows its end."""

from __future__ import annotations

import os
import pickle
import sys
from contextlib import closing

from trinity.agents.provider import Provider
from trinity.bus.store import Bus
from trinity.config import TaskType
from trinity.flows.order import Order
from trinity.flows.settle import ended, reconcile
from trinity.model import Failure, Outcome, Status, Task
from trinity.review.verdict import ADDENDUM
from trinity.runner import lineage, linux
from trinity.runner.admission import admit
from trinity.runner.guard import Guard
from trinity.runner.supervisor import Supervisor
from trinity.text import one_line


def main() -> None:
    order: Order = pickle.load(sys.stdin.buffer)
    linux.adopt_orphans()
    with closing(Bus(order.db)) as bus:
        if admit(bus, order.task_id, order.cap, lambda: reconcile(bus)):
            task = bus.tasks.get(order.task_id)
            with closing(Guard(lineage.marks(task.id, task.depth))) as guard:
                run(Supervisor(bus, guard, adopts=True), task, order.provider)
        else:
            bus.tasks.finish(order.task_id, Outcome(Status.CANCELLED))
        ended(bus, bus.tasks.peek(order.task_id))
        os.close(order.lock)


def run(supervisor: Supervisor, task: Task, provider: Provider) -> None:
    asks_for_verdict = task.instance and task.task_type == TaskType.REVIEW.value
    try:
        supervisor.run(task, provider, task.prompt + (ADDENDUM if asks_for_verdict else ""))
    except OSError as error:  # a full disk, most likely
        supervisor.guard.close()
        message = f"{task.target_agent} failed: Trinity could not run it: {one_line(str(error))}"
        supervisor.bus.tasks.finish(task.id, Outcome(Status.FAILED, Failure.LAUNCH, message))
