"""Tasks and their events. Every state change is conditional, so a late or second writer loses harmlessly."""

from __future__ import annotations

import json
from datetime import timedelta
from functools import cache, cached_property

from trinity import limits, model
from trinity.bus.database import Database, Topic
from trinity.bus.machine import Machine
from trinity.bus.messages import Messages
from trinity.bus.rows import BARE, BRIEF, FIELDS, WHOLE, sealed, to_column, to_row, to_task, values_of
from trinity.bus.schema import SUPERVISED, UNCLAIMED
from trinity.errors import NotFoundError, SelfDelegationError
from trinity.hints import TYPE_CHECKING, NamedTuple
from trinity.model import NEXT, Budget, Evidence, RunResult, Status, Task, Terms, Usage, names_of
from trinity.text import one_line, storable

if TYPE_CHECKING:
    from trinity.bus.steers import Steers

# The columns that are written when a supervisor or a worker takes a task.
_TAKEN = (
    *("output_file", "timeout", "warn_after", "access", "cli", "capped", "cwd", "project", "depth", "session_id"),
    *("model", "effort", "allow", "budget", "budget_id", "on_quota", "target_agent"),
    *("machine", "host", "lease_until", "mapped_from", "seal"),
)
_HANDED_OVER = (
    *("target_agent", "access", "cli", "model", "effort", "allow", "on_quota"),
    *("session_id", "warnings", "seal"),
)


class Spender(NamedTuple):
    budget_id: str
    budget: Budget
    usage: Usage | None


