"""Ending tasks and flows from their rows alone, as when a machine has left them behind on a shared bus."""

from __future__ import annotations

from trinity.bus.store import Bus
from trinity.model import Failure, Flow, FlowKind, FlowResult, RunResult, Status, Task
from trinity.text import one_line


def expire(bus: Bus, task: Task) -> bool:
    """End a task if its lease has run out. Its guard has ended its agent by then."""
    with bus.transaction(exclusive=False):
        if not bus.leases.expired(task.id):
            return False
        task = bus.tasks.peek(task.id)
        when = "during" if task.times.started_at else "before"
        cause = f"{one_line(task.owner.host or 'its machine')} stopped renewing its lease {when} the run."
        cause += task.retry_advice
        return bus.tasks.finish(task.id, RunResult(Status.FAILED, Failure.LOST, f"{task.target_agent} failed: {cause}"))


def expire_flow(bus: Bus, flow: Flow) -> None:
    """End another machine's flow if that machine has stopped taking its steps."""
    if not bus.leases.flow_expired(flow.id):
        return
    cause = flow.stopped or f"{one_line(flow.host or 'its machine')} stopped before its next step"
    with bus.transaction():
        if bus.leases.flow_expired(flow.id):
            end_as_it_stands(bus, flow, cause)


def end_as_it_stands(bus: Bus, flow: Flow, cause: str) -> None:
    """End a flow without taking its last step. It counts as failed, or for a panel as inconclusive."""
    result = FlowResult.INCONCLUSIVE if flow.kind is FlowKind.PANEL else FlowResult.FAILED
    with bus.transaction():
        if not bus.flows.end_unfinished(flow.id, cause, result):
            return
        for task in bus.tasks.of_flow(flow.id):
            if task.step.held:
                bus.tasks.finish(task.id, RunResult(Status.CANCELLED))
            if task.gate.gate_status and not task.gate.accepted_at:
                blocked = task.gate._replace(acceptance_status="blocked", acceptance_reason=cause)
                bus.tasks.record_evidence(task.id, blocked)
                text = f"The gate of task {task.id} says blocked: {cause}"
                bus.messages.add("trinity", task.source_agent, text, task.id)
