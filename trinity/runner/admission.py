"""Waiting for a queued task's turn."""

from __future__ import annotations

import time
from collections.abc import Callable

from trinity.bus.database import Topic
from trinity.bus.leases import RENEW_SECONDS
from trinity.bus.store import Bus
from trinity.model import Status
from trinity.runner.lease import Lease
from trinity.runner.slots import may_start

POLL_SECONDS = 0.05
RECONCILE_SECONDS = 1


def admit(bus: Bus, task_id: str, cap: int, reconcile: Callable[[], object]) -> bool:
    """Mark the task as running once it may be. False if it is cancelled or ended first. Safe to repeat."""
    seen, reconciled, lease = None, 0.0, Lease(bus, task_id)
    while True:
        # Where writers run side by side, the newest event is not always the last to be committed.
        if bus.shared or (revision := bus.tasks.revision()) != seen:
            seen = None if bus.shared else revision
            if lease.keep() or (task := bus.tasks.peek(task_id)).cancel_requested_at:
                return False
            if task.status is not Status.QUEUED:
                return task.status is Status.RUNNING
            # Look first without the write lock, which every waiting supervisor would otherwise queue for.
            if may_start(task_id, bus.tasks.supervised(), cap):
                with bus.transaction():
                    if not bus.tasks.cancel_requested(task_id) and may_start(task_id, bus.tasks.supervised(), cap):
                        return bus.tasks.start(task_id)
        # The run that is in the way may have lost its supervisor, with nobody reading the bus.
        if time.monotonic() - reconciled > RECONCILE_SECONDS:
            reconcile()
            reconciled = time.monotonic()
        time.sleep(POLL_SECONDS)
        bus.pause(Topic.ENDS, 0, RENEW_SECONDS / 2)
