"""What `orchestrate --pipeline` prints."""

from __future__ import annotations

from trinity.changes.losses import named
from trinity.cli.output import print_json, print_text, wants_json
from trinity.cli.results import next_step, print_results
from trinity.engine import outcome
from trinity.engine.context import Context
from trinity.engine.task_json import task_json
from trinity.flows.gate.request import GateRequest
from trinity.flows.pipeline import request as pipelines
from trinity.flows.pipeline import view
from trinity.flows.pipeline.view import PlanView
from trinity.flows.proof import graph
from trinity.model import Task
from trinity.text import one_line

_GOOD = ("accepted", "completed", "queued", "running")


def print_order(context: Context, path: str, request: GateRequest, as_json: bool) -> None:
    shown = view.of(pipelines.dry_run(context, path, request))
    if wants_json(as_json):
        return print_json(view.order_json(shown))
    checks = f"Checks: {', '.join(shown.checks) or 'none'}. " if any(step.gate for step in shown.steps) else ""
    lines = [one_line(shown.name), "", graph.order_text(shown), "", *_left_behind(shown)]
    return print_text("\n".join([*lines, f"{checks}Nothing was started."]))


def print_pipeline(context: Context, handle: Task, as_json: bool) -> None:
    if wants_json(as_json):
        print_json(view.pipeline_json(context.bus, handle))
    else:
        print_for_people(context, handle)


def print_for_people(context: Context, handle: Task) -> None:
    """The answer of each step without a gate, the graph if there are others, and the outcome."""
    bus = context.bus
    shown = view.of_task(bus, handle)
    assert shown
    gated = {step.id for step in shown.steps if step.gate}
    answers = [
        task._replace(
            turn=task.turn._replace(instance=f"{name} ({task.target_agent})"),
            step=task.step._replace(stands_for_flow=False),
        )
        for name, task in view.started_steps(bus, handle)
        if name not in gated
    ]
    if answers:
        print_results(context, answers)
        print_text("")
    lines = [*_plan_lines(shown)] if gated else []
    lines.append(f"{one_line(shown.name)}: {shown.outcome}. {shown.sentence}")
    print_text("\n".join([*lines, *next_step(context, outcome.of(bus, handle))]))


def print_status(context: Context, handle: Task, as_json: bool) -> None:
    """For `status ID`: the task, and the graph of the pipeline that it stands for."""
    shown = view.of_task(context.bus, handle)
    assert shown
    if wants_json(as_json):
        steps = [*map(view.step_json, shown.steps)]
        return print_json({**task_json(handle, context.bus), "steps": steps, "branch": shown.branch})
    print_text("\n".join([*_plan_lines(shown), ""]))
    return print_results(context, [handle])


def _left_behind(shown: PlanView) -> list[str]:
    return [f"No worktree has your uncommitted edits to {named(shown.left_behind)}."] if shown.left_behind else []


def _plan_lines(shown: PlanView) -> list[str]:
    """A reason is too long for the graph, so it comes after it."""
    stopped = [step for step in shown.steps if step.gate and step.detail and step.outcome not in _GOOD]
    rows = tuple(step._replace(detail="") if step in stopped else step for step in shown.steps)
    reasons = [f"{one_line(step.id, 60)}: {step.detail}\n" for step in stopped]
    branch = [f"Branch: {shown.branch}"] if shown.branch else []
    return [graph.text(shown._replace(steps=rows)), "", *reasons, *_left_behind(shown), *branch]
