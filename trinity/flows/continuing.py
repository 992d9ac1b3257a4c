"""`continue`: going on with a task, a gate, a panel or a pipeline that has stopped."""

from __future__ import annotations

from dataclasses import dataclass

from trinity.agents.provider import same_agent
from trinity.engine import budgets, dispatch, follow_up, launch, tasks
from trinity.engine.context import Context
from trinity.errors import SelfDelegationError, TrinityError
from trinity.flows import steps
from trinity.flows.context import FollowUp, Member, check_fix_rounds
from trinity.model import Flow, Task, Terms
from trinity.runner import quota, spending


@dataclass(frozen=True)
class ContinueRequest:
    task_id: str
    message: str | None = None
    agent: str | None = None  # who takes over
    fix_rounds: int | None = None
    terms: Terms = Terms()  # noqa: RUF009


def begin(context: Context, request: ContinueRequest) -> Task:
    """Returns the task to wait for: the handle of a flow, or else the new turn."""
    launch.check_host(starting=False)
    if request.message is not None:
        launch.check_prompt(request.message, "The message")
    check_fix_rounds(request.fix_rounds or 0)
    bus, task = context.bus, tasks.status(context, request.task_id)
    if task.step.flow_id:
        return _flow(context, bus.flows.get(task.step.flow_id), task, request)
    task = follow_up.latest(bus, task)
    _check(context, task, task, task.status.final, task.origin.spawned_by)
    if request.fix_rounds:
        raise TrinityError(f"Task {task.id} has no gate, so it has no fix rounds. `trinity gate` judges its change.")
    _check_budget(context, task, request.terms, task.terms)
    return follow_up.start(context, task, request.message, request.agent, request.terms)


def _flow(context: Context, flow: Flow, task: Task, request: ContinueRequest) -> Task:
    handles = [each for each in context.bus.tasks.of_flow(flow.id) if each.step.stands_for_flow]
    handle = next((each for each in handles if each.id in (task.id, task.step.parent_task_id)), handles[0])
    _check(context, handle, flow, flow.finished_at is not None, flow.caller_id)
    _check_budget(context, handle, request.terms, budgets.of_flow(context.bus, flow.id))
    agent, own = None, context.for_flow(flow)
    if not flow.for_workers:
        check_successor(own, request.terms)
    if request.agent:
        if same_agent(request.agent, handle.source_agent):
            raise SelfDelegationError(f"{request.agent} is the one who asked. Name another agent.")
        dispatch.check_target(own, request.agent, starting=not flow.for_workers)
        agent = Member.of(own, request.agent)
    steps.reopen(context, flow.id, FollowUp(task.id, request.message, agent, request.fix_rounds, request.terms))
    context.tell_user()
    return context.bus.tasks.get(handle.id)


def check_successor(context: Context, terms: Terms) -> None:
    """A flow's later step would only warn of an `--on-quota` that cannot take over."""
    if terms.on_quota and terms.on_quota != quota.WAIT:
        dispatch.check_target(context, terms.on_quota, starting=True)


def _check(context: Context, task: Task, work: Task | Flow, ended: bool, begun_by: str | None) -> None:
    if not ended and task.run.resets_at and not task.status.final:
        raise TrinityError(f"Task {task.id} waits for its quota. To go on now, first run `trinity cancel {task.id}`.")
    if not ended:
        raise TrinityError(
            f"Task {task.id} is still at work. `trinity wait {task.id}` waits for it, and `trinity steer` redirects it."
        )
    if not context.bus.owns(work):
        raise TrinityError(f"Task {task.id} ran on {task.owner.host}, which has its conversation. Continue it there.")
    if (caller := launch.caller()) and (not begun_by or begun_by != caller.task_id):
        raise TrinityError(f"Refused: a task can continue only the work that it began, and {task.id} is not.")


def _check_budget(context: Context, task: Task, asked: Terms, earlier: Terms) -> None:
    if not asked.budget and (spent := spending.exhausted(context.bus, earlier)):
        raise TrinityError(f"Task {task.id} cannot go on, as {spent}. Give it more with --budget.")
