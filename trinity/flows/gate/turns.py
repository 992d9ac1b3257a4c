"""The turns of a gate's author after its first."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from trinity.agents.provider import same_agent
from trinity.engine import follow_up
from trinity.errors import TrinityError
from trinity.flows.context import FlowContext, Member
from trinity.flows.gate.rounds import NO_AGENT, GatePlan, Round
from trinity.flows.panel.members import Reviewers
from trinity.model import FlowStep, Origin, RunResult, Task, Terms, new_id
from trinity.runner import takeover
from trinity.text import storable


def asked(ctx: FlowContext, rounds: Sequence[Round]) -> Task:
    """The primary task, with all that the user has said since as part of its text."""
    primary, messages = ctx.task(rounds[0].task_id), []
    for task_id in dict.fromkeys(each.task_id for each in rounds):
        messages += [each.message for each in rounds if each.message and each.task_id == task_id]
        messages += ctx.bus.tasks.steers.delivered(ctx.task(task_id))
    return primary._replace(prompt=takeover.with_messages(primary.prompt, messages))


def next_turn(ctx: FlowContext, plan: GatePlan, rounds: Sequence[Round], prompt: str) -> Task:
    """A turn of the plan's author, in its own conversation if it has one."""
    earlier = [ctx.task(each.task_id) for each in rounds]
    primary, last = earlier[0], earlier[-1]
    other = last.target_agent != NO_AGENT and not same_agent(last.target_agent, plan.author.name)
    return Task(new_id(), primary.source_agent, "", primary.task_type, storable(prompt), primary.cwd)._replace(
        origin=Origin(primary.origin.depth),
        step=FlowStep(parent_task_id=primary.id),
        run=RunResult(session_id=None if other else follow_up.session_of(earlier)),
        terms=last.terms._replace(allow=()).then(plan.terms, other),
    )


def on_terms(plan: GatePlan, terms: Terms, author: Member | None = None) -> GatePlan:
    """`plan` with the terms of a later call, and any other author. Whoever may write from now on does not judge."""
    other = author.name if author and not same_agent(author.name, plan.author.name) else None
    if reviewers := plan.reviewers:
        writers = [*filter(None, (other, terms.on_quota))]
        check_not_reviewing(reviewers, *writers)
        rest = (each for each in reviewers.confirmers if not any(same_agent(each.name, name) for name in writers))
        reviewers = replace(reviewers, confirmers=tuple(rest))
    return replace(plan, author=author or plan.author, reviewers=reviewers, terms=plan.terms.then(terms, bool(other)))


def check_not_reviewing(reviewers: Reviewers, *agents: str | None) -> None:
    """Refuse to let one of the reviewers take the work over."""
    for agent in filter(None, agents):
        if any(same_agent(each.name, agent) for each in reviewers.members):
            raise TrinityError(f"{agent} reviews this work, and does not review its own work. Name another agent.")
