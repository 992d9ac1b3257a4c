"""`diff` and `undo`: finding the change of a run, a gate, a pipeline or a worktree."""

from __future__ import annotations

import os
import shutil
from dataclasses import replace
from typing import TYPE_CHECKING, BinaryIO, NamedTuple

from trinity.changes import places, runs, trees, undoing
from trinity.changes.change import Change, joined
from trinity.changes.disk import Copies
from trinity.changes.undoing import Done
from trinity.changes.worktrees import lifecycle
from trinity.changes.worktrees.records import WorktreeIndex, WorktreeRecord
from trinity.engine import outcome, tasks
from trinity.engine.context import Context
from trinity.engine.recovery import reconcile
from trinity.errors import NotFoundError, TrinityError
from trinity.flows import steps
from trinity.flows.gate import given, report
from trinity.flows.gate.gate import Gate
from trinity.git.run import git
from trinity.model import ChangedFile, Flow, FlowKind, Task

if TYPE_CHECKING:  # plans are slow to load, and most ids name none
    from trinity.flows.pipeline.plan import Plan


class UndoTarget(NamedTuple):
    """What an id stands for."""

    name: str
    task: Task | None = None  # None for a worktree that was made by hand
    folders: tuple[str, ...] = ()  # of its runs
    gate: Gate | None = None
    worktree: WorktreeRecord | None = None  # set if it is all of an instance's worktree
    plan: tuple[Flow, Plan] | None = None  # set if it is all of a plan. `folders` are then of its runs in the checkout

    @property
    def in_worktree(self) -> bool:
        return self.task is None or bool(self.gate and self.gate.workspace.in_worktree)


def find(context: Context, word: str, worktree: WorktreeRecord | None = None) -> UndoTarget:
    """By a task's id, or the name of a worktree that has been applied. Or all of an instance's `worktree`."""
    bus = context.bus
    if worktree:
        reconcile(context)
        lifecycle.check_idle(bus, worktree)
        return UndoTarget(worktree.name, worktree=worktree)
    try:
        task = tasks.status(context, word)
    except NotFoundError:
        if applied := _applied(word):
            return UndoTarget(applied)
        raise
    if outcome.of(bus, task).pending:
        raise TrinityError(f"Task {task.id} is still at work. `trinity wait {task.id}` waits for it.")
    if task.output_file and not bus.owns(task):
        raise TrinityError(f"Task {task.id} ran on {task.owner.host}, which has its checkpoints. Run this there.")
    found, members, plan = report.gate_of(bus, task.id), [task], None
    if found and given.is_instances(found.gate):
        return UndoTarget(os.path.basename(found.gate.workspace.root), task, (), found.gate)
    if found:
        members = [bus.tasks.peek(each) for each in dict.fromkeys(each.task_id for each in found.gate.rounds)]
    elif task.step.stands_for_flow and task.step.flow_id and bus.flows.get(task.step.flow_id).kind is FlowKind.PIPELINE:
        from trinity.flows.pipeline import landable

        members = bus.tasks.of_flow(task.step.flow_id)
        task, plan = members[0], landable.plan_of(bus, task)
        members = [each for each in members if not plan or each.cwd == plan[1].pipeline.cwd]
    folders = tuple(os.path.dirname(each.output_file) for each in members if each.output_file)
    return UndoTarget(task.id, task, folders, found.gate if found else None, plan=plan)


def _applied(word: str) -> str | None:
    names = [name for name in undoing.names() if name == word or name.startswith(f"{word}-")]
    return names[0] if len(names) == 1 and undoing.merged(names[0]).applied else None


def of_runs(context: Context, work: UndoTarget, everything: bool) -> Change:
    """What its agents changed where they worked."""
    for folder in work.folders if everything else ():
        runs.end(folder, places.ours(context.db), until=0)  # should it have had no checkpoint at its end
    found = runs.change_of(work.folders, everything)
    if found is None:
        cause = "it ran outside a git checkout or with read access, never started, or its warnings say why"
        raise TrinityError(f"Task {work.name} has no checkpoint: {cause}.")
    return found


