"""Noticing that an agent's turn has to be stopped: for a steer, for its budget, or for a quota."""

from __future__ import annotations

import time
from contextlib import suppress

from trinity import limits
from trinity.agents.transcript import Transcript
from trinity.bus.leases import RENEW_SECONDS
from trinity.bus.store import Bus
from trinity.errors import StorageError
from trinity.model import CHECK, Failure, Task, Usage
from trinity.runner import spending
from trinity.runner.journal import Cause, Ending

POLL_SECONDS = 0.2
# An agent that has just spoken may be about to end its turn, and its answer has been paid for.
_LAST_WORDS_SECONDS = 1


class SteerInbox:
    """A task's steers, as its supervisor takes them. While the bus cannot be read, none arrives."""

    def __init__(self, bus: Bus, task: Task) -> None:
        self._bus, self._task = bus, task
        self._new: list[str] = []
        self._read = self._taken = self._delivered = 0

    def has_new(self) -> bool:
        if self._task.target_agent != CHECK:
            with suppress(StorageError):
                steers = self._bus.tasks.steers
                count = steers.count(self._task.id)
                self._new += steers.between(self._task, self._read, count)
                self._read = count
        return bool(self._new)

    def take(self) -> list[str]:
        self.has_new()
        taken, self._new, self._taken = self._new, [], self._read
        return taken

    def confirm(self) -> None:
        """Say that a turn has started with all that was taken."""
        if self._delivered < self._taken:
            with suppress(StorageError):
                self._bus.tasks.steers.mark_delivered(self._task.id, self._taken)
                self._delivered = self._taken


class Interrupts:
    """For one turn. `earlier` is what the task's turns before it have used."""

    def __init__(self, bus: Bus, task: Task, inbox: SteerInbox, earlier: Usage | None) -> None:
        self._bus, self._task, self._earlier = bus, task, earlier or Usage()
        self.inbox = inbox
        self._period = RENEW_SECONDS if bus.shared else POLL_SECONDS
        self._due = time.monotonic() + self._period
        self._reported = Usage()
        self._spent_since: float | None = None
        self._limited_since: float | None = None

    def check(self, log: Transcript) -> Ending | None:
        """How the turn is to end, if it has to now."""
        now = time.monotonic()
        if log.finished:
            return None
        if self._task.terms.on_quota:
            limited = log.problem and log.problem.failure is Failure.QUOTA
            self._limited_since = (self._limited_since or now) if limited else None
            if now - (self._limited_since or now) > limits.QUOTA_RETRY_SECONDS:
                return Ending(Cause.HOPELESS)
        if now < self._due and not (self._task.terms.budget and log.so_far != self._reported):
            return None
        self._due = now + self._period
        self.inbox.confirm()
        with suppress(StorageError):
            if spent := self._spent(log):
                self._spent_since = self._spent_since or now
                if not log.activity.startswith("text") or now - self._spent_since > _LAST_WORDS_SECONDS:
                    return Ending(Cause.BUDGET, detail=spent)
        return Ending(Cause.STEERED) if self.inbox.has_new() else None

    def _spent(self, log: Transcript) -> str | None:
        if self._task.terms.budget and log.so_far != self._reported:
            self._reported = log.so_far
            self._bus.tasks.report_usage(self._task.id, Usage.total([self._earlier, log.so_far], of_known=True))
        return spending.exhausted(self._bus, self._task.terms)
