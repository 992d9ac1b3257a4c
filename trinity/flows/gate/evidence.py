"""What a gate's state says, in words and as the evidence on its primary task."""

from __future__ import annotations

import json
from collections.abc import Iterator
from dataclasses import asdict

from trinity.changes.losses import named
from trinity.flows.gate import checking, wording
from trinity.flows.gate.check_runs import name_of
from trinity.flows.gate.gate import Gate
from trinity.flows.gate.rounds import Round
from trinity.flows.gate.states import Checks, Review, Work
from trinity.model import Evidence, FlowResult
from trinity.text import one_line, storable

MOST_LISTED = 50  # tests of each kind in a task's JSON, which a host agent has to read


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
        return "the checks are not complete" if this.checks is Checks.PENDING else "the review is not complete"
    parts = _why_passed(gate) if this.row.result is FlowResult.PASSED else [this.note]
    if this.tests and this.checks in (Checks.PASSED, Checks.HELD) and checking.commands_of(gate.plan, this):
        parts += wording.facts(this.tests, this.cleared)
    if gate.plan.reviewers and this.panel:
        parts += (each[0].lower() + each[1:] for each in gate.plan.reviewers.notes)
    parts += [*gate.takeovers, *_not_shown(gate)]
    if this.question is not None and this.row.result is not FlowResult.PASSED:
        parts.append(f"the agent stopped to ask: {one_line(this.question, 500)}")
    if (left := gate.workspace.unaccepted) and this.tree != gate.workspace.before:
        where = f" in {one_line(', '.join(left.paths))}" if left.paths else ""
        keep = "" if this.row.result is FlowResult.PASSED else ", unless you undo it or commit it"
        parts.append(f"what task {left.task_id} left unaccepted{where} counts as part of this change{keep}")
    parts += (each[0].lower() + each[1:] for each in this.losses)
    if this.undone and not this.losses:
        undone = one_line(", ".join(this.undone))
        parts.append(f"the agent undid your uncommitted edits to {undone}, which {this.patch_file} holds")
    if this.checks is Checks.HELD:
        parts.append(f"if that is right, run `trinity accept {gate.primary_id} --why TEXT`")
    if gate.workspace.left_behind:
        edited = named(gate.workspace.left_behind)
        parts.append(f"your uncommitted edits to {edited} were left behind, out of the worktree")
    return storable("; ".join([*(part.rstrip(".") for part in parts[:-1]), parts[-1]]))


def _not_shown(gate: Gate) -> Iterator[str]:
    """Which files the reviewers did not get whole, and how to go on if those stopped the pass."""
    this, by_reason = gate.round, dict[str, list[str]]()
    for each in this.not_shown:
        by_reason.setdefault(each.reason, []).append(each.path)
    if by_reason:
        yield "not shown to reviewers: " + ", ".join(f"{named(paths)} ({why})" for why, paths in by_reason.items())
    unread = [each.path for each in this.not_shown if each.unread]
    if unread and this.review is not Review.FIX:
        step = "commit it or, if it is new, have git ignore it, and run the task again"
        if gate.workspace.in_worktree:
            step = f"run `trinity worktree apply {gate.primary_id} --force`"
        yield f"to go on, check {named(unread)} yourself, then {step}"


def _why_passed(gate: Gate) -> list[str]:
    plan, this = gate.plan, gate.round
    commands = checking.commands_of(plan, this)
    exits = [each.exit_code for each in this.checked if each.task_id]
    checks = [name_of(command) for command, code in zip(commands, exits) if not code]
    otherwise = [name_of(command) for command, code in zip(commands, exits) if code]
    checks += ["the verifier"] * plan.has_verifier
    changed = this.changed or (this.frozen and this.frozen.left_out)
    unreviewed = "the route asks for no review" if changed else "nothing was changed, so nothing was reviewed"
    return [
        *(
            [f"a person accepted it ({gate.decision}), after {this.note.replace(' is held for you', ' was held')}"]
            if gate.decision
            else []
        ),
        f"the review passed (score {this.score or 0:.1f})" if this.panel else unreviewed,
        *([this.set_aside] if this.set_aside else []),
        *([f"{' and '.join(checks)} passed"] if checks else []),
        *([f"{' and '.join(otherwise)} had no new failure"] if otherwise else []),
        *([] if commands else ["no project check ran"]),
    ]


def listed_tests(this: Round) -> dict[str, tuple[str, ...]]:
    """The tests of each kind that the round has found."""
    kinds = {**asdict(this.tests), "cleared": this.cleared} if this.tests else {}
    return {kind: names for kind, names in kinds.items() if names}


def verification(this: Round) -> dict[str, object]:
    status = {Checks.PASSED: "passed", Checks.HELD: "passed", Checks.PENDING: "skipped"}.get(this.checks, "failed")
    if this.checks is Checks.HELD and not all(each.ok for each in this.checked):
        status = "failed"
    checks = [{name: value for name, value in asdict(each).items() if name != "broken"} for each in this.checked]
    why = {"reason": "the gate has not got to the end of its checks"} if this.checks is Checks.PENDING else {}
    tests = {kind: names[:MOST_LISTED] for kind, names in listed_tests(this).items()}
    asks, held = this.work is Work.UNCHANGED and this.question is not None, this.checks is Checks.HELD
    facts = {"tree": this.tree, "changed": this.changed, "asks": asks, "held": held}
    return {"status": status, "checks": checks, "tests": tests, **facts, **why}
