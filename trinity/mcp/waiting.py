"""Blocking a call until its tasks have ended. Nothing here ends a task."""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol

from trinity.engine import outcome
from trinity.engine.context import Context
from trinity.engine.recovery import has_ended
from trinity.engine.tasks import wait_for
from trinity.mcp.wire import Json, RpcRequest, ToolResult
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


class WaitEndedError(Exception):
    """The call was cancelled, or its time is up. It is no `TrinityError`, which the work would take for its own."""


class Waiter:
    """The waits of one call. They share its time, and its count of progress reports."""

    def __init__(self, request: RpcRequest, caller: WaitingClient, seconds: float) -> None:
        self._request, self._caller, self._ends = request, caller, time.monotonic() + seconds
        self._reports, self._due = 0, 0.0

    def left(self, context: Context, task_ids: Sequence[str]) -> list[str]:
        """Wait, and return the ids that had not ended by the end of the wait."""

        def pause(seconds: float, left: Sequence[str]) -> bool:
            self._report(lambda: state(context, [context.bus.tasks.peek(each) for each in left]))
            return self._caller.pause(min(POLL_SECONDS, seconds * 5))  # a server may have many waits at once

        return wait_for(context, task_ids, self._ends - time.monotonic(), pause=pause)

    def until_ended(self, context: Context, task_ids: Sequence[str]) -> None:
        if self.left(context, task_ids):
            raise WaitEndedError

    def sleep(self, seconds: float, why: str) -> None:
        if seconds:
            self._report(lambda: why)
        if not self._caller.pause(seconds) or time.monotonic() >= self._ends:
            raise WaitEndedError

    def _report(self, message: Callable[[], str]) -> None:
        if self._request.progress_token is not None and time.monotonic() >= self._due:
            self._reports, self._due = self._reports + 1, time.monotonic() + PROGRESS_SECONDS
            self._caller.notify(self._request.progress(self._reports, message()))


class LongCall(NamedTuple):
    """What a tool gives when it takes steps of its own between waits. No handle could stand for it."""

    run: Callable[[Waiter], ToolResult]
    seconds: float


def state(context: Context, tasks: Sequence[Task]) -> str:
    """One line for a person who is watching. It has the ids, which a caller who gives up will need."""
    words = ((task, outcome.of(context.bus, task).verdict.value) for task in tasks)
    lines = [f"Task {task.id} ({task.target_agent}): {word}, {duration(task.elapsed)}" for task, word in words]
    lines += ["no worker has taken it yet; trinity_worker runs it"] * any(map(is_unclaimed, tasks))
    return "; ".join(lines[:4]) + (f"; and {len(lines) - 4} more" if lines[4:] else "")


def is_unclaimed(task: Task) -> bool:
    return task.output_file is None and not task.status.final and not task.step.held
