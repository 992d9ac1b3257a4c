"""Starting one step of a plan."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from trinity.changes.worktrees import lifecycle
from trinity.changes.worktrees.records import WorktreeIndex
from trinity.engine.launch import Run
from trinity.flows.context import FlowContext, Member
from trinity.flows.gate.gate import Gate, first_round
from trinity.flows.gate.workspace import Workspace
from trinity.flows.landing import installed
from trinity.flows.pipeline.plan_step import PlanStep
from trinity.model import Task


class WorktreeBase(NamedTuple):
    """Where a step's worktree comes from."""

    checkout: str
    commit: str
    worktree_root: str | None
    installed_in: str | None = None  # an earlier step's worktree, if that step has added dependencies


def start(
    ctx: FlowContext, step: PlanStep, task: Task, member: Member, place: WorktreeBase | None
) -> tuple[PlanStep, Sequence[Run]]:
    """Without a `place`, it runs in the user's checkout."""
    if place is None:
        return step, [ctx.run(task, member)]
    workspace, plan = _worktree(task, member, place), step.plan
    task = task._replace(cwd=workspace.cwd, route_json=step.route)
    if plan is None:
        return replace(step, workspace=workspace), [ctx.run(task, member, workspace.environment())]
    gate = Gate(plan, workspace, (first_round(task.id, plan),))
    if not plan.setup:
        gate = gate.opened(ctx)
        return replace(step, gate=gate), [gate.author_run(ctx, task)]
    setup = ctx.command(plan.setup, workspace.root, task.id, plan.check_seconds, workspace.environment())
    held = ctx.run(task._replace(step=task.step._replace(held=True)), member)
    return replace(step, gate=replace(gate, setup_id=setup.task.id)), [held, setup]


def discard(worktree_root: str | None, task_ids: Sequence[str]) -> None:
    """Remove the worktrees that were made for these tasks, which have never been on the bus."""
    index = WorktreeIndex(worktree_root)
    for record in index.all():
        if record.task_id in task_ids:
            lifecycle.discard(index, record)


def _worktree(task: Task, member: Member, place: WorktreeBase) -> Workspace:
    discard(place.worktree_root, [task.id])  # a process may have been killed while it started this step
    index = WorktreeIndex(place.worktree_root)
    record = lifecycle.create(index, place.checkout, task.prompt[:2000], member.name, task.id, place.commit)
    installed.copy(place.installed_in, record.worktree_path)
    cwd = os.path.normpath(os.path.join(record.worktree_path, os.path.relpath(task.cwd, place.checkout)))
    os.makedirs(cwd, exist_ok=True)
    return Workspace(record.worktree_path, cwd, place.commit, checkout=place.checkout)
