"""Finding out whether this process was started by one of Trinity's own agents."""

from __future__ import annotations

import os
from collections.abc import Callable

from trinity.hints import TYPE_CHECKING, NamedTuple
from trinity.runner import processes

if TYPE_CHECKING:  # the guard loads this module, and needs none of the model
    from trinity.model import Access, Task

TASK_VARIABLE = "TRINITY_TASK_ID"
DEPTH_VARIABLE = "TRINITY_DEPTH"
ACCESS_VARIABLE = "TRINITY_ACCESS"
BUDGET_VARIABLE = "TRINITY_BUDGET_ID"
# A supervisor starts with this, and passes it to no child.
SUPERVISOR_VARIABLE = "TRINITY_SUPERVISES"


class Caller(NamedTuple):
    task_id: str | None
    depth: int
    access: Access | None = None
    has_budget: bool = False


def marks(task: Task) -> dict[str, str]:
    access = task.terms.access.value if task.terms.access else "edit"
    budget = {BUDGET_VARIABLE: task.terms.budget_id} if task.terms.budget_id else {}
    return {TASK_VARIABLE: task.id, DEPTH_VARIABLE: str(task.origin.depth), ACCESS_VARIABLE: access, **budget}


def unmarked_environment() -> dict[str, str]:
    """Ours, for a process that does not belong to the task that we may be running inside."""
    ours = (TASK_VARIABLE, DEPTH_VARIABLE, BUDGET_VARIABLE, SUPERVISOR_VARIABLE)
    return {name: value for name, value in os.environ.items() if name not in ours}


def caller() -> Caller | None:
    """The task that we are running inside. codex empties its servers' environment, so look above us too."""
    found = _marked(os.environ.get)
    return found or next(filter(None, (_marked(process.variable) for process in processes.ancestors())), None)


def _marked(variable: Callable[[str], str | None]) -> Caller | None:
    from trinity.model import Access

    depth = variable(DEPTH_VARIABLE) or ""
    if not depth.isdecimal():
        return None
    access = {level.value: level for level in Access}.get(variable(ACCESS_VARIABLE) or "")
    return Caller(variable(TASK_VARIABLE), int(depth), access, bool(variable(BUDGET_VARIABLE)))
