"""The terms that a task runs under: what the config fills in, and what its agent cannot honour."""

from __future__ import annotations

import json
from collections.abc import Sequence

from trinity.agents.provider import Provider, Source
from trinity.config.trinity_json import DEADLINES, Deadline, TaskType
from trinity.errors import TrinityError
from trinity.hints import TYPE_CHECKING
from trinity.model import Access, Task, Terms

if TYPE_CHECKING:
    from trinity.agents.registry import Registry
    from trinity.bus.store import Bus

_KINDS = {
    **{kind.value: kind for kind in TaskType},
    "code_review": TaskType.REVIEW,
    "secondary_review": TaskType.REVIEW,
    "testing": TaskType.TDD,
}


def at_most(task: Task, access: Access, allow: Sequence[str] = ()) -> Task:
    """`task`, with no higher access than `access`, and no command that this level and `allow` do not cover."""
    levels = list(Access)
    if levels.index(task.terms.access or Access.EDIT) > levels.index(access):
        task = task.with_terms(access=access)
    if access is Access.FULL or not task.terms.allow:
        return task
    from trinity.agents.allowing import covers  # few tasks need it

    theirs = allow if access is Access.EDIT else ()
    # Where one command starts with the other, the longer is what both allow.
    both = [each for each in task.terms.allow if covers(theirs, each)]
    both += [each for each in theirs if covers(task.terms.allow, each)]
    return task.with_terms(allow=tuple(dict.fromkeys(both)))


def for_worker(bus: Bus, task: Task, provider: Provider, registry: Registry) -> Task:
    """`with_defaults`, for a task from the queue. The worker's config gives a child no more than its parent had."""
    filled, parent_id = with_defaults(task, provider, registry), task.origin.spawned_by
    if task.terms.access or not parent_id:
        return filled
    parent = bus.tasks.peek(parent_id) if bus.tasks.exists(parent_id) else None
    access = parent.terms.access if parent and bus.owns(parent) else None
    return at_most(filled, access or Access.EDIT, task.terms.allow)


def check(provider: Provider, terms: Terms) -> None:
    """Refuse terms that this agent cannot honour."""
    chosen = terms._replace(
        model=provider.named_model or terms.model or provider.model, effort=terms.effort or provider.effort
    )
    if refusal := provider.cannot_honour(chosen):
        raise TrinityError(refusal)


def check_ahead(registry: Registry, terms: Terms, agents: Sequence[str]) -> None:
    """Refuse terms for a flow's later steps, which would otherwise fail only after the earlier ones have run."""
    for provider in map(registry.find, agents):
        if provider and provider.argv:  # else only its worker knows what it is
            check(provider, terms)


def grantable(provider: Provider, registry: Registry, access: Access | None, checks: Sequence[str]) -> tuple[str, ...]:
    """The commands of a gate's `checks` that its author may be allowed unasked: none, if more would get through."""
    from trinity.agents import allowing

    if provider.allows is not provider.allows.EXACTLY or (access or registry.access(provider)) is not Access.EDIT:
        return ()
    # A command that is cut short, as `sh -c` is before a script, would allow more than the check.
    whole = (part for line in checks for part in allowing.parts(line, whole=True))
    return tuple(dict.fromkeys(whole))[: allowing.MOST // 2]


def _with_named_model(task: Task, provider: Provider) -> Task:
    """A task for AGENT@MODEL is that agent's, so that its workers, its quota and its usage are found."""
    if not provider.named_model:
        return task
    if task.target_agent == provider.name:
        return task._replace(target_agent=provider.agent).with_terms(model=provider.named_model)
    return task.with_terms(model=task.terms.model or provider.named_model)  # a worker's default


def for_queue(task: Task, registry: Registry) -> Task:
    """`task`, held to `read` if its project asks for that. Otherwise the worker's own config would choose the level."""
    provider = registry.find(task.target_agent)
    if provider:
        task = _with_named_model(task, provider)
        if provider.argv:  # else only its worker knows what it is
            check(provider, task.terms)
    configured = (provider and provider.access) or registry.config.access
    return task.with_terms(access=Access.READ) if configured is Access.READ and not task.terms.access else task


def with_defaults(task: Task, provider: Provider, registry: Registry, guessed: bool = False) -> Task:
    """`task`, with whatever its caller left open filled in from the config.

    A type that was `guessed` from the task's words shortens the deadline only if the user configured one for that type.
    """
    from trinity.agents import entries  # every supervisor loads this module, and needs no agents file

    kind, configured = _KINDS.get(task.task_type or "", TaskType.GENERAL), registry.config.deadlines

    def deadline_of(kind: TaskType) -> Deadline:
        listed = provider.source is Source.AGENTS_FILE
        return configured.get(kind, DEADLINES[kind].until(entries.FILE_TIMEOUT_SECONDS) if listed else DEADLINES[kind])

    deadline = deadline_of(kind)
    if kind not in configured and (guessed or _routed_by_words(task)):
        deadline = max(deadline, deadline_of(TaskType.GENERAL), key=lambda each: each.max_at)
    deadline = deadline.until(task.terms.timeout or provider.timeout or deadline.max_at)
    access, cli = task.terms.access or registry.access(provider), provider.shown or None
    if access is Access.READ and task.terms.allow and not (task.terms.access or task.times.created_at):
        raise TrinityError(
            f"--allow needs edit access, and the config holds {provider.agent} to read. Add --access edit."
        )
    task = _with_named_model(task, provider)
    allow = task.terms.allow if access is Access.EDIT else ()
    # A task that an agent has queued keeps to what that agent was allowed.
    if access is Access.EDIT and not (task.times.created_at and task.origin.depth):
        allow = tuple(dict.fromkeys((*allow, *registry.allowed(provider))))
    task = task.with_terms(timeout=deadline.max_at, warn_after=deadline.warn_at, access=access, cli=cli, allow=allow)
    task = task.with_terms(model=task.terms.model or provider.model, effort=task.terms.effort or provider.effort)
    if not (task.times.created_at or provider.obstacle):  # one that is on the bus already fails when it is run
        check(provider, task.terms)
    return task


def _routed_by_words(task: Task) -> bool:
    try:
        route = json.loads(task.route_json or "null")
    except ValueError:  # another machine may have written the row
        return False
    return isinstance(route, dict) and route.get("source") == "pattern/default"
