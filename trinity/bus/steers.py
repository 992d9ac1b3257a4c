"""The messages that steer a task. They are among its events, and go when it is pruned."""

from __future__ import annotations

from trinity.bus.database import Database
from trinity.bus.machine import Machine
from trinity.model import Task

_LOG = "INSERT INTO events (task_id, at, kind, detail) VALUES (?, ?, ?, ?)"


class Steers:
    def __init__(self, database: Database, machine: Machine) -> None:
        self._db, self._machine = database, machine

    def add(self, task_id: str, message: str) -> int | None:
        """Returns the message's number, from 1. None if the task has ended, or is being cancelled."""
        with self._db.transaction(exclusive=False):
            # This locks the row, so the task does not start before the message is there.
            if not self._db.execute(
                "UPDATE tasks SET heartbeat_at = heartbeat_at"
                " WHERE id = ? AND status IN ('queued', 'running') AND cancel_requested_at IS NULL",
                [task_id],
            ):
                return None
            seal = self._machine.seal("steer", task_id, message) or ""
            self._db.execute(_LOG, [task_id, self._db.now(), "steer", f"{seal} {message}"])
            return self.count(task_id)

    def count(self, task_id: str) -> int:
        return int(self._db.query("SELECT count(*) FROM events WHERE task_id = ? AND kind = 'steer'", [task_id])[0][0])

    def between(self, task: Task, after: int, up_to: int) -> list[str]:
        """The messages with these numbers. Like its prompt, those of a task that is this machine's own are sealed."""
        sql = "SELECT detail FROM events WHERE task_id = ? AND kind = 'steer' ORDER BY id LIMIT ? OFFSET ?"
        rows = self._db.query(sql, [task.id, up_to - after, after]) if up_to > after else []
        # A task that its supervisor was sent, and did not read from the bus, has no machine.
        anyone = task.owner.mapped_from or task.machine not in ("", self._machine.id)
        found = ((detail or "").partition(" ") for (detail,) in rows)
        return [text for seal, _, text in found if anyone or self._machine.sealed(seal, "steer", task.id, text)]

    def mark_delivered(self, task_id: str, up_to: int) -> None:
        self._db.execute(_LOG, [task_id, self._db.now(), "steered", str(up_to)])

    def count_delivered(self, task_id: str) -> int:
        rows = self._db.query("SELECT detail FROM events WHERE task_id = ? AND kind = 'steered'", [task_id])
        return max((int(detail) for (detail,) in rows if (detail or "").isdecimal()), default=0)

    def delivered(self, task: Task) -> list[str]:
        """The messages that the task's agent was given, in order."""
        return self.between(task, 0, self.count_delivered(task.id))
