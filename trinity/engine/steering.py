"""Steering: finding the turn that is meant, and leaving the message for its supervisor."""

from __future__ import annotations

import time
from typing import NamedTuple

from trinity.bus.store import Bus
from trinity.engine import instance_names, launch, outcome, tasks
from trinity.engine.context import Context
from trinity.engine.recovery import reconcile
from trinity.errors import TrinityError
from trinity.model import CHECK, FlowKind, Status, Task
from trinity.runner import lineage
from trinity.runner.quota import is_reviewer

WAIT_SECONDS = 120


class Steered(NamedTuple):
    task: Task  # the one that got the message
    started: bool  # else its agent gets the message when its next turn starts

    @property
    def sentence(self) -> str:
        does = "has started a new turn with the message" if self.started else "gets the message when it next starts"
        return f"{self.task.label} {does} (task {self.task.id})."


def steer(context: Context, word: str, message: str, only: bool = False, seconds: float = WAIT_SECONDS) -> Steered:
    """Stop a turn, and return when the next has started with `message`.

    `word` is a zc instance or the start of an id. With `only` it is that one task, and not its gate or pipeline.
    """
    bus = context.bus
    launch.check_prompt(message, "The message")
    reconcile(context)
    named = _named(context, word)
    task = named if only else _author_turn(context, named)
    _check(context, task)
    number = bus.tasks.steers.add(task.id, message)
    if number is None:
        raise _too_late(context, named)

    def settled() -> bool:
        now = bus.tasks.peek(task.id)
        idle = now.status is Status.QUEUED or now.run.resets_at
        return bool(idle) or bus.tasks.steers.count_delivered(task.id) >= number

    def pause(seconds: float, _: object) -> bool:
        time.sleep(seconds)
        return not settled()

    tasks.wait_for(context, [task.id], seconds, pause=pause, whole_flows=False)
    task = bus.tasks.get(task.id)
    started = bus.tasks.steers.count_delivered(task.id) >= number
    if task.status.final and not started:
        raise _too_late(context, named)
    return Steered(task, started)


def _named(context: Context, word: str) -> Task:
    bus, key = context.bus, instance_names.in_use(context, word)
    turns = [task for task in bus.instances.tasks(context.project) if task.turn.instance == key]
    if turns:
        return next((task for task in turns if not task.status.final), None) or _in_its_gate(bus, turns[-1])
    task = bus.tasks.peek(bus.tasks.resolve(word))
    while task.status.final and not task.step.flow_id and (follower := bus.tasks.follower(task.id)):
        task = follower
    return task


def _in_its_gate(bus: Bus, last: Task) -> Task:
    """The gate that is at work in the worktree of an instance, else its `last` turn."""
    steps = (each for each in bus.tasks.supervised() if last.turn.project and each.cwd == last.cwd)
    primary_id = next(filter(None, (each.step.parent_task_id for each in steps)), None)
    return bus.tasks.peek(primary_id) if primary_id else last


def _author_turn(context: Context, named: Task) -> Task:
    bus, flow_id = context.bus, named.step.flow_id
    if not flow_id or named.target_agent == CHECK or is_reviewer(bus, named):
        return named
    flow = bus.flows.peek(flow_id)
    whole = named.step.stands_for_flow and flow.kind is FlowKind.PIPELINE
    turns = [
        each
        for each in bus.tasks.of_flow(flow_id)
        if whole or named.id in (each.id, each.step.parent_task_id)
        if not (each.status.final or each.target_agent == CHECK or is_reviewer(bus, each))
        if not (whole and each.step.held)
    ]
    if len(turns) > 1:
        choices = ", ".join(f"{each.id} ({each.label})" for each in turns)
        raise TrinityError(f"Several agents are at work: {choices}. Name one: `trinity steer --only ID MESSAGE`.")
    if not turns and not flow.finished_at and named.step.stands_for_flow:
        wait, go_on = outcome.command(context, "wait", named.id), outcome.command(context, "continue", named.id)
        raise TrinityError(
            f"No author is at work in this {flow.kind.value} just now. Run `{wait}`, then `{go_on} MESSAGE`."
        )
    return turns[0] if turns else named


def _check(context: Context, task: Task) -> None:
    bus = context.bus
    if task.target_agent == CHECK or is_reviewer(bus, task):
        what = "a check" if task.target_agent == CHECK else "a reviewer, whose verdict has to be its own"
        raise TrinityError(f"Task {task.id} is {what}, so it cannot be steered. Steer the author, or cancel it.")
    if (caller := lineage.caller()) and not _descends_from(bus, task, caller.task_id):
        raise TrinityError(f"Refused: a task may steer only what it started, and task {task.id} is not that.")
    # Such a task may have more rights than its machine gives to others.
    if not (bus.owns(task) or task.owner.mapped_from or task.status.final):
        raise TrinityError(f"Task {task.id} is another machine's own. Steer it on {task.owner.host or 'that one'}.")


def _descends_from(bus: Bus, task: Task, ancestor: str | None) -> bool:
    family = bus.tasks.family(task.origin.root_id) if task.origin.root_id else []
    parents, parent = {each.id: each.origin.spawned_by for each in family}, task.origin.spawned_by
    while parent and parent != ancestor:
        parent = parents.pop(parent, None)
    return parent is not None


def _too_late(context: Context, task: Task) -> TrinityError:
    step = outcome.command(context, "continue", task.id)
    return TrinityError(f"The turn has ended, so its agent did not get the message. Run `{step} MESSAGE`.")
