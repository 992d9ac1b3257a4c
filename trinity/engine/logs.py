"""A task's raw output."""

from __future__ import annotations

import time
from collections.abc import Iterator

from trinity.bus.leases import RENEW_SECONDS
from trinity.engine.context import Context
from trinity.engine.recovery import has_ended
from trinity.errors import NotFoundError
from trinity.runner import run_files

POLL_SECONDS = 0.1


def chunks(context: Context, task_id: str, follow: bool) -> Iterator[bytes]:
    """What the task has printed, and with `follow` what it goes on to print. Other machines share only the end."""
    bus = context.bus
    position, errors = 0, b""
    while True:
        done = has_ended(context, task_id, whole_flow=False)
        task = bus.retrying(lambda: bus.tasks.peek(task_id))
        path = task.output_file if bus.owns(task) else None
        if path and (run_files.size(path) or 0) < position:  # a stale session made it start again
            position = 0
        while path and (data := run_files.read(path, position, run_files.CHUNK)):
            position += len(data)
            yield data
        if not bus.owns(task) and (tail := bus.retrying(lambda: bus.tails.get(task_id))):
            end, errors = tail.skipped + len(tail.stdout), tail.stderr
            position = 0 if end < position else position
            if position < tail.skipped:
                yield f"[... {tail.skipped - position} bytes are only in {task.output_file} ...]\n".encode()
            if position < end:
                yield tail.stdout[max(0, position - tail.skipped) :]
            position = end
        if done or not follow:
            break
        time.sleep(POLL_SECONDS if path or not bus.shared else RENEW_SECONDS / 2)
    if done and not position and not errors:
        lack = "no output file" if bus.owns(task) else "left no output on the bus"
        raise NotFoundError(f"Task {task_id} has {lack}. `trinity status {task_id}` has its result.")
    if not done and path:
        errors = run_files.tail(run_files.stderr_file(path), run_files.CHUNK)
    if errors:
        yield run_files.SENTINEL + errors
