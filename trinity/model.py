"""The values that every layer shares.

These records are named tuples, where the rest of Trinity has frozen dataclasses: every command loads this
module, and importing `dataclasses` takes about as long as starting Python.
"""

from __future__ import annotations

import os
from collections.abc import Sequence
from datetime import datetime, timedelta, timezone
from enum import Enum

from trinity.hints import Any, NamedTuple

# The agent of a task that runs one of a project's own commands.
CHECK = "check"
ALIASES = {"claude-code": "claude", "claude_code": "claude"}
_skew = timedelta()  # how far the bus's clock is ahead of this machine's


class Status(str, Enum):
    QUEUED = "queued"
    RUNNING = "running"
    COMPLETED = "completed"
    FAILED = "failed"
    CANCELLED = "cancelled"

    @property
    def final(self) -> bool:
        return not NEXT[self]


# The bus refuses any other change.
NEXT: dict[Status, tuple[Status, ...]] = {
    Status.QUEUED: (Status.RUNNING, Status.FAILED, Status.CANCELLED),
    Status.RUNNING: (Status.COMPLETED, Status.FAILED, Status.CANCELLED),
    Status.COMPLETED: (),
    Status.FAILED: (),
    Status.CANCELLED: (),
}


class Failure(str, Enum):
    TIMEOUT = "timeout"
    LOST = "lost"
    AUTH = "auth"
    QUOTA = "quota"
    BUDGET = "budget"
    LAUNCH = "launch"
    ERROR = "error"


class Access(str, Enum):
    READ = "read"
    EDIT = "edit"
    FULL = "full"


class Conversation(str, Enum):
    """How a task relates to the conversation of its instance."""

    RESUME = "resume"
    NEW = "new"
    APART = "apart"  # neither continues nor replaces it, so it need not wait for the instance's other turns


class Usage(NamedTuple):
    """What a run consumed. None is unknown, never zero. Input includes what came from a cache."""

    input_tokens: int | None = None
    output_tokens: int | None = None
    cached_tokens: int | None = None
    cost_usd: float | None = None

    @classmethod
    def total(cls, usages: Sequence[Usage], of_known: bool = False) -> Usage:
        """Add up each field. One unknown part makes the sum unknown, unless `of_known` says to skip such parts."""

        def add(values: Sequence[float | None]) -> float | None:
            known = [each for each in values if each is not None]
            return round(sum(known), 8) if known and (of_known or len(known) == len(values)) else None

        return cls(*(add([each[part] for each in usages]) for part in range(len(cls._fields))))  # type: ignore[arg-type]


class Budget(NamedTuple):
    """The most that a call may spend, in one of the two units."""

    usd: float | None = None
    tokens: int | None = None


class ChangedFile(NamedTuple):
    path: str  # from the top of the checkout
    change: str  # added, modified or deleted


class RunResult(NamedTuple):
    """How far a task's run has got, and what came of it."""

    status: Status = Status.QUEUED
    failure: Failure | None = None
    error: str | None = None
    result: str | None = None
    returncode: int | None = None
    session_id: str | None = None  # before the run, the session that a flow wants resumed
    usage: Usage | None = None
    session_usage: Usage | None = None  # the conversation's totals, from CLIs that report only those
    warnings: tuple[str, ...] = ()
    changes: tuple[ChangedFile, ...] | None = None  # None if no checkpoint was taken
    needs_input: bool = False  # its agent stopped to ask
    resets_at: str | None = None  # when the quota that it ran out of comes back
    refused: tuple[str, ...] = ()  # the commands that its agent was not allowed to run


class Times(NamedTuple):
    created_at: str = ""
    started_at: str | None = None
    finished_at: str | None = None
    heartbeat_at: str | None = None
    cancel_requested_at: str | None = None
    waiting_since: str | None = None  # for a quota. It stays if the task ends meanwhile
    waited: int = 0  # seconds, in the waits that are over


