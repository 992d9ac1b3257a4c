"""Reading where a gate has got to."""

from __future__ import annotations

import json
import os

from trinity.bus.store import Bus
from trinity.flows import outcome
from trinity.flows.durable import engine
from trinity.flows.gate.contest import Contest
from trinity.flows.gate.evidence import reason, verification
from trinity.flows.gate.gate import Gate
from trinity.flows.gate.rounds import Round
from trinity.flows.panel.directory import spent
from trinity.flows.shapes import task_json
from trinity.model import CHECK, Flow, FlowKind, Task
from trinity.records import NamedTuple


class Found(NamedTuple):
    flow: Flow
    contest: Contest
    gate: Gate


class Score(NamedTuple):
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


def gate_of(bus: Bus, task_id: str) -> Found | None:
    """The gate whose primary task this is."""
    flow_id = bus.tasks.peek(task_id).flow_id
    flow = bus.flows.get(flow_id) if flow_id else None
    contest = engine.state_of(flow) if flow else None
    if flow is None or not isinstance(contest, Contest):
        return None
    return next((Found(flow, contest, gate) for gate in contest.gates if gate.primary_id == task_id), None)


def undone_edits(flow: Flow) -> list[str]:
    """The patches that hold edits of the user's which an agent undid, as long as the user leaves them there."""
    contest = engine.state_of(flow) if flow.kind is FlowKind.GATE else None
    rounds = [gate.round for gate in contest.gates] if isinstance(contest, Contest) else []
    return [
        each.patch_file
        for each in rounds
        if each.undone and not each.losses and each.patch_file and os.path.exists(each.patch_file)
    ]


def scores(bus: Bus, found: Found) -> list[Score]:
    """Best first."""
    tasks = bus.tasks.of_flow(found.flow.id)
    return [
        _score(bus, gate, [task for task in tasks if gate.primary_id in (task.id, task.parent_task_id)])
        for gate in found.contest.ranking
    ]


def _score(bus: Bus, gate: Gate, tasks: list[Task]) -> Score:
    this, turns = gate.round, {each.task_id for each in gate.rounds}
    checks = str(verification(this)["status"])
    return Score(
        gate.plan.author.name,
        gate.primary_id,
        outcome.of(bus, tasks[0]).verdict.value,
        tasks[0].acceptance_status or "",
        reason(gate),
        "none" if checks == "passed" and not gate.plan.commands else checks,
        this.score,
        this.lines_changed,
        round(sum(task.elapsed for task in tasks if task.id in turns), 1),
        spent([task for task in tasks if task.target_agent != CHECK]).cost_usd,
        gate.site.root if gate.site.in_worktree else None,
    )


def round_json(this: Round) -> dict[str, object]:
    return {
        "task_id": this.task_id,
        "work": this.work.value,
        "review": this.review.value if this.reached_review else "skipped",
        "score": this.score,
        "open": list(this.open_findings),
        "review_dir": this.sitting.directory if this.sitting else None,
        "reviewers": [seat.member.name for seat in this.sitting.seats] if this.sitting else [],
        "verification": verification(this),
        "lines_changed": this.lines_changed,
        "note": this.note or None,
    }


def flow_json(bus: Bus, found: Found) -> dict[str, object]:
    """The gate of the best candidate, and for several how they compare."""
    gate, winner = found.contest.ranking[0], found.contest.winner
    primary = bus.tasks.get(gate.primary_id)
    review = bus.tasks.get(primary.review_task_id) if primary.review_task_id else None
    shown: dict[str, object] = {
        "outcome": outcome.of(bus, primary).verdict.value,
        "route": json.loads(primary.route_json or "null"),
        "primary_task": task_json(primary, bus=bus),
        "review_route": json.loads(gate.plan.review_route or "null") if review else None,
        "review_task": task_json(review, ["prompt"]) if review else None,
        "verification": json.loads(primary.verification_json or "null"),
        "gate_status": primary.gate_status,
        "acceptance_status": primary.acceptance_status,
        "acceptance_reason": primary.acceptance_reason,
        "accepted_at": primary.accepted_at,
        "open": list(gate.round.open_findings),
        "rounds": [round_json(each) for each in gate.history],
        "worktree": gate.site.root if gate.site.in_worktree else None,
        "left_behind": list(gate.site.left_behind),
    }
    if len(found.contest.gates) > 1:
        shown["candidates"] = [each._asdict() for each in scores(bus, found)]
        decided = winner and found.flow.finished_at
        shown["winner"] = (
            {"agent": winner.plan.author.name, "task_id": winner.primary_id} if winner and decided else None
        )
    return shown
