"""The top-level tasks and flows of whose end the user is yet to be told. Whoever deletes a row does the telling."""

from __future__ import annotations

from trinity.bus.database import Database
from trinity.bus.machine import Machine

_ENDED = (
    "((SELECT status FROM tasks WHERE tasks.id = notices.id) NOT IN ('queued', 'running')"
    " OR (SELECT finished_at FROM flows WHERE flows.id = notices.id) IS NOT NULL)"
)


class Notices:
    def __init__(self, database: Database, machine: Machine) -> None:
        self._db, self._machine = database, machine

    def expect(self, work_id: str) -> None:
        sql = "INSERT INTO notices (id, machine) VALUES (?, ?) ON CONFLICT DO NOTHING"
        self._db.execute(sql, [work_id, self._machine.id])

    def due(self) -> list[str]:
        sql = f"SELECT id FROM notices WHERE machine = ? AND {_ENDED}"
        return [row[0] for row in self._db.query(sql, [self._machine.id])]

    def take(self, work_id: str) -> bool:
        """False if another process has taken it, or the work has been continued."""
        return bool(self._db.execute(f"DELETE FROM notices WHERE id = ? AND {_ENDED}", [work_id]))
