"""Waiting until a queued task may start: a slot is free, and those that it takes turns with have ended."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable, Iterator, Sequence

from trinity.bus.database import Topic
from trinity.bus.leases import RENEW_SECONDS
from trinity.bus.store import Bus
from trinity.hints import TYPE_CHECKING, NamedTuple
from trinity.model import CHECK, Conversation, Status, Task, now

if TYPE_CHECKING:
    from trinity.runner.line import LinePlace

POLL_SECONDS = 0.05
RECONCILE_SECONDS = 1


def admit(bus: Bus, task_id: str, cap: int, place: LinePlace, reconcile: Callable[[], object]) -> bool | None:
    """Mark the task as running once it may be. False if it is cancelled or ended first. Safe to repeat.

    None if it is to sleep in its `place`, and then ask again. The first in line never sleeps: it wakes the others.
    """
    seen, reconciled, renew = None, 0.0, _renewal(bus, task_id)
    unfinished: list[Task] = []
    due: list[Task] = []
    while True:
        # A shared bus may commit its events out of order, so its revision does not show every change.
        if bus.shared or (revision := bus.tasks.revision()) != seen:
            seen = None if bus.shared else revision
            if renew() or (task := bus.tasks.peek(task_id)).times.cancel_requested_at:
                return False
            if task.status is not Status.QUEUED:
                return task.status is Status.RUNNING
            # Look first without the write lock, which every waiting supervisor would otherwise queue for.
            unfinished = bus.tasks.supervised()
            ready = set(_startable(unfinished, cap))
            due = [each for each in unfinished if each.id in ready or each.times.cancel_requested_at]
            if task_id in ready:
                place.wake(due)  # so that those with a slot too start together
                with bus.transaction():
                    if not bus.tasks.cancel_requested(task_id) and may_start(task_id, bus.tasks.supervised(), cap):
                        return bus.tasks.start(task_id)
        place.wake(due)
        if time.monotonic() - reconciled > RECONCILE_SECONDS:
            if not place.join(unfinished):
                # The run that is in the way may have lost its supervisor, with nobody reading the bus.
                _without_holding_up(place, reconcile)
            elif not bus.shared:  # there each has a lease to renew
                return None
            reconciled = time.monotonic()
        time.sleep(POLL_SECONDS)
        bus.pause(Topic.ENDS, 0, RENEW_SECONDS / 2)


def _renewal(bus: Bus, task_id: str) -> Callable[[], object]:
    """What renews the task's lease, and gives any reason for it to end."""
    if not bus.shared:
        return lambda: None
    from trinity.runner.lease import Lease  # it loads all that reads an agent's output

    return Lease(bus, task_id).keep


def _without_holding_up(place: LinePlace, action: Callable[[], object]) -> None:
    """If `action` is slow, leave the line meanwhile, so that the next one watches the bus."""
    timer = threading.Timer(RECONCILE_SECONDS, place.leave)
    timer.start()
    try:
        action()
    finally:
        timer.cancel()
        timer.join()


class CappedSlot(NamedTuple):
    """The slot of a task that has a supervisor of its own. The task's row says whether it is taken."""

    bus: Bus
    task_id: str
    cap: int
    reconcile: Callable[[], object]
    closing: bool = False

    def leave(self) -> None:
        pass

    def regain(self) -> bool:
        self.reconcile()
        with self.bus.transaction():
            if free := may_start(self.task_id, self.bus.tasks.supervised(), self.cap):
                self.bus.tasks.end_wait(self.task_id)
        return free


def may_start(task_id: str, unfinished: Sequence[Task], cap: int) -> bool:
    """Whether a task may start, or go on after a quota, given every unfinished supervised task, oldest first."""
    return task_id in _startable(unfinished, cap)


def _startable(unfinished: Sequence[Task], cap: int) -> Iterator[str]:
    # A parent may be waiting for its child, so a parent's slot is not counted against a dispatched task.
    parents = {task.origin.spawned_by for task in unfinished}
    running = [task for task in unfinished if task.status is Status.RUNNING]
    in_slots = [task for task in running if task.terms.capped and not task.run.resets_at]
    busy = {_conversation(task) for task in running}
    for task in unfinished:
        if task.status is not Status.QUEUED and not (task.run.resets_at and task.run.resets_at <= now()):
            continue
        conversation = _conversation(task) if task.status is Status.QUEUED else None
        taken = sum(task.origin.depth == 0 or each.id not in parents for each in in_slots)
        ready = (conversation is None or conversation not in busy) and (taken < cap or not task.terms.capped)
        if ready:
            yield task.id
        # An older task goes first, so it is counted as if it had started.
        busy.add(conversation)
        if ready and task.terms.capped:
            in_slots.append(task)


def _conversation(task: Task) -> tuple[str, str | int | None] | None:
    """What tasks share if they have to take turns. A project's checks do, since they may use one port or database."""
    if task.target_agent == CHECK and task.turn.project:
        return task.turn.project, task.origin.depth  # a check may itself run a gate, and wait for that one's checks
    return None if task.turn.conversation is Conversation.APART else (task.cwd, task.turn.instance)
