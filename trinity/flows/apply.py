"""Bringing a worktree's change into the checkout: whole or not at all, and only when asked."""

from __future__ import annotations

import os
from dataclasses import replace
from typing import NamedTuple

from trinity.changes import ignored, transaction, undoing
from trinity.changes.change import Change, Edit
from trinity.changes.freeze import FrozenChange
from trinity.changes.worktrees import lifecycle
from trinity.changes.worktrees.records import WorktreeIndex, WorktreeRecord
from trinity.engine.context import Context
from trinity.engine.recovery import reconcile
from trinity.errors import TrinityError
from trinity.flows import steps
from trinity.flows.context import FlowContext
from trinity.flows.gate import evidence, existing, given, report
from trinity.flows.gate.gate import Gate
from trinity.git import repository, snapshot
from trinity.git.status import Blob, quoted
from trinity.git.store import ABSENT, Store
from trinity.text import one_line


class Applied(NamedTuple):
    files: list[str]
    left_out: list[str]  # changed in the worktree, and not brought over
    accepted: bool


def apply(context: Context, index: WorktreeIndex, record: WorktreeRecord, force: bool = False) -> Applied:
    bus = context.bus
    reconcile(context)
    lifecycle.check_idle(bus, record)
    steps.check_free(bus, record.repo_path)
    found = report.gate_of(bus, record.primary_id, as_step=True) if bus.tasks.exists(record.primary_id) else None
    with lifecycle.contents(record) as (store, before, whole):
        after, doubt = whole.tree, "no gate has accepted it"
        if found and os.path.isdir(os.path.join(found.flow.folder, "store")) and found.gate.workspace.before:
            store, before, after, doubt = _as_gated(FlowContext(context, found.flow), found.gate)
        # A merge of files cannot carry a repository, nor move a submodule.
        links = [
            each for each in store.differences(before, after) if repository.GITLINK in (each.old.mode, each.new.mode)
        ]
        left_out = sorted({*whole.omitted, *(each.new.path for each in links)})
        after = store.amended(after, (each.old for each in links))
        obstacle = doubt or (left_out and f"{one_line(left_out[0])} is a repository, which cannot be brought over")
        if obstacle and not force:
            raise TrinityError(f"Refused: {obstacle}. Read `trinity worktree diff {record.task_id}`, then use --force.")
        files = _merge_again(store, before, after, record) if record.folder else _merge(store, before, after, record)
        if record.folder:
            record = replace(
                record,
                applied_commit=existing.in_repository(
                    record.repo_path, store, FrozenChange(before, after), record.base_commit
                ),
            )
    if not left_out:
        index.save(replace(record, applied_tree=whole.tree))
    return Applied(files, left_out + ignored.only_in(record.worktree_path, record.repo_path), not doubt)


def _as_gated(ctx: FlowContext, gate: Gate) -> tuple[Store, str, str, str]:
    """The change that the gate's agent made, without what its set-up and checks left, and any doubt about it."""
    workspace, store = gate.workspace, gate.workspace.store(ctx)
    now = workspace.freeze(ctx)
    doubt = "its files have changed since the gate accepted it" if now.after != gate.round.tree else ""
    doubt = doubt if gate.accepted_at else f"the gate did not accept it ({evidence.reason(gate)})"
    # What was kept from the reviewers, such as a key for the tests, is part of the work all the same.
    withheld = {each.path for each in now.left_out}
    everything = (
        snapshot.working_tree(workspace.root, store, workspace.base, flagged_too=True).tree if withheld else now.after
    )
    after = store.amended(
        now.after, (new for _, new in store.differences(now.after, everything) if new.path in withheld)
    )
    return store, given.before_agents(ctx.bus, gate), after, doubt


def _merge(store: Store, before: str, after: str, record: WorktreeRecord) -> list[str]:
    differences, root = store.differences(before, after), record.repo_path
    if not differences:
        raise TrinityError(f"{record.name} has no change to apply.")
    with transaction.alone_in(root) as copies:
        old, new = (
            copies.add_checked_out(
                root, {e.path: Blob(e.mode, e.blob) for e in side if e.mode != ABSENT}, _reading(store)
            )
            for side in zip(*differences)
        )
        edits = tuple(Edit(path, old.get(path), new.get(path)) for path in sorted({*old, *new}))
        done = undoing.apply(record.name, Change(root, record.base_commit, edits), copies)
    return [each.path for each in done.change.edits]


def _merge_again(store: Store, before: str, after: str, record: WorktreeRecord) -> list[str]:
    """An instance may go on with lines that were applied earlier. Then only what it has done since is merged."""
    try:
        return _merge(store, before, after, record)
    except undoing.ConflictError:
        if not (
            record.applied_tree and record.applied_commit and repository.find(record.repo_path, record.applied_commit)
        ):
            raise
    return _merge(store, store.tree_of(record.applied_commit), after, record)


def _reading(store: Store) -> dict[str, str]:
    return {"GIT_ALTERNATE_OBJECT_DIRECTORIES": quoted(os.path.join(store.path, "objects"))}
