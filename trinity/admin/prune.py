"""Removing old output and history. Work that is running, unapplied, or unaccepted and still in a checkout stays."""

from __future__ import annotations

import glob
import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from trinity import files, temporary
from trinity.admin import leftovers
from trinity.admin.attention import status
from trinity.admin.attention.entries import TopWork
from trinity.bus.history import OldTask
from trinity.bus.store import Bus
from trinity.changes import checkpoint, drafts, places, pruning, runs
from trinity.changes.losses import named
from trinity.changes.worktrees import lifecycle, removal, saved
from trinity.changes.worktrees.records import WorktreeIndex, WorktreeRecord
from trinity.config import paths
from trinity.engine.context import Context
from trinity.engine.recovery import reconcile
from trinity.errors import StateError, StorageError, TrinityError
from trinity.flows.gate import report, unaccepted
from trinity.flows.landing import sources
from trinity.flows.panel import memory, spare_copies
from trinity.flows.pipeline import landable
from trinity.git import repository, worktree
from trinity.git.run import GitError
from trinity.model import FlowKind, Task, ago, moment
from trinity.runner import liveness
from trinity.zc import state_file

BATCH = 500
NEW_SECONDS = 2  # for which git may have made a worktree's branch, and not yet its folder


@dataclass
class Pruned:
    tasks: int = 0
    flows: int = 0
    messages: int = 0
    bytes: int = 0
    worktrees: list[str] = field(default_factory=list)
    kept_worktrees: dict[str, str] = field(default_factory=dict)  # name: why
    kept_patches: list[str] = field(default_factory=list)  # the only copies of edits that an agent undid
    kept_checkpoints: dict[str, str] = field(default_factory=dict)  # a run's folder: the lost work that it holds
    kept_gates: dict[str, str] = field(default_factory=dict)  # a task's id: the checkout that has its unaccepted work
    leftovers: list[str] = field(default_factory=list)  # folders that killed processes left
    kept_folders: dict[str, int] = field(default_factory=dict)  # the bytes of ignored files that a cleanup saved
    kept_plans: list[str] = field(default_factory=list)  # the ids of those that have not landed
    kept_branches: dict[str, str] = field(default_factory=dict)  # that of a removed plan: its checkout
    given_up: dict[str, str] = field(default_factory=dict)  # the id and outcome of removed work that `status` listed


