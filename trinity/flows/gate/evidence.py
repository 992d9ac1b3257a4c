"""What a gate's state says, in words and as the evidence on its primary task."""

from __future__ import annotations

import json
from dataclasses import asdict

from trinity.agents import cli_string
from trinity.changes.losses import named
from trinity.flows.gate.gate import Gate
from trinity.flows.gate.rounds import Round
from trinity.flows.gate.states import Checks, Review, Work
from trinity.model import Evidence, FlowResult
from trinity.text import one_line, storable


def of(gate: Gate) -> Evidence | None:
    """None between a round's end and what follows it, so that the bus never shows a state that will not last."""
    this = gate.round
    if this.row.result is not FlowResult.PENDING and not gate.ended:
        return None
    reviewed = next((each.panel for each in reversed(gate.rounds) if each.panel), None)
    return Evidence(
        review_task_id=reviewed.reviewers[0].task_id if reviewed else None,
        gate_status=this.row.gate_status,
        verification_json=json.dumps(verification(this)),
        acceptance_status=this.row.acceptance_status,
        acceptance_reason=reason(gate),
        accepted_at=gate.accepted_at,
    )


def reason(gate: Gate) -> str:
    this = gate.round
    if this.row.result is FlowResult.PENDING:
        if this.work is Work.PENDING:
            return f"fix round {gate.fixes} is not complete" if gate.fixes else "primary task is not complete"
        return "the review is not complete" if this.review is Review.PENDING else "the checks are not complete"
    parts = _merits(gate) if this.row.result is FlowResult.PASSED else [this.note]
    if this.question is not None:
        parts.append(f"the agent stopped to ask: {one_line(this.question, 500)}")
    if (left := gate.workspace.unaccepted) and this.tree != gate.workspace.before:
        where = f" in {one_line(', '.join(left.paths))}" if left.paths else ""
        keep = "" if this.row.result is FlowResult.PASSED else ", unless you undo it or commit it"
        parts.append(f"what task {left.task_id} left unaccepted{where} counts as part of this change{keep}")
    parts += (each[0].lower() + each[1:] for each in this.losses)
    if this.undone and not this.losses:
        undone = one_line(", ".join(this.undone))
        parts.append(f"the agent undid your uncommitted edits to {undone}, which {this.patch_file} holds")
    if gate.workspace.left_behind:
        parts.append(
            f"your uncommitted edits to {named(gate.workspace.left_behind)} were left behind, out of the worktree"
        )
    return storable("; ".join([*(part.rstrip(".") for part in parts[:-1]), parts[-1]]))


def _merits(gate: Gate) -> list[str]:
    plan = gate.plan
    checks = [f"`{cli_string.masked(command.text)}`" for command in plan.commands] + [
        "the verifier"
    ] * plan.has_verifier
    unreviewed = (
        "the route asks for no review" if gate.round.changed else "nothing was changed, so nothing was reviewed"
    )
    return [
        f"the review passed (score {gate.round.score or 0:.1f})" if gate.round.panel else unreviewed,
        *([f"{' and '.join(checks)} passed"] if checks else []),
        *([] if plan.commands else ["no project check ran"]),
    ]


def verification(this: Round) -> dict[str, object]:
    status = {Checks.PASSED: "passed", Checks.HELD: "passed", Checks.PENDING: "skipped"}.get(this.checks, "failed")
    checks = [{name: value for name, value in asdict(each).items() if name != "broken"} for each in this.checked]
    why = {"reason": "the gate has not got to the end of its checks"} if this.checks is Checks.PENDING else {}
    return {"status": status, "checks": checks, "tree": this.tree, "changed": this.changed, **why}
