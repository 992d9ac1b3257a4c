"""The tasks that wait for a worker, and the workers that have announced themselves."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from trinity.bus.database import Database
from trinity.bus.rows import to_column
from trinity.bus.schema import UNCLAIMED
from trinity.model import Task

# A flow's tasks may run in a worktree or a copy, so for them it is the flow's project that counts.
_BELOW = "AND substr(coalesce((SELECT project FROM flows WHERE id = flow_id), cwd) || '/', 1, ?) = ?"


class Worker(NamedTuple):
    id: str
    agent: str
    pid: int
    started_at: str
    lock_file: str  # held while it lives


class Queue:
    def __init__(self, database: Database) -> None:
        self._db = database

    def next(self, agents: Sequence[str], task_id: str | None = None, folder: str | None = None) -> str | None:
        """The id of the oldest unclaimed task of `agents` whose instance is not in the middle of a turn."""
        sql = (
            f"SELECT created_at, id FROM tasks AS waiting WHERE {UNCLAIMED} AND target_agent = ?"
            f" {'AND id = ?' if task_id else ''} {_BELOW if folder else ''} AND (conversation = 'apart' OR NOT EXISTS ("
            "  SELECT 1 FROM tasks WHERE status = 'running' AND conversation <> 'apart'"
            "  AND cwd = waiting.cwd AND instance = waiting.instance"
            ")) ORDER BY created_at LIMIT 1"
        )
        narrowing = [*([task_id] if task_id else []), *([len(folder) + 1, f"{folder}/"] if folder else [])]
        rows = [row for agent in agents for row in self._db.query(sql, [agent, *narrowing])]
        return str(min(rows)[1]) if rows else None

    def assign(self, task: Task) -> None:
        """Give an unclaimed task to a supervisor, which starts it in its turn. Hold the transaction that found it."""
        names = ("output_file", "timeout", "warn_after", "access", "cli", "capped")
        sql = f"UPDATE tasks SET {', '.join(f'{name} = ?' for name in names)} WHERE id = ? AND {UNCLAIMED}"
        self._db.execute(sql, [*(to_column(getattr(task, name)) for name in names), task.id])

    def workers(self) -> list[Worker]:
        return [Worker(*row) for row in self._db.query(f"SELECT {', '.join(Worker._fields)} FROM workers")]

    def announce(self, worker: Worker) -> None:
        marks = ", ".join("?" * len(worker))
        self._db.execute(f"INSERT INTO workers ({', '.join(Worker._fields)}) VALUES ({marks})", worker)

    def withdraw(self, worker: Worker) -> None:
        self._db.execute("DELETE FROM workers WHERE id = ?", [worker.id])
