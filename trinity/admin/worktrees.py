"""Finding, listing and removing worktrees, where that needs the bus or zc's instances."""

from __future__ import annotations

import os
from dataclasses import asdict
from typing import NamedTuple

from trinity.admin.attention import status
from trinity.changes.worktrees import lifecycle, removal, repair
from trinity.changes.worktrees.records import WorktreeIndex, WorktreeRecord
from trinity.engine.context import Context
from trinity.engine.recovery import reconcile
from trinity.git import worktree
from trinity.zc import instances


class CleanedUp(NamedTuple):
    done: removal.Removal
    given_up: dict[str, str]  # the outcome of each task that can no longer go on in it

    def as_json(self) -> dict[str, object]:
        return {**self.done._asdict(), "metadata_removed": True, "given_up": self.given_up}


def find(context: Context, index: WorktreeIndex, word: str, of_instances: bool = True) -> WorktreeRecord:
    record = instances.worktree_of(context, word) if of_instances else None
    return repair.reconnected(context.bus, index, record or index.find(word))


def named(record: WorktreeRecord) -> dict[str, object]:
    return {name: getattr(record, name) for name in ("task_id", "agent_id", "worktree_path", "branch")}


def listed(index: WorktreeIndex, folder: str | None) -> list[WorktreeRecord]:
    """Those of the checkout that holds `folder`, or else all."""
    root = lifecycle.checkout_of(folder) if folder else None
    return [each for each in index.all() if root is None or _belongs(each, root)]


def listed_json(index: WorktreeIndex, record: WorktreeRecord) -> dict[str, object]:
    return {**asdict(record), "exists": os.path.isdir(record.worktree_path), "metadata_path": index.file(record.name)}


def _belongs(record: WorktreeRecord, root: str) -> bool:
    if os.path.exists(record.repo_path):
        return record.repo_path == root
    return worktree.git_folder(root, record.worktree_path) is not None


def cleanup(
    context: Context, index: WorktreeIndex, record: WorktreeRecord, force: bool, delete_branch: bool
) -> CleanedUp:
    reconcile(context)
    lifecycle.check_idle(context.bus, record)
    turns = instances.turns_in(context, record)[-1:] if record.folder else []
    waiting = [status.waiting_in(context, each) for each in (record.primary_id, *(turn.id for turn in turns))]
    done = removal.cleanup(index, record, force, delete_branch)
    # Of several candidates, one that lost can go without harm.
    lost = [work for work in waiting if work and (work.outcome.exit_code or work.task.id == record.primary_id)]
    return CleanedUp(done, {work.task.id: work.outcome.verdict.value for work in lost})