class Tasks:
    def __init__(self, database: Database, machine: Machine, messages: Messages) -> None:
        self._db, self._machine, self._messages = database, machine, messages

    @cached_property
    def steers(self) -> Steers:
        from trinity.bus.steers import Steers  # `tasks` and `status` start quicker without it

        return Steers(self._db, self._machine)

    def _select(self, columns: str, clauses: str, *parameters: object) -> list[Task]:
        rows = self._db.query(f"SELECT {columns} FROM tasks {clauses}", parameters)
        return [to_task(row, self._machine, whole=columns == WHOLE) for row in rows]

    def get(self, task_id: str) -> Task:
        return self._one(WHOLE, task_id)

    def peek(self, task_id: str) -> Task:
        """A task without its long texts, cheap enough to poll."""
        return self._one(BARE, task_id)

    def brief(self, task_id: str) -> Task:
        return self._one(BRIEF, task_id)

    def _one(self, columns: str, task_id: str) -> Task:
        for task in self._select(columns, "WHERE id = ?", task_id):
            return task
        raise _unknown(task_id)

    def exists(self, task_id: str) -> bool:
        return bool(self._db.query("SELECT 1 FROM tasks WHERE id = ?", [task_id]))

    def resolve(self, prefix: str) -> str:
        """The id that starts with `prefix`."""
        start = storable(prefix).lower()
        rows = self._db.query("SELECT id FROM tasks WHERE id >= ? AND id < ? ORDER BY id LIMIT 3", [start, start + "~"])
        if not rows or not start:
            raise _unknown(prefix)
        if len(rows) > 1:
            some = ", ".join(row[0] for row in rows)
            raise NotFoundError(f"The id {prefix} is ambiguous ({some}). Give more of it.")
        return str(rows[0][0])

    def newest(self, limit: int, agent: str | None = None) -> list[Task]:
        """Recent tasks, to or from `agent` if one is named, with the start of their long texts."""
        order = "ORDER BY created_at DESC LIMIT ?"
        if agent is None:
            return self._select(BRIEF, order, limit)
        # Two queries, because one with OR would sort every task of that agent.
        found = {
            task.id: task
            for column in ("target_agent", "source_agent")
            for name in names_of(agent)
            for task in self._select(BRIEF, f"WHERE {column} = ? {order}", name, limit)
        }
        return sorted(found.values(), key=lambda task: task.times.created_at, reverse=True)[:limit]

    def latest(self, source: str, include_reviews: bool) -> Task | None:
        primary = "" if include_reviews else "AND parent_task_id IS NULL"
        clauses = f"WHERE source_agent = ? {primary} ORDER BY created_at DESC LIMIT 1"
        found = (task for name in names_of(source) for task in self._select(WHOLE, clauses, name))
        return max(found, key=lambda task: task.times.created_at, default=None)

    def quota_failures(self, since: str) -> dict[str, tuple[str, str | None]]:
        """When each agent last ran out of quota, and when that resets. Only if it was after `since`, or lasts."""
        oldest = min(since, model.ago(limits.TIMEOUT_SECONDS))
        sql = "SELECT finished_at, target_agent, resets_at FROM tasks WHERE failure = 'quota' AND finished_at > ?"
        rows = self._db.query(sql, [oldest])
        # Those of tasks that then waited, or were handed over.
        for at, detail in self._db.query("SELECT at, detail FROM events WHERE kind = 'quota' AND at > ?", [oldest]):
            agent, _, resets_at = detail.partition(" ")
            rows.append((at, agent, resets_at or None))
        last = {model.identity(agent): (at, resets_at) for at, agent, resets_at in sorted(rows, key=lambda row: row[0])}
        return {agent: each for agent, each in last.items() if each[0] > since or (each[1] or "") > model.now()}

    def inconsistent_acceptances(self, limit: int, flow_id: str | None = None) -> list[str]:
        """The ids of tasks whose evidence contradicts itself."""
        rows = self._db.query(
            f"SELECT id FROM tasks WHERE {'flow_id = ? AND' if flow_id else ''} ("
            " (acceptance_status = 'accepted' AND (accepted_at IS NULL OR verification_json IS NULL))"
            " OR (accepted_at IS NOT NULL AND coalesce(acceptance_status, '') <> 'accepted')"
            " OR (review_task_id IS NOT NULL AND gate_status IS NULL)"
            " OR (gate_status = 'verification_failed' AND coalesce(acceptance_status, '') <> 'blocked')"
            ") LIMIT ?",
            [flow_id, limit] if flow_id else [limit],
        )
        return [row[0] for row in rows]

    def supervised(self, everywhere: bool = False) -> list[Task]:
        """Unfinished tasks that have a supervisor on this machine, oldest first, without their long texts."""
        if everywhere:
            return self._select(BARE, f"WHERE {SUPERVISED} ORDER BY created_at")
        return self._select(BARE, f"WHERE {SUPERVISED} AND machine = ? ORDER BY created_at", self._machine.id)

    def unclaimed(self, limit: int, below: str = "") -> list[Task]:
        """The oldest tasks that wait for a worker, whose folder with a slash after it starts with `below`."""
        # The `|| ''` keeps the search to the queue's index: the index on time covers the whole history.
        clauses = f"WHERE {UNCLAIMED} AND substr(cwd || '/', 1, ?) = ? ORDER BY created_at || '' LIMIT ?"
        return self._select(BARE, clauses, len(below), below, limit)

    def last_run(self, agent: str, everywhere: bool = False) -> Task | None:
        """The newest task that `agent` completed or failed on this machine."""
        where, values = ("", []) if everywhere else ("AND machine = ?", [self._machine.id])
        clauses = f"WHERE target_agent = ? {where} AND status IN ('completed', 'failed') ORDER BY created_at DESC"
        found = (task for name in names_of(agent) for task in self._select(BRIEF, f"{clauses} LIMIT 1", name, *values))
        return max(found, key=lambda task: task.times.created_at, default=None)

    def spenders(self, start: str) -> list[Spender]:
        """One for each task whose budget's id begins with `start`."""
        sql = "SELECT budget_id, budget, usage FROM tasks WHERE budget_id >= ? AND budget_id < ? AND budget IS NOT NULL"
        return [
            Spender(budget_id, Budget(**json.loads(budget)), Usage(**json.loads(usage)) if usage else None)
            for budget_id, budget, usage in self._db.query(sql, [start, start + "~"])
        ]

    def family(self, root_id: str) -> list[Task]:
        """Everything dispatched below a top-level task, oldest first, without long texts."""
        return self._select(BARE, "WHERE root_id = ? ORDER BY created_at", root_id)

    def follower(self, task_id: str) -> Task | None:
        """The first task that continued this one, without its long texts."""
        return next(iter(self._select(BARE, "WHERE follows = ? ORDER BY created_at LIMIT 1", task_id)), None)

    def of_flow(self, flow_id: str) -> list[Task]:
        """A flow's tasks, oldest first, without long texts."""
        return self._select(BARE, "WHERE flow_id = ? ORDER BY created_at", flow_id)

    def session_usage(self, session_id: str) -> Usage | None:
        """A conversation's totals, as last reported."""
        clauses = "WHERE session_id = ? AND session_usage IS NOT NULL ORDER BY created_at DESC LIMIT 1"
        return next((task.run.session_usage for task in self._select(BARE, clauses, session_id)), None)

    def revision(self) -> int:
        """A number that changes whenever any task does."""
        return int(self._db.query("SELECT max(id) FROM events")[0][0] or 0)

    def add(self, task: Task) -> Task:
        if task.source_agent == task.target_agent and not task.terms.model:
            raise SelfDelegationError(f"{task.source_agent} cannot delegate to itself. Do the work here.")
        with self._db.transaction():
            # Stamped under the write lock, so that times sort in the order of arrival.
            stamp = self._db.now()
            task = self._ours(task._replace(times=task.times._replace(created_at=stamp, heartbeat_at=stamp)), stamp)
            marks = ", ".join("?" * len(FIELDS))
            self._db.execute(f"INSERT INTO tasks ({WHOLE}) VALUES ({marks})", to_row(task))
            self._log(task.id, stamp, Status.QUEUED.value)
            if task.output_file is None:
                self._db.announce(Topic.WORK)
        return task

    def _ours(self, task: Task, stamp: str) -> Task:
        """`task` under this machine's seal and, if it has a supervisor, its lease."""
        if not self._machine.id:
            return task
        if task.output_file:
            lease = self._machine.lease_until(stamp)
            task = task._replace(owner=task.owner._replace(host=self._machine.host, lease_until=lease))
        return sealed(task, self._machine)

    def release(self, task: Task) -> bool:
        """Let a held task be run: by the supervisor that has its `output_file`, or else by a worker."""
        with self._db.transaction(exclusive=False):
            changed = self._take(task, "held = 1 AND status = 'queued'")
            if changed:
                self._log(task.id, self._db.now(), "released")
                self._db.announce(Topic.WORK)
        return changed

    def assign(self, task: Task) -> bool:
        """Give an unclaimed task to a supervisor, which starts it in its turn."""
        return self._take(task, UNCLAIMED)

    def _take(self, task: Task, condition: str) -> bool:
        task = self._ours(task, self._db.now())
        sql = f"UPDATE tasks SET held = 0, {', '.join(f'{name} = ?' for name in _TAKEN)} WHERE id = ? AND {condition}"
        return bool(self._db.execute(sql, [*values_of(task, _TAKEN), task.id]))

    def record_evidence(self, task_id: str, evidence: Evidence) -> None:
        stamp = self._db.now()
        assignments = ", ".join(f"{column} = ?" for column in Evidence._fields)
        values = [*evidence._replace(gate_updated_at=stamp), task_id]
        self._db.execute(f"UPDATE tasks SET {assignments} WHERE id = ?", values)
        self._log(task_id, stamp, "gate", f"{evidence.gate_status}: {evidence.acceptance_reason}")

    def start(self, task_id: str) -> bool:
        stamp = self._db.now()
        return self._change(task_id, Status.RUNNING, stamp, None, started_at=stamp)

    def claim(self, task: Task) -> Task | None:
        """Start an unclaimed task, on the terms that its worker has filled in."""
        stamp = self._db.now()
        task = self._ours(task, stamp)
        terms = dict(zip(_TAKEN, values_of(task, _TAKEN)))
        if not self._change(task.id, Status.RUNNING, stamp, task.owner.host, started_at=stamp, **terms):
            return None
        return task.started(stamp)

    def finish(self, task_id: str, outcome: RunResult, late: float = 0) -> bool:
        """Record a task's end. `late` is how many seconds ago it was, if the bus could not be written then."""
        values = outcome._asdict()
        del values["status"]
        if outcome.usage is None:  # what it reported during the run has been spent even so
            del values["usage"]
        detail = outcome.failure.value if outcome.failure else None
        with self._db.transaction(exclusive=False):
            stamp = self._db.now()
            ended = model.stamp(model.moment(stamp) - timedelta(seconds=late)) if late else stamp
            changed = self._change(task_id, outcome.status, stamp, detail, finished_at=ended, **values)
            if changed:
                self._tell_of_end(task_id, outcome)
        return changed

    def _tell_of_end(self, task_id: str, outcome: RunResult) -> None:
        sql = "SELECT source_agent, target_agent, instance FROM tasks WHERE id = ?"
        ((source, target, instance),) = self._db.query(sql, [task_id])
        self._db.announce(Topic.ENDS)
        if instance:  # its next turn may be waiting
            self._db.announce(Topic.WORK)
        cause = f" ({outcome.failure.value})" if outcome.failure else ""
        gist = one_line(outcome.error or outcome.result or "", 160)
        text = f"Task {task_id} {outcome.status.value}{cause}" + (f": {gist}" if gist else ".")
        self._messages.add(target, source, text, task_id)

    def request_cancel(self, task_id: str) -> bool:
        """Record the request. The task's supervisor acts on it, or else whoever recovers the task."""
        stamp = self._db.now()
        with self._db.transaction():
            changed = self._db.execute(
                "UPDATE tasks SET cancel_requested_at = ?"
                " WHERE id = ? AND status IN ('queued', 'running') AND cancel_requested_at IS NULL",
                [stamp, task_id],
            )
            if changed:
                self._log(task_id, stamp, "cancel_requested")
                self._db.announce(Topic.ENDS)
                self._db.announce(Topic.CANCELS)
        return bool(changed)

    def cancel_requested(self, task_id: str) -> bool:
        sql = "SELECT 1 FROM tasks WHERE id = ? AND cancel_requested_at IS NOT NULL"
        return bool(self._db.query(sql, [task_id]))

    def beat(self, task_id: str) -> None:
        sql = "UPDATE tasks SET heartbeat_at = ? WHERE id = ? AND status = 'running'"
        self._db.execute(sql, [self._db.now(), task_id])

    def report_usage(self, task_id: str, usage: Usage) -> None:
        """What a running task has used so far, for the others that share its budget."""
        self._db.execute("UPDATE tasks SET usage = ? WHERE id = ? AND status = 'running'", [to_column(usage), task_id])

    def renew_budget(self, task_id: str, budget: Budget, budget_id: str) -> None:
        """The further steps of the task's flow are to spend from this one."""
        self._log(task_id, self._db.now(), "budget", json.dumps([budget, budget_id]))

    def renewed_budget(self, flow_id: str) -> Terms | None:
        sql = "SELECT detail FROM events WHERE kind = 'budget' AND task_id IN (SELECT id FROM tasks WHERE flow_id = ?)"
        for (detail,) in self._db.query(f"{sql} ORDER BY at DESC LIMIT 1", [flow_id]):
            budget, budget_id = json.loads(detail)
            return Terms(budget=Budget(*budget), budget_id=budget_id)
        return None

    def note_quota(self, task: Task, resets_at: str | None) -> None:
        """Its agent has run out of quota, and the task goes on."""
        self._log(task.id, self._db.now(), "quota", f"{task.target_agent} {resets_at or ''}")

    def begin_wait(self, task_id: str, until: str) -> None:
        """A running task that has a `resets_at` is waiting for that time, and holds no slot."""
        with self._db.transaction(exclusive=False):
            sql = "UPDATE tasks SET resets_at = ?, waiting_since = ? WHERE id = ? AND status = 'running'"
            self._db.execute(sql, [until, self._db.now(), task_id])
            self._log(task_id, self._db.now(), "waiting", until)
            self._db.announce(Topic.ENDS)

    def end_wait(self, task_id: str) -> None:
        waiting = "WHERE id = ? AND status = 'running' AND waiting_since IS NOT NULL"
        with self._db.transaction(exclusive=False):
            for (since,) in self._db.query(f"SELECT waiting_since FROM tasks {waiting}", [task_id]):
                sql = f"UPDATE tasks SET resets_at = NULL, waiting_since = NULL, waited = waited + ? {waiting}"
                self._db.execute(sql, [int(model.age(since)), task_id])
                self._log(task_id, self._db.now(), "resumed")

    def hand_over(self, task: Task) -> None:
        """Write down that a running task now has another agent."""
        values = values_of(sealed(task, self._machine) if self._machine.id else task, _HANDED_OVER)
        sql = (
            f"UPDATE tasks SET {', '.join(f'{name} = ?' for name in _HANDED_OVER)} WHERE id = ? AND status = 'running'"
        )
        self._db.execute(sql, [*values, task.id])
        self._log(task.id, self._db.now(), "handed_over", task.target_agent)

    def _change(self, task_id: str, to: Status, stamp: str, detail: str | None, **values: object) -> bool:
        values = {**values, "status": to, "heartbeat_at": stamp}
        with self._db.transaction(exclusive=False):
            changed = self._db.execute(_change_sql(to, *values), [*map(to_column, values.values()), task_id])
            if changed:
                self._log(task_id, stamp, to.value, detail)
        return bool(changed)

    def _log(self, task_id: str, stamp: str, kind: str, detail: str | None = None) -> None:
        sql = "INSERT INTO events (task_id, at, kind, detail) VALUES (?, ?, ?, ?)"
        self._db.execute(sql, [task_id, stamp, kind, detail])


@cache
def _change_sql(to: Status, *columns: str) -> str:
    sources = ", ".join(f"'{source.value}'" for source, targets in NEXT.items() if to in targets)
    return f"UPDATE tasks SET {', '.join(f'{each} = ?' for each in columns)} WHERE id = ? AND status IN ({sources})"


def _unknown(task_id: str) -> NotFoundError:
    return NotFoundError(f"Task not found: {one_line(task_id, 40)}. `trinity tasks` lists the recent ones.")
