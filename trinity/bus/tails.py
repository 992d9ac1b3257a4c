"""The end of each run's output, kept on a shared bus for the machines that lack its files."""

from __future__ import annotations

from typing import NamedTuple

from trinity.bus.database import Database

_BYTES = "latin-1"  # one character for each byte, so that offsets hold whatever was printed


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
