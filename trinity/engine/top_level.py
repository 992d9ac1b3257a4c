"""Which work is the user's own: not a step of a flow, nor dispatched by an agent, nor one of Trinity's own runs."""

from __future__ import annotations

from collections.abc import Sequence

from trinity.bus.store import Bus
from trinity.config import notify
from trinity.errors import ConfigError
from trinity.model import CHECK, Flow, FlowKind, Task


def is_users(task: Task) -> bool:
    return not (task.step.flow_id or task.origin.depth or task.target_agent == CHECK or task.source_agent == "doctor")


def expect_ends(bus: Bus, tasks: Sequence[Task], flow: Flow | None) -> None:
    """Note that the user is to be told of their end. Call it in the transaction that puts them on the bus."""
    try:
        command = notify.load()
    except ConfigError:
        if not flow:  # work that has begun goes on
            raise
        return
    if command:
        flow_ids = {flow.id if flow else None, *(task.step.flow_id for task in tasks)}
        flows = [bus.flows.peek(each) for each in flow_ids if each]
        theirs = (each.id for each in flows if each.caller_depth is None and each.kind is not FlowKind.LANDING)
        for work_id in (*(task.id for task in tasks if is_users(task)), *theirs):
            bus.notices.expect(work_id)
