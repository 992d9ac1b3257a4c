"""The values that every layer shares.

These records are named tuples, where the rest of Trinity has frozen dataclasses: every command loads this
module, and importing `dataclasses` takes about as long as starting Python.
"""

from __future__ import annotations

import os
from datetime import datetime, timedelta, timezone
from enum import Enum

from trinity.records import NamedTuple

# The agent of a task that runs one of a project's own commands.
CHECK = "check"
ALIASES = {"claude-code": "claude", "claude_code": "claude"}
_skew = timedelta()  # of the bus's clock from this machine's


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
    APART = "apart"  # neither continues it nor replaces it, so it need not wait for its turn


class Usage(NamedTuple):
    """What a run consumed. None is unknown, never zero. Input includes what came from a cache."""

    input_tokens: int | None = None
    output_tokens: int | None = None
    cached_tokens: int | None = None
    cost_usd: float | None = None


class ChangedFile(NamedTuple):
    path: str  # from the top of the checkout
    change: str  # added, modified or deleted


class Outcome(NamedTuple):
    """How a task ended."""

    status: Status
    failure: Failure | None = None
    error: str | None = None
    result: str | None = None
    returncode: int | None = None
    session_id: str | None = None
    usage: Usage | None = None
    session_usage: Usage | None = None
    warnings: tuple[str, ...] = ()
    changes: tuple[ChangedFile, ...] | None = None
    needs_input: bool = False


LONG_TEXTS = ("prompt", "result", "error")


class Task(NamedTuple):
    """One row of the bus."""

    id: str
    source_agent: str
    target_agent: str
    task_type: str | None
    prompt: str
    cwd: str
    status: Status = Status.QUEUED
    depth: int = 0
    result: str | None = None
    error: str | None = None
    created_at: str = ""
    started_at: str | None = None
    finished_at: str | None = None
    heartbeat_at: str | None = None
    parent_task_id: str | None = None
    review_task_id: str | None = None
    gate_status: str | None = None
    gate_updated_at: str | None = None
    route_json: str | None = None
    verification_json: str | None = None
    acceptance_status: str | None = None
    acceptance_reason: str | None = None
    accepted_at: str | None = None
    instance: str | None = None
    failure: Failure | None = None
    returncode: int | None = None
    output_file: str | None = None  # set once a supervisor owns the task
    session_id: str | None = None
    usage: Usage | None = None
    warnings: tuple[str, ...] = ()
    access: Access | None = None
    timeout: float | None = None
    spawned_by: str | None = None  # the task whose agent dispatched this one
    retry_of: str | None = None
    changes: tuple[ChangedFile, ...] | None = None  # None if no checkpoint was taken
    needs_input: bool = False  # its agent stopped to ask
    host: str | None = None  # on a shared bus, the name of the machine that took it
    root_id: str | None = None  # the top of the chain of `spawned_by`
    conversation: Conversation = Conversation.APART
    warn_after: float | None = None
    capped: bool = False  # counts towards the cap on parallel runs, and waits for a slot
    cli: str | None = None  # with secrets masked
    session_usage: Usage | None = None  # the conversation's totals, from CLIs that report only those
    cancel_requested_at: str | None = None
    project: str | None = None  # where its instance belongs, if that is not `cwd`
    flow_id: str | None = None
    fronts: bool = False  # to wait for it is to wait for its whole flow
    held: bool = False  # on the bus so that it has an id, but not to be run until its flow says so
    machine: str = ""  # on a shared bus, the one that took it, or until then the one that dispatched it
    lease_until: str | None = None
    mapped_from: str | None = None  # `cwd` on the machine that dispatched it, if it ran on another
    seal: str | None = None  # by which that machine knows that the row is as it wrote it

    @property
    def label(self) -> str:
        return self.instance or self.target_agent

    @property
    def can_retry(self) -> bool:
        """A step of a gate or a panel means nothing without the rest."""
        return not (self.flow_id and (self.parent_task_id or self.gate_status or self.access is Access.READ))

    @property
    def retry_advice(self) -> str:
        """The sentence to add when its run was lost."""
        lead = "Look at its edits before you" if self.started_at else "You can"
        return f" {lead} run `trinity retry {self.id}`." if self.can_retry else ""

    @property
    def elapsed(self) -> float:
        """Seconds that the agent ran, or has run so far."""
        if self.started_at is None:
            return 0
        return (moment(self.finished_at or now()) - moment(self.started_at)).total_seconds()


class Result(str, Enum):
    """What became of a task or a flow, as an exit code tells it."""

    PENDING = "pending"
    PASSED = "passed"
    FAILED = "failed"
    INCONCLUSIVE = "inconclusive"


class FlowKind(str, Enum):
    PANEL = "panel"
    GATE = "gate"
    PIPELINE = "pipeline"


class Flow(NamedTuple):
    """Several tasks that belong together."""

    id: str
    kind: FlowKind
    project: str  # whose config applies
    folder: str  # its own files
    agents: str | None = None
    routes: str | None = None
    for_workers: bool = False  # its agents' tasks are queued, not started
    checkout: str | None = None  # that it edits, and that no other flow may
    caller_id: str | None = None  # the task whose agent began it
    caller_depth: int | None = None
    caller_access: Access | None = None
    machine: str = ""  # that began it, and alone can move it on
    host: str | None = None
    seal: str | None = None
    created_at: str = ""
    finished_at: str | None = None
    result: Result = Result.PENDING
    stopped: str | None = None  # why it is to take no further step
    state: str = ""  # JSON, which only its kind reads


class Evidence(NamedTuple):
    """The columns in which a gate records its findings, on its primary task."""

    review_task_id: str | None
    gate_status: str
    verification_json: str | None
    acceptance_status: str
    acceptance_reason: str
    accepted_at: str | None


class Message(NamedTuple):
    id: str
    source_agent: str
    target_agent: str
    task_id: str | None
    message: str
    read: int
    created_at: str


def identity(agent: str) -> str:
    """The same for every name of one agent."""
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
