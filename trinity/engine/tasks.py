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
from trinity.runner import liveness

POLL_SECONDS = 0.02
SLOW_POLL_SECONDS = 0.1
LOOK_SECONDS = 1  # the longest between two looks at the tasks, which is what finds a dead supervisor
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
    bus, began, pending = context.bus, time.monotonic(), list(ids)
    end = began + (float("inf") if timeout is None else timeout)
    while True:
        version = bus.version()
        pending = [task_id for task_id in pending if not has_ended(context, task_id, whole_flows)]
        if not pending or (first and len(pending) < len(ids)) or time.monotonic() >= end:
            break
        # A wait for all cannot end before the newest has, so it is enough to watch that one.
        locks = bus.retrying(partial(_locks, bus, pending if first else pending[-1:], whole_flows))
        until = min(end, time.monotonic() + LOOK_SECONDS)
        if not _until_news(bus, locks, version, began, until, pause and partial(_paused, bus, pause, pending)):
            break
    if context.bus.shared:  # the machine that ran the work does not know this user's command
        context.tell_user()
    return pending


def _locks(bus: Bus, ids: Sequence[str], whole_flows: bool) -> list[str]:
    """The locks whose release is the end of these tasks. Empty if any can end in another way."""
    found = []
    for task in map(bus.tasks.peek, ids):
        if (whole_flows and _awaits_flow(bus, task)) or not (task.output_file and bus.owns(task)):
            return []
        # Once its end is recorded the bus has no more news, even if the lock was released just after the last look.
        if not (task.status.final or liveness.held(task.output_file)):
            return []
        found.append(liveness.lock_file(task.output_file))
    return found


def _awaits_flow(bus: Bus, task: Task) -> bool:
    if outcome.is_gated_step(task):
        return outcome.of_step(task, ()).pending
    return task.step.stands_for_flow and not bus.flows.finished(task.step.flow_id or "")


def _paused(bus: Bus, pause: Pause, pending: Sequence[str], seconds: float) -> bool:
    return bus.retrying(partial(pause, seconds, pending))


def _until_news(
    bus: Bus, locks: Sequence[str], version: object, began: float, until: float, pause: Callable[[float], bool] | None
) -> bool:
    """Sleep until one of `locks` is released or, without any, the bus changes. False if `pause` ends the wait."""
    from trinity.runner import lock_watch  # `tasks` starts quicker without threads

    lock_watch.watch(locks)
    while True:
        # Short tasks are seen at once, and long ones cost next to nothing.
        longest = POLL_SECONDS if pause and not bus.shared else SLOW_POLL_SECONDS
        seconds = min(longest, 0.002 + (time.monotonic() - began) / 100)
        if pause and not pause(seconds):
            return False
        if locks:
            news = lock_watch.released(locks, 0 if pause else until - time.monotonic())
        else:
            time.sleep(0 if pause else seconds)
            news = version is None or bus.version() != version
        if news or time.monotonic() >= until:
            return True


def cancel(
    context: Context, ids: Sequence[str], wait_seconds: float = CANCEL_SECONDS, panels: bool = False
) -> list[Task]:
    """Cancel tasks and all that they dispatched, and return them once their processes are gone.

    Cancelling a task that stands for a flow cancels the flow. A panel's reviewer does only with `panels`,
    or once it has ended.
    """
    from trinity.runner import cancelling, line, lineage  # `tasks` starts quicker without them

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
    for task in filter(bus.owns, asked.reached):
        if task.output_file:
            line.wake(task)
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
    # `status` names a running panel by its first reviewer, which may have ended.
    names_panel = panels or (task.status.final and not task.turn.instance)
    return names_panel or bus.flows.peek(task.step.flow_id).kind is not FlowKind.PANEL
