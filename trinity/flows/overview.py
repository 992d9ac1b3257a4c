"""What is going on, for a live view."""

from __future__ import annotations

from collections.abc import Sequence

from trinity.bus.store import Bus
from trinity.flows import outcome
from trinity.flows.settle import reconcile
from trinity.model import CHECK, Status, Task, age
from trinity.records import NamedTuple
from trinity.runner.output import last_activity
from trinity.text import one_line

RECENT_SECONDS = 600
MOST_TASKS = 60


class Line(NamedTuple):
    task: Task
    activity: str
    verdict: outcome.Verdict


class Group(NamedTuple):
    title: str | None  # None for the tasks that belong to no flow
    lines: list[Line]

    @property
    def ended(self) -> bool:
        return all(line.task.status.final for line in self.lines)


def everything(bus: Bus) -> list[Group]:
    """What is unfinished, and what has just ended."""
    return bus.insist(lambda: _everything(bus))


def _everything(bus: Bus) -> list[Group]:
    reconcile(bus)
    recent = (
        task for task in bus.tasks.newest(MOST_TASKS) if not task.finished_at or age(task.finished_at) < RECENT_SECONDS
    )
    between = (task for flow in bus.flows.between_steps() for task in bus.tasks.of_flow(flow.id)[:1])
    due = bus.tasks.unclaimed(MOST_TASKS)
    return around(bus, [task.id for task in (*bus.tasks.supervised(everywhere=True), *between, *due, *recent)])


def around(bus: Bus, ids: Sequence[str]) -> list[Group]:
    """These tasks, and the others of their flows. What matters least comes last, where a short screen cuts it."""
    tasks = sorted(map(bus.tasks.peek, dict.fromkeys(ids)), key=lambda task: task.created_at)
    flows = [_flow(bus, flow_id) for flow_id in dict.fromkeys(task.flow_id for task in tasks if task.flow_id)]
    plain = [_line(bus, task) for task in tasks if not task.flow_id]
    going = sorted((line for line in plain if not line.task.status.final), key=lambda line: not line.task.started_at)
    ended = sorted((line for line in plain if line.task.status.final), key=lambda line: line.task.finished_at or "")
    groups = (
        *(group for group in flows if not group.ended),
        Group(None, going),
        *(group for group in reversed(flows) if group.ended),
        Group(None, ended[::-1]),
    )
    return [group for group in groups if group.lines]


def _flow(bus: Bus, flow_id: str) -> Group:
    members = bus.tasks.of_flow(flow_id)
    front = next(task for task in members if task.fronts)
    title = f"{bus.flows.peek(flow_id).kind.value} {front.id}: {outcome.of_flow(bus, flow_id).verdict.value}"
    return Group(title, [_line(bus, task) for task in members])


def _line(bus: Bus, task: Task) -> Line:
    # A gate's primary task stands for its candidate. The steps of other flows differ only in their own runs.
    verdict = (outcome.of(bus, task) if task.gate_status else outcome.of_run(task)).verdict
    if task.status is Status.RUNNING and task.output_file:
        activity = last_activity(task.output_file) if bus.owns(task) else one_line(bus.tails.activity(task.id), 150)
        if activity:
            return Line(task, activity, verdict)
    brief = bus.tasks.brief(task.id)
    text = brief.prompt if task.target_agent == CHECK else brief.error or brief.result or brief.prompt
    return Line(task, one_line(text, 150), verdict)
