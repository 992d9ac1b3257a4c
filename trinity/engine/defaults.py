"""The deadline and the access level that a task runs under."""

from __future__ import annotations

import json

from trinity.agents import agents_file
from trinity.agents.provider import Provider, Source
from trinity.agents.registry import Registry
from trinity.config.trinity_json import DEADLINES, Deadline, TaskType
from trinity.model import Access, Task

_KINDS = {
    **{kind.value: kind for kind in TaskType},
    "code_review": TaskType.REVIEW,
    "secondary_review": TaskType.REVIEW,
    "testing": TaskType.TDD,
}


def at_most(task: Task, access: Access) -> Task:
    levels = list(Access)
    return (
        task._replace(terms=task.terms._replace(access=access))
        if levels.index(access) < levels.index(task.terms.access or Access.EDIT)
        else task
    )


def with_defaults(task: Task, provider: Provider, registry: Registry, guessed: bool = False) -> Task:
    """`task`, with whatever its caller left open filled in from the config.

    A type that was `guessed` from the task's words, here or by routing, shortens it only if the user said so.
    """
    kind, configured = _KINDS.get(task.task_type or "", TaskType.GENERAL), registry.config.deadlines

    def deadline_of(kind: TaskType) -> Deadline:
        listed = provider.source is Source.AGENTS_FILE
        return configured.get(kind, DEADLINES[kind].until(agents_file.TIMEOUT_SECONDS) if listed else DEADLINES[kind])

    deadline = deadline_of(kind)
    if kind not in configured and (guessed or _routed_by_words(task)):
        deadline = max(deadline, deadline_of(TaskType.GENERAL), key=lambda each: each.max_at)
    deadline = deadline.until(task.terms.timeout or provider.timeout or deadline.max_at)
    return task._replace(
        terms=task.terms._replace(
            timeout=deadline.max_at,
            warn_after=deadline.warn_at,
            access=task.terms.access or registry.access(provider),
            cli=provider.shown or None,
        )
    )


def _routed_by_words(task: Task) -> bool:
    try:
        route = json.loads(task.route_json or "null")
    except ValueError:  # another machine may have written the row
        return False
    return isinstance(route, dict) and route.get("source") == "pattern/default"