class Terms(NamedTuple):
    """What a task runs under. The config fills in what its caller leaves open."""

    access: Access | None = None
    timeout: float | None = None
    warn_after: float | None = None
    capped: bool = False  # it counts towards the cap on parallel runs, and waits for a slot
    cli: str | None = None  # with secrets masked
    model: str | None = None
    effort: str | None = None
    allow: tuple[str, ...] = ()  # under `edit`, it may also run the commands that start with one of these
    budget: Budget | None = None
    budget_id: str | None = None  # the same in every task that spends from this budget
    on_quota: str | None = None  # "wait", or the agent that is to take over

    def then(self, given: Terms, other_agent: bool = False) -> Terms:
        """The terms of a later turn. Those that are `given` replace these, except that `allow` adds up."""
        kept = self._replace(capped=False, cli=None, warn_after=None)
        if other_agent:
            kept = kept._replace(model=None, effort=None, allow=(), on_quota=None)
        changes = {name: value for name, value in given._asdict().items() if value}
        return kept._replace(**changes)._replace(allow=tuple(dict.fromkeys((*kept.allow, *given.allow))))

    @property
    def for_reviewers(self) -> Terms:
        """They share the author's budget, and wait for a quota if it would. Nobody takes over from them."""
        waits = self.on_quota if self.on_quota == "wait" else None
        return Terms(budget=self.budget, budget_id=self.budget_id, on_quota=waits)


class Origin(NamedTuple):
    """The tasks that a task came from."""

    depth: int = 0
    spawned_by: str | None = None  # the one whose agent dispatched it
    root_id: str | None = None  # the top of the chain of `spawned_by`
    retry_of: str | None = None
    follows: str | None = None  # the one that it continues


class InstanceTurn(NamedTuple):
    """A task as a turn of one of zc's instances."""

    instance: str | None = None
    conversation: Conversation = Conversation.APART
    project: str | None = None  # the instance's folder, if that is not `cwd`


class FlowStep(NamedTuple):
    """A task as a step of a panel, a gate or a pipeline."""

    flow_id: str | None = None
    parent_task_id: str | None = None  # the gate's primary task
    stands_for_flow: bool = False  # to wait for it is to wait for the whole flow
    held: bool = False  # it is on the bus so that it has an id, but does not run until its flow says so


class Evidence(NamedTuple):
    """What a gate records on its primary task."""

    review_task_id: str | None = None
    gate_status: str | None = None
    verification_json: str | None = None
    acceptance_status: str | None = None
    acceptance_reason: str | None = None
    accepted_at: str | None = None
    gate_updated_at: str | None = None


class Owner(NamedTuple):
    """On a shared bus, the machine that took a task, or until then the one that dispatched it."""

    machine: str = ""
    host: str | None = None
    lease_until: str | None = None
    mapped_from: str | None = None  # `cwd` on the machine that dispatched it, if it ran on another
    seal: str | None = None  # a signature, by which that machine knows that the row is as it wrote it


class Task(NamedTuple):
    """One row of the bus. The row is flat: each field of a group is a column."""

    id: str
    source_agent: str
    target_agent: str
    task_type: str | None
    prompt: str
    cwd: str
    route_json: str | None = None
    output_file: str | None = None  # set once a supervisor owns the task
    run: RunResult = RunResult()
    times: Times = Times()
    terms: Terms = Terms()
    origin: Origin = Origin()
    turn: InstanceTurn = InstanceTurn()
    step: FlowStep = FlowStep()
    gate: Evidence = Evidence()
    owner: Owner = Owner()

    @property
    def status(self) -> Status:
        return self.run.status

    @property
    def machine(self) -> str:
        return self.owner.machine

    @property
    def label(self) -> str:
        return self.turn.instance or self.target_agent

    @property
    def can_retry(self) -> bool:
        """False for a step of a gate or a panel, which is of no use without the other steps."""
        step = self.step
        return not (step.flow_id and (step.parent_task_id or self.gate.gate_status or self.terms.access is Access.READ))

    @property
    def retry_advice(self) -> str:
        """The sentence to add when its run was lost."""
        step = f"continue {self.id}` goes on from its edits" if self.times.started_at else f"retry {self.id}` runs it"
        return f" `trinity {step}." if self.can_retry else ""

    @property
    def elapsed(self) -> float:
        """Seconds that the agent ran, or has run so far, without its waits for a quota."""
        times = self.times
        if times.started_at is None:
            return 0
        end = times.waiting_since or times.finished_at or now()
        return (moment(end) - moment(times.started_at)).total_seconds() - times.waited

    def with_terms(self, **changes: Any) -> Task:
        return self._replace(terms=self.terms._replace(**changes))

    def with_origin(self, **changes: Any) -> Task:
        return self._replace(origin=self.origin._replace(**changes))

    def started(self, at: str | None) -> Task:
        return self._replace(run=self.run._replace(status=Status.RUNNING), times=self.times._replace(started_at=at))

    def flat(self) -> dict[str, Any]:
        """Every field by its name, with the groups flattened."""
        fields = self._asdict()
        for name in GROUPS:
            fields.update(fields.pop(name)._asdict())
        return fields


