"""What is going on: the tasks of a live view, and one task's raw output."""

from __future__ import annotations

import time
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from trinity.bus.leases import RENEW_SECONDS
from trinity.bus.store import Bus
from trinity.engine import outcome
from trinity.engine.context import Context
from trinity.engine.recovery import has_ended, reconcile
from trinity.errors import NotFoundError
from trinity.model import CHECK, Flow, FlowKind, Status, Task, age
from trinity.runner import run_files
from trinity.runner.output import last_activity
from trinity.text import one_line

RECENT_SECONDS = 600
MOST_TASKS = 60
POLL_SECONDS = 0.1


class TaskLine(NamedTuple):
    task: Task
    activity: str
    verdict: outcome.Verdict


class TaskGroup(NamedTuple):
    title: str | None  # None for the tasks that belong to no flow
    lines: list[TaskLine]
    pipeline: Flow | None = None  # with its state, from which its graph is drawn

    @property
    def ended(self) -> bool:
        return all(line.task.status.final for line in self.lines)


def everything(context: Context) -> list[TaskGroup]:
    """What is unfinished, and what has just ended."""
    return context.bus.retrying(lambda: _everything(context))


def _everything(context: Context) -> list[TaskGroup]:
    bus = context.bus
    reconcile(context)
    newest = bus.tasks.newest(MOST_TASKS)
    recent = (task for task in newest if not task.times.finished_at or age(task.times.finished_at) < RECENT_SECONDS)
    between = (task for flow in bus.flows.between_steps() for task in bus.tasks.of_flow(flow.id)[:1])
    due = bus.tasks.unclaimed(MOST_TASKS)
    return around(bus, [task.id for task in (*bus.tasks.supervised(everywhere=True), *between, *due, *recent)])


def around(bus: Bus, ids: Sequence[str]) -> list[TaskGroup]:
    """These tasks, and the others of their flows. What matters least comes last, where a short screen cuts it."""
    tasks = sorted(map(bus.tasks.peek, dict.fromkeys(ids)), key=lambda task: task.times.created_at)
    flows = [_flow(bus, flow_id) for flow_id in dict.fromkeys(task.step.flow_id for task in tasks if task.step.flow_id)]
    plain = [_line(bus, task) for task in tasks if not task.step.flow_id]
    going = [line for line in plain if not line.task.status.final]
    ended = [line for line in plain if line.task.status.final]
    going.sort(key=lambda line: not line.task.times.started_at)
    ended.sort(key=lambda line: line.task.times.finished_at or "")
    groups = (
        *(group for group in flows if not group.ended),
        TaskGroup(None, going),
        *(group for group in reversed(flows) if group.ended),
        TaskGroup(None, ended[::-1]),
    )
    return [group for group in groups if group.lines]


def _flow(bus: Bus, flow_id: str) -> TaskGroup:
    flow = bus.flows.peek(flow_id)
    pipeline = bus.flows.get(flow_id) if flow.kind is FlowKind.PIPELINE else None  # first, so its tasks are all there
    members = bus.tasks.of_flow(flow_id)
    handle = next(task for task in members if task.step.stands_for_flow)
    title = f"{flow.kind.value} {handle.id}: {outcome.of_flow(bus, flow_id).verdict.value}"
    return TaskGroup(title, [_line(bus, task, flow) for task in members], pipeline)


def _line(bus: Bus, task: Task, flow: Flow | None = None) -> TaskLine:
    # A gate's primary task stands for its candidate. The steps of other flows differ only in their own runs.
    is_first_step = flow and flow.kind is FlowKind.PIPELINE and task.step.stands_for_flow
    own = task._replace(step=task.step._replace(stands_for_flow=False)) if is_first_step else task
    verdict = (outcome.of(bus, own) if task.gate.gate_status else outcome.of_run(task)).verdict
    if task.status is Status.RUNNING and task.output_file:
        activity = last_activity(task.output_file) if bus.owns(task) else one_line(bus.tails.activity(task.id), 150)
        if activity:
            return TaskLine(task, activity, verdict)
    brief = bus.tasks.brief(task.id)
    text = brief.prompt if task.target_agent == CHECK else brief.run.error or brief.run.result or brief.prompt
    return TaskLine(task, one_line(text, 150), verdict)


def log_chunks(context: Context, task_id: str, follow: bool) -> Iterator[bytes]:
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