def prune(context: Context, index: WorktreeIndex, seconds: float, dry_run: bool) -> Pruned:
    bus = context.bus
    reconcile(context)
    before, tally = ago(seconds), Pruned()
    # First, since a flow without a row is taken for one that never began.
    _prune_leftovers(bus, index, dry_run, tally)
    _prune_saved(index, dry_run, tally)
    waiting = {(work.flow or work.task).id: work for work in status.needing_user(context, bus.attention.folders(""))}
    kept = _prune_worktrees(bus, index, before, waiting, dry_run, tally)
    # A worktree that stays keeps its gate's evidence, without which it could not be applied as accepted.
    needed = {_flow_of(bus, record) for record in kept} - {None}
    # That of an instance keeps its turns, which tell a gate the task and the author.
    turns = {
        each for record in kept if record.folder for each in bus.instances.in_folder(record.cwd, record.created_at)
    }
    # The branch of a plan that has yet to land holds its work, even when its worktrees are gone.
    plans = (work for work in waiting.values() if work.outcome.flow is FlowKind.PIPELINE and not work.outcome.exit_code)
    for work in plans:
        needed.add(work.task.step.flow_id)
        tally.kept_plans.append(work.task.id)
    # What an author did to make a change land is only in that landing's flow.
    for flow in leftovers.ended_flows(bus):
        if (source := sources.with_mending(bus, flow)) in waiting:
            needed.update((flow.id, source))
    needed.update(_unaccepted_gates(context, before, tally))
    # An interrupted prune may have deleted a flow's tasks, and not the flow.
    flows = {flow.id for flow in leftovers.ended_flows(bus) if not bus.tasks.of_flow(flow.id)}
    projects: set[str] = set()
    judged: set[str] = set()
    last: OldTask | None = None
    removed_runs: list[str] = []
    while batch := bus.history.ended_before(before, last, BATCH):
        last = batch[-1]
        if bus.shared:  # anyone can write a row there, so only sealed ones choose what is removed here
            ours = ((each, task) for each in batch if bus.owns(task := bus.tasks.peek(each.id)))
            batch = [each._replace(project=each.project and (task.turn.project or task.cwd)) for each, task in ours]
        for flow_id in {each.flow_id for each in batch} - needed:
            try:
                if flow_id and (patches := report.undone_edits(bus.flows.get(flow_id))):
                    needed.add(flow_id)
                    tally.kept_patches += patches
            except StateError:  # it may hold such a patch
                needed.add(flow_id)
        # All of a flow's runs at once, since the one that keeps it may be in a later batch.
        for flow_id in {each.flow_id for each in batch if each.flow_id} - judged:
            judged.add(flow_id)
            if _holds_lost_work(bus, [task for task in bus.tasks.of_flow(flow_id) if bus.owns(task)], tally):
                needed.add(flow_id)
        holding = [each for each in batch if not each.flow_id and _holds_lost_work(bus, [each], tally)]
        going = [each for each in batch if each.flow_id not in needed and each not in holding and not _in_use(each)]
        going = [each for each in going if each.id not in turns]
        for each in going:
            _give_up(waiting.get(each.flow_id or each.id), tally)
        removed_runs += [os.path.dirname(each.output_file) for each in going if each.output_file and dry_run]
        flows.update(each.flow_id for each in going if each.flow_id)
        projects.update(each.project for each in going if each.project)
        tally.tasks += len(going)
        for each in going:
            tally.bytes += _remove(os.path.dirname(each.output_file or ""), "runs", each.id, dry_run)
        if going and not dry_run:
            bus.history.delete_tasks([each.id for each in going])
    for flow_id in flows:
        if dry_run or not bus.tasks.of_flow(flow_id):
            tally.flows += 1
            if bus.owns(flow := bus.flows.get(flow_id)):
                tally.kept_branches.update(landable.prune_branch(flow, dry_run))
            tally.bytes += _remove(bus.flows.get(flow_id).folder, "flows", flow_id, dry_run)
            if not dry_run:
                bus.history.delete_flow(flow_id)
    for project in () if dry_run else projects:
        state_file.refresh(bus, project)
    tally.messages = bus.history.spent_messages(before, delete=not dry_run)
    worktrees = {record.name for record in index.all()} - set(tally.worktrees)
    gone = set(map(os.path.basename, removed_runs))
    tally.bytes += pruning.sweep(
        lambda name: name in worktrees or (name[:12] not in gone and bus.tasks.exists(name[:12])),
        moment(before).timestamp(),
        removed_runs,
        dry_run,
    )
    tally.bytes += sum(_delete(path, dry_run) for path in leftovers.caches(moment(before).timestamp()))
    tally.bytes += memory.forget_gone(moment(before).timestamp(), dry_run)
    if not dry_run:
        _remove_empty_projects(index)
    return tally


def _remove_empty_projects(index: WorktreeIndex) -> None:
    """The folders that held the worktrees of a project. The root may be the user's, so only ours by name go."""
    in_use = {os.path.dirname(record.worktree_path) for record in index.all()}
    for folder in set(files.children(index.root)) - in_use:
        if re.fullmatch(r".+-[0-9a-f]{8}", os.path.basename(folder)):
            with suppress(OSError):
                os.rmdir(folder)


