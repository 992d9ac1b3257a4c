"""Ending everything that an agent started."""

from __future__ import annotations

import os
import signal
import time
from collections.abc import Callable, Iterable
from contextlib import suppress

from trinity.limits import GRACE_SECONDS
from trinity.runner import processes
from trinity.runner.lineage import SUPERVISOR_VARIABLE, TASK_VARIABLE
from trinity.runner.processes import Identity, Process

# A process that survives KILL for this long is stuck in the kernel, or is not ours to signal.
GIVE_UP_SECONDS = 15


def end(
    task_id: str,
    roots: Iterable[Identity] = (),
    group: int | None = None,
    mine: bool = False,
    reap: Callable[[], object] = lambda: None,
) -> None:
    """Send TERM to a task's processes, then KILL to those that stay, and return when none is left.

    They are `roots`, the members of process `group`, whatever carries the task's id in its environment,
    this process's children if they are all `mine`, the descendants of all these, and the groups that they lead.
    Where processes cannot be listed, only the groups are ended, and `reap` collects the children that end.
    """
    known, groups = set(roots), {group} if group else set()
    signalled: set[Identity] = set()
    began, pause = time.monotonic(), 0.002
    while time.monotonic() - began < GIVE_UP_SECONDS:
        if not (table := processes.visible()):
            return _end_groups(groups, reap)
        seeds = [
            process
            for process in table.values()
            if process.identity in known
            or process.group in groups
            or (mine and process.parent == os.getpid())
            or process.variable(TASK_VARIABLE) == task_id
        ]
        # All are listed before any is signalled: a child whose parent has died can no longer be traced.
        found = _with_descendants(seeds, table)
        if not found:
            return None
        members = {process.identity for process in found}
        known |= members
        if time.monotonic() - began >= GRACE_SECONDS:
            _signal(members, signal.SIGKILL)
        else:
            _signal(members - signalled, signal.SIGTERM)
            _signal(members - signalled, signal.SIGCONT)
        signalled |= members
        groups |= {process.pid for process in found if process.pid == process.group != os.getpgrp()}
        groups &= {process.group for process in table.values()}  # an empty group's number may be reused
        time.sleep(pause)
        pause = min(pause * 2, 0.1)
    return None


def _end_groups(groups: set[int], reap: Callable[[], object]) -> None:
    for number, seconds in ((signal.SIGTERM, 0), (signal.SIGCONT, GRACE_SECONDS), (signal.SIGKILL, 1)):
        groups, give_up = _signal_groups(groups, number), time.monotonic() + seconds
        while groups and time.monotonic() < give_up:
            time.sleep(0.02)
            reap()
            groups = _signal_groups(groups, 0)


def _signal_groups(groups: set[int], number: int) -> set[int]:
    """Signal the groups, and return those that still exist."""
    reached = set()
    for group in groups:
        with suppress(ProcessLookupError, PermissionError):  # macOS refuses a group that has only zombies
            os.killpg(group, number)
            reached.add(group)
    return reached


def _with_descendants(seeds: list[Process], table: dict[int, Process]) -> list[Process]:
    children: dict[int, list[Process]] = {}
    for process in table.values():
        children.setdefault(process.parent, []).append(process)
    found: dict[int, Process] = {}
    while seeds:
        process = seeds.pop()
        # A task that the agent dispatched is no leftover: it has its own deadline and result, and is
        # cancelled through the bus.
        if process.pid not in found and process.pid != os.getpid() and not process.variable(SUPERVISOR_VARIABLE):
            found[process.pid] = process
            seeds += children.get(process.pid, [])
    return list(found.values())


def _signal(members: set[Identity], number: int) -> None:
    for member in members:
        with suppress(ProcessLookupError, PermissionError):
            os.kill(member.pid, number)
