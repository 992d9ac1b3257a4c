"""The tasks that wait for a worker, and the workers that have announced themselves."""

from __future__ import annotations

from collections.abc import Sequence

from trinity.bus.database import Database
from trinity.bus.machine import UNSEALED, Machine
from trinity.bus.rows import to_column
from trinity.bus.schema import UNCLAIMED
from trinity.hints import NamedTuple

# A flow's tasks may run in a worktree or a copy, so for them it is the flow's project that counts.
_BELOW = "substr(coalesce((SELECT project FROM flows WHERE id = flow_id), cwd) || '/', 1, ?) = ?"
# Passing over a row, as when another worker has it locked, must not let a later turn of its instance go first.
_FIRST_TURN = (
    f"(conversation = 'apart' OR NOT EXISTS (SELECT 1 FROM tasks WHERE {UNCLAIMED} AND conversation <> 'apart'"
    " AND target_agent = waiting.target_agent AND created_at < waiting.created_at"
    " AND machine = waiting.machine AND cwd = waiting.cwd AND instance = waiting.instance))"
)


class TaskFilter(NamedTuple):
    """The tasks that a worker is looking for."""

    agents: Sequence[str]
    task_id: str | None = None
    folder: str | None = None  # this machine's tasks must lie below it
    not_ids: tuple[str, ...] = ()
    not_folders: tuple[str, ...] = ()  # other machines' tasks in these are skipped


class WorkerRow(NamedTuple):
    id: str
    agent: str
    pid: int
    started_at: str
    lock_file: str  # held while it lives
    machine: str = ""
    host: str | None = None
    lease_until: str | None = None
    seal: str | None = None
    taking: bool = True  # not while it is stopping, or its config is broken


class Queue:
    def __init__(self, database: Database, machine: Machine) -> None:
        self._db, self._machine = database, machine

    def next(self, wanted: TaskFilter, lock: bool = False) -> str | None:
        """The id of the oldest such unclaimed task whose instance is not in the middle of a turn.

        With `lock`, it is one that no other worker is looking at, and none can until the transaction ends.
        """
        here = self._machine.id
        # A flow's files are on the machine that began it.
        clauses = ["(flow_id IS NULL OR machine = ?)"]
        values: list[object] = [here]
        if wanted.task_id:
            clauses.append("id = ?")
            values.append(wanted.task_id)
        else:
            clauses.append(_FIRST_TURN)
        if wanted.folder:
            clauses.append(f"(machine <> ? OR {_BELOW})")
            values += [here, len(wanted.folder) + 1, f"{wanted.folder}/"]
        if wanted.not_ids:
            clauses.append(f"id NOT IN ({', '.join('?' * len(wanted.not_ids))})")
            values += wanted.not_ids
        if wanted.not_folders:
            clauses.append(f"(machine = ? OR cwd NOT IN ({', '.join('?' * len(wanted.not_folders))}))")
            values += [here, *wanted.not_folders]
        sql = (
            f"SELECT created_at, id FROM tasks AS waiting WHERE {UNCLAIMED} AND target_agent = ?"
            f" AND {' AND '.join(clauses)} AND (conversation = 'apart' OR NOT EXISTS ("
            "  SELECT 1 FROM tasks WHERE status = 'running' AND conversation <> 'apart'"
            "  AND machine = ? AND cwd = waiting.cwd AND instance = waiting.instance"
            f")) ORDER BY created_at LIMIT 1 {self._db.skip_locked if lock else ''}"
        )
        rows = [row for agent in wanted.agents for row in self._db.query(sql, [agent, *values, here])]
        return str(min(rows)[1]) if rows else None

    def workers(self) -> list[WorkerRow]:
        rows = self._db.query(f"SELECT {', '.join(WorkerRow._fields)} FROM workers ORDER BY started_at")
        return [self._checked(WorkerRow(*row)) for row in rows]

    def _checked(self, worker: WorkerRow) -> WorkerRow:
        worker = worker._replace(taking=bool(worker.taking))
        forged = worker.machine == self._machine.id and not self._machine.sealed(worker.seal, *_sealed_values(worker))
        return worker._replace(machine=UNSEALED) if forged else worker

    def announce(self, worker: WorkerRow) -> None:
        """List a worker. On a shared bus it calls this repeatedly, to renew its lease."""
        machine = self._machine
        row = worker._replace(
            machine=machine.id,
            host=machine.host,
            lease_until=machine.lease_until(self._db.now()),
            seal=machine.seal(*_sealed_values(worker)),
        )
        renewal = [row.lease_until, to_column(row.taking), row.id]
        if not self._db.execute("UPDATE workers SET lease_until = ?, taking = ? WHERE id = ?", renewal):
            marks, values = ", ".join("?" * len(row)), [*map(to_column, row)]
            self._db.execute(f"INSERT INTO workers ({', '.join(WorkerRow._fields)}) VALUES ({marks})", values)

    def withdraw(self, worker: WorkerRow) -> None:
        self._db.execute("DELETE FROM workers WHERE id = ?", [worker.id])


def _sealed_values(worker: WorkerRow) -> tuple[object, ...]:
    return "worker", worker.id, worker.agent, worker.pid, worker.lock_file