def _unaccepted_gates(context: Context, before: str, tally: Pruned) -> Iterator[str]:
    """The old flows without which the next gate would take unaccepted work for the user's."""
    bus = context.bus
    rows = [(bus.flows.peek(flow_id), checkout) for flow_id, checkout in bus.flows.checkouts()]
    old = {flow.id: checkout for flow, checkout in rows if (flow.finished_at or before) < before}
    # The project may have been moved here since its last gate.
    for checkout in filter(os.path.isdir, {*old.values(), repository.top(context.project) or ""} if old else ()):
        try:
            found = list(unaccepted.still_in(context, checkout))
        except (GitError, OSError):  # there is no telling, so they stay
            found = [flow_id for flow_id in old if old[flow_id] == checkout]
        for flow_id in filter(old.__contains__, found):
            tally.kept_gates.update(
                (task.id, checkout) for task in bus.tasks.of_flow(flow_id) if task.step.stands_for_flow
            )
            yield flow_id


def _holds_lost_work(bus: Bus, tasks: Sequence[Task | OldTask], tally: Pruned) -> bool:
    """`tasks` are undone together, and are oldest first."""
    ids, folders = [each.id for each in tasks], [os.path.dirname(each.output_file or "") for each in tasks]
    folders = [folder for folder in folders if folder and os.access(folder, os.R_OK)]
    for count, folder in enumerate(folders, 1):
        lost = pruning.only_copies(folder, ids) or _unrecorded_losses(bus, folder, ids)
        # A fix round is there to replace the work of the rounds before it.
        own = drafts.replaced(folders[:count]) if lost else set()
        if lost := [path for path in lost if path not in own]:
            tally.kept_checkpoints[folder] = named(lost)
    return any(folder in tally.kept_checkpoints for folder in folders)


def _unrecorded_losses(bus: Bus, folder: str, ids: list[str]) -> list[str]:
    """A run that got no checkpoint at its end, as on a full disk, is judged by the files as they are now."""
    before = None if os.path.exists(os.path.join(folder, runs.CHANGE)) else checkpoint.load(f"{folder}/{runs.BEFORE}")
    if before is None or not os.path.isdir(before.root):
        return []
    try:
        with runs.so_far(folder, places.ours(bus.location)) as ended:
            return pruning.only_copies(ended, ids)
    except (OSError, TrinityError):
        return ["any file, since its checkout cannot be compared with it"]


def _in_use(task: OldTask) -> bool:
    try:
        return bool(task.output_file and liveness.held(task.output_file))
    except PermissionError:  # it was run as another user, who can prune it
        return True


def _prune_leftovers(bus: Bus, index: WorktreeIndex, dry_run: bool, tally: Pruned) -> None:
    def remove(found: Iterable[str]) -> None:
        for folder in found:
            tally.leftovers.append(folder)
            tally.bytes += _delete(folder, dry_run)

    for file, prepared in leftovers.preparations(bus):
        if prepared:
            for root, task_id in prepared.worktrees:
                for record in WorktreeIndex(root).all():
                    if record.task_id == task_id:
                        _remove_worktree(bus, WorktreeIndex(root), record, dry_run, tally)
            remove(leftovers.folders_of(file, prepared))
        _delete(file, dry_run)
    for record in index.all():
        if record.half_removed:
            _remove_worktree(bus, index, record, dry_run, tally)
    remove(folder for flow in leftovers.ended_flows(bus) for folder in leftovers.copies_of(flow))
    remove(leftovers.unused_runs())
    remove(leftovers.landings(bus))
    tally.bytes += sum(map(files.size, spares := leftovers.entries("copies")))  # only a cache for large reviews
    if spares and not dry_run:
        with suppress(StorageError):  # on a full disk, the rest may make room
            spare_copies.delete_all(paths.private_dir(os.path.join(paths.state_dir(), "trash")))
    remove(leftovers.entries("trash"))
    remove(temporary.abandoned())
    for file in leftovers.worker_locks():
        _delete(file, dry_run)


def _prune_saved(index: WorktreeIndex, dry_run: bool, tally: Pruned) -> None:
    in_use = {saved.folder_of(index, record) for record in index.all()}
    for folder in saved.everything(index):
        if folder not in in_use and saved.is_spare(folder):
            tally.bytes += _delete(folder, dry_run)
            _delete(saved.origin_file(folder), dry_run)
        else:
            tally.kept_folders[folder] = files.size(folder)