def _in_checkout(context: Context, work: UndoTarget, everything: bool) -> tuple[str, Change]:
    """The change that lies in the user's checkout, and the name under which undoing it is recorded."""
    gate = work.gate
    if gate and given.is_given(context.bus, gate) and not (gate.fixes or given.is_instances(gate)):
        raise TrinityError(f"Task {work.name} changed nothing: its gate judged a change that was already there.")
    if work.plan and not work.folders:
        raise TrinityError(
            f"The plan of task {work.name} worked only in worktrees. `git revert` takes back what landed."
        )
    if not work.in_worktree:
        return work.name, of_runs(context, work, everything)
    name = _applied(work.name)
    applied = undoing.merged(name).applied if name else None
    strays = runs.change_of([runs.watch_folder(each) for each in work.folders], True) if everything else None
    if parts := [each for each in (strays, applied) if each]:
        return name or f"{work.name}-checkout", joined(parts)
    step = f"`trinity worktree cleanup {work.name}` removes that."
    raise TrinityError(f"The work of task {work.name} is in its worktree, and was never applied. {step}")


class WrittenDiff(NamedTuple):
    changes: list[ChangedFile] | None
    left_out: list[str]  # too large to be in the patch


def write_diff(
    context: Context, work: UndoTarget, into: BinaryIO, stat: bool = False, everything: bool = False
) -> WrittenDiff:
    if work.worktree:
        return _write_worktree(work.worktree, into, stat)
    if work.plan and not everything:
        from trinity.flows.pipeline import landable

        return WrittenDiff(landable.write_diff(*work.plan, into, stat), [])
    patch_file = work.gate.round.patch_file if work.gate else None
    is_given = work.gate and given.is_given(context.bus, work.gate) and not (everything and work.folders)
    if patch_file and os.path.exists(patch_file) and (is_given or not runs.change_of(work.folders)):
        # A gate has its own patch for what no checkpoint holds: a change that it was given, or one outside git.
        if stat and os.path.getsize(patch_file):
            git("/", "apply", "--stat", patch_file, into=into)
        else:
            with open(patch_file, "rb") as patch:
                shutil.copyfileobj(patch, into)
        return WrittenDiff(None, [])
    in_checkout = work.in_worktree and (everything or not work.task)
    change = _in_checkout(context, work, everything)[1] if in_checkout else of_runs(context, work, everything)
    with Copies.opened() as copies:
        left_out = trees.write_patch(change, copies, into, stat)
    return WrittenDiff([each.listed for each in change.edits if not each.ignored], left_out)


def _write_worktree(record: WorktreeRecord, into: BinaryIO, stat: bool) -> WrittenDiff:
    from trinity.flows.gate import existing  # it loads all that begins a gate

    with lifecycle.contents(record) as (store, before, taken):
        differences = store.differences(before, taken.tree)
        if differences and stat:
            into.write(f"{store.stat(before, taken.tree)}\n".encode())
        elif differences:
            store.write_patch(before, taken.tree, into, binary=True)
    return WrittenDiff([*map(existing.listed, differences)], [])


def undo(context: Context, work: UndoTarget, everything: bool = False, redo: bool = False) -> Done:
    if work.task:
        context.bus.attention.unsettle(work.task.id)
    if redo:
        names = (_applied(work.name), f"{work.name}-checkout") if work.in_worktree else ()
        return undoing.redo(
            next((name for name in names if name and name in undoing.names()), work.name), context.project
        )
    name, change = _in_checkout(context, work, everything)
    change = undoing.where_it_is_now(change, context.project)
    steps.check_free(context.bus, change.root)
    index = WorktreeIndex()
    for record in index.all() if work.in_worktree else ():
        if record.name == name:  # so that `cleanup` and `prune` know that it holds the only copy again
            index.save(replace(record, applied_tree=None))
    return undoing.undo(name, change)


def unclear(work: UndoTarget) -> list[str]:
    """The files that changed during the work, and that someone else may have changed."""
    own, whole = (None if work.in_worktree else runs.change_of(work.folders, each) for each in (False, True))
    return sorted({each.path for each in whole.edits} - {each.path for each in own.edits}) if own and whole else []
