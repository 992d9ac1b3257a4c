"""A supervisor's lease on its task: telling the bus that it is alive, and learning of a cancel."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress

from trinity.bus.database import Topic
from trinity.bus.leases import RENEW_SECONDS, SLACK_SECONDS, Renewal, Tail
from trinity.bus.store import Bus
from trinity.errors import StorageError
from trinity.runner.guard_process import NEVER, lease_clock
from trinity.runner.journal import Cause
from trinity.runner.output import Output

HEARTBEAT_SECONDS = 15
_CAUSES = {Renewal.HELD: None, Renewal.CANCELLED: Cause.CANCELLED, Renewal.GONE: Cause.EXPIRED}


class Lease:
    """On SQLite it never expires, since there the task's lock shows that its supervisor is alive."""

    def __init__(self, bus: Bus, task_id: str) -> None:
        self._bus, self._task_id = bus, task_id
        self.end = 0.0 if bus.shared else NEVER  # when the agent must be told to stop
        self._due = 0.0 if bus.shared else lease_clock() + HEARTBEAT_SECONDS
        self._published = Tail(0, b"", b"", "")

    def secure(self) -> Cause | None:
        """Renew it just before an agent starts. Returns why the agent must not, if so."""
        return self._bus.retrying(self._renew) if self._bus.shared else self.keep()

    def keep(self, renewed: Callable[[float], None] = lambda _: None, output: Output | None = None) -> Cause | None:
        """Renew it if that is due, and return any reason to stop. If the bus fails, the guard still enforces `end`."""
        bus, cause = self._bus, None
        due = lease_clock() >= self._due
        with suppress(StorageError):
            if not bus.shared:
                cause = Cause.CANCELLED if bus.tasks.cancel_requested(self._task_id) else None
                if due:
                    self._due = lease_clock() + HEARTBEAT_SECONDS
                    bus.tasks.beat(self._task_id)
            elif due or bus.pause(Topic.CANCELS, 0, 0):
                cause = self._renew()
                renewed(self.end)
                if output and (tail := output.tail()) != self._published:
                    bus.tails.save(self._task_id, tail)
                    self._published = tail
        return cause

    def _renew(self) -> Cause | None:
        # Counted from before the request, so that it ends here sooner than the server thinks, however slow the reply.
        asked = lease_clock()
        renewal = self._bus.leases.renew(self._task_id)
        self._due = asked + RENEW_SECONDS
        if renewal is not Renewal.GONE:
            self.end = asked + self._bus.machine.lease_seconds + SLACK_SECONDS
        return _CAUSES[renewal]


@contextmanager
def extended(bus: Bus, task_id: str) -> Iterator[None]:
    """Keep an ended task's lease, so that no other machine gives up its flow while the block takes the next step."""
    done = threading.Event()

    def extend() -> None:
        while not done.wait(RENEW_SECONDS):
            with suppress(StorageError), closing(Bus(bus.opener)) as own:
                own.leases.extend(task_id)
                while not done.wait(RENEW_SECONDS):
                    own.leases.extend(task_id)

    if bus.shared:
        with suppress(StorageError):
            bus.leases.extend(task_id)
        threading.Thread(target=extend, daemon=True).start()
    try:
        yield
    finally:
        done.set()
