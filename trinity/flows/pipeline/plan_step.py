"""One step of a plan: its worktree, its gate, and its way onto the plan's branch."""

from __future__ import annotations

import json
from dataclasses import dataclass, replace

from trinity.flows.context import FlowContext, FollowUp
from trinity.flows.gate import evidence, turns
from trinity.flows.gate.gate import Gate
from trinity.flows.gate.rounds import GatePlan
from trinity.flows.gate.states import Checks, Review, Work, look_up
from trinity.flows.gate.workspace import Workspace
from trinity.flows.landing.joining import Joining
from trinity.model import Evidence, FlowResult

NOT_JOINED = "it passed alone, but not with the plan's other work"


@dataclass(frozen=True)
class PlanStep:
    id: str
    task_id: str  # of its first task. It is chosen early, so that a worktree that a kill left half made is found
    plan: GatePlan | None = None  # None if it has no gate
    route: str | None = None  # JSON
    workspace: Workspace | None = None  # of a step without a gate that builds on gated work
    gate: Gate | None = None
    joining: Joining | None = None
    obstacle: str | None = None  # why it could not be started

    @property
    def last_gate(self) -> Gate | None:
        """Its own, or the one that judges it together with the other steps."""
        return (self.joining and self.joining.gate) or self.gate

    @property
    def primary_ids(self) -> tuple[str, ...]:
        return tuple(gate.primary_id for gate in (self.gate, self.last_gate) if gate)

    @property
    def is_held(self) -> bool:
        gate = self.last_gate
        return bool(gate and gate.ended and gate.round.checks is Checks.HELD)

    @property
    def is_joining(self) -> bool:
        return bool(self.joining and not self.joining.ended)

    @property
    def awaits_joining(self) -> bool:
        return bool(self.gate and self.gate.accepted_at and not self.joining)

    @property
    def has_stopped(self) -> bool:
        """Whether its gate or its joining has ended without a pass."""
        if self.joining:
            return bool(self.joining.refusal)
        return bool(self.gate and self.gate.ended and not self.gate.accepted_at)

    @property
    def is_undecided(self) -> bool:
        gate = self.last_gate
        return bool(gate and gate.round.row.result is FlowResult.INCONCLUSIVE)

    def stopped(self, ctx: FlowContext, cause: str) -> PlanStep:
        gate, joining = self.gate and self.gate.stopped(ctx, cause), self.joining and self.joining.stopped(ctx, cause)
        return replace(self, gate=gate, joining=joining)

    def on_terms(self, follow_up: FollowUp) -> PlanStep:
        """What it has not begun yet runs on the follow-up's terms, such as a new budget."""

        def changed(plan: GatePlan) -> GatePlan:
            return turns.on_terms(plan, follow_up.terms)

        if self.joining and self.joining.refusal:
            change = self.joining.change
            return replace(self, joining=replace(self.joining, change=replace(change, plan=changed(change.plan))))
        if self.gate and self.awaits_joining:
            return replace(self, gate=replace(self.gate, plan=changed(self.gate.plan)))
        if self.plan and not self.gate:
            fix_rounds = self.plan.fix_rounds if follow_up.fix_rounds is None else follow_up.fix_rounds
            return replace(self, plan=replace(changed(self.plan), fix_rounds=fix_rounds), obstacle=None)
        return replace(self, obstacle=None)

    def evidence(self, is_due: bool) -> Evidence | None:
        """Its gate's, except that it is not accepted while its joining `is_due`, nor once that is refused."""
        found = evidence.of(self.gate) if self.gate else None
        if not (found and found.accepted_at):
            return found
        if self.joining and self.joining.refusal:
            checks, reason = Checks.FAILED, f"{NOT_JOINED}: {self.joining.refusal}"
            if self.joining.gate:
                found = found._replace(verification_json=json.dumps(evidence.verification(self.joining.gate.round)))
            if self.is_held:
                checks = Checks.HELD
                reason += f"; if that is right, run `trinity accept {self.task_id} --why TEXT`"
        elif is_due:
            checks, reason = Checks.PENDING, "it passed alone, and is being joined to the plan's other work"
        else:
            mended = self.joining and self.joining.was_mended
            more = "; its author then mended it to work with the plan's other work" if mended else ""
            return found._replace(acceptance_reason=f"{found.acceptance_reason}{more}")
        row = look_up(Work.DONE, Review.PASS, checks)
        return found._replace(
            gate_status=row.gate_status,
            acceptance_status=row.acceptance_status,
            acceptance_reason=reason,
            accepted_at=None,
        )
