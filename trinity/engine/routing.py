"""Routing, with this project's agents and what the bus knows of their quotas."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from trinity.agents import routes
from trinity.agents.provider import Style
from trinity.agents.registry import PEOPLE
from trinity.agents.router import REVIEW_TYPES, Demands, Route, Router
from trinity.engine.context import Context
from trinity.errors import TrinityError
from trinity.model import Status, age, ago, identity


def kind_of(context: Context, text: str, task_type: str | None = None) -> str:
    return Router(routes.load(context.routes), ()).classify(text, task_type or None)[0]


def demands(context: Context, text: str, task_type: str | None = None) -> Demands:
    return Router(routes.load(context.routes), ()).demands(text, task_type or None)


def route(
    context: Context, text: str, task_type: str | None = None, previous: str | None = None, source: str | None = None
) -> Route:
    """An agent that asks for a review without naming the author, the `source`, is taken to be the author."""
    registry, table = context.registry, routes.load(context.routes)
    if previous and not (
        previous in (*PEOPLE, *table.opposites)
        or registry.find(previous)
        or context.bus.messages.has_taken_part(previous)
    ):
        raise registry.unknown(previous, "previous agent")
    router = Router(table, registry.routable(), cooling(context))
    if (
        not previous
        and source
        and registry.find(source)
        and router.classify(text, task_type or None)[0] in REVIEW_TYPES
    ):
        previous = source
    found = router.route(text, task_type or None, previous or None)
    if not context.registry.find(found.agent):
        raise context.registry.unknown(found.agent, f"agent in the route for {found.task_type}")
    return found


def reviewer(context: Context, author: str, rivals: Sequence[str]) -> Route:
    """Scores compare best when they come from someone who is not in the running, if there is anyone else."""
    outsiders = [each for each in context.registry.routable() if identity(each.name) not in map(identity, rivals)]
    if rivals[1:] and any(each.style is not Style.MOCK and not each.obstacle for each in outsiders):
        with suppress(TrinityError):
            return Router(routes.load(context.routes), outsiders, cooling(context)).route("", "code_review", author)
    return route(context, "", "code_review", author)


def cooling(context: Context) -> dict[str, float]:
    """The seconds for which each agent is still passed over. A run that it has completed since ends that."""
    seconds, tasks = context.registry.config.quota_cooldown, context.bus.tasks
    left = {}
    for agent, failed_at in tasks.out_of_quota(ago(seconds)).items():
        last = tasks.last_run(agent)
        if not (last and last.status is Status.COMPLETED and (last.times.started_at or "") > failed_at):
            left[identity(agent)] = seconds - age(failed_at)
    return left