def _flow_of(bus: Bus, record: WorktreeRecord) -> str | None:
    return bus.tasks.peek(record.primary_id).step.flow_id if bus.tasks.exists(record.primary_id) else None


def _give_up(work: TopWork | None, tally: Pruned) -> None:
    if work:
        tally.given_up[work.task.id] = work.outcome.verdict.value


def _prune_worktrees(
    bus: Bus, index: WorktreeIndex, before: str, waiting: Mapping[str, TopWork], dry_run: bool, tally: Pruned
) -> list[WorktreeRecord]:
    """Returns those that stay. Stopped work keeps all of its worktrees or none, since `continue` needs each."""
    records = [record for record in index.all() if record.name not in tally.worktrees]
    stopped = {flow_id for flow_id, work in waiting.items() if work.outcome.exit_code}
    holding = {_flow_of(bus, each) for each in records if _flow_of(bus, each) in stopped and _holds_work(each)}
    kept = []
    for record in records:
        work = waiting.get(flow_id := _flow_of(bus, record) or "")
        if record.created_at >= before:
            kept.append(record)
        elif work and flow_id in holding and not _holds_work(record):
            tally.kept_worktrees[record.name] = f"`trinity continue {work.task.id}` needs it"
            kept.append(record)
        elif not _prune_worktree(bus, index, record, before, dry_run, tally):
            kept.append(record)
        elif flow_id in stopped:
            _give_up(work, tally)
    return kept


def _holds_work(record: WorktreeRecord) -> bool:
    try:
        return bool(removal.only_there(record))
    except (TrinityError, OSError):
        return True


def _prune_worktree(
    bus: Bus, index: WorktreeIndex, record: WorktreeRecord, before: str, dry_run: bool, tally: Pruned
) -> bool:
    ids = [record.primary_id, *(bus.instances.in_folder(record.cwd, record.created_at) if record.folder else ())]
    used = [bus.tasks.peek(each) for each in ids if bus.tasks.exists(each)]
    # zc names the instance only once its worktree is whole, and holds a lock on the folder until then.
    is_unused = record.folder and not record.instance and not liveness.is_locked(record.folder)
    if not (used or is_unused or _is_only_a_branch(record)):
        why = "no gate on this bus made it, so `worktree cleanup` is for its owner to run"
        tally.kept_worktrees.setdefault(record.name, why)
        return False
    is_old = all((task.gate.gate_updated_at or task.times.finished_at or "") < before for task in used)
    return is_old and _remove_worktree(bus, index, record, dry_run, tally)


def _is_only_a_branch(record: WorktreeRecord) -> bool:
    """On a full disk, git can fail to add a worktree, and then to delete its new branch."""
    if record.created_at > ago(NEW_SECONDS) or glob.glob(f"{glob.escape(record.worktree_path)}*"):
        return False
    with suppress(TrinityError, OSError):
        return worktree.tip(record.repo_path, record.branch) == record.base_commit
    return False


def _remove_worktree(bus: Bus, index: WorktreeIndex, record: WorktreeRecord, dry_run: bool, tally: Pruned) -> bool:
    """Remove it unless it holds work. An interrupted cleanup has saved that work, and is finished here."""
    try:
        lifecycle.check_idle(bus, record)
        if not record.half_removed and (what := removal.only_there(record)):
            raise TrinityError(f"it has {what}")
        size = files.size(record.worktree_path)
        delete_branch = record.delete_branch if record.half_removed else True
        removal.cleanup(index, record, delete_branch=delete_branch, dry_run=dry_run)
    except (TrinityError, OSError) as error:
        tally.kept_worktrees[record.name] = str(error)
        return False
    tally.bytes += size
    tally.worktrees.append(record.name)
    return True


def _remove(folder: str, kind: str, name: str, dry_run: bool) -> int:
    """Delete a folder only if it has the place and name that we gave it, whatever a row may say."""
    return _delete(folder, dry_run) if folder.endswith(os.path.join(os.sep, kind, name)) else 0


def _delete(path: str, dry_run: bool) -> int:
    size = files.size(path)
    if not dry_run:
        files.delete(path)
    return size
