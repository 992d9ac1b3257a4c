"""The accepted changes that an id stands for."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace

from trinity.bus.store import Bus
from trinity.changes import undoing
from trinity.changes.worktrees import lifecycle
from trinity.changes.worktrees.records import WorktreeIndex, WorktreeRecord
from trinity.config.paths import INSTANCE_MARK
from trinity.errors import TrinityError
from trinity.flows import stored
from trinity.flows.context import FlowContext
from trinity.flows.gate import evidence, given, report
from trinity.flows.gate.gate import Gate
from trinity.flows.landing import accepted, message
from trinity.flows.landing.accepted import Accepted
from trinity.flows.landing.state import Landing
from trinity.flows.pipeline import landable
from trinity.git import branches
from trinity.git.store import Store
from trinity.model import Flow, FlowKind, Task


@dataclass(frozen=True)
class Landable:
    flow: Flow
    changes: tuple[Accepted, ...]
    gates: Mapping[str, Gate]  # that accepted them, by the id of the change
    unaccepted: tuple[tuple[str, str], ...] = ()  # the id of each step of a plan that cannot land, and why
    step_names: Mapping[str, str] = field(default_factory=dict)  # where a step's subject would be another's too


def with_verdict(bus: Bus, task: Task) -> Task:
    """For a turn of a zc instance, its worktree's last gate, if no turn has changed a file since that began."""
    if task.step.flow_id or not (record := _of_instance(task)) or not bus.tasks.exists(record.gate_id or ""):
        return task
    gate = bus.tasks.get(record.gate_id or "")
    later = {each: bus.tasks.peek(each) for each in bus.instances.in_folder(record.cwd, gate.times.created_at)}
    return gate if task.id in later and all(turn.run.changes == () for turn in later.values()) else task


def _of_instance(turn: Task) -> WorktreeRecord | None:
    records = WorktreeIndex().all(INSTANCE_MARK) if INSTANCE_MARK in turn.cwd else ()
    return next((each for each in records if each.folder and each.cwd == turn.cwd), None)


def with_mending(bus: Bus, flow: Flow) -> str | None:
    """If `flow` is a landing that holds an author's work, the id of the flow that accepted the change."""
    with suppress(TrinityError):
        if flow.kind is FlowKind.LANDING and isinstance(state := stored.state_of(flow), Landing):
            change, gate = state.joining.change, state.joining.gate
            source = bus.tasks.peek(change.id).step.flow_id
            if (gate and gate.fixes) or bus.tasks.peek(change.turns[-1]).step.flow_id != source:
                return source
    return None


def find(bus: Bus, task: Task, root: str) -> Landable:
    """It raises `TrinityError` with the reason why there is nothing to land in the repository of `root`."""
    flow = bus.flows.get(task.step.flow_id) if task.step.flow_id else None
    if flow and not bus.owns(flow):
        raise TrinityError(f"it ran on {flow.host or 'another machine'}, which has its files. Land it there")
    if flow and not flow.finished_at:
        raise TrinityError(f"it is still at work. `trinity wait {task.id}` waits for it")
    source = _of_plan(bus, task) or _of_gate(bus, task)
    for path in {each.store for each in source.changes}:
        _check_repository(Store(path), root)
    return source


def _of_plan(bus: Bus, task: Task) -> Landable | None:
    if not (found := landable.plan_of(bus, task)):
        return None
    flow, plan = found
    changes, gates = landable.accepted_changes(bus, task) or (), {gate.primary_id: gate for gate in plan.gates}
    subjects = {
        step.task_id: message.subject(bus.tasks.get(step.task_id).prompt, ()) for step in plan.steps if step.gate
    }
    alike = Counter(subjects.values())
    names = {step.task_id: step.id for step in plan.steps if step.gate and alike[subjects[step.task_id]] > 1}
    return Landable(flow, tuple(changes), gates, tuple(landable.left_out(bus, task)), names)


def _of_gate(bus: Bus, task: Task) -> Landable:
    found = report.gate_of(bus, task.id)
    if found is None:
        record = _of_instance(task)
        step = f"`trinity gate {record.instance or task.id}` judges it" if record else "`trinity gate` judges a change"
        step = f"Name task {task.step.parent_task_id}" if task.step.parent_task_id else step
        raise TrinityError(f"it is not a task that a gate has judged. {step}")
    flow, candidates, gate = found
    if not gate.accepted_at:
        winner = f". The winner is task {candidates.winner.primary_id}" if candidates.winner else ""
        raise TrinityError(f"the gate did not accept it ({evidence.reason(gate)}){winner}")
    if not gate.round.changed:
        raise TrinityError("it changed no file")
    return Landable(flow, (accepted.of_gate(flow, gate),), {gate.primary_id: gate})


def _check_repository(store: Store, root: str) -> None:
    if not os.path.isdir(store.path):
        raise TrinityError("the files that its gate accepted have been pruned")
    if not os.path.isdir(store.borrowed_from):  # the project has been moved
        store.borrow_from(root)
    if os.path.realpath(store.borrowed_from) != branches.common_folder(root):
        raise TrinityError("it is not work on this repository. Run this in its own project")


def checkout_holding(bus: Bus, gate: Gate) -> str | None:
    """The checkout whose files were given this change, if one was, and it has not been undone there."""
    if not gate.workspace.in_worktree:
        return None if undoing.merged(gate.primary_id).undone else gate.workspace.root
    if not (found := _worktree(gate)):
        return gate.workspace.source if given.is_given(bus, gate) else None
    merged = undoing.merged(found[1].name)
    return merged.applied.root if merged.applied and not merged.undone else None


def release_worktree(ctx: FlowContext, gate: Gate) -> None:
    """Let `cleanup` and `prune` know that the worktree no longer holds the only copy, if all of it has landed."""
    with suppress(TrinityError, OSError):
        found = _worktree(gate)
        whole = found and not accepted.of_gate(ctx.flow, gate).left_out
        if found and whole and gate.workspace.freeze(ctx).after == gate.round.tree:
            with lifecycle.contents(found[1]) as (_, _, taken):
                found[0].save(replace(found[1], applied_tree=taken.tree))


def _worktree(gate: Gate) -> tuple[WorktreeIndex, WorktreeRecord] | None:
    with suppress(TrinityError):
        if gate.workspace.in_worktree:
            index = WorktreeIndex(os.path.dirname(os.path.dirname(gate.workspace.root)))
            return index, index.find(gate.workspace.root)
    return None
