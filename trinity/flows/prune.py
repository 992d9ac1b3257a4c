"""Removing old output and history. Work that is running, or has not been applied, always stays."""

from __future__ import annotations

import os
from dataclasses import dataclass, field

from trinity.bus.history import Old
from trinity.bus.store import Bus
from trinity.errors import StateError, TrinityError
from trinity.flows import view
from trinity.flows.gate import outcome
from trinity.flows.panel import copies
from trinity.flows.settle import reconcile
from trinity.flows.worktrees import lifecycle
from trinity.flows.worktrees.records import Index, Record
from trinity.model import ago
from trinity.runner import liveness

BATCH = 500


@dataclass
class Tally:
    tasks: int = 0
    flows: int = 0
    messages: int = 0
    bytes: int = 0
    worktrees: list[str] = field(default_factory=list)
    kept_worktrees: dict[str, str] = field(default_factory=dict)  # name: why
    kept_patches: list[str] = field(default_factory=list)  # the only copies of edits that an agent undid


def prune(bus: Bus, index: Index, seconds: float, dry_run: bool) -> Tally:
    reconcile(bus)
    before, tally = ago(seconds), Tally()
    # A worktree that stays keeps its gate's evidence, without which it could not be applied as accepted.
    needed = {
        bus.tasks.peek(record.task_id).flow_id
        for record in index.all()
        if not (record.created_at < before and _prune_worktree(bus, index, record, before, dry_run, tally))
        and bus.tasks.exists(record.task_id)
    } - {None}
    flows: set[str] = set()
    projects: set[str] = set()
    last: Old | None = None
    while batch := bus.history.ended_before(before, last, BATCH):
        last = batch[-1]
        if bus.shared:  # a row that only says that it is ours does not choose what is removed here
            ours = ((each, task) for each in batch if bus.owns(task := bus.tasks.peek(each.id)))
            batch = [each._replace(project=each.project and (task.project or task.cwd)) for each, task in ours]
        for flow_id in {each.flow_id for each in batch} - needed:
            try:
                if flow_id and (patches := outcome.undone_edits(bus.flows.get(flow_id))):
                    needed.add(flow_id)
                    tally.kept_patches += patches
            except StateError:  # it may hold such a patch
                needed.add(flow_id)
        doomed = [each for each in batch if each.flow_id not in needed and not _in_use(each)]
        flows.update(each.flow_id for each in doomed if each.flow_id)
        projects.update(each.project for each in doomed if each.project)
        tally.tasks += len(doomed)
        for each in doomed:
            tally.bytes += _remove(os.path.dirname(each.output_file or ""), "runs", each.id, dry_run)
        if doomed and not dry_run:
            bus.history.delete_tasks([each.id for each in doomed])
    for flow_id in flows:
        if dry_run or not bus.tasks.of_flow(flow_id):
            tally.flows += 1
            tally.bytes += _remove(bus.flows.get(flow_id).folder, "flows", flow_id, dry_run)
            if not dry_run:
                bus.history.delete_flow(flow_id)
    for project in () if dry_run else projects:
        view.refresh(bus, project)
    tally.messages = bus.history.spent_messages(before, delete=not dry_run)
    return tally


def _in_use(task: Old) -> bool:
    try:
        return bool(task.output_file and liveness.held(task.output_file))
    except PermissionError:  # it was run as another user, who can prune it
        return True


def _prune_worktree(bus: Bus, index: Index, record: Record, before: str, dry_run: bool, tally: Tally) -> bool:
    try:
        lifecycle.check_idle(bus, record)
        if not bus.tasks.exists(record.task_id):
            raise TrinityError("it was made by hand, so `worktree cleanup` is for its owner to run")
        if (bus.tasks.peek(record.task_id).gate_updated_at or "") >= before:
            return False
        if what := lifecycle.only_there(record):
            raise TrinityError(f"it has {what}")
        size = _size(record.worktree_path)
        lifecycle.cleanup(index, record, delete_branch=True, dry_run=dry_run)
    except TrinityError as error:
        tally.kept_worktrees[record.name] = str(error)
        return False
    tally.bytes += size
    tally.worktrees.append(record.name)
    return True


def _remove(folder: str, kind: str, name: str, dry_run: bool) -> int:
    """Only a folder that has the place and name that we gave it, whatever a row may say."""
    if not folder.endswith(os.path.join(os.sep, kind, name)):
        return 0
    size = _size(folder)
    if not dry_run:
        copies.remove(folder)
    return size


def _size(folder: str) -> int:
    return sum(os.lstat(os.path.join(parent, name)).st_size for parent, _, names in os.walk(folder) for name in names)
