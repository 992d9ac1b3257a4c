"""Flows: where each review, gate and pipeline has got to."""

from __future__ import annotations

from trinity.bus.database import Database
from trinity.bus.machine import UNSEALED, Machine, elsewhere
from trinity.bus.rows import to_column
from trinity.errors import NotFoundError
from trinity.model import Access, Flow, FlowKind, FlowResult

_WHOLE = ", ".join(Flow._fields)
_WITHOUT_STATE = ", ".join((*Flow._fields[:-1], "''"))


class Flows:
    def __init__(self, database: Database, machine: Machine) -> None:
        self._db, self._machine = database, machine

    def _select(self, columns: str, clauses: str, *parameters: object) -> list[Flow]:
        flows = (Flow(*row) for row in self._db.query(f"SELECT {columns} FROM flows {clauses}", parameters))
        return [self._checked(_typed(flow), whole=columns == _WHOLE) for flow in flows]

    def _checked(self, flow: Flow, whole: bool) -> Flow:
        """A flow's state holds commands, so a row counts as this machine's only if it has this machine's seal."""
        if flow.machine == self._machine.id:
            terms, _, state = (flow.seal or "").partition(" ")
            sealed = self._machine.sealed
            if sealed(terms, *_terms(flow)) and (not whole or sealed(state, "state", flow.id, flow.state)):
                return flow
            flow = flow._replace(machine=UNSEALED)
        return flow._replace(folder=elsewhere(flow.host, flow.folder))

    def _seal(self, flow: Flow) -> str | None:
        terms = self._machine.seal(*_terms(flow))
        return terms and f"{terms} {self._machine.seal('state', flow.id, flow.state)}"

    def get(self, flow_id: str) -> Flow:
        return self._one(_WHOLE, flow_id)

    def peek(self, flow_id: str) -> Flow:
        """A flow without its state."""
        return self._one(_WITHOUT_STATE, flow_id)

    def _one(self, columns: str, flow_id: str) -> Flow:
        for flow in self._select(columns, "WHERE id = ?", flow_id):
            return flow
        raise NotFoundError(f"Flow {flow_id} is no longer on the bus.")

    def checkouts(self) -> list[tuple[str, str]]:
        """The id and the checkout of each flow of this machine's that has worked in one, newest first."""
        sql = "SELECT id, checkout FROM flows WHERE checkout IS NOT NULL AND machine = ? ORDER BY created_at DESC"
        return [(flow_id, checkout) for flow_id, checkout in self._db.query(sql, [self._machine.id])]

    def with_gates_since(self, stamp: str) -> list[str]:
        """The ids of the finished flows in which a gate has begun since then."""
        sql = (
            "SELECT DISTINCT flow_id FROM tasks JOIN flows ON flows.id = flow_id"
            " WHERE tasks.created_at >= ? AND gate_status IS NOT NULL AND flows.finished_at IS NOT NULL"
        )
        return [row[0] for row in self._db.query(sql, [stamp])]

    def finished(self, flow_id: str) -> bool:
        return not self._db.query("SELECT 1 FROM flows WHERE id = ? AND finished_at IS NULL", [flow_id])

    def unfinished(self) -> list[Flow]:
        """This machine's unfinished flows, without their states."""
        clauses = "WHERE finished_at IS NULL AND machine = ? ORDER BY created_at"
        return self._select(_WITHOUT_STATE, clauses, self._machine.id)

    def between_steps(self) -> list[Flow]:
        """Unfinished flows, without their states, that have no task whose end would move them on."""
        return self._select(
            _WITHOUT_STATE,
            "WHERE finished_at IS NULL AND NOT EXISTS ("
            " SELECT 1 FROM tasks WHERE flow_id = flows.id AND status IN ('queued', 'running') AND held = 0"
            ") ORDER BY created_at",
        )

    def add(self, flow: Flow) -> None:
        flow = flow._replace(created_at=self._db.now(), machine=self._machine.id, host=self._machine.host)
        values = [*map(to_column, flow._replace(seal=self._seal(flow)))]
        self._db.execute(f"INSERT INTO flows ({_WHOLE}) VALUES ({', '.join('?' * len(values))})", values)

    def save(self, flow: Flow, state: str, result: FlowResult) -> bool:
        """Store a step. False if the flow has been finished meanwhile."""
        finished_at = None if result is FlowResult.PENDING else self._db.now()
        sql = "UPDATE flows SET state = ?, seal = ?, result = ?, finished_at = ? WHERE id = ? AND finished_at IS NULL"
        seal = self._seal(flow._replace(state=state))
        return bool(self._db.execute(sql, [state, seal, result.value, finished_at, flow.id]))

    def end_unfinished(self, flow_id: str, cause: str, result: FlowResult) -> bool:
        """Finish a flow with its state as it stands."""
        sql = "UPDATE flows SET stopped = ?, result = ?, finished_at = ? WHERE id = ? AND finished_at IS NULL"
        return bool(self._db.execute(sql, [cause, result.value, self._db.now(), flow_id]))

    def accept(self, flow: Flow, state: str, result: FlowResult = FlowResult.PASSED) -> None:
        """Store a person's acceptance of a gate that has ended."""
        sql = "UPDATE flows SET state = ?, seal = ?, result = ? WHERE id = ?"
        self._db.execute(sql, [state, self._seal(flow._replace(state=state)), result.value, flow.id])

    def reopen(self, flow: Flow) -> None:
        """Make a finished flow unfinished, with the state and the caller that `flow` has."""
        self._db.execute(
            "UPDATE flows SET state = ?, seal = ?, caller_id = ?, caller_depth = ?, caller_access = ?, result = ?,"
            " finished_at = NULL, stopped = NULL WHERE id = ?",
            [
                *(flow.state, self._seal(flow), flow.caller_id, flow.caller_depth, to_column(flow.caller_access)),
                *(FlowResult.PENDING.value, flow.id),
            ],
        )

    def stop(self, flow_id: str, cause: str) -> None:
        sql = "UPDATE flows SET stopped = ? WHERE id = ? AND finished_at IS NULL AND stopped IS NULL"
        self._db.execute(sql, [cause, flow_id])


def _typed(flow: Flow) -> Flow:
    access = Access(flow.caller_access) if flow.caller_access else None
    kind, result = FlowKind(flow.kind), FlowResult(flow.result)
    return flow._replace(kind=kind, result=result, for_workers=bool(flow.for_workers), caller_access=access)


def _terms(flow: Flow) -> tuple[object, ...]:
    return "flow", *map(to_column, flow[: Flow._fields.index("machine")])
