"""What `--on-quota` does once an agent has run out: wait for the reset, or find out who may take over."""

from __future__ import annotations

import time
from contextlib import suppress

from trinity import limits
from trinity.agents.provider import Provider
from trinity.bus.store import Bus
from trinity.errors import StorageError
from trinity.hints import NamedTuple, Protocol
from trinity.model import Access, FlowKind, Task, Terms, age, ago, identity
from trinity.runner.journal import Cause
from trinity.runner.lease import Lease

WAIT = "wait"
POLL_SECONDS = 0.5


class Successor(NamedTuple):
    provider: Provider
    terms: Terms


class QuotaPlan(NamedTuple):
    """What a supervisor needs of the config in order to follow `--on-quota`."""

    cooldown: float = 0  # the most seconds to wait if the CLI gives no reset time
    successor: Successor | None = None
    obstacle: str = ""  # why there is no successor


class Slot(Protocol):
    """A task's place among those that may run at once."""

    def leave(self) -> None: ...

    def regain(self) -> bool:
        """Take a place again, if one is free."""

    @property
    def closing(self) -> bool:
        """Whether its holder wants to exit, and so cannot wait."""


def end_of_wait(resets_at: str | None, plan: QuotaPlan, waits: int) -> str | None:
    """When to try again after so many `waits`, if ever. Each is longer, in case the time given has proved wrong."""
    # With no time given, the limit may be one for each minute.
    seconds = max(1 - age(resets_at) if resets_at else min(60 * 2**waits, plan.cooldown), 2**waits)
    return ago(-seconds) if waits < limits.QUOTA_WAITS and seconds <= limits.QUOTA_WAIT_SECONDS else None


def wait(bus: Bus, task_id: str, until: str, lease: Lease, slot: Slot) -> Cause | None:
    """Return at that time, with a slot. Returns a cause instead if the task must end first."""
    slot.leave()
    while not slot.closing:
        if cause := lease.keep():
            return cause
        # By the clock on the wall, which goes on while a laptop sleeps.
        if age(until) >= 0:
            with suppress(StorageError):
                if slot.regain():
                    bus.tasks.end_wait(task_id)
                    return None
        time.sleep(POLL_SECONDS)
    return Cause.EXITED


def is_reviewer(bus: Bus, task: Task) -> bool:
    step = task.step
    if not (step.flow_id and task.terms.access is Access.READ):
        return False
    return bool(step.parent_task_id) or bus.flows.peek(step.flow_id).kind is FlowKind.PANEL


def objection(bus: Bus, task: Task, agent: str, model: str | None = None) -> str | None:
    """Why `agent` must not take the task over. Another model of the same agent may have a quota of its own."""
    if identity(agent) == identity(task.target_agent) and model in (None, task.terms.model):
        return "That is the agent that ran out."
    others = bus.tasks.of_flow(task.step.flow_id or "") if is_reviewer(bus, task) else ()
    if any(identity(each.target_agent) == identity(agent) for each in others):
        return "That agent wrote or reviews this change, so its review would not be another opinion."
    return None
