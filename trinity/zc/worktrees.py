"""The worktrees of instances: making one, and running each later turn there."""

from __future__ import annotations

import fcntl
import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace

from trinity.agents.environment import with_variables
from trinity.agents.provider import Provider
from trinity.bus.store import Bus
from trinity.changes.losses import named
from trinity.changes.worktrees import dependencies, lifecycle, removal, repair, start
from trinity.changes.worktrees.records import WorktreeIndex, WorktreeRecord
from trinity.config import jsonfile, paths, pointers
from trinity.engine.context import Context
from trinity.engine.launch import Run
from trinity.errors import TrinityError
from trinity.flows.context import FlowContext
from trinity.flows.gate import existing, instance, lost_work, unaccepted
from trinity.flows.gate.request import CHECK_SECONDS
from trinity.flows.gate.workspace import Workspace
from trinity.git import repository
from trinity.model import Conversation, FlowKind, Task


def of_folder(folder: str) -> dict[str, WorktreeRecord]:
    """The worktree of each of a folder's instances that has one."""
    return {
        each.instance: each
        for each in WorktreeIndex().all(paths.INSTANCE_MARK)
        if each.instance and each.folder == folder
    }


def holding(cwd: str) -> WorktreeRecord | None:
    """The instance's worktree that `cwd` lies in."""
    found = (
        each
        for each in WorktreeIndex().all(paths.INSTANCE_MARK)
        if each.folder and paths.within(cwd, each.worktree_path)
    )
    return next(found, None)


@contextmanager
def provided(context: Context, runs: Sequence[Run]) -> Iterator[list[str]]:
    """Give each instance that has none a worktree, and remove those again if the call is refused. Yields any notes."""
    index, root = WorktreeIndex(), lifecycle.checkout_of(context.project)
    unaccepted.check_head(FlowContext.new(context, FlowKind.GATE), root, repository.head(root))
    with ExitStack() as undo:
        made: dict[str, WorktreeRecord] = {}
        # So that two calls at once do not each make one for the same instance.
        with jsonfile.flocked(context.project, fcntl.LOCK_EX):
            known = of_folder(context.project)
            for task, provider, _ in runs:
                key = task.turn.instance or ""
                if key not in known and key not in made and provider and not provider.obstacle:
                    made[key] = _create(context, index, root, task, undo)
            for key, record in made.items():
                index.save(replace(record, instance=key))  # only now, so that no turn runs in a half-made one
        yield [*_notes(context, root, list(made))]


def _create(context: Context, index: WorktreeIndex, root: str, task: Task, undo: ExitStack) -> WorktreeRecord:
    name = f"{paths.INSTANCE_MARK.lstrip('-')}{task.turn.instance}"
    record = lifecycle.create(index, root, task.prompt[:2000], name, task.id, folder=context.project)
    undo.callback(_discard_unused, context.bus, index, record)
    os.makedirs(record.cwd, exist_ok=True)
    workspace = Workspace(record.worktree_path, record.cwd, record.base_commit, checkout=root)
    if setup := " && ".join(context.registry.guarded_setting("worktree", "setup").texts()):
        seconds = context.registry.config.setting("verify_timeout")[0].seconds() or CHECK_SECONDS
        existing.set_up(FlowContext.new(context, FlowKind.GATE), setup, seconds, workspace)
    start.save(record.worktree_path, instance.start_of(context, workspace))
    return record


def _discard_unused(bus: Bus, index: WorktreeIndex, record: WorktreeRecord) -> None:
    with suppress(TrinityError):
        if not bus.tasks.exists(record.task_id):
            lifecycle.check_idle(bus, record)
            lifecycle.discard(index, record)


def _notes(context: Context, root: str, made: Sequence[str]) -> Iterator[str]:
    if made and repository.head(root) and (left := lost_work.uncommitted(root)):
        yield f"A new worktree starts from HEAD, without your uncommitted edits to {named(left)}."
    for key in made:
        if pointers.read(context.project, key):
            yield f"{key} starts a new conversation, since its earlier one knows the checkout's paths."


def placed(context: Context, task: Task, provider: Provider | None) -> tuple[Task, Provider | None]:
    """`task` in its instance's worktree if that has one, with the variables that make commands there use its code."""
    index = WorktreeIndex()
    record = holding(task.cwd)
    if task.turn.instance and task.turn.conversation is not Conversation.APART:
        record = record or of_folder(task.turn.project or task.cwd).get(task.turn.instance)
    if record is None:
        return task, provider
    record = repair.reconnected(context.bus, index, record)
    if not os.path.isdir(record.worktree_path):
        step = f"Run `trinity worktree cleanup {record.name}` to start afresh."
        raise TrinityError(f"The worktree of {task.label} is gone from {record.worktree_path}. {step}")
    lifecycle.check_no_gate(context.bus, record)
    record = instance.moved_up(context.bus, index, record)
    if not paths.within(task.cwd, record.worktree_path):
        task = task._replace(cwd=record.cwd)
    os.makedirs(task.cwd, exist_ok=True)
    if task.turn.instance in (None, record.instance):
        task = task._replace(turn=task.turn._replace(project=record.folder))
    env = dependencies.environment(record.repo_path, record.worktree_path, os.environ) if provider else None
    return task, provider and with_variables(provider, env)


def release(bus: Bus, record: WorktreeRecord) -> bool:
    """Part a cleared instance from its worktree. That is removed unless it holds work. Returns whether it stays."""
    index = WorktreeIndex()
    index.save(record := replace(record, instance=None))
    with suppress(TrinityError, OSError):
        lifecycle.check_idle(bus, record)
        if not removal.only_there(record):
            removal.cleanup(index, record, delete_branch=True)
            return False
    return True
