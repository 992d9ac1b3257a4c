"""Waiting for tasks: with progress on a terminal, in silence in a pipe."""

from __future__ import annotations

import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager

from trinity.bus.store import Bus
from trinity.engine import outcome, tasks
from trinity.engine.context import Context
from trinity.model import FlowKind, Task

REDRAW_SECONDS = 0.25


def wait(context: Context, ids: Sequence[str], timeout: float | None = None, first: bool = False) -> list[Task]:
    bus = context.bus
    try:
        with _progress(bus, ids) as pause:
            return tasks.wait(context, ids, timeout, first, pause)
    except KeyboardInterrupt:
        going = [task for task in map(bus.tasks.peek, ids) if outcome.of(bus, task).pending]
        names = {each.id: each.label for task in going for each in _to_cancel(bus, task)}
        lines = (
            f"\n  {name}: `{outcome.command(context, 'cancel', task_id)}` stops it" for task_id, name in names.items()
        )
        again = f"`{outcome.command(context, 'wait', *(task.id for task in going))}` waits again."
        raise KeyboardInterrupt(
            f"Still running:{''.join(lines)}\n{again}" if going else "Nothing is running."
        ) from None


def _to_cancel(bus: Bus, task: Task) -> list[Task]:
    """A panel's reviewers are cancelled one by one, and any other flow through its first task."""
    if task.step.flow_id and bus.flows.get(task.step.flow_id).kind is FlowKind.PANEL:
        return [each for each in bus.tasks.of_flow(task.step.flow_id) if not each.status.final]
    return [task]


def exit_code(bus: Bus, found: Sequence[Task]) -> int:
    return outcome.exit_code(outcome.of(bus, task) for task in found)


@contextmanager
def _progress(bus: Bus, ids: Sequence[str]) -> Iterator[tasks.Pause | None]:
    if not sys.stderr.isatty():
        yield None
        return
    due, view = time.monotonic() + REDRAW_SECONDS, None

    def pause(seconds: float, _: Sequence[str]) -> bool:
        nonlocal due, view
        if time.monotonic() >= due:  # a short wait never loads rich
            from trinity.cli import board
            from trinity.engine import overview

            view = view or stack.enter_context(board.live(stderr=True, transient=True))
            board.show(view, overview.around(bus, ids))
            due = time.monotonic() + REDRAW_SECONDS
        time.sleep(seconds)
        return True

    with ExitStack() as stack:
        yield pause
