"""Blocking a call until its tasks have ended. Nothing here ends a task."""

from __future__ import annotations

import time
from collections.abc import Sequence
from typing import Protocol

from trinity.engine import outcome
from trinity.engine.context import Context
from trinity.engine.recovery import has_ended
from trinity.engine.tasks import wait_for
from trinity.mcp.wire import Json, RpcRequest, Wait
from trinity.model import Task
from trinity.text import duration

POLL_SECONDS = 0.1
PROGRESS_SECONDS = 2


class WaitingClient(Protocol):
    def pause(self, seconds: float) -> bool:
        """Sleep. False once the wait should end."""

    def notify(self, message: Json, /) -> None: ...


def pending(context: Context, task_ids: Sequence[str]) -> list[str]:
    return [task_id for task_id in task_ids if not has_ended(context, task_id)]


def wait(context: Context, request: RpcRequest, wanted: Wait, caller: WaitingClient) -> list[str]:
    """The ids that had not ended when the wait ended."""
    reports, due = 0, 0.0

    def pause(seconds: float, left: Sequence[str]) -> bool:
        nonlocal reports, due
        if request.progress_token is not None and time.monotonic() >= due:
            reports, due = reports + 1, time.monotonic() + PROGRESS_SECONDS
            caller.notify(request.progress(reports, state(context, [context.bus.tasks.peek(each) for each in left])))
        return caller.pause(min(POLL_SECONDS, seconds * 5))  # a server may have many waits at once

    return wait_for(context, wanted.task_ids, wanted.seconds, pause=pause)


def state(context: Context, tasks: Sequence[Task]) -> str:
    """One line for a person who is watching. It has the ids, which a caller who gives up will need."""
    words = ((task, outcome.of(context.bus, task).verdict.value) for task in tasks)
    lines = [f"Task {task.id} ({task.target_agent}): {word}, {duration(task.elapsed)}" for task, word in words]
    lines += ["no worker has taken it yet; trinity_worker runs it"] * any(map(is_unclaimed, tasks))
    return "; ".join(lines[:4]) + (f"; and {len(lines) - 4} more" if lines[4:] else "")


def is_unclaimed(task: Task) -> bool:
    return task.output_file is None and not task.status.final and not task.step.held