# Each of a task's groups, and its class.
GROUPS: dict[str, Any] = {name: type(value) for name, value in Task._field_defaults.items() if value is not None}
LONG_TEXTS = ("prompt", "result", "error")


class FlowResult(str, Enum):
    """What became of a task or a flow, as an exit code tells it."""

    PENDING = "pending"
    PASSED = "passed"
    FAILED = "failed"
    INCONCLUSIVE = "inconclusive"


class FlowKind(str, Enum):
    PANEL = "panel"
    GATE = "gate"
    PIPELINE = "pipeline"
    LANDING = "landing"


class Trigger(Enum):
    """Why a process is looking at a flow."""

    STEP_ENDED = "step_ended"  # it is the supervisor or the worker of one of its tasks
    RESCUED = "rescued"  # it has ended one of its tasks, whose supervisor was gone
    ABANDONED = "abandoned"  # it found the flow with no process left to move it on


class Flow(NamedTuple):
    """Several tasks that belong together."""

    id: str
    kind: FlowKind
    project: str  # whose config applies
    folder: str  # its own files
    agents: str | None = None
    routes: str | None = None
    for_workers: bool = False  # its agents' tasks are queued, not started
    checkout: str | None = None  # the one that it edits, which no other flow may edit meanwhile
    caller_id: str | None = None  # the task whose agent began it
    caller_depth: int | None = None
    caller_access: Access | None = None
    machine: str = ""  # the one that began it; no other can take its steps
    host: str | None = None
    seal: str | None = None
    created_at: str = ""
    finished_at: str | None = None
    result: FlowResult = FlowResult.PENDING
    stopped: str | None = None  # why it is to take no further step
    state: str = ""  # JSON, which only its kind reads


class Message(NamedTuple):
    id: str
    source_agent: str
    target_agent: str
    task_id: str | None
    message: str
    read: int
    created_at: str


def identity(agent: str) -> str:
    """An agent's own name, given any of its aliases."""
    return ALIASES.get(agent, agent)


def names_of(agent: str) -> list[str]:
    return [identity(agent), *(alias for alias, original in ALIASES.items() if original == identity(agent))]


def new_id() -> str:
    return os.urandom(6).hex()


def follow_clock(reading: datetime) -> None:
    """From now on tell the time by a server's clock, so that ages mean the same on every machine."""
    global _skew
    _skew = reading - datetime.now(timezone.utc)


def _clock() -> datetime:
    return datetime.now(timezone.utc) + _skew


def stamp(time: datetime) -> str:
    return time.isoformat(timespec="microseconds")


def now() -> str:
    return stamp(_clock())


def ago(seconds: float) -> str:
    return stamp(_clock() - timedelta(seconds=seconds))


def moment(stamp: str) -> datetime:
    return datetime.fromisoformat(stamp)


def age(stamp: str) -> float:
    return (_clock() - moment(stamp)).total_seconds()


def local_time(stamp: str | None) -> str | None:
    return moment(stamp).astimezone().strftime("%Y-%m-%dT%H:%M:%S") if stamp else None
