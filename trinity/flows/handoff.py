"""Running a queued task under a detached supervisor, for a caller that must be free to go away."""

from __future__ import annotations

from contextlib import ExitStack

from trinity.errors import TrinityError
from trinity.flows import claiming, launch
from trinity.flows.context import Context
from trinity.flows.order import Order
from trinity.flows.settle import reconcile
from trinity.model import Task


def take(context: Context, agent: str, task_id: str | None = None) -> str | None:
    """Take the agent's oldest waiting task, or that one, from the workers' queue. Returns its id, if there is one."""
    bus, role = context.bus, claiming.role(context, agent)
    reconcile(bus)
    if task_id and (owner := bus.tasks.peek(task_id).target_agent) not in role.names:
        raise TrinityError(f"Task {task_id} is for {owner}, not for {agent}. Name that agent.")

    def assign(task: Task) -> Task | None:
        return task if bus.tasks.assign(task._replace(capped=True)) else None

    with ExitStack() as held:
        claim = claiming.claim(bus, role, task_id, assign, held)
        if claim is None:
            return None
        launch.hand_over(
            bus, Order(bus.opener, claim.task, role.provider, role.registry.config.max_parallel, claim.lock)
        )
    return claim.task.id
