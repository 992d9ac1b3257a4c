"""Waiting for a queued task's turn."""

from __future__ import annotations

import time
from collections.abc import Callable

from trinity.bus.store import Bus
from trinity.runner.slots import may_start

POLL_SECONDS = 0.05
RECONCILE_SECONDS = 1


def admit(bus: Bus, task_id: str, cap: int, reconcile: Callable[[], None]) -> bool:
    """Mark the task as running once it may be. False if it is cancelled first."""
    seen, reconciled = None, 0.0
    while True:
        if (revision := bus.tasks.revision()) != seen:
            seen = revision
            if bus.tasks.cancel_requested(task_id):
                return False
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
