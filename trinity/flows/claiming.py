"""Which queued task a worker takes, and on what terms. Another machine's task gets only what this one allows."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Sequence
from contextlib import ExitStack

from trinity import limits, paths
from trinity.agents.provider import Provider, Source
from trinity.agents.registry import Registry
from trinity.bus.machine import IMPOSTOR
from trinity.bus.queue import Wanted
from trinity.bus.store import Bus
from trinity.errors import RootError, TrinityError
from trinity.flows import launch
from trinity.flows.context import Context
from trinity.flows.terms import at_most, with_terms
from trinity.model import Conversation, Status, Task
from trinity.records import NamedTuple
from trinity.runner import files, liveness
from trinity.text import one_line


class Rename(NamedTuple):
    """Where a folder of other machines is on this one."""

    theirs: str
    ours: str

    @classmethod
    def parse(cls, word: str) -> Rename:
        theirs, _, ours = word.partition("=")
        if not (os.path.isabs(theirs) and ours):
            raise TrinityError(f"--map takes FROM=TO, where FROM is an absolute path, not {one_line(word, 80)}.")
        return cls(os.path.normpath(theirs), paths.allowed_cwd(ours))


class Role(NamedTuple):
    registry: Registry
    provider: Provider
    names: list[str]  # every name under which tasks are queued for it
    folders: Sequence[str]  # if any, its tasks must lie below one of them
    renames: Sequence[Rename]
    passing_over: Callable[[str], None] = lambda _: None  # is told of each folder whose tasks it cannot run


class Claim(NamedTuple):
    task: Task
    lock: int


def role(context: Context, agent: str, renames: Sequence[Rename] = ()) -> Role:
    """What a worker for `agent` would run, as the config is now."""
    launch.check_host()
    registry = context.registry_of(context.project)
    if not registry.find(agent):
        raise registry.unknown(agent, "agent")
    provider = registry.require(agent)
    # An agent that this project's files define is this project's. Another's tasks for that name are not for it.
    folders: list[str] = []
    if provider.source is Source.PROJECT or (provider.source is Source.AGENTS_FILE and not context.agents):
        ours = registry.config.project
        folders = ours.in_every_checkout(registry.folder_of(agent) or ours.top)
    return Role(registry, provider, registry.aliases(agent), folders, renames)


def claim(
    bus: Bus, role: Role, task_id: str | None, take: Callable[[Task], Task | None], held: ExitStack
) -> Claim | None:
    """Find the oldest task that `role` can run, and `take` it. Its lock stays until `held` is closed."""
    searches = [Wanted(role.names, task_id, folder) for folder in role.folders] or [Wanted(role.names, task_id)]
    return next(filter(None, (_claim(bus, role, wanted, take, held) for wanted in searches)), None)


def _claim(bus: Bus, role: Role, wanted: Wanted, take: Callable[[Task], Task | None], held: ExitStack) -> Claim | None:
    exclusive = not bus.shared
    while bus.queue.next(wanted):  # an idle worker takes no lock
        with bus.transaction(exclusive):
            found = bus.queue.next(wanted, lock=True)
            if found is None:
                return None
            task = bus.tasks.get(found)
            if task.conversation is not Conversation.APART and not exclusive:
                exclusive = True  # whose turn it is depends on other rows than this one
                continue
            if not bus.owns(task):
                if cwd := _folder_here(task.cwd, role):
                    task = _adopted(task, cwd, role)
                elif task.machine == IMPOSTOR:
                    wanted = wanted._replace(not_ids=(*wanted.not_ids, found))
                    continue
                else:
                    role.passing_over(task.cwd)
                    wanted = wanted._replace(not_folders=(*wanted.not_folders, task.cwd))
                    continue
            elif (bus.shared or paths.listed_roots()) and not _within_roots(bus, task):
                role.passing_over(task.cwd)
                wanted = wanted._replace(not_ids=(*wanted.not_ids, found))
                continue
            output_file = files.output_file(task.id, task.label)
            if bus.shared and not _may_run(bus, task, output_file):
                wanted = wanted._replace(not_ids=(*wanted.not_ids, found))
                continue
            task = with_terms(task, role.provider, role.registry)._replace(output_file=output_file)
            lock = liveness.hold(output_file)
            held.callback(os.close, lock)
            taken = take(task)
        return Claim(taken, lock) if taken else None
    return None


def _within_roots(bus: Bus, task: Task) -> bool:
    """Whoever queued a task here may have had wider roots than this worker was given."""
    folder = bus.flows.get(task.flow_id).project if task.flow_id else task.cwd
    try:
        paths.allowed_cwd(folder)
    except RootError:
        # A folder that has gone is gone for all of one machine's workers, so this one records the failure.
        return not (bus.shared or os.path.isdir(folder))
    return True


def _folder_here(cwd: str, role: Role) -> str | None:
    """Where another machine's task would run, if that exists and is allowed."""
    if not os.path.isabs(cwd) or "\0" in cwd:
        return None
    for theirs, ours in sorted(role.renames, key=lambda rename: -len(rename.theirs)):
        if paths.within(cwd, theirs):
            cwd = os.path.join(ours, os.path.relpath(cwd, theirs))
            break
    try:
        real = paths.allowed_cwd(cwd)
    except RootError:
        return None
    return real if not role.folders or any(paths.within(real, folder) for folder in role.folders) else None


def _adopted(task: Task, cwd: str, role: Role) -> Task:
    """Another machine's task, with nothing left in it that only this machine's owner may choose."""
    allowed = role.registry.access(role.provider)
    lowered = at_most(task, allowed) if task.access else task
    warning = f"It ran with {allowed.value} access, which is the most that its worker gives another machine's task."
    return lowered._replace(
        cwd=cwd,
        mapped_from=task.cwd,
        project=None,
        session_id=None,
        depth=max(0, task.depth),
        timeout=task.timeout if 0 < (task.timeout or 0) <= limits.TIMEOUT_SECONDS else None,
        warnings=(warning,) if lowered.access is not task.access else (),
    )


def _may_run(bus: Bus, task: Task, output_file: str) -> bool:
    # Its id names a folder here, which must be a new one: no task runs twice, or over another's files.
    if not re.fullmatch("[0-9a-f]{12}", task.id) or liveness.held(output_file):
        return False
    if files.size(liveness.lock_file(output_file)) or (task.flow_id and not bus.owns(task)):
        return False
    # The queue knew its folder only by the other machine's name for it.
    return task.conversation is Conversation.APART or not any(
        (each.status, each.cwd, each.instance) == (Status.RUNNING, task.cwd, task.instance)
        and each.conversation is not Conversation.APART
        for each in bus.tasks.supervised()
    )
