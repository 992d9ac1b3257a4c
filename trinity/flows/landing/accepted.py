"""A change that a gate has accepted, with all that is needed to judge it again on other commits."""

from __future__ import annotations

import os
from collections.abc import Iterable
from dataclasses import dataclass, replace

from trinity.checks.rule import Judgement
from trinity.errors import TrinityError
from trinity.flows.context import Member
from trinity.flows.gate import given
from trinity.flows.gate.gate import Gate
from trinity.flows.gate.rounds import Check, GatePlan
from trinity.flows.gate.workspace import IGNORED
from trinity.model import Flow, Terms, identity


@dataclass(frozen=True)
class Accepted:
    id: str  # of its gate's primary task
    turns: tuple[str, ...]  # its author's tasks, in order
    store: str  # the repository that holds both trees
    before: str
    after: str
    plan: GatePlan
    folder: str  # where its author worked, from the top of the checkout
    reviewers: tuple[str, ...]  # who passed it
    passed: bool  # the plan's checks have passed on `after`, with no other file of the author's beside it
    ruled_on: tuple[str, ...] = ()  # the tests whose change a review or a person has allowed
    left_out: tuple[str, ...] = ()  # files of the author's that no reviewer saw, and no tree holds
    needs: tuple[str, ...] = ()  # the ids of the changes that it builds on
    messages: tuple[str, ...] = ()  # what the user added to the task with `continue`
    instance_agent: str | None = None  # who wrote it, if its gate was given the work of a zc instance

    def on_terms(self, terms: Terms, author: Member | None = None) -> Accepted:
        """The same change, to be mended on these terms, and by another author if one is named."""
        author = author or self.plan.author
        reviewers = self.plan.reviewers.members if self.plan.reviewers else ()
        other = identity(author.name) != identity(self.plan.author.name)
        if other and any(identity(each.name) == identity(author.name) for each in reviewers):
            raise TrinityError(f"{author.name} reviews task {self.id}, and does not review its own work.")
        return replace(self, plan=replace(self.plan, author=author, terms=self.plan.terms.then(terms, other)))

    def with_checks(self, more: Iterable[Check]) -> Accepted:
        """The same change, which has to pass these checks too."""
        commands = tuple(dict.fromkeys((*self.plan.commands, *more)))
        if len(commands) == len(set(self.plan.commands)):
            return self
        return replace(self, plan=replace(self.plan, commands=commands), passed=False)


def of_gate(flow: Flow, gate: Gate) -> Accepted:
    this, workspace = gate.round, gate.workspace
    assert gate.accepted_at and this.frozen
    left_out = tuple(each.path for each in this.frozen.left_out if each.reason != IGNORED)
    tests = this.tests or Judgement()
    reviewers = this.panel.reviewers if this.panel else ()
    return Accepted(
        gate.primary_id,
        tuple(dict.fromkeys(each.task_id for each in gate.rounds)),
        os.path.join(flow.folder, "store"),
        workspace.before,
        this.frozen.after,
        gate.plan,
        os.path.relpath(workspace.cwd, workspace.root),
        tuple(each.member.name for each in reviewers),
        passed=not left_out,
        ruled_on=(*tests.changed, *tests.bent),
        left_out=left_out,
        messages=tuple(each.message for each in gate.rounds if each.message),
        instance_agent=gate.plan.author.name if given.is_instances(gate) else None,
    )
