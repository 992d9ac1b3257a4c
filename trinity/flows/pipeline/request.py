"""Beginning a pipeline, and reading where it has got to."""

from __future__ import annotations

from trinity.bus.store import Bus
from trinity.config import paths
from trinity.engine import dispatch, launch, outcome
from trinity.engine.context import Context
from trinity.engine.dispatch import DispatchRequest
from trinity.errors import SelfDelegationError
from trinity.flows import steps, stored
from trinity.flows.context import FlowContext, Member
from trinity.flows.pipeline import file
from trinity.flows.pipeline.pipeline import Pipeline
from trinity.model import Flow, FlowKind, FlowResult, Task, identity

_OVERALL = {FlowResult.PASSED: "completed", FlowResult.PENDING: "queued"}


def begin(context: Context, path: str, request: DispatchRequest) -> list[Task]:
    """The first steps' tasks. To wait for any of them is to wait for the whole pipeline."""
    context = context.at(request.cwd)
    launch.check_prompt(request.prompt)
    dispatch.check_name("source agent", request.source)
    name, listed = file.load(paths.absolute(path))
    for step in listed:
        dispatch.check_name("task type", step.task_type)
        if identity(step.agent) == identity(request.source):
            raise SelfDelegationError(f"Step {step.id} is for {step.agent}, who asked. Name another agent or source.")
        dispatch.check_target(context, step.agent, request.start)
    cwd = paths.allowed_cwd(context.project)
    members = tuple(Member.of(context, step.agent) for step in listed)
    pipeline = Pipeline(name, request.prompt, request.source, cwd, request.access, request.timeout, listed, members)
    ctx = FlowContext.new(context, FlowKind.PIPELINE, for_workers=not request.start)
    with steps.preparing(ctx):
        return steps.begin(context, [steps.NewFlow(ctx, pipeline.advance(ctx))])


def _state(bus: Bus, task: Task) -> tuple[Flow, Pipeline]:
    flow = bus.flows.get(task.step.flow_id or "")
    state = stored.state_of(flow)
    assert isinstance(state, Pipeline)
    return flow, state


def started_steps(bus: Bus, task: Task) -> list[tuple[str, Task]]:
    """The steps that have been started, in the file's order."""
    _, state = _state(bus, task)
    started = dict(state.started)
    return [(step.id, bus.tasks.get(started[step.id])) for step in state.steps if step.id in started]


def pipeline_json(bus: Bus, task: Task) -> dict[str, object]:
    flow, state = _state(bus, task)
    rows = [
        {"id": step_id, "task_id": each.id, "status": each.status, "result": each.run.result, "error": each.run.error}
        for step_id, each in started_steps(bus, task)
    ]
    return {
        "outcome": outcome.of(bus, task).verdict.value,
        "pipeline_name": state.name,
        "steps": rows,
        "overall_status": _OVERALL.get(flow.result, "failed"),
        **({"reason": flow.stopped} if flow.stopped else {}),
    }
