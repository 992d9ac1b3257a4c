"""Flows: where each review, gate and pipeline has got to."""

from __future__ import annotations

from trinity.bus.database import Database
from trinity.bus.rows import to_column
from trinity.errors import NotFoundError
from trinity.model import Flow, Result, now

_WHOLE = ", ".join(Flow._fields)
_BARE = ", ".join((*Flow._fields[:-1], "''"))


class Flows:
    def __init__(self, database: Database) -> None:
        self._db = database

    def _select(self, columns: str, clauses: str, *parameters: object) -> list[Flow]:
        flows = (Flow(*row) for row in self._db.query(f"SELECT {columns} FROM flows {clauses}", parameters))
        return [flow._replace(result=Result(flow.result), for_workers=bool(flow.for_workers)) for flow in flows]

    def get(self, flow_id: str) -> Flow:
        for flow in self._select(_WHOLE, "WHERE id = ?", flow_id):
            return flow
        raise NotFoundError(f"Flow {flow_id} is no longer on the bus.")

    def finished(self, flow_id: str) -> bool:
        return not self._db.query("SELECT 1 FROM flows WHERE id = ? AND finished_at IS NULL", [flow_id])

    def unfinished(self) -> list[Flow]:
        return self._select(_BARE, "WHERE finished_at IS NULL ORDER BY created_at")

    def between_steps(self) -> list[Flow]:
        """Unfinished flows, without their states, that have no task whose end would move them on."""
        return self._select(
            _BARE,
            "WHERE finished_at IS NULL AND NOT EXISTS ("
            " SELECT 1 FROM tasks WHERE flow_id = flows.id AND status IN ('queued', 'running') AND held = 0"
            ") ORDER BY created_at",
        )

    def add(self, flow: Flow) -> None:
        values = [*map(to_column, flow._replace(created_at=now()))]
        self._db.execute(f"INSERT INTO flows ({_WHOLE}) VALUES ({', '.join('?' * len(values))})", values)

    def save(self, flow_id: str, state: str, result: Result) -> None:
        self._db.execute(
            "UPDATE flows SET state = ?, result = ?, finished_at = ? WHERE id = ? AND finished_at IS NULL",
            [state, result.value, None if result is Result.PENDING else now(), flow_id],
        )

    def stop(self, flow_id: str, cause: str) -> None:
        sql = "UPDATE flows SET stopped = ? WHERE id = ? AND finished_at IS NULL AND stopped IS NULL"
        self._db.execute(sql, [cause, flow_id])
