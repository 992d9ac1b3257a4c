"""The life of a detached supervisor: wait for a slot, run one task, and do what follows its end."""

from __future__ import annotations

import os
import pickle
import sys
from contextlib import closing

from trinity.bus.store import Bus
from trinity.flows.order import Order
from trinity.flows.running import run_task
from trinity.flows.settle import ended, reconcile
from trinity.model import Outcome, Status
from trinity.runner import files, lineage, linux
from trinity.runner.admission import admit
from trinity.runner.guard import Guard
from trinity.runner.patience import patiently
from trinity.runner.supervisor import Supervisor


def main() -> None:
    order: Order = pickle.load(sys.stdin.buffer)
    linux.adopt_orphans()
    with closing(patiently(lambda: Bus(order.db))) as bus:
        if patiently(lambda: admit(bus, order.task_id, order.cap, lambda: reconcile(bus))):
            task = bus.tasks.get(order.task_id)
            with closing(Guard(lineage.marks(task.id, task.depth))) as guard:
                run_task(Supervisor(bus, guard, adopts=True), task, order.provider)
        else:
            files.seal(order.output_file, Outcome(Status.CANCELLED))
            bus.tasks.finish(order.task_id, Outcome(Status.CANCELLED))
        patiently(lambda: ended(bus, bus.tasks.peek(order.task_id)))
        os.close(order.lock)
