"""Routing, with this project's agents and what the bus knows of their quotas."""

from __future__ import annotations

from datetime import timedelta

from trinity.agents import routes
from trinity.agents.registry import identity
from trinity.agents.router import Route, Router
from trinity.flows.context import Context
from trinity.model import Status, age, moment, now


def route(context: Context, text: str, task_type: str | None = None, previous: str | None = None) -> Route:
    router = Router(routes.load(context.routes), context.registry.routable(), cooling(context))
    found = router.route(text, task_type or None, previous or None)
    if not context.registry.find(found.agent):
        raise context.registry.unknown(found.agent, f"agent in the route for {found.task_type}")
    return found


def cooling(context: Context) -> dict[str, float]:
    """The seconds for which each agent is still passed over. A run that it has completed since ends that."""
    seconds, tasks = context.registry.config.quota_cooldown, context.bus.tasks
    since = (moment(now()) - timedelta(seconds=seconds)).isoformat(timespec="microseconds")
    left = {}
    for agent, failed_at in tasks.out_of_quota(since).items():
        last = tasks.last_run(agent)
        if not (last and last.status is Status.COMPLETED and (last.started_at or "") > failed_at):
            left[identity(agent)] = seconds - age(failed_at)
    return left
