"""What a shared bus keeps of a run for other machines: its lease, and the end of its output.

A lease tells them that the task is still being run. A bus that is a file has locks instead.
"""

from __future__ import annotations

from enum import Enum, auto

from trinity import limits
from trinity.bus.database import Database
from trinity.bus.machine import Machine
from trinity.bus.schema import SUPERVISED
from trinity.hints import NamedTuple

RENEW_SECONDS = 1
# An outage may begin just before one renewal is due, and end just after another was tried.
SLACK_SECONDS = 2 * RENEW_SECONDS
# By the time that others may call a task lost, its agent has had TERM, then KILL, and time to be gone.
MARGIN_SECONDS = SLACK_SECONDS + limits.GRACE_SECONDS + 2
_BYTES = "latin-1"  # one character for each byte, so that offsets hold whatever was printed


class Renewal(Enum):
    HELD = auto()
    CANCELLED = auto()  # held, and someone has asked for the task's end
    GONE = auto()  # the task has been ended by someone else


class Leases:
    def __init__(self, database: Database, machine: Machine) -> None:
        self._db, self._machine = database, machine

    def renew(self, task_id: str) -> Renewal:
        now = self._db.now()
        rows = self._db.query(
            f"UPDATE tasks SET lease_until = ?, heartbeat_at = ? WHERE id = ? AND machine = ? AND {SUPERVISED}"
            " RETURNING cancel_requested_at",
            [self._machine.lease_until(now), now, task_id, self._machine.id],
        )
        return Renewal.GONE if not rows else Renewal.CANCELLED if rows[0][0] else Renewal.HELD

    def extend(self, task_id: str) -> None:
        """Extend the lease of an ended task, while this machine takes the next step of its flow."""
        self._db.execute(
            "UPDATE tasks SET lease_until = ? WHERE id = ? AND machine = ? AND finished_at IS NOT NULL",
            [self._machine.lease_until(self._db.now()), task_id, self._machine.id],
        )

    def expired(self, task_id: str) -> bool:
        """Whether an unfinished task's lease has run out. It cannot be renewed until the transaction ends."""
        sql = f"SELECT 1 FROM tasks WHERE id = ? AND {SUPERVISED} AND lease_until < ? {self._db.skip_locked}"
        return self._db.steady() and bool(self._db.query(sql, [task_id, self._db.now()]))

    def flow_expired(self, flow_id: str) -> bool:
        """Whether a flow's machine has gone a whole lease without a sign of taking its next step."""
        now = self._db.now()
        ((leased, ended, unfinished),) = self._db.query(
            "SELECT max(lease_until), max(CASE WHEN lease_until IS NULL THEN coalesce(finished_at, created_at) END),"
            " count(CASE WHEN finished_at IS NULL AND held = 0 THEN 1 END) FROM tasks WHERE flow_id = ?",
            [flow_id],
        )
        ends = (leased, ended and self._machine.lease_until(ended))
        return not unfinished and all(end < now for end in ends if end) and self._db.steady()


class Tail(NamedTuple):
    skipped: int  # bytes of stdout before these
    stdout: bytes
    stderr: bytes
    activity: str


class Tails:
    def __init__(self, database: Database) -> None:
        self._db = database

    def save(self, task_id: str, tail: Tail) -> None:
        names = ("saved_at", *Tail._fields)
        updates = ", ".join(f"{name} = excluded.{name}" for name in names)
        streams = tail.stdout.decode(_BYTES), tail.stderr.decode(_BYTES)
        self._db.execute(
            f"INSERT INTO tails (task_id, {', '.join(names)}) VALUES (?, ?, ?, ?, ?, ?)"
            f" ON CONFLICT (task_id) DO UPDATE SET {updates}",
            [task_id, self._db.now(), tail.skipped, *streams, tail.activity],
        )

    def get(self, task_id: str) -> Tail | None:
        sql = f"SELECT {', '.join(Tail._fields)} FROM tails WHERE task_id = ?"
        for skipped, stdout, stderr, activity in self._db.query(sql, [task_id]):
            return Tail(skipped, stdout.encode(_BYTES, "replace"), stderr.encode(_BYTES, "replace"), activity)
        return None

    def activity(self, task_id: str) -> str:
        return next((row[0] for row in self._db.query("SELECT activity FROM tails WHERE task_id = ?", [task_id])), "")

    def saved_at(self, task_id: str) -> str | None:
        """A running task's tail is saved only when it has changed, so this is when the agent last printed."""
        return next((row[0] for row in self._db.query("SELECT saved_at FROM tails WHERE task_id = ?", [task_id])), None)
