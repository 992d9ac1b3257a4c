"""Which queued task a worker takes, and on what terms. Another machine's task gets only what this one allows."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Sequence
from contextlib import ExitStack

from trinity import limits
from trinity.agents.provider import Provider, Source
from trinity.agents.registry import Registry
from trinity.bus.machine import UNSEALED
from trinity.bus.queue import TaskFilter
from trinity.bus.store import Bus
from trinity.config import paths
from trinity.engine import launch
from trinity.engine.context import Context
from trinity.engine.defaults import at_most, for_worker
from trinity.engine.recovery import reconcile
from trinity.errors import RootError, TrinityError
from trinity.hints import NamedTuple
from trinity.model import Conversation, Status, Task
from trinity.runner import liveness, run_files
from trinity.runner.order import SupervisorInput
from trinity.runner.quota import WAIT, QuotaPlan
from trinity.text import one_line


class FolderMap(NamedTuple):
    """Where a folder of other machines is on this one."""

    theirs: str
    ours: str

    @classmethod
    def parse(cls, word: str) -> FolderMap:
        theirs, _, ours = word.partition("=")
        if not (os.path.isabs(theirs) and ours):
            raise TrinityError(f"--map takes FROM=TO, where FROM is an absolute path, not {one_line(word, 80)}.")
        return cls(os.path.normpath(theirs), paths.allowed_cwd(ours))


class WorkerAgent(NamedTuple):
    registry: Registry
    provider: Provider
    names: list[str]  # every name under which tasks are queued for it
    folders: Sequence[str]  # if any, its tasks must lie below one of them
    maps: Sequence[FolderMap]
    passing_over: Callable[[str], None] = lambda _: None  # is told of each folder whose tasks it cannot run


class ClaimedTask(NamedTuple):
    task: Task
    lock: int


def worker_agent(context: Context, agent: str, maps: Sequence[FolderMap] = ()) -> WorkerAgent:
    """What a worker for `agent` would run, as the config is now."""
    launch.check_host()
    registry = context.registry_of(context.project)
    if not registry.find(agent):
        raise registry.unknown(agent, "agent")
    provider = registry.require(agent)
    # An agent that this project's files define takes only this project's tasks.
    folders: list[str] = []
    if provider.source is Source.PROJECT or (provider.source is Source.AGENTS_FILE and not context.agents):
        ours = registry.config.project
        folders = ours.in_every_checkout(registry.folder_of(agent) or ours.top)
    return WorkerAgent(registry, provider, registry.aliases(agent), folders, maps)


def claim(
    bus: Bus, setup: WorkerAgent, task_id: str | None, take: Callable[[Task], Task | None], held: ExitStack
) -> ClaimedTask | None:
    """Find the oldest task that `setup` can run, and `take` it. Its lock stays until `held` is closed."""
    anywhere = TaskFilter(setup.names, task_id)
    searches = [anywhere._replace(folder=folder) for folder in setup.folders] or [anywhere]
    return next(filter(None, (_claim(bus, setup, wanted, take, held) for wanted in searches)), None)


def _claim(
    bus: Bus, setup: WorkerAgent, wanted: TaskFilter, take: Callable[[Task], Task | None], held: ExitStack
) -> ClaimedTask | None:
    exclusive = not bus.shared
    while bus.queue.next(wanted):  # an idle worker takes no lock
        with bus.transaction(exclusive):
            found = bus.queue.next(wanted, lock=True)
            if found is None:
                return None
            task = bus.tasks.get(found)
            if task.turn.conversation is not Conversation.APART and not exclusive:
                exclusive = True  # whose turn it is depends on other rows than this one
                continue
            if not bus.owns(task):
                if cwd := _folder_here(task.cwd, setup):
                    task = _adopted(task, cwd, setup)
                elif task.machine == UNSEALED:
                    wanted = wanted._replace(not_ids=(*wanted.not_ids, found))
                    continue
                else:
                    setup.passing_over(task.cwd)
                    wanted = wanted._replace(not_folders=(*wanted.not_folders, task.cwd))
                    continue
            elif (bus.shared or paths.listed_roots()) and not _within_roots(bus, task):
                setup.passing_over(task.cwd)
                wanted = wanted._replace(not_ids=(*wanted.not_ids, found))
                continue
            else:  # the seal does not cover it, and it would let other machines steer the task
                task = task._replace(owner=task.owner._replace(mapped_from=None))
            output_file = run_files.output_file(task.id, task.label)
            if bus.shared and not _may_run(bus, task, output_file):
                wanted = wanted._replace(not_ids=(*wanted.not_ids, found))
                continue
            task = for_worker(bus, task, setup.provider, setup.registry)._replace(output_file=output_file)
            lock = liveness.hold(output_file)
            held.callback(os.close, lock)
            taken = take(task)
        return ClaimedTask(taken, lock) if taken else None
    return None


def _within_roots(bus: Bus, task: Task) -> bool:
    """Whether this worker may run a task there. Whoever queued it may have had wider allowed roots."""
    folder = bus.flows.get(task.step.flow_id).project if task.step.flow_id else task.cwd
    try:
        paths.allowed_cwd(folder)
    except RootError:
        # A folder that has gone is gone for all of one machine's workers, so this one records the failure.
        return not (bus.shared or os.path.isdir(folder))
    return True


def _folder_here(cwd: str, setup: WorkerAgent) -> str | None:
    """Where another machine's task would run, if that exists and is allowed."""
    if not os.path.isabs(cwd) or "\0" in cwd:
        return None
    for theirs, ours in sorted(setup.maps, key=lambda each: -len(each.theirs)):
        if paths.within(cwd, theirs):
            cwd = os.path.join(ours, os.path.relpath(cwd, theirs))
            break
    try:
        real = paths.allowed_cwd(cwd)
    except RootError:
        return None
    return real if not setup.folders or any(paths.within(real, folder) for folder in setup.folders) else None


