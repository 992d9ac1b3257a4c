"""The brief of any work: its outcome, the answer or the open findings, the changed files and the next command."""

from __future__ import annotations

from collections.abc import Sequence

from trinity.engine import outcome
from trinity.engine.context import Context
from trinity.flows import brief
from trinity.flows.brief import Brief
from trinity.model import Task


def of(context: Context, tasks: Sequence[Task]) -> list[Brief]:
    """One for each piece of work. Tasks that stand for the same gate, panel or pipeline are one piece."""
    pieces: dict[str, list[str]] = {}
    for task in tasks:
        pieces.setdefault((task.step.stands_for_flow and task.step.flow_id) or task.id, []).append(task.id)
    return [_of_piece(context, ids) for ids in pieces.values()]


def whole(context: Context, task: Task) -> list[Task]:
    """All the tasks that stand for the work which `task` stands for, such as every candidate of a gate."""
    members = context.bus.tasks.of_flow(task.step.flow_id) if task.step.flow_id else []
    return [each for each in members if each.step.stands_for_flow] or [task]


def _of_piece(context: Context, ids: Sequence[str]) -> Brief:
    bus = context.bus
    task = bus.tasks.get(ids[0])
    found = outcome.of(bus, task)
    if found.pending:
        return brief.of_outcome(context, task, found)
    if not (found.flow and task.step.flow_id):
        return brief.of_task(context, task, found)
    from trinity.flows import flow_briefs  # slow to load, and a plain task needs none of it

    return flow_briefs.of(context, bus.tasks.get(task.id), found, ids)
