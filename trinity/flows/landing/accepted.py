"""A change that a gate has accepted, with all that is needed to judge it again on other commits."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from trinity.checks.rule import Judgement
from trinity.flows.context import Member
from trinity.flows.gate import given, turns
from trinity.flows.gate.gate import Gate
from trinity.flows.gate.rounds import Check, GatePlan
from trinity.flows.gate.workspace import IGNORED
from trinity.flows.landing import installed
from trinity.git.store import Store
from trinity.model import Flow, Terms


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
    installed_in: str | None = None  # a worktree with the dependencies that it needs, which the checkout may lack

    def on_terms(self, terms: Terms, author: Member | None = None) -> Accepted:
        """The same change, to be mended on these terms, and by another author if one is named."""
        return replace(self, plan=turns.on_terms(self.plan, terms, author))

    def with_checks(self, more: Iterable[Check]) -> Accepted:
        """The same change, which has to pass these checks too."""
        commands = tuple(dict.fromkeys((*self.plan.commands, *more)))
        if len(commands) == len(set(self.plan.commands)):
            return self
        return replace(self, plan=replace(self.plan, commands=commands), passed=False)


def last_installed(changes: Sequence[Accepted]) -> str | None:
    return next((each.installed_in for each in reversed(changes) if each.installed_in), None)


def of_gate(flow: Flow, gate: Gate) -> Accepted:
    this, workspace = gate.round, gate.workspace
    assert gate.accepted_at and this.frozen
    left_out = tuple(each.path for each in this.frozen.left_out if each.reason != IGNORED)
    tests = this.tests or Judgement()
    reviewers = this.panel.reviewers if this.panel else ()
    store = Store(os.path.join(flow.folder, "store"))
    return Accepted(
        gate.primary_id,
        tuple(dict.fromkeys(each.task_id for each in gate.rounds)),
        store.path,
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
        installed_in=installed.place_of(store, workspace, this.frozen.after),
    )