def _adopted(task: Task, cwd: str, setup: WorkerAgent) -> Task:
    """Another machine's task, with nothing left in it that only this machine's owner may choose."""
    allowed, asked = setup.registry.access(setup.provider), task.terms
    task = at_most(task, allowed)
    task = task if asked.access else task.with_terms(access=None)
    task = task.with_terms(timeout=asked.timeout if 0 < (asked.timeout or 0) <= limits.TIMEOUT_SECONDS else None)
    warning = f"It ran with {allowed.value} access, which is the most that its worker gives another machine's task."
    return task.with_origin(depth=max(0, task.origin.depth))._replace(
        cwd=cwd,
        owner=task.owner._replace(mapped_from=task.cwd),
        turn=task.turn._replace(project=None),
        run=task.run._replace(session_id=None, warnings=() if task.terms.access is asked.access else (warning,)),
    )


def _may_run(bus: Bus, task: Task, output_file: str) -> bool:
    """On a shared bus, check that the task's id names a new folder here, and that its instance is not running."""
    if not re.fullmatch("[0-9a-f]{12}", task.id) or liveness.held(output_file):
        return False
    if run_files.size(liveness.lock_file(output_file)) or (task.step.flow_id and not bus.owns(task)):
        return False
    # The queue's own check of instances used the folder's name on the other machine.
    return task.turn.conversation is Conversation.APART or not any(
        (each.status, each.cwd, each.turn.instance) == (Status.RUNNING, task.cwd, task.turn.instance)
        and each.turn.conversation is not Conversation.APART
        for each in bus.tasks.supervised()
    )


def quota_plan(bus: Bus, setup: WorkerAgent, task: Task) -> QuotaPlan | None:
    if not task.terms.on_quota:
        return None
    if task.owner.mapped_from and task.terms.on_quota != WAIT:
        return QuotaPlan(obstacle="A worker runs only its own agent for another machine.")
    from trinity.engine import on_quota  # few tasks need it

    return on_quota.plan(bus, task, setup.registry, setup.provider)


def start_detached(context: Context, agent: str, task_id: str | None = None) -> str | None:
    """Take the agent's oldest waiting task, or that one, from the workers' queue. Returns its id, if there is one."""
    bus, setup = context.bus, worker_agent(context, agent)
    reconcile(context)
    if task_id and (owner := bus.tasks.peek(task_id).target_agent) not in setup.names:
        raise TrinityError(f"Task {task_id} is for {owner}, not for {agent}. Name that agent.")

    def assign(task: Task) -> Task | None:
        return task if bus.tasks.assign(task.with_terms(capped=True)) else None

    with ExitStack() as held:
        claimed = claim(bus, setup, task_id, assign, held)
        if claimed is None:
            return None
        cap, quota = setup.registry.config.max_parallel, quota_plan(bus, setup, claimed.task)
        launch.hand_over(bus, SupervisorInput(bus.opener, claimed.task, setup.provider, cap, claimed.lock, quota))
    return claimed.task.id
