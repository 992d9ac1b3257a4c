"""Where a pipeline has got to, step by step. It is read from the flow's state and its tasks' rows alone."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from trinity.bus.store import Bus
from trinity.engine import outcome
from trinity.engine.outcome import Verdict
from trinity.flows import stored
from trinity.flows.gate.check_runs import name_of
from trinity.flows.gate.rounds import NO_AGENT
from trinity.flows.gate.states import Checks, Work
from trinity.flows.pipeline import file
from trinity.flows.pipeline.file import PipelineStep
from trinity.flows.pipeline.pipeline import Pipeline
from trinity.flows.pipeline.plan import Plan
from trinity.flows.pipeline.plan_step import PlanStep
from trinity.model import CHECK, Flow, FlowKind, FlowResult, Task, Usage

WAITING, NOT_STARTED = "waiting", "not_started"
_OVERALL = {FlowResult.PASSED: "completed", FlowResult.PENDING: "queued"}


class StepView(NamedTuple):
    id: str
    agent: str
    needs: tuple[str, ...]
    gate: bool
    reviewers: tuple[str, ...] = ()
    task_id: str | None = None
    outcome: str = WAITING  # or that of its task
    detail: str = ""  # what it is doing, or why it has stopped
    seconds: float = 0  # that its agents and checks have run
    cost_usd: float | None = None  # None unless all of its agents have reported theirs
    known_usd: float | None = None  # of those that have


class PlanView(NamedTuple):
    name: str
    steps: tuple[StepView, ...]  # each after those that it needs
    checks: tuple[str, ...] = ()
    branch: str | None = None
    left_behind: tuple[str, ...] = ()
    outcome: str = ""
    sentence: str = ""


def state_of(bus: Bus, task: Task) -> tuple[Flow, Pipeline | Plan] | None:
    """The pipeline that `task` is part of."""
    if not task.step.flow_id or bus.flows.peek(task.step.flow_id).kind is not FlowKind.PIPELINE:
        return None
    flow = bus.flows.get(task.step.flow_id)
    return flow, _state(flow)


def _state(flow: Flow) -> Pipeline | Plan:
    state = stored.state_of(flow)
    assert isinstance(state, (Pipeline, Plan))
    return state


def of_flow(flow: Flow, tasks: Sequence[Task]) -> PlanView:
    return of(_state(flow), tasks, bool(flow.finished_at))


def of_task(bus: Bus, task: Task) -> PlanView | None:
    """The pipeline that `task` stands for."""
    found = state_of(bus, task) if task.step.stands_for_flow else None
    if found is None:
        return None
    flow, state = found
    ended = outcome.of(bus, task)
    shown = of(state, bus.tasks.of_flow(flow.id), bool(flow.finished_at))
    return shown._replace(outcome=ended.verdict.value, sentence=ended.sentence)


def of(state: Pipeline | Plan, tasks: Sequence[Task] = (), ended: bool = False) -> PlanView:
    pipeline, plan = (state.pipeline, state) if isinstance(state, Plan) else (state, None)
    step_ids, last = pipeline.step_ids(tasks), pipeline.task_ids
    rows = []
    for listed in file.in_order(pipeline.steps):
        own = [task for task in tasks if step_ids.get(task.id) == listed.id]
        step = plan.step(listed.id) if plan else PlanStep(listed.id, "")
        row = _row(listed, step, pipeline.member(listed.id).name, own)
        if task := next((each for each in own if each.id == last[listed.id]), None):
            row = _with_outcome(row, step, task, own)
        elif ended or step.obstacle:
            row = row._replace(outcome=NOT_STARTED, detail=step.obstacle or "")
        rows.append(row)
    if plan is None:
        return PlanView(pipeline.name, tuple(rows))
    commands = next(step.plan.commands for step in plan.steps if step.plan)
    return PlanView(pipeline.name, tuple(rows), tuple(map(name_of, commands)), plan.branch, plan.left_behind)


def _row(listed: PipelineStep, step: PlanStep, agent: str, tasks: list[Task]) -> StepView:
    plan = step.last_gate.plan if step.last_gate else step.plan
    reviewers = tuple(each.name for each in plan.reviewers.members) if plan and plan.reviewers else ()
    ran = [task for task in tasks if task.times.started_at]
    usages = [task.run.usage or Usage() for task in ran if task.target_agent not in (CHECK, NO_AGENT)]
    return StepView(listed.id, plan.author.name if plan else agent, listed.needs, listed.gate, reviewers)._replace(
        seconds=round(sum(task.elapsed for task in ran), 1),
        cost_usd=Usage.total(usages).cost_usd,
        known_usd=Usage.total(usages, of_known=True).cost_usd,
    )


def _with_outcome(row: StepView, step: PlanStep, task: Task, tasks: list[Task]) -> StepView:
    found = outcome.of_step(task, tasks)
    verdict, detail = found.verdict, found.sentence
    if found.pending:
        detail = _activity(step) if verdict is Verdict.RUNNING else ""
    elif verdict is Verdict.ACCEPTED:
        detail = "mended to work with the others" if step.joining and step.joining.was_mended else ""
    elif verdict is Verdict.COMPLETED:
        detail = ""
    return row._replace(task_id=task.id, outcome=verdict.value, detail=detail)


def _activity(step: PlanStep) -> str:
    gate = step.last_gate
    if gate is None:
        return ""
    if step.awaits_joining or (step.joining and not gate.fixes):
        return "joining"
    if gate.round.work is Work.PENDING:
        return "mending" if step.joining else f"fix round {gate.fixes}" if gate.fixes else "working"
    return "checks" if gate.round.checks is Checks.PENDING else "review"


def order_json(shown: PlanView) -> dict[str, object]:
    """What a dry run shows. Steps of one `wave` can run side by side."""
    waves = waves_of(shown)
    names = ("id", "agent", "needs", "gate", "reviewers")
    rows = [{**{name: getattr(step, name) for name in names}, "wave": waves[step.id]} for step in shown.steps]
    return {
        "dry_run": True,
        "pipeline_name": shown.name,
        "steps": rows,
        "checks": shown.checks,
        "left_behind": shown.left_behind,
    }


def waves_of(shown: PlanView) -> dict[str, int]:
    waves: dict[str, int] = {}
    for step in shown.steps:
        waves[step.id] = 1 + max((waves[each] for each in step.needs), default=0)
    return waves


def step_json(step: StepView) -> dict[str, object]:
    return {name: value for name, value in step._asdict().items() if name != "known_usd"}


def started_steps(bus: Bus, task: Task) -> list[tuple[str, Task]]:
    """The steps that have been started, in the file's order."""
    found = state_of(bus, task)
    assert found
    pipeline = found[1].pipeline if isinstance(found[1], Plan) else found[1]
    started = pipeline.task_ids
    return [(step.id, bus.tasks.get(started[step.id])) for step in pipeline.steps if step.id in started]


def pipeline_json(bus: Bus, task: Task) -> dict[str, object]:
    started, shown = started_steps(bus, task), of_task(bus, task)  # in this order, so that each started step has a row
    assert shown
    flow, rows = bus.flows.peek(task.step.flow_id or ""), {step.id: step_json(step) for step in shown.steps}
    for step_id, each in started:
        rows[step_id].update(status=each.status, result=each.run.result, error=each.run.error)
        if rows[step_id]["gate"]:
            rows[step_id].update(
                acceptance_status=each.gate.acceptance_status, acceptance_reason=each.gate.acceptance_reason
            )
    return {
        "outcome": shown.outcome,
        "task_id": task.id,
        "pipeline_name": shown.name,
        "steps": [rows.pop(step_id) for step_id, _ in started],
        "not_started": list(rows.values()),
        "branch": shown.branch,
        "left_behind": shown.left_behind,
        "overall_status": _OVERALL.get(flow.result, "failed"),
        **({"reason": flow.stopped} if flow.stopped else {}),
    }
