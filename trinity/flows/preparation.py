"""A list of what is being made for a flow that is not on the bus yet, so that `prune` can find it after a kill.

It is a file of JSON lines, each a kind and its values. Its maker holds a lock on it, and removes it when done.
"""

from __future__ import annotations

import fcntl
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple

from trinity.config import jsonfile, paths
from trinity.model import Flow
from trinity.runner import liveness


class Prepared(NamedTuple):
    bus: str | None  # where its bus is, since several may share the state folder. None if nothing was made
    reviews: list[str]
    worktrees: list[tuple[str, str]]  # the root of its index, and its task's id


def folder() -> str:
    return os.path.join(paths.state_dir(), "preparing")


@contextmanager
def listed(flow: Flow, bus: str) -> Iterator[None]:
    for level in (paths.state_dir(), folder()):
        paths.private_dir(level)
    with jsonfile.flocked(folder(), fcntl.LOCK_SH):  # so that `prune` never sees the file without its lock
        lock = liveness.hold_file(_file(flow.id))
    try:
        _note(flow, "bus", bus)
        yield
    finally:
        with suppress(OSError):
            os.unlink(_file(flow.id))
        os.close(lock)


def note_review(flow: Flow, directory: str) -> None:
    _note(flow, "review", directory)


def note_worktree(flow: Flow, index_root: str, task_id: str) -> None:
    _note(flow, "worktree", index_root, task_id)


def abandoned(flow_id: str) -> Prepared | None:
    """What a flow's maker had listed, or None unless that process has died."""
    with jsonfile.flocked(folder(), fcntl.LOCK_EX):
        if liveness.is_locked(_file(flow_id)):
            return None
    try:
        with open(_file(flow_id), encoding="ascii") as file:
            rows = [json.loads(line) for line in file if line.endswith("\n")]
    except (FileNotFoundError, ValueError):
        return None
    return Prepared(
        next((row[1] for row in rows if row[0] == "bus"), None),
        [row[1] for row in rows if row[0] == "review"],
        [(row[1], row[2]) for row in rows if row[0] == "worktree"],
    )


def _file(flow_id: str) -> str:
    return os.path.join(folder(), flow_id)


def _note(flow: Flow, *row: str) -> None:
    with open(_file(flow.id), "a", encoding="ascii") as file:
        file.write(json.dumps(row) + "\n")
