"""Running a queued task under a detached supervisor, for a caller that must be free to go away."""

from __future__ import annotations

import os
from contextlib import ExitStack

from trinity.errors import TrinityError
from trinity.flows import launch, worker
from trinity.flows.context import Context
from trinity.flows.order import Order
from trinity.flows.settle import reconcile
from trinity.flows.terms import with_terms
from trinity.runner import files, liveness


def take(context: Context, agent: str, task_id: str | None = None) -> str | None:
    """Take the agent's oldest waiting task, or that one, from the workers' queue. Returns its id, if there is one."""
    bus, role = context.bus, worker.role(context, agent)
    reconcile(bus)
    if task_id and (owner := bus.tasks.peek(task_id).target_agent) not in role.names:
        raise TrinityError(f"Task {task_id} is for {owner}, not for {agent}. Name that agent.")
    with ExitStack() as held:
        with bus.transaction():
            found = bus.queue.next(role.names, task_id, role.folder)
            if found is None:
                return None
            task = with_terms(bus.tasks.peek(found), role.provider, role.registry)
            output_file = files.output_file(task.id, task.instance or task.target_agent)
            lock = liveness.hold(output_file)
            held.callback(os.close, lock)
            bus.queue.assign(task._replace(output_file=output_file, capped=True))
        cap = role.registry.config.max_parallel
        launch.hand_over(bus, Order(bus.location, task.id, output_file, role.provider, cap, lock))
    return task.id
