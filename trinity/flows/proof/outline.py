"""What a proof says, section by section, for Markdown and HTML alike."""

from __future__ import annotations

import json
from collections.abc import Iterator

from trinity.flows.gate.rounds import Round
from trinity.flows.proof.bundle import Proof
from trinity.records import NamedTuple

NOT_RECORDED = ("Not recorded.",)


class Quote(NamedTuple):
    """Someone else's text, to be shown as it is."""

    label: str
    text: str
    language: str = ""


class Section(NamedTuple):
    title: str
    facts: tuple[str, ...]
    quotes: tuple[Quote, ...] = ()


def sections(proof: Proof) -> Iterator[Section]:
    task, review = proof.task, proof.review
    route = json.loads(task.route_json or "{}")
    yield Section("Route", tuple(f"{name}: {value}" for name, value in sorted(route.items())) or NOT_RECORDED)
    texts = (("Task", task.prompt), ("Result", task.result), ("Error", task.error))
    quotes = tuple(Quote(label, text) for label, text in texts if text)
    yield Section("Work", (f"{task.target_agent}: {task.status.value}, in {task.cwd}",), quotes)
    if proof.rounds:
        yield Section("Rounds", tuple(round_line(n, each) for n, each in enumerate(proof.rounds, 1)))
    if patch := proof.patch:
        facts = (f"{patch.lines_changed} lines changed", f"sha256 {patch.sha256}", f"tree {patch.tree}")
        cut = (f"Only its start is shown. The whole is {patch.file}",) if patch.truncated else ()
        yield Section("Diff", facts + cut, (Quote("Patch", patch.patch, "diff"),) if patch.patch else ())
    if review:
        said = review.result or review.error
        who = f"{review.target_agent}: {review.status.value} (task {review.id})"
        yield Section("Review", (who,), (Quote("Answer", said),) if said else ())
    else:
        yield Section("Review", NOT_RECORDED)
    verification = json.loads(task.verification_json or "{}")
    checks = (
        Quote(f"`{each.get('name')}`: {'passed' if each.get('ok') else 'failed'}", str(each.get("detail")))
        for each in verification.get("checks", ())
    )
    stated = tuple(f"{name}: {verification[name]}" for name in ("status", "tree", "reason") if verification.get(name))
    yield Section("Verification", stated or NOT_RECORDED, tuple(checks))
    decided = (
        f"{task.acceptance_status} ({task.gate_status})",
        *filter(None, (task.acceptance_reason, task.accepted_at)),
    )
    yield Section("Acceptance", decided if task.acceptance_status else NOT_RECORDED)


def round_line(number: int, this: Round) -> str:
    score = f" ({this.score:.1f})" if this.score is not None else ""
    checks = "not reached" if not this.checked else this.checks.value
    review = this.review.value.replace("_", " ") if this.reached_review else "not reached"
    facts = f"Round {number}: work {this.work.value}, review {review}{score}, checks {checks}"
    return f"{facts}\n  {this.note}" if this.note else facts
