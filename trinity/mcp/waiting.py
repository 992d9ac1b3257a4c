"""Blocking a call until its tasks have settled. Nothing here ends a task."""

from __future__ import annotations

import time
from collections.abc import Sequence
from typing import Protocol

from trinity.flows import outcome
from trinity.flows.context import Context
from trinity.flows.settle import settled
from trinity.mcp.replies import Request, Wait
from trinity.mcp.wire import Json
from trinity.model import Task
from trinity.text import duration

POLL_SECONDS = 0.1
PROGRESS_SECONDS = 2


class Caller(Protocol):
    def pause(self, seconds: float) -> bool:
        """Sleep. False once the wait should end."""

    def notify(self, message: Json, /) -> None: ...


def unsettled(context: Context, task_ids: Sequence[str]) -> list[str]:
    return [task_id for task_id in task_ids if not settled(context.bus, task_id)]


def wait(context: Context, request: Request, wanted: Wait, caller: Caller) -> list[str]:
    """The ids that had not settled when the wait ended."""
    began, left, reports, due = time.monotonic(), list(wanted.task_ids), 0, 0.0
    while left := unsettled(context, left):
        waited = time.monotonic() - began
        if request.progress_token is not None and waited >= due:
            reports, due = reports + 1, waited + PROGRESS_SECONDS
            caller.notify(request.progress(reports, state(context, [context.bus.tasks.peek(each) for each in left])))
        if waited >= wanted.seconds or not caller.pause(min(POLL_SECONDS, 0.005 + waited / 20)):
            break
    return left


def state(context: Context, tasks: Sequence[Task]) -> str:
    """One line for a person who is watching. It has the ids, which a caller who gives up will need."""
    words = ((task, outcome.of(context.bus, task).verdict.value) for task in tasks)
    lines = [f"Task {task.id} ({task.target_agent}): {word}, {duration(task.elapsed)}" for task, word in words]
    lines += ["no worker has taken it yet; trinity_worker runs it"] * any(map(is_unclaimed, tasks))
    return "; ".join(lines[:4]) + (f"; and {len(lines) - 4} more" if lines[4:] else "")


def is_unclaimed(task: Task) -> bool:
    return task.output_file is None and not task.status.final and not task.held
