"""The named instances of each of this machine's projects, and what a heartbeat last saw of their tasks."""

from __future__ import annotations

from trinity.bus.database import Database
from trinity.bus.machine import Machine
from trinity.bus.rows import BRIEF, to_task
from trinity.hints import NamedTuple
from trinity.model import Task


class LastHeartbeat(NamedTuple):
    at: str
    bytes: int


class Instances:
    def __init__(self, database: Database, machine: Machine) -> None:
        self._db, self._machine = database, machine

    def add_turn(self, task: Task) -> None:
        """Record an instance's next turn, and drop its turns that have ended."""
        instance = [self._machine.id, task.turn.project or task.cwd, task.turn.instance]
        self._db.execute(
            "DELETE FROM turns WHERE machine = ? AND project = ? AND instance = ?"
            " AND (SELECT status FROM tasks WHERE id = task_id) NOT IN ('queued', 'running')",
            instance,
        )
        sql = "INSERT INTO turns (task_id, machine, project, instance) VALUES (?, ?, ?, ?)"
        self._db.execute(sql, [task.id, *instance])

    def tasks(self, project: str) -> list[Task]:
        """The current turns of a project's instances, oldest first, with brief texts."""
        turns = "SELECT task_id FROM turns WHERE machine = ? AND project = ?"
        sql = f"SELECT {BRIEF} FROM tasks WHERE id IN ({turns}) ORDER BY created_at"
        return [to_task(row, self._machine) for row in self._db.query(sql, [self._machine.id, project])]

    def in_folder(self, cwd: str, since: str) -> list[str]:
        """The ids of the turns that have run in a folder of an instance's worktree since a time, oldest first."""
        sql = "SELECT id FROM tasks WHERE project IS NOT NULL AND flow_id IS NULL AND cwd = ? AND created_at >= ?"
        return [row[0] for row in self._db.query(f"{sql} AND started_at IS NOT NULL ORDER BY created_at", [cwd, since])]

    def forget(self, task_id: str) -> None:
        """Drop a turn from its instance. The task stays in the history."""
        self._db.execute("DELETE FROM turns WHERE task_id = ?", [task_id])

    def reported(self, project: str) -> set[str]:
        """The ids of the turns whose results have been shown."""
        sql = "SELECT task_id FROM turns WHERE machine = ? AND project = ? AND reported = 1"
        return {row[0] for row in self._db.query(sql, [self._machine.id, project])}

    def mark_reported(self, task_id: str) -> None:
        self._db.execute("UPDATE turns SET reported = 1 WHERE task_id = ?", [task_id])

    def last_heartbeat(self, task_id: str) -> LastHeartbeat | None:
        sql = "SELECT checked_at, checked_bytes FROM turns WHERE task_id = ? AND checked_at IS NOT NULL"
        return next((LastHeartbeat(*row) for row in self._db.query(sql, [task_id])), None)

    def record_heartbeat(self, task_id: str, size: int) -> None:
        sql = "UPDATE turns SET checked_at = ?, checked_bytes = ? WHERE task_id = ?"
        self._db.execute(sql, [self._db.now(), size, task_id])
