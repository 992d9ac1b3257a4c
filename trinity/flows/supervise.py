"""The life of a detached supervisor: wait for a slot, run one task, and do what follows its end."""

from __future__ import annotations

import os
import pickle
import sys
from contextlib import closing

from trinity.bus.store import Bus
from trinity.flows.order import Order
from trinity.flows.running import run_task
from trinity.flows.settle import follow_up, reconcile
from trinity.model import Outcome, Status
from trinity.runner import files, lineage, linux
from trinity.runner.admission import admit
from trinity.runner.guard import Guard
from trinity.runner.patience import patiently
from trinity.runner.supervisor import Supervisor


def main() -> None:
    order: Order = pickle.load(sys.stdin.buffer)
    linux.adopt_orphans()
    task = order.task
    assert task.output_file
    with closing(patiently(lambda: Bus(order.db))) as bus:
        if patiently(lambda: admit(bus, task.id, order.cap, lambda: reconcile(bus))):
            started_at = patiently(lambda: bus.tasks.peek(task.id)).started_at
            with closing(Guard(bus, lineage.marks(task))) as guard:
                running = task._replace(status=Status.RUNNING, started_at=started_at)
                run_task(Supervisor(bus, guard, adopts=True), running, order.provider)
        else:
            files.seal(task.output_file, Outcome(Status.CANCELLED))
            patiently(lambda: bus.tasks.finish(task.id, Outcome(Status.CANCELLED)))
        follow_up(bus, task)
        os.close(order.lock)
