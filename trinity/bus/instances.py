"""The named instances of each project, and what a heartbeat last saw of their tasks."""

from __future__ import annotations

from typing import NamedTuple

from trinity.bus.database import Database
from trinity.bus.rows import BRIEF, to_task
from trinity.bus.schema import SUPERVISED
from trinity.model import Task, now


class Check(NamedTuple):
    at: str
    bytes: int


class Instances:
    def __init__(self, database: Database) -> None:
        self._db = database

    def point(self, task: Task) -> None:
        """Make `task` the latest turn of its instance."""
        self._db.execute(
            "INSERT INTO instances (project, instance, task_id) VALUES (?, ?, ?)"
            " ON CONFLICT (project, instance) DO UPDATE SET task_id = excluded.task_id, reported = 0",
            [task.cwd, task.instance, task.id],
        )

    def tasks(self, project: str) -> list[Task]:
        """The latest turn of each instance and every unfinished one, oldest first, with brief texts."""
        rows = self._db.query(
            f"SELECT {BRIEF} FROM tasks WHERE id IN ("
            " SELECT task_id FROM instances WHERE project = ?"
            f" UNION SELECT id FROM tasks WHERE {SUPERVISED} AND cwd = ? AND instance IS NOT NULL"
            ") ORDER BY created_at",
            [project, project],
        )
        return [to_task(row) for row in rows]

    def forget(self, task: Task) -> None:
        """Drop the instance whose latest turn is `task`. The task stays in the history."""
        sql = "DELETE FROM instances WHERE project = ? AND instance = ? AND task_id = ?"
        self._db.execute(sql, [task.cwd, task.instance, task.id])

    def reported(self, project: str) -> set[str]:
        """The ids of the latest turns whose results have been shown."""
        sql = "SELECT task_id FROM instances WHERE project = ? AND reported = 1"
        return {row[0] for row in self._db.query(sql, [project])}

    def mark_reported(self, task: Task) -> None:
        sql = "UPDATE instances SET reported = 1 WHERE project = ? AND instance = ? AND task_id = ?"
        self._db.execute(sql, [task.cwd, task.instance, task.id])

    def last_check(self, task_id: str) -> Check | None:
        rows = self._db.query("SELECT at, bytes FROM checks WHERE task_id = ?", [task_id])
        return Check(*rows[0]) if rows else None

    def record_check(self, task_id: str, size: int) -> None:
        self._db.execute(
            "INSERT INTO checks (task_id, at, bytes) VALUES (?, ?, ?)"
            " ON CONFLICT (task_id) DO UPDATE SET at = excluded.at, bytes = excluded.bytes",
            [task_id, now(), size],
        )
