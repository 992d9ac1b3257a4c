"""Reading, awaiting and cancelling any task."""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence
from functools import partial

from trinity.bus.store import Bus
from trinity.engine import outcome
from trinity.engine.context import Context
from trinity.engine.recovery import after_end, has_ended, reconcile
from trinity.model import FlowKind, Task
from trinity.runner import cancelling, lineage

POLL_SECONDS = 0.02
SHARED_POLL_SECONDS = 0.1
CANCEL_SECONDS = 30
# Sleeps between two looks, given the seconds and the ids still awaited. It returns False to end the wait.
Pause = Callable[[float, Sequence[str]], bool]


def status(context: Context, prefix: str) -> Task:
    task_id = context.bus.tasks.resolve(prefix)
    reconcile(context)
    return context.bus.tasks.get(task_id)


def recent(context: Context, limit: int, agent: str | None = None) -> list[Task]:
    reconcile(context)
    return context.bus.tasks.newest(limit, agent)


def latest(context: Context, source: str, include_reviews: bool = False) -> Task | None:
    reconcile(context)
    return context.bus.tasks.latest(source, include_reviews)


def wait(
    context: Context, ids: Sequence[str], timeout: float | None = None, first: bool = False, pause: Pause | None = None
) -> list[Task]:
    """The tasks, once all have ended, or the `first` has, or `timeout` has passed. It cancels nothing."""
    wait_for(context, ids, timeout, first, pause)
    return context.bus.retrying(lambda: [context.bus.tasks.get(task_id) for task_id in ids])


def wait_for(
    context: Context,
    ids: Sequence[str],
    timeout: float | None = None,
    first: bool = False,
    pause: Pause | None = None,
    whole_flows: bool = True,
) -> list[str]:
    """The one wait loop. Returns the ids of those that have not ended."""
    began, pending = time.monotonic(), list(ids)
    while pending := [task_id for task_id in pending if not has_ended(context, task_id, whole_flows)]:
        waited = time.monotonic() - began
        if (first and len(pending) < len(ids)) or (timeout is not None and waited >= timeout):
            break
        # Short tasks are seen at once, and long ones cost next to nothing.
        seconds = min(SHARED_POLL_SECONDS if context.bus.shared else POLL_SECONDS, 0.002 + waited / 50)
        if pause is None:
            time.sleep(seconds)
        elif not context.bus.retrying(partial(pause, seconds, pending)):
            break
    if context.bus.shared:  # the machine that ran the work does not know this user's command
        context.tell_user()
    return pending


def cancel(
    context: Context, ids: Sequence[str], wait_seconds: float = CANCEL_SECONDS, panels: bool = False
) -> list[Task]:
    """Cancel tasks and all that they dispatched, and return them once their processes are gone.

    Cancelling a task that stands for a flow cancels the flow. For a panel's reviewer, only with `panels`.
    """
    bus = context.bus
    reconcile(context)
    by_user = not lineage.caller()
    with bus.transaction():
        named = [bus.tasks.peek(task_id) for task_id in ids]
        if by_user:
            _settle(bus, named)
        handles = [task for task in named if _stands_for_flow(bus, task, panels)]
        members = [each for task in handles for each in bus.tasks.of_flow(task.step.flow_id or "")]
        asked = cancelling.request(bus, [*named, *members], handles)
    for task in filter(bus.owns, asked.unowned):
        after_end(context, task, by_its_supervisor=False)
    wait_for(context, [task.id for task in asked.reached], wait_seconds, whole_flows=False)
    wait_for(context, [task.id for task in asked.flow_tasks], wait_seconds)
    for step in filter(outcome.is_gated_step, named):
        _cancel_step(context, step, wait_seconds)
    return [bus.tasks.get(task_id) for task_id in ids]


def _cancel_step(context: Context, step: Task, wait_seconds: float) -> None:
    """Cancel whichever task a plan's gated step is at, until it has a verdict. It may be between two."""

    def pause(seconds: float, _: Sequence[str]) -> bool:
        own = outcome.tasks_of_step(step, context.bus.tasks.of_flow(step.step.flow_id or ""))
        cancel(context, [task.id for task in own[1:] if not task.status.final], wait_seconds)
        time.sleep(seconds)
        return True

    wait_for(context, [step.id], wait_seconds, pause=pause)


def _settle(bus: Bus, named: Sequence[Task]) -> None:
    """To cancel work that has ended is to give it up, so `status` no longer lists it."""
    flows = [bus.flows.peek(task.step.flow_id) for task in named if task.step.stands_for_flow and task.step.flow_id]
    ends = [(flow.id, flow.finished_at) for flow in flows if flow.finished_at]
    bus.attention.settle([task.id for task in named if task.status.final and not task.step.flow_id], ends)


def _stands_for_flow(bus: Bus, task: Task, panels: bool) -> bool:
    if not (task.step.stands_for_flow and task.step.flow_id):
        return False
    return panels or bus.flows.peek(task.step.flow_id).kind is not FlowKind.PANEL
