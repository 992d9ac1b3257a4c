"""What a flow's state works with while it decides its next step."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol, runtime_checkable

from trinity import limits, sensitive
from trinity.agents import cli_string
from trinity.agents.environment import with_variables
from trinity.agents.provider import Obstacle, ObstacleKind, Provider, Source, Style, same_agent
from trinity.bus.store import Bus
from trinity.config import paths
from trinity.engine.context import Context
from trinity.engine.launch import Run
from trinity.errors import TrinityError
from trinity.model import CHECK, Access, Flow, FlowKind, FlowResult, FlowStep, Task, Terms, new_id


class Step(NamedTuple):
    state: FlowState
    runs: Sequence[Run] = ()  # put on the bus in the same transaction as `state`
    result: FlowResult = FlowResult.PENDING


class FlowState(Protocol):
    """A frozen dataclass. It learns what has happened from the bus, so any process can move it on."""

    def advance(self, ctx: FlowContext) -> Step:
        """The next step, or `Step(self)` while there is only waiting to do."""

    def give_up(self, ctx: FlowContext, cause: str) -> Step:
        """The last step of a flow that was stopped. None of its tasks is running."""

    def publish(self, ctx: FlowContext) -> None:
        """Write what else on the bus follows from this state."""


@runtime_checkable
class Continuable(FlowState, Protocol):
    def continued(self, ctx: FlowContext, follow_up: FollowUp) -> Step:
        """The step with which a flow that has finished goes on. It raises `TrinityError` if nothing is left to do."""


@dataclass(frozen=True)
class Member:
    """An agent that a flow is going to run."""

    name: str
    required: bool = True
    # A digest of its command when the flow began, since a step may have edited the file that defines it.
    fingerprint: str | None = None

    @classmethod
    def of(cls, context: Context, name: str, required: bool = True) -> Member:
        return cls(name, required, _fingerprint(context.registry.find(name)))


@dataclass(frozen=True)
class FollowUp:
    """What the caller of `continue` asks of work that has stopped."""

    task_id: str  # the task that was named
    message: str | None = None
    agent: Member | None = None  # who takes over
    fix_rounds: int | None = None  # how many more there may be. None is what is left of those given before
    terms: Terms = Terms()  # noqa: RUF009  # those that are given replace the earlier ones

    def terms_after(self, earlier: Task) -> Terms:
        """The terms of a turn that continues `earlier`."""
        return earlier.terms.then(self.terms, other_agent=self.changes_agent(earlier.target_agent))

    def changes_agent(self, earlier: str) -> bool:
        return self.agent is not None and not same_agent(self.agent.name, earlier)


def check_fix_rounds(count: int) -> None:
    if not 0 <= count <= limits.FIX_ROUNDS:
        raise TrinityError(f"--fix-rounds must be from 0 to {limits.FIX_ROUNDS}.")


def provider_of(context: Context, member: Member) -> Provider:
    """The member's provider, which has an obstacle if it cannot be run."""
    provider = context.registry.elsewhere().find(member.name)
    if provider is None:
        message = f"missing config. Run `trinity providers add {member.name} --cli CMD`."
    elif member.fingerprint not in (None, _fingerprint(provider), _fingerprint(provider, with_keys=True)):
        message = "its command was changed after this work began. Look at who changed it."
    else:
        return provider
    return Provider(member.name, Source.USER, obstacle=Obstacle(ObstacleKind.CONFIG, message))


def _fingerprint(provider: Provider | None, with_keys: bool = False) -> str:
    """A key is left out, so that work can go on once it is replaced. A stored digest may cover it."""
    if provider and provider.style is Style.MOCK:  # whose command changes with each build of Trinity
        return Style.MOCK.value
    env = provider.env.items() if provider else ()
    keys = () if with_keys else sensitive.values(env)
    variables = sorted((name, sensitive.MASK if value in keys else value) for name, value in env)
    said = (provider.argv, provider.style.value, variables) if provider else None
    return hashlib.sha256(repr(said).encode(errors="replace")).hexdigest()[:16]


@dataclass(frozen=True)
class FlowContext:
    context: Context
    flow: Flow
    # A process that has only found the flow abandoned lacks the environment that its agents were given.
    may_start: bool = True

    @classmethod
    def new(
        cls, context: Context, kind: FlowKind, for_workers: bool = False, checkout: str | None = None
    ) -> FlowContext:
        flow_id = new_id()
        folder = os.path.join(paths.state_dir(), "flows", flow_id)
        flow = Flow(flow_id, kind, context.project, folder, context.agents, context.routes, for_workers, checkout)
        return cls(context, flow)

    @property
    def bus(self) -> Bus:
        return self.context.bus

    @property
    def project(self) -> str:
        """The same folder from every checkout of the project."""
        return self.context.registry.config.project.main

    def task(self, task_id: str) -> Task:
        task = self.bus.tasks.get(task_id)
        if not self.bus.owns(task):  # later steps take their folder and their access from it
            raise TrinityError(f"the row of task {task_id} was changed by someone else")
        return task

    def ended(self, task_id: str) -> bool:
        return self.bus.tasks.peek(task_id).status.final

    def path(self, *names: str) -> str:
        return os.path.join(self.flow.folder, *names)

    def provider(self, member: Member) -> Provider:
        return provider_of(self.context, member)

    def run(self, task: Task, member: Member, env: Mapping[str, str] | None = None) -> Run:
        task = task._replace(target_agent=member.name, step=task.step._replace(flow_id=self.flow.id))
        if self.flow.for_workers:
            return Run(task, None)
        provider = with_variables(self.provider(member), env)
        return self._startable(Run.of(task, provider, self.context.registry))

    def command(self, command: str, cwd: str, parent_id: str, seconds: float, env: Mapping[str, str]) -> Run:
        """One of the project's own commands, under a supervisor like any agent."""
        shown = cli_string.masked(command)
        provider = Provider(CHECK, Source.USER, shown, ("/bin/sh", "-c", command), Style.FIXED, env, keep_env=("*",))
        task = Task(new_id(), "trinity", CHECK, CHECK, shown, cwd)._replace(
            step=FlowStep(self.flow.id, parent_id), terms=Terms(Access.EDIT, seconds, capped=True)
        )
        return self._startable(Run(task, provider, self.context.registry.config.max_parallel))

    def _startable(self, run: Run) -> Run:
        if not self.may_start:
            raise TrinityError("its supervisor was ended before it could start the next step")
        return run
