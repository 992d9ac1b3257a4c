"""`gate`, which may name an instance in place of a text."""

from __future__ import annotations

from collections.abc import Callable

from trinity.changes.freeze import FrozenChange, Selection
from trinity.engine.context import Context
from trinity.errors import TrinityError
from trinity.flows.gate import existing, instance
from trinity.flows.gate.request import GateRequest
from trinity.model import Task
from trinity.zc import instances


def begin(
    context: Context, request: GateRequest, selection: Selection, may_run: Callable[[FrozenChange], bool] | None = None
) -> Task:
    """Gate the worktree that the request's text names, or else the change that `selection` gives."""
    here = context.at(request.cwd)
    record = instances.worktree_of(here, request.prompt)
    if record is None:
        if any(task.turn.instance == request.prompt for task in here.bus.instances.tasks(here.project)):
            raise TrinityError(f"{request.prompt} has no worktree. To judge the checkout, leave out its name.")
        return existing.begin(context, request, selection, may_run)
    if selection != Selection():
        raise TrinityError(
            f"{request.prompt} has a worktree, which is judged whole. Leave out --staged, --base or --pr."
        )
    turns = instances.turns_in(here, record)
    return instance.begin(here.at(record.folder), request, record, turns)
