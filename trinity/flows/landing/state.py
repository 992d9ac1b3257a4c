"""The state of a landing's flow: the checks of one change on the branch's tip, and any fix rounds."""

from __future__ import annotations

from dataclasses import dataclass

from trinity.flows.context import FlowContext, FollowUp, Step
from trinity.flows.gate.gate import Gate
from trinity.flows.gate.rounds import NO_AGENT
from trinity.flows.landing.joining import Joining, JoiningMove
from trinity.model import FlowResult


@dataclass(frozen=True)
class Landing:
    joining: Joining

    def advance(self, ctx: FlowContext) -> Step:
        return _step(self.joining.advance(ctx))

    def give_up(self, ctx: FlowContext, cause: str) -> Step:
        return _step((self.joining.stopped(ctx, cause), ()))

    def continued(self, ctx: FlowContext, follow_up: FollowUp) -> Step:
        return _step(self.joining.continued(ctx, follow_up))

    def with_accepted(self, ctx: FlowContext, gate: Gate) -> Landing:
        return Landing(self.joining.with_accepted(ctx, gate))

    def publish(self, ctx: FlowContext) -> None:
        pass


def _step(move: JoiningMove) -> Step:
    joining, runs = move
    runs = [
        run._replace(task=run.task._replace(step=run.task.step._replace(stands_for_flow=True)))
        if run.task.target_agent == NO_AGENT
        else run
        for run in runs
    ]
    result = FlowResult.PASSED if joining.commit else FlowResult.FAILED if joining.refusal else FlowResult.PENDING
    return Step(Landing(joining), runs, result)
