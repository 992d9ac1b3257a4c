"""Finding what killed processes have left. It is of no use to anyone, so it goes whatever its age.

A folder that this bus has no row for may be another bus's, so the lack of a row is never enough.
"""

from __future__ import annotations

import fcntl
import os
from collections.abc import Iterator
from contextlib import suppress

from trinity import files
from trinity.bus.store import Bus
from trinity.config import jsonfile, paths
from trinity.errors import NotFoundError
from trinity.flows import preparation
from trinity.flows.preparation import Prepared
from trinity.model import Flow, FlowKind
from trinity.runner import liveness


def entries(kind: str) -> list[str]:
    """What the state folder has under `kind`."""
    return files.children(os.path.join(paths.state_dir(), kind))


def _flow(bus: Bus, flow_id: str) -> Flow | None:
    try:
        return bus.flows.get(flow_id)
    except NotFoundError:
        return None


def preparations(bus: Bus) -> Iterator[tuple[str, Prepared | None]]:
    """Each list that a dead caller left for this bus, with what it made, unless its flow began after all."""
    for file in files.children(preparation.folder()):
        with suppress(PermissionError):  # it is another user's
            # In this order: a caller commits the flow before it lets go of the lock.
            found = preparation.abandoned(os.path.basename(file))
            if found and found.bus is None:
                yield file, None
            elif found and found.bus == bus.location:
                yield file, None if _flow(bus, os.path.basename(file)) else found


def folders_of(file: str, prepared: Prepared) -> list[str]:
    """The folder of a flow that never began, and those of its reviews."""
    unanswered = (each for each in prepared.reviews if not files.children(os.path.join(each, "raw")))
    made = (*unanswered, os.path.join(paths.state_dir(), "flows", os.path.basename(file)))
    return [each for each in made if os.path.isdir(each)]


def ended_flows(bus: Bus) -> Iterator[Flow]:
    """The ended flows that still have their folders."""
    for folder in entries("flows"):
        flow = _flow(bus, os.path.basename(folder))
        if flow and flow.finished_at and flow.folder == folder:
            yield flow


def copies_of(flow: Flow) -> list[str]:
    """The reviewers' copies that a killed step did not get to delete."""
    return [each for each in files.children(flow.folder) if os.path.basename(each).startswith("copies-")]


def landings(bus: Bus) -> Iterator[str]:
    """The files of each `land` that was killed, unless a flow that it began may still read them.

    This holds a lock that keeps a new `land` from making its folder, until the caller has taken the last item.
    """
    with jsonfile.flocked(os.path.join(paths.state_dir(), "landing"), fcntl.LOCK_EX):
        # In this order: a `land` begins its flow before it lets go of its folder.
        found = []
        for folder in entries("landing"):
            with suppress(PermissionError):  # it is another user's
                found += [] if liveness.is_locked(folder) else [folder]
        if not any(flow.kind is FlowKind.LANDING for flow in bus.flows.unfinished()):
            yield from found


def caches(before: float) -> Iterator[str]:
    """What only saves work, and was written `before` a time: runs of checks, and the last review's files."""
    packs = (each for folder in entries("findings") for each in files.children(folder) if each.endswith(".pack"))
    for path in (*entries("baselines"), *packs):
        with suppress(OSError):
            if os.path.getmtime(path) < before:
                yield path


def worker_locks() -> Iterator[str]:
    """Those of workers that were killed. Each stays locked until the next is taken, so no new worker can have it."""
    for path in entries("workers"):
        with suppress(OSError), open(path, "rb") as file:
            if path.endswith(".lock"):
                fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
                yield path


def unused_runs() -> Iterator[str]:
    """Run folders with only an empty, free lock: nothing was ever started there, for any bus.

    This holds a lock that keeps new run folders from being made, until the caller has taken the last item.
    """
    found = [folder for folder in entries("runs") if _is_unused(folder)]
    with jsonfile.flocked(os.path.join(paths.state_dir(), "runs"), fcntl.LOCK_EX):
        yield from filter(_is_unused, found)


def _is_unused(folder: str) -> bool:
    lock = liveness.lock_file(os.path.join(folder, ""))
    try:
        names = os.listdir(folder)
        return not names or (len(names) == 1 and os.path.getsize(lock) == 0 and not liveness.is_locked(lock))
    except OSError:
        return False
