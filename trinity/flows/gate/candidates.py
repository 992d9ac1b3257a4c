"""The state of a gate's flow: one candidate, or several that each have the same task."""

from __future__ import annotations

from dataclasses import dataclass

from trinity.errors import StorageError, TrinityError
from trinity.flows.context import FlowContext, Step
from trinity.flows.gate import evidence
from trinity.flows.gate.gate import Gate, Move
from trinity.model import FlowResult
from trinity.text import one_line


@dataclass(frozen=True)
class Candidates:
    gates: tuple[Gate, ...]

    def advance(self, ctx: FlowContext) -> Step:
        if all(gate.ended for gate in self.gates):
            return self._finish()
        # One at a time, so that a step holds no more tasks than one panel.
        for position, gate in enumerate(self.gates):
            moved, runs = _advance(gate, ctx)
            if moved != gate:
                return Step(Candidates((*self.gates[:position], moved, *self.gates[position + 1 :])), runs)
        return Step(self)

    def give_up(self, ctx: FlowContext, cause: str) -> Step:
        return Candidates(tuple(gate.stopped(ctx, cause) for gate in self.gates))._finish()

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
        """Accepted candidates first, then by score, then by the smaller diff."""
        return sorted(self.gates, key=lambda it: (not it.accepted_at, -(it.round.score or 0), it.round.lines_changed))

    @property
    def winner(self) -> Gate | None:
        return next((gate for gate in self.ranking if gate.accepted_at), None)

    def _finish(self) -> Step:
        inconclusive = all(gate.round.row.result is FlowResult.INCONCLUSIVE for gate in self.gates)
        otherwise = FlowResult.INCONCLUSIVE if inconclusive else FlowResult.FAILED
        return Step(self, result=FlowResult.PASSED if self.winner else otherwise)


def _advance(gate: Gate, ctx: FlowContext) -> Move:
    try:
        return gate.advance(ctx)
    except StorageError:
        raise
    except (TrinityError, OSError) as error:  # the other candidates go on
        return gate.stopped(ctx, one_line(str(error), 500)), ()
