"""A task's raw output."""

from __future__ import annotations

import time
from collections.abc import Iterator

from trinity.bus.store import Bus
from trinity.errors import NotFoundError
from trinity.flows.settle import settled
from trinity.runner import files

POLL_SECONDS = 0.1


def chunks(bus: Bus, task_id: str, follow: bool) -> Iterator[bytes]:
    """What the task has printed; with `follow`, also what it goes on to print."""
    position = 0
    while True:
        done = settled(bus, task_id, whole_flow=False)
        path = bus.tasks.peek(task_id).output_file
        if path and (files.size(path) or 0) < position:  # a stale session made it start again
            position = 0
        while path and (data := files.read(path, position, files.CHUNK)):
            position += len(data)
            yield data
        if done or not follow:
            break
        time.sleep(POLL_SECONDS)
    if done and not position:
        raise NotFoundError(f"Task {task_id} has no output file. `trinity status {task_id}` has its result.")
    if not done and path and (errors := files.tail(files.stderr_file(path), files.CHUNK)):
        yield files.SENTINEL + errors
