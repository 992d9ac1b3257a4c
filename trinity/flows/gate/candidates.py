"""The state of a gate's flow: one candidate, or several that each have the same task."""

from __future__ import annotations

from dataclasses import dataclass

from trinity.checks.rule import Judgement
from trinity.errors import StorageError, TrinityError
from trinity.flows.context import FlowContext, Step
from trinity.flows.gate import check_runs, evidence
from trinity.flows.gate.gate import Gate, Move
from trinity.flows.gate.states import Checks
from trinity.model import FlowResult
from trinity.text import one_line


@dataclass(frozen=True)
class Candidates:
    gates: tuple[Gate, ...]

    def advance(self, ctx: FlowContext) -> Step:
        if all(gate.ended for gate in self.gates):
            return self._finish(ctx)
        # One at a time, so that a step holds no more tasks than one panel.
        for position, gate in enumerate(self.gates):
            moved, runs = _advance(gate, ctx)
            if moved != gate:
                return Step(Candidates((*self.gates[:position], moved, *self.gates[position + 1 :])), runs)
        return Step(self)

    def give_up(self, ctx: FlowContext, cause: str) -> Step:
        return Candidates(tuple(gate.stopped(ctx, cause) for gate in self.gates))._finish(ctx)

    def publish(self, ctx: FlowContext) -> None:
        bus = ctx.bus
        for gate in self.gates:
            primary, found = bus.tasks.peek(gate.primary_id), evidence.of(gate)
            if found and found != primary.gate._replace(gate_updated_at=None):
                bus.tasks.record_evidence(primary.id, found)
                if gate.ended:
                    reason = one_line(found.acceptance_reason or "")
                    text = f"The gate of task {primary.id} says {found.acceptance_status}: {reason}"
                    bus.messages.add("trinity", primary.source_agent, text, primary.id)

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


def _rank(gate: Gate) -> tuple[object, ...]:
    """Accepted before held, then by what the tests show, then by score, then by the smaller diff.

    More tests are not better evidence, so it only counts whether one went from failing to passing.
    """
    this = gate.round
    found = this.tests or Judgement()
    shown = len(found.new) + len(found.old) + len(found.known), not found.fixed, bool(found.changed or found.flaky)
    return not gate.accepted_at, this.checks is not Checks.HELD, shown, -(this.score or 0), this.lines_changed


def _advance(gate: Gate, ctx: FlowContext) -> Move:
    try:
        return gate.advance(ctx)
    except StorageError:
        raise
    except (TrinityError, OSError) as error:  # the other candidates go on
        return gate.stopped(ctx, one_line(str(error), 500)), ()
