"""Routing, with this project's agents and what the bus knows of their quotas."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from trinity.agents import routes
from trinity.agents.provider import Style, agent_of
from trinity.agents.registry import PEOPLE
from trinity.agents.router import REVIEW_TYPES, Demands, Route, Router
from trinity.engine.context import Context
from trinity.errors import TrinityError
from trinity.model import Status, age, ago


def kind_of(context: Context, text: str, task_type: str | None = None) -> str:
    return Router(routes.load(context.routes), ()).classify(text, task_type or None)[0]


def demands(context: Context, text: str, task_type: str | None = None) -> Demands:
    return Router(routes.load(context.routes), ()).demands(text, task_type or None)


def route(
    context: Context, text: str, task_type: str | None = None, previous: str | None = None, source: str | None = None
) -> Route:
    """Choose an agent for `text`. If a review names no `previous` author, the `source` that asks for it is one."""
    registry, table = context.registry, routes.load(context.routes)
    if previous and not (
        previous in (*PEOPLE, *table.opposites)
        or registry.find(previous)
        or context.bus.messages.has_taken_part(previous)
    ):
        raise registry.unknown(previous, "previous agent")
    # An agent that asks for a review of its own work does not want to be told to do it.
    router = Router(table, registry.routable(), _cooldowns(context), author_may_review=bool(previous))
    if not previous and source and registry.find(source):
        previous = source if router.classify(text, task_type or None)[0] in REVIEW_TYPES else None
    found = router.route(text, task_type or None, previous or None)
    if not registry.find(found.agent):
        raise registry.unknown(found.agent, f"agent in the route for {found.task_type}")
    return found


def reviewer(context: Context, author: str, rivals: Sequence[str]) -> Route:
    """Choose a reviewer. Where candidates compete, one that is none of the `rivals` gives fairer scores."""
    outsiders = [each for each in context.registry.routable() if agent_of(each.name) not in map(agent_of, rivals)]
    if rivals[1:] and any(each.style is not Style.MOCK and not each.obstacle for each in outsiders):
        with suppress(TrinityError):
            return Router(routes.load(context.routes), outsiders, _cooldowns(context)).route("", "code_review", author)
    return route(context, "", "code_review", author)


def _cooldowns(context: Context) -> dict[str, float]:
    """For how many more seconds each agent that ran out of quota is skipped, unless it has completed a run since.

    That is until its quota resets, where its CLI said when.
    """
    seconds, tasks = context.registry.config.quota_cooldown, context.bus.tasks
    left = {}
    for agent, (failed_at, resets_at) in tasks.quota_failures(ago(seconds)).items() if seconds else ():
        last = tasks.last_run(agent)
        if not (last and last.status is Status.COMPLETED and (last.times.started_at or "") > failed_at):
            left[agent_of(agent)] = -age(resets_at) if resets_at else seconds - age(failed_at)
    return {agent: wait for agent, wait in left.items() if wait > 0}
