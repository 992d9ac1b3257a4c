"""Ended work in bulk: adding it up, and deleting it."""

from __future__ import annotations

import json
from collections.abc import Sequence
from typing import NamedTuple

from trinity.bus.database import Database
from trinity.bus.machine import Machine
from trinity.model import Status, Usage


class RunUsage(NamedTuple):
    agent: str
    status: Status
    started_at: str
    finished_at: str  # or when the wait for a quota began in which it ended
    usage: Usage
    waited: int = 0  # seconds, for quotas


class OldTask(NamedTuple):
    id: str
    created_at: str
    flow_id: str | None
    output_file: str | None
    project: str | None  # if it is one of zc's turns


class History:
    def __init__(self, database: Database, machine: Machine) -> None:
        self._db, self._machine = database, machine

    def runs_since(self, stamp: str) -> list[RunUsage]:
        rows = self._db.query(
            "SELECT target_agent, status, started_at, coalesce(waiting_since, finished_at), usage, waited FROM tasks"
            " WHERE created_at >= ? AND started_at IS NOT NULL AND finished_at IS NOT NULL",
            [stamp],
        )
        return [
            RunUsage(agent, Status(status), started, finished, Usage(**json.loads(usage or "{}")), waited)
            for agent, status, started, finished, usage, waited in rows
        ]

    def ended_before(self, stamp: str, after: OldTask | None, limit: int) -> list[OldTask]:
        """A page of this machine's ended tasks, oldest first. Any with an unfinished flow or relative is left out."""
        start = (after.created_at, after.created_at, after.id) if after else ("", "", "")
        rows = self._db.query(
            "SELECT id, created_at, flow_id, output_file, (SELECT project FROM turns WHERE task_id = old.id)"
            " FROM tasks AS old WHERE created_at >= ? AND (created_at > ? OR id > ?) AND created_at < ?"
            " AND status NOT IN ('queued', 'running') AND coalesce(finished_at, created_at) < ?"
            " AND NOT EXISTS (SELECT 1 FROM flows WHERE id = old.flow_id AND coalesce(finished_at, ?) >= ?)"
            " AND NOT EXISTS ("
            "  SELECT 1 FROM tasks WHERE root_id = coalesce(old.root_id, old.id) AND status IN ('queued', 'running')"
            ") AND machine = ? ORDER BY created_at, id LIMIT ?",
            [*start, *[stamp] * 4, self._machine.id, limit],
        )
        return [OldTask(*row) for row in rows]

    def delete_tasks(self, ids: Sequence[str]) -> None:
        marks = ", ".join("?" * len(ids))
        with self._db.transaction():
            # The newest event stays, since waiting processes watch for its number to change.
            self._db.execute(
                f"DELETE FROM events WHERE task_id IN ({marks}) AND id < (SELECT max(id) FROM events)", ids
            )
            for table in ("turns", "tails"):
                self._db.execute(f"DELETE FROM {table} WHERE task_id IN ({marks})", ids)
            for table in ("notices", "tasks"):
                self._db.execute(f"DELETE FROM {table} WHERE id IN ({marks})", ids)

    def delete_flow(self, flow_id: str) -> None:
        self._db.execute("DELETE FROM flows WHERE id = ? AND finished_at IS NOT NULL", [flow_id])
        self._db.execute("DELETE FROM notices WHERE id = ? AND id NOT IN (SELECT id FROM flows)", [flow_id])

    def spent_messages(self, stamp: str, delete: bool) -> int:
        """Count or delete old messages that were read, or that only announce a task's end. Other unread ones stay."""
        where = (
            "FROM messages WHERE created_at < ? AND (read = 1 OR message LIKE 'Task ' || task_id || ' %'"
            " OR message LIKE 'The gate of task ' || task_id || ' %')"
        )
        if delete:
            return self._db.execute(f"DELETE {where}", [stamp])
        return int(self._db.query(f"SELECT count(*) {where}", [stamp])[0][0])
