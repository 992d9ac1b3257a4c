"""What a plan has to show for itself: its accepted changes, and its branch."""

from __future__ import annotations

import os
from contextlib import suppress
from dataclasses import replace
from typing import BinaryIO

from trinity import limits
from trinity.bus.store import Bus
from trinity.errors import TrinityError
from trinity.flows import stored
from trinity.flows.gate import existing
from trinity.flows.landing import accepted, record
from trinity.flows.landing.accepted import Accepted
from trinity.flows.pipeline import file, view
from trinity.flows.pipeline.plan import Plan
from trinity.flows.pipeline.plan_step import PlanStep
from trinity.git import worktree
from trinity.git.run import git
from trinity.git.store import Store
from trinity.model import ChangedFile, Flow, FlowKind, Task
from trinity.text import one_line

_STATES = {"not_started": "not started", "needs_input": "asking", "review_attention": "not accepted"}


def plan_of(bus: Bus, task: Task) -> tuple[Flow, Plan] | None:
    """The plan that `task` is part of."""
    found = view.state_of(bus, task)
    return (found[0], found[1]) if found and isinstance(found[1], Plan) else None


def accepted_changes(bus: Bus, task: Task) -> list[Accepted] | None:
    """In the order in which to land them: all of a plan's, or one step's and those that it needs."""
    if not (found := plan_of(bus, task)):
        return None
    flow, plan = found
    if not flow.finished_at:
        handle = plan.pipeline.handle
        raise TrinityError(f"The plan of task {handle} is still at work. `trinity wait {handle}` waits for it.")
    meant, needs = _meant(bus, plan, task), file.all_needs(plan.pipeline.steps)
    # Last come any that were accepted after the plan had stopped.
    steps = [*map(plan.step, plan.joined), *(step for step in plan.steps if step.id not in plan.joined)]
    changes = {step.id: change for step in steps if step.id in meant and (change := _change(flow, step))}
    changes = {step_id: change for step_id, change in changes.items() if change.before != change.after}
    if not changes:
        why = "".join(f": {reason}" for _, reason in left_out(bus, task)[:1])
        raise TrinityError(f"Task {task.id} has no accepted change to land{why.rstrip('.')}.")
    return [
        replace(change, needs=tuple(other.id for name, other in changes.items() if name in needs[step_id]))
        for step_id, change in changes.items()
    ]


def left_out(bus: Bus, task: Task) -> list[tuple[str, str]]:
    """The task and the reason of each gated step that `accepted_changes` lacks. One not started has the plan's task."""
    if not (found := plan_of(bus, task)):
        return []
    flow, plan = found
    meant, shown = _meant(bus, plan, task), view.of(plan, bus.tasks.of_flow(flow.id), ended=True)
    return [
        (
            row.task_id or plan.pipeline.handle,
            f"step {one_line(row.id, 60)} is {_STATES.get(row.outcome, row.outcome)}: {row.detail}".rstrip(": "),
        )
        for row in shown.steps
        if row.gate and row.id in meant and not _change(flow, plan.step(row.id))
    ]


def _meant(bus: Bus, plan: Plan, task: Task) -> set[str]:
    if task.step.stands_for_flow:
        return {step.id for step in plan.steps}
    step_id = plan.pipeline.step_ids(bus.tasks.of_flow(task.step.flow_id or ""))[task.id]
    return {step_id, *file.all_needs(plan.pipeline.steps)[step_id]}


def _change(flow: Flow, step: PlanStep) -> Accepted | None:
    if step.joining:
        return step.joining.result
    return accepted.of_gate(flow, step.gate) if step.gate and step.gate.accepted_at else None


def write_diff(flow: Flow, plan: Plan, into: BinaryIO, stat: bool = False) -> list[ChangedFile]:
    """What the plan's branch adds to the commit that it began from."""
    store = Store(os.path.join(flow.folder, "store"))
    if not os.path.isdir(store.path):
        raise TrinityError(f"What plan {plan.pipeline.handle} had recorded is gone, or is on another machine.")
    before, after = store.tree_of(plan.base), store.tree_of(plan.tip)
    if not stat:
        store.write_patch(before, after, into, binary=True)
    elif before != after:
        into.write(f"{store.stat(before, after)}\n".encode())
    return [*map(existing.listed, store.differences(before, after)[: limits.CHANGES])]


def prune_branch(flow: Flow, dry_run: bool) -> dict[str, str]:
    """For a flow that is being pruned. Returns its branch and checkout if that stays, as it has work of its own."""
    with suppress(TrinityError, OSError):
        plan = stored.state_of(flow) if flow.kind is FlowKind.PIPELINE else None
        if not (isinstance(plan, Plan) and plan.branch and (tip := worktree.tip(plan.checkout, plan.branch))):
            return {}
        with suppress(TrinityError, OSError):  # such as while it is checked out
            if tip == plan.tip and record.read(flow, record.WHOLE_PLAN).commit:
                if not dry_run:
                    git(plan.checkout, "branch", "-D", "--", plan.branch)
                return {}
        return {plan.branch: plan.checkout}
    return {}
