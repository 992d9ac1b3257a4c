"""The deadline and the access level that a task runs under."""

from __future__ import annotations

from trinity.agents import agents_file
from trinity.agents.provider import Provider, Source
from trinity.agents.registry import Registry
from trinity.config import DEADLINES, TaskType
from trinity.model import Access, Task

_KINDS = {
    **{kind.value: kind for kind in TaskType},
    "code_review": TaskType.REVIEW,
    "secondary_review": TaskType.REVIEW,
    "testing": TaskType.TDD,
}


def at_most(task: Task, access: Access) -> Task:
    levels = list(Access)
    return task._replace(access=access) if levels.index(access) < levels.index(task.access or Access.EDIT) else task


def with_terms(task: Task, provider: Provider, registry: Registry) -> Task:
    """`task`, with whatever its caller left open filled in from the config."""
    kind = _KINDS.get(task.task_type or "", TaskType.GENERAL)
    usual = DEADLINES[kind]
    if provider.source is Source.AGENTS_FILE:
        usual = usual.until(agents_file.TIMEOUT_SECONDS)
    deadline = registry.config.deadlines.get(kind, usual)
    deadline = deadline.until(task.timeout or provider.timeout or deadline.max_at)
    return task._replace(
        timeout=deadline.max_at,
        warn_after=deadline.warn_at,
        access=task.access or registry.access(provider),
        cli=provider.shown or None,
    )
