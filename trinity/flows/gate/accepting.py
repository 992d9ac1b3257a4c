"""A person's decision on work that the gate held."""

from __future__ import annotations

import fcntl
from dataclasses import replace

from trinity.checks.memory import KnownFailures
from trinity.config import jsonfile
from trinity.engine import tasks
from trinity.engine.context import Context
from trinity.errors import TrinityError
from trinity.flows import steps, stored
from trinity.flows.context import FlowContext
from trinity.flows.gate import evidence
from trinity.flows.gate.candidates import Candidates
from trinity.flows.gate.gate import Gate
from trinity.flows.gate.states import Checks
from trinity.flows.landing.state import Landing
from trinity.flows.pipeline.plan import Plan
from trinity.model import Flow, FlowResult, Task, Trigger, now
from trinity.runner import rights
from trinity.text import one_line, storable

MOST_WHY = 2000


def accept(context: Context, task_id: str, why: str) -> Task:
    """Accept held work, and return the task that was named. Its old failures become known failures of the project."""
    rights.only_the_user("accept held work")
    if not why.strip() or len(why) > MOST_WHY:
        raise TrinityError(f"--why must give your reason, in up to {MOST_WHY} characters. It is recorded in the proof.")
    bus, task = context.bus, tasks.status(context, task_id)
    with jsonfile.flocked(_held(context, task)[0].folder, fcntl.LOCK_EX):
        flow, state, gate = _held(context, task)
        rounds = (*gate.rounds[:-1], replace(gate.round, checks=Checks.PASSED))
        accepted = replace(gate, rounds=rounds, accepted_at=now(), decision=storable(one_line(why, MOST_WHY)))
        ctx = FlowContext(context.for_flow(flow), flow)
        if isinstance(state, Candidates):
            state = Candidates(tuple(accepted if each is gate else each for each in state.gates))
        else:
            state = state.with_accepted(ctx, accepted)
        KnownFailures(ctx.project).add(gate.round.tests.old if gate.round.tests else ())
        result = flow.result if isinstance(state, Plan) else FlowResult.PASSED  # a plan has more to do
        with bus.transaction():
            bus.flows.accept(flow, stored.encode(flow.kind, state), result)
            state.publish(ctx)
    if not flow.finished_at:
        steps.advance(context, flow.id, Trigger.STEP_ENDED)
    return bus.tasks.get(task.id)


def _held(context: Context, task: Task) -> tuple[Flow, Candidates | Plan | Landing, Gate]:
    flow = context.bus.flows.get(task.step.flow_id) if task.step.flow_id else None
    state = stored.state_of(flow) if flow else None
    gate = None
    if isinstance(state, Plan):
        gate = _of_plan(state, task)
    elif isinstance(state, Landing):
        gate = state.joining.gate
    elif isinstance(state, Candidates):
        gate = next((each for each in state.gates if each.primary_id == task.id), None)
    if not (flow and gate and isinstance(state, (Plan, Candidates, Landing))):
        raise TrinityError(f"Task {task.id} did not go through the gate, so there is nothing to accept.")
    if not context.bus.owns(flow):
        raise TrinityError(f"The gate of task {task.id} ran on another machine. Accept it there.")
    if not (flow.finished_at or (isinstance(state, Plan) and gate.ended)):
        raise TrinityError(f"The gate of task {task.id} has not ended. Wait for it with `trinity wait {task.id}`.")
    if gate.accepted_at:
        raise TrinityError(f"Task {task.id} is already accepted.")
    if gate.round.checks is not Checks.HELD:
        why = evidence.reason(gate)
        raise TrinityError(f"Task {task.id} is not held, and a failure or a missing review cannot be accepted: {why}")
    return flow, state, gate


def _of_plan(plan: Plan, task: Task) -> Gate | None:
    """The gate of that step. The plan's own id, if its first step is not held, stands for the one step that is."""
    own = next((step for step in plan.steps if task.id in step.primary_ids), None)
    held = [step for step in plan.steps if step.is_held]
    if task.step.stands_for_flow and held and own not in held:
        if len(held) > 1:
            listed = ", ".join(f"{step.task_id} ({one_line(step.id, 40)})" for step in held)
            raise TrinityError(f"Several steps are held. Accept each by its own task: {listed}.")
        own = held[0]
    return own.last_gate if own else None
