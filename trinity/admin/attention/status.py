"""`status` without an id: what is running in this project, and what needs the user."""

from __future__ import annotations

import heapq
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from trinity.admin.attention import entries
from trinity.admin.attention.entries import TopWork, WorkEntry
from trinity.admin.attention.judge import Judge
from trinity.bus.store import Bus
from trinity.config import project
from trinity.engine import top_level
from trinity.engine.context import Context
from trinity.engine.recovery import reconcile
from trinity.errors import NotFoundError, StorageError, TrinityError
from trinity.model import Flow, FlowKind

MOST_ENTRIES = 50
# So many of the newest that files show to be dealt with are looked at again each time. A stash may be popped.
RECHECKED = 5


class ProjectStatus(NamedTuple):
    project: str
    running: list[WorkEntry]
    needs_you: list[WorkEntry]  # the newest first
    more: bool  # a list was cut short


def of_project(context: Context) -> ProjectStatus:
    bus, ours = context.bus, project.find(context.project)
    reconcile(context)
    tops = ours.in_every_checkout(ours.top)

    @cache
    def is_ours(folder: str) -> bool:
        return project.find(folder).identity == ours.identity

    running = _running(bus, tops, is_ours)
    folders = {folder for top in tops for folder in bus.attention.folders(top) if is_ours(folder)}
    listed = {work.task.id for work in running}  # it may have ended meanwhile
    listed.update(each for work in running if work.flow for each in _being_landed(bus, work.flow))
    waiting = [work for work in needing_user(context, folders, MOST_ENTRIES + 1) if work.task.id not in listed]
    return ProjectStatus(
        ours.main,
        [entries.entry(context, work) for work in running[:MOST_ENTRIES]],
        [entries.entry(context, work, needs_user=True) for work in waiting[:MOST_ENTRIES]],
        more=max(len(running), len(waiting)) > MOST_ENTRIES,
    )


def waiting_in(context: Context, task_id: str) -> TopWork | None:
    """The work that a task is part of, if that has ended and needs the user."""
    bus = context.bus
    work = entries.read(bus, bus.tasks.peek(task_id).step.flow_id or task_id) if bus.tasks.exists(task_id) else None
    return work if work and work.ended_at and Judge(context).needs_user(work) else None


def status_json(found: ProjectStatus) -> dict[str, object]:
    lists = {name: [each._asdict() for each in getattr(found, name)] for name in ("running", "needs_you")}
    return {**found._asdict(), **lists}


def _running(bus: Bus, tops: list[str], is_ours: Callable[[str], bool]) -> list[TopWork]:
    """What an agent has dispatched is part of that agent's work, unless it has outlived it."""
    supervised = bus.tasks.supervised()
    at_work = {task.id for task in supervised}
    queued = (task for top in tops for task in bus.tasks.unclaimed(MOST_ENTRIES + 1, f"{top}/") if bus.owns(task))
    started = {
        task.id: task.times.created_at
        for task in (*supervised, *queued)
        if not task.step.flow_id and task.origin.spawned_by not in at_work and is_ours(task.turn.project or task.cwd)
    }
    flows = (flow for flow in bus.flows.unfinished() if flow.caller_id not in at_work and is_ours(flow.project))
    started.update((flow.id, flow.created_at) for flow in flows)
    found = (entries.read(bus, each) for each in sorted(started, key=started.__getitem__))
    return [work for work in found if work and work.outcome.pending]


def _being_landed(bus: Bus, flow: Flow) -> list[str]:
    """The tasks that stand for the work whose change a landing is checking."""
    if flow.kind is not FlowKind.LANDING:
        return []
    from trinity.flows import stored  # slow to load
    from trinity.flows.landing.state import Landing

    with suppress(TrinityError):
        if isinstance(state := stored.state_of(flow), Landing):
            source = bus.tasks.peek(state.joining.change.id).step.flow_id or ""
            return [task.id for task in bus.tasks.of_flow(source) if task.step.stands_for_flow]
    return []


def _ended(bus: Bus, folders: set[str]) -> Iterator[TopWork]:
    sources = [source(folder) for folder in folders for source in (bus.attention.tasks, bus.attention.flows)]
    for _, work_id in heapq.merge(*sources, reverse=True):
        with suppress(NotFoundError):  # it has just been pruned
            if (work := entries.read(bus, work_id)) and work.ended_at:
                yield work


def needing_user(context: Context, folders: set[str], most: int | None = None) -> list[TopWork]:
    """The newest first. What is found to be dealt with is settled, so that no later call reads it."""
    bus, judge = context.bus, Judge(context)
    found: list[TopWork] = []
    task_ids, flow_ends, rechecked = [], [], 0
    for work in _ended(bus, folders):
        is_users = work.flow.kind is not FlowKind.LANDING if work.flow else top_level.is_users(work.task)
        if is_users and not judge.is_over(work):
            if not judge.is_dealt_with(work):
                found.append(work)
                if len(found) == most:
                    break
                continue
            if (rechecked := rechecked + 1) <= RECHECKED:
                continue
        if work.flow:
            flow_ends.append((work.flow.id, work.ended_at or ""))
        else:
            task_ids.append(work.task.id)
    if task_ids or flow_ends:
        with suppress(StorageError):  # on a full disk they are only read once more
            bus.attention.settle(task_ids, flow_ends)
    return found
