"""The state of a gate's flow: one candidate, or several that each have the same task."""

from __future__ import annotations

from dataclasses import dataclass

from trinity.checks.rule import Judgement
from trinity.engine.launch import Run
from trinity.errors import StorageError, TrinityError
from trinity.flows.context import FlowContext, FollowUp, Step
from trinity.flows.gate import check_runs, evidence
from trinity.flows.gate.gate import Gate, Move
from trinity.flows.gate.states import TABLE, Checks
from trinity.model import Evidence, FlowResult
from trinity.text import one_line

_UNDER_WAY = {row.acceptance_status for row in TABLE if row.result is FlowResult.PENDING}


@dataclass(frozen=True)
class Candidates:
    gates: tuple[Gate, ...]

    def advance(self, ctx: FlowContext) -> Step:
        if all(gate.ended for gate in self.gates):
            return self._finish(ctx)
        # One at a time, so that a step holds no more tasks than one panel.
        for position, gate in enumerate(self.gates):
            moved, runs = advance(gate, ctx)
            if moved != gate:
                return Step(Candidates((*self.gates[:position], moved, *self.gates[position + 1 :])), runs)
        return Step(self)

    def give_up(self, ctx: FlowContext, cause: str) -> Step:
        return Candidates(tuple(gate.stopped(ctx, cause) for gate in self.gates))._finish(ctx)

    def publish(self, ctx: FlowContext) -> None:
        for gate in self.gates:
            record(ctx, gate.primary_id, evidence.of(gate))

    def continued(self, ctx: FlowContext, follow_up: FollowUp) -> Step:
        """The candidate that was named goes on. Without a message or another agent, so does any without a verdict."""
        from trinity.flows.gate import continuing  # every step of a gate loads this module

        named_ids = follow_up.task_id, ctx.bus.tasks.peek(follow_up.task_id).step.parent_task_id
        named = next((gate for gate in self.gates if gate.primary_id in named_ids), self.gates[0])
        gates, runs, refusals = [], list[Run](), {}
        for gate in self.gates:
            gate = gate if gate.ended else gate.stopped(ctx, ctx.flow.stopped or "it was stopped")
            others_too = not (follow_up.message or follow_up.agent) and continuing.was_interrupted(gate)
            try:
                if gate.primary_id == named.primary_id or others_too:
                    gate, started = continuing.continued(ctx, gate, follow_up)
                    runs += started
            except StorageError:
                raise
            except TrinityError as error:
                refusals[gate.primary_id] = error
            gates.append(gate)
        if all(gate.ended for gate in gates):
            raise refusals[named.primary_id]
        return Step(Candidates(tuple(gates)), runs)

    @property
    def ranking(self) -> list[Gate]:
        return sorted(self.gates, key=_rank)

    @property
    def winner(self) -> Gate | None:
        return next((gate for gate in self.ranking if gate.accepted_at), None)

    def _finish(self, ctx: FlowContext) -> Step:
        for gate in self.gates:
            check_runs.delete_copy(ctx, gate.primary_id)
        inconclusive = all(gate.round.row.result is FlowResult.INCONCLUSIVE for gate in self.gates)
        held = any(gate.round.checks is Checks.HELD for gate in self.gates)
        otherwise = FlowResult.INCONCLUSIVE if inconclusive or held else FlowResult.FAILED
        return Step(self, result=FlowResult.PASSED if self.winner else otherwise)


def record(ctx: FlowContext, primary_id: str, found: Evidence | None) -> None:
    """Put a gate's evidence on its primary task, and tell whoever asked if that is its verdict."""
    bus, primary = ctx.bus, ctx.bus.tasks.peek(primary_id)
    if found and found != primary.gate._replace(gate_updated_at=None):
        bus.tasks.record_evidence(primary.id, found)
        if found.acceptance_status not in _UNDER_WAY:
            reason = one_line(found.acceptance_reason or "")
            text = f"The gate of task {primary.id} says {found.acceptance_status}: {reason}"
            bus.messages.add("trinity", primary.source_agent, text, primary.id)


def _rank(gate: Gate) -> tuple[object, ...]:
    """Accepted before held, then by what the tests show, then by score, then by the smaller diff.

    More tests are not better evidence, so it only counts whether one went from failing to passing.
    """
    this = gate.round
    found = this.tests or Judgement()
    shown = len(found.new) + len(found.old) + len(found.known), not found.fixed, bool(found.changed or found.flaky)
    return not gate.accepted_at, this.checks is not Checks.HELD, shown, -(this.score or 0), this.lines_changed


def advance(gate: Gate, ctx: FlowContext) -> Move:
    try:
        return gate.advance(ctx)
    except StorageError:
        raise
    except (TrinityError, OSError) as error:  # the flow's other gates go on
        return gate.stopped(ctx, one_line(str(error), 500)), ()
