"""Reading where a gate has got to."""

from __future__ import annotations

import json
import os
from typing import NamedTuple, Protocol, runtime_checkable

from trinity.bus.store import Bus
from trinity.engine import outcome
from trinity.engine.task_json import task_json
from trinity.flows import stored
from trinity.flows.context import FlowState
from trinity.flows.gate.candidates import Candidates
from trinity.flows.gate.checking import commands_of
from trinity.flows.gate.evidence import reason, verification
from trinity.flows.gate.gate import Gate
from trinity.flows.gate.rounds import Round
from trinity.flows.panel.directory import spent
from trinity.model import CHECK, Flow, FlowKind, Task


@runtime_checkable
class _WithGates(Protocol):
    """The state of a gate's flow, or of a plan's."""

    @property
    def gates(self) -> tuple[Gate, ...]: ...


class FoundGate(NamedTuple):
    flow: Flow
    candidates: Candidates
    gate: Gate


class CandidateRow(NamedTuple):
    """One line of the comparison of candidates."""

    agent: str
    task_id: str
    outcome: str
    acceptance_status: str
    reason: str
    checks: str
    score: float | None
    lines_changed: int
    seconds: float  # that its author worked
    cost_usd: float | None  # of its author and its reviewers
    worktree: str | None


def gate_of(bus: Bus, task_id: str, as_step: bool = False) -> FoundGate | None:
    """The gate whose primary task this is. A plan's first task stands for the plan, unless it is meant `as_step`."""
    step = bus.tasks.peek(task_id).step
    flow = bus.flows.get(step.flow_id) if step.flow_id else None
    if flow is None or (flow.kind is FlowKind.PIPELINE and step.stands_for_flow and not as_step):
        return None
    state = stored.state_of(flow)
    gate = next((each for each in gates_in(state) if each.primary_id == task_id), None)
    return FoundGate(flow, state if isinstance(state, Candidates) else Candidates((gate,)), gate) if gate else None


def gates_in(state: FlowState) -> tuple[Gate, ...]:
    return state.gates if isinstance(state, _WithGates) else ()


def undone_edits(flow: Flow) -> list[str]:
    """The patches that hold edits of the user's which an agent undid, as long as the user leaves them there."""
    rounds = [gate.round for gate in gates_in(stored.state_of(flow))] if flow.kind is FlowKind.GATE else []
    patches = (each.patch_file for each in rounds if each.undone and not each.losses)
    return [patch for patch in patches if patch and os.path.exists(patch)]


def scores(bus: Bus, found: FoundGate) -> list[CandidateRow]:
    """A row for each candidate, the best first."""
    tasks = bus.tasks.of_flow(found.flow.id)
    return [
        _score(bus, gate, [task for task in tasks if gate.primary_id in (task.id, task.step.parent_task_id)])
        for gate in found.candidates.ranking
    ]


def _score(bus: Bus, gate: Gate, tasks: list[Task]) -> CandidateRow:
    this, turns = gate.round, {each.task_id for each in gate.rounds}
    checks = str(verification(this)["status"])
    return CandidateRow(
        gate.plan.author.name,
        gate.primary_id,
        outcome.of(bus, tasks[0]).verdict.value,
        tasks[0].gate.acceptance_status or "",
        reason(gate),
        "none" if checks == "passed" and not commands_of(gate.plan, this) else checks,
        this.score,
        this.lines_changed,
        round(sum(task.elapsed for task in tasks if task.id in turns), 1),
        spent([task for task in tasks if task.target_agent != CHECK]).cost_usd,
        _worktree(gate),
    )


def _worktree(gate: Gate) -> str | None:
    return gate.workspace.root if gate.workspace.in_worktree and os.path.isdir(gate.workspace.root) else None


def round_json(this: Round) -> dict[str, object]:
    return {
        "task_id": this.task_id,
        "work": this.work.value,
        "review": this.review.value if this.reached_review else "skipped",
        "score": this.score,
        "open": list(this.open_findings),
        "review_dir": this.panel.directory if this.panel else None,
        "reviewers": [reviewer.member.name for reviewer in this.panel.reviewers] if this.panel else [],
        "verification": verification(this),
        "lines_changed": this.lines_changed,
        "note": this.note or None,
    }


def flow_json(bus: Bus, found: FoundGate) -> dict[str, object]:
    """The gate of the best candidate, and for several how they compare."""
    gate = found.candidates.ranking[0]
    primary = bus.tasks.get(gate.primary_id)
    review = bus.tasks.get(primary.gate.review_task_id) if primary.gate.review_task_id else None
    shown: dict[str, object] = {
        "outcome": outcome.of(bus, primary).verdict.value,
        "route": json.loads(primary.route_json or "null"),
        "primary_task": task_json(primary, bus=bus),
        "review_route": json.loads(gate.plan.review_route or "null") if review else None,
        "review_task": task_json(review, bus, ["prompt"]) if review else None,
        "verification": json.loads(primary.gate.verification_json or "null"),
        "gate_status": primary.gate.gate_status,
        "acceptance_status": primary.gate.acceptance_status,
        "acceptance_reason": primary.gate.acceptance_reason,
        "accepted_at": primary.gate.accepted_at,
        "open": list(gate.round.open_findings),
        "rounds": [round_json(each) for each in gate.history],
        "worktree": _worktree(gate),
        "left_behind": list(gate.workspace.left_behind),
    }
    if len(found.candidates.gates) > 1:
        shown["candidates"] = [each._asdict() for each in scores(bus, found)]
        best = {"agent": gate.plan.author.name, "task_id": gate.primary_id}
        shown["winner"] = best if gate.accepted_at and found.flow.finished_at else None
    return shown
