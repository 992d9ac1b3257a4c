"""The deadline and the access level that a task runs under."""

from __future__ import annotations

import json
from typing import TYPE_CHECKING

from trinity.agents.provider import Provider, Source
from trinity.config.trinity_json import DEADLINES, Deadline, TaskType
from trinity.model import Access, Task

if TYPE_CHECKING:
    from trinity.agents.registry import Registry

_KINDS = {
    **{kind.value: kind for kind in TaskType},
    "code_review": TaskType.REVIEW,
    "secondary_review": TaskType.REVIEW,
    "testing": TaskType.TDD,
}


def at_most(task: Task, access: Access) -> Task:
    """`task`, with its access level lowered to `access` if it is higher."""
    levels = list(Access)
    too_high = levels.index(task.terms.access or Access.EDIT) > levels.index(access)
    return task.with_terms(access=access) if too_high else task


def for_queue(task: Task, registry: Registry) -> Task:
    """`task`, held to `read` if its project asks for that. Otherwise the worker's own config would choose the level."""
    provider = registry.find(task.target_agent)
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
    return task.with_terms(timeout=deadline.max_at, warn_after=deadline.warn_at, access=access, cli=cli)


def _routed_by_words(task: Task) -> bool:
    try:
        route = json.loads(task.route_json or "null")
    except ValueError:  # another machine may have written the row
        return False
    return isinstance(route, dict) and route.get("source") == "pattern/default"
