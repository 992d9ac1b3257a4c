"""Ending tasks and flows from their rows alone, as when a machine has left them behind on a shared bus."""

from __future__ import annotations

from trinity.bus.store import Bus
from trinity.model import Evidence, Failure, Flow, FlowKind, Outcome, Result, Status, Task
from trinity.text import one_line


def expire(bus: Bus, task: Task) -> bool:
    """End a task if its lease has run out. Its guard has ended its agent by then."""
    with bus.transaction(exclusive=False):
        if not bus.leases.lapsed(task.id):
            return False
        task = bus.tasks.peek(task.id)
        when = "during" if task.started_at else "before"
        cause = f"{one_line(task.host or 'its machine')} stopped renewing its lease {when} the run."
        cause += task.retry_advice
        return bus.tasks.finish(task.id, Outcome(Status.FAILED, Failure.LOST, f"{task.target_agent} failed: {cause}"))


def write_off(bus: Bus, flow: Flow) -> None:
    """End another machine's flow if nobody there is moving it on."""
    if not bus.leases.deserted(flow.id):
        return
    cause = flow.stopped or f"{one_line(flow.host or 'its machine')} stopped before its next step"
    with bus.transaction():
        if bus.leases.deserted(flow.id):
            end_as_it_stands(bus, flow, cause)


def end_as_it_stands(bus: Bus, flow: Flow, cause: str) -> None:
    """End a flow without its last step. It has then not passed."""
    result = Result.INCONCLUSIVE if flow.kind is FlowKind.PANEL else Result.FAILED
    with bus.transaction():
        if not bus.flows.write_off(flow.id, cause, result):
            return
        for task in bus.tasks.of_flow(flow.id):
            if task.held:
                bus.tasks.finish(task.id, Outcome(Status.CANCELLED))
            if task.fronts and task.gate_status and not task.accepted_at:
                evidence = Evidence(
                    task.review_task_id, task.gate_status, task.verification_json, "blocked", cause, None
                )
                bus.tasks.record_evidence(task.id, evidence)
                bus.messages.add(
                    "trinity", task.source_agent, f"The gate of task {task.id} says blocked: {cause}", task.id
                )
