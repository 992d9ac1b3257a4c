"""Writing a proof as JSON, Markdown or HTML."""

from __future__ import annotations

import json
import os
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from trinity import files
from trinity.flows.gate.evidence import listed_tests
from trinity.flows.gate.rounds import Round
from trinity.flows.proof.bundle import Proof, proof_json
from trinity.model import moment
from trinity.review import page
from trinity.review.markdown import escape
from trinity.review.page import Markup, Tone
from trinity.review.prompt import fenced
from trinity.text import one_line, printable, storable

NOT_RECORDED = ("Not recorded.",)
_TONES = {"accepted": Tone.GOOD, "blocked": Tone.BAD, "review_attention": Tone.WARN}
_DIFF_TONES = {"+": "good mark", "-": "bad mark", "@": "soft"}
_TEST_KINDS = {
    "new": "New failures",
    "unfinished": "Exited with 0 before the end of its tests",
    "unclear": "Failed before too, perhaps in another way",
    "old": "Failed before too",
    "known": "Known failures",
    "flaky": "Flaky",
    "bent": "Failed before, and removed, skipped or rewritten",
    "changed": "Passed before, and fail as they were written",
    "cleared": "Cleared by the review as asked for",
    "dropped": "Would still pass, and removed, skipped or renamed",
    "fixed": "Went from failing to passing",
    "unmeasured": "Not run on the old code",
}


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
    texts = (("Task", task.prompt), ("Result", task.run.result), ("Error", task.run.error))
    quotes = tuple(Quote(label, text) for label, text in texts if text)
    yield Section("Work", (f"{task.target_agent}: {task.status.value}, in {task.cwd}",), quotes)
    if proof.rounds:
        yield Section("Rounds", tuple(round_line(n, each) for n, each in enumerate(proof.rounds, 1)))
    if patch := proof.patch:
        facts = (f"{patch.lines_changed} lines changed", f"sha256 {patch.sha256}", f"tree {patch.tree}")
        cut = (f"Only its start is shown. The whole is {patch.file}",) if patch.truncated else ()
        yield Section("Diff", facts + cut, (Quote("Patch", patch.patch, "diff"),) if patch.patch else ())
    if review:
        said = review.run.result or review.run.error
        who = f"{review.target_agent}: {review.status.value} (task {review.id})"
        yield Section("Review", (who,), (Quote("Answer", said),) if said else ())
    else:
        yield Section("Review", NOT_RECORDED)
    verification = json.loads(task.gate.verification_json or "{}")
    checks = (
        Quote(f"`{each.get('name')}`: {'passed' if each.get('ok') else 'failed'}", str(each.get("detail")))
        for each in verification.get("checks", ())
    )
    stated = tuple(f"{name}: {verification[name]}" for name in ("status", "tree", "reason") if verification.get(name))
    yield Section("Verification", stated or NOT_RECORDED, tuple(checks))
    if tests := listed_tests(proof.rounds[-1]) if proof.rounds else None:
        yield Section("Tests", (), tuple(Quote(_TEST_KINDS[kind], "\n".join(names)) for kind, names in tests.items()))
    gate = task.gate
    decided = (f"{gate.acceptance_status} ({gate.gate_status})", gate.acceptance_reason, gate.accepted_at)
    yield Section("Acceptance", tuple(filter(None, decided)) if gate.acceptance_status else NOT_RECORDED)


def round_line(number: int, this: Round) -> str:
    score = f" ({this.score:.1f})" if this.score is not None else ""
    checks = "not reached" if not this.checked else this.checks.value
    review = this.review.value.replace("_", " ") if this.reached_review else "not reached"
    facts = f"Round {number}: work {this.work.value}, checks {checks}, review {review}{score}"
    return f"{facts}\n  {this.note}" if this.note else facts


def _json(proof: Proof) -> str:
    return json.dumps(proof_json(proof), indent=2, sort_keys=True, ensure_ascii=False) + "\n"


def _markdown(proof: Proof) -> str:
    parts = [f"# Proof of task {proof.task.id}"]
    for title, facts, quotes in sections(proof):
        parts += [f"## {title}", "\n".join(f"- {escape(fact)}" for fact in facts)]
        parts += [f"{escape(label)}:\n\n{fenced(printable(text), language)}" for label, text, language in quotes]
    rows = (f"| {each.at} | {each.stage} | {escape(each.actor)} | {escape(each.detail)} |" for each in proof.timeline)
    parts += ["## Timeline", "\n".join(["| Time | Stage | Actor | Detail |", "|---|---|---|---|", *rows])]
    return "\n\n".join(parts) + "\n"


def _html(proof: Proof) -> str:
    task = proof.task
    verdict = task.gate.acceptance_status or f"{task.status.value}, not gated"
    began = moment(proof.timeline[0].at)
    rows = [
        [f"+{(moment(at) - began).total_seconds():.1f}s", page.badge(stage, Tone.PLAIN), actor, detail]
        for stage, at, actor, detail in proof.timeline
    ]
    table = page.table(["Time", "Stage", "Actor", "Detail"], rows)
    lead = (page.tag("p", one_line(task.prompt)), page.tag("p", page.soft(task.gate.acceptance_reason or "")))
    return page.document(
        f"Proof of task {task.id}",
        page.banner(f"Proof of task {task.id}", verdict, _TONES.get(verdict, Tone.PLAIN), *lead),
        page.section(f"Timeline, from {began:%Y-%m-%d %H:%M:%S} UTC", table),
        *(
            page.section(title, page.tag("div", page.bullets(list(facts)), *map(_quote, quotes), class_="card"))
            for title, facts, quotes in sections(proof)
        ),
    )


def _quote(quote: Quote) -> Markup:
    if quote.language != "diff":
        return page.tag("div", page.soft(quote.label), page.tag("p", quote.text), class_="words")
    rows = (page.tag("span", row or " ", class_=_DIFF_TONES.get(row[:1], "")) for row in quote.text.splitlines())
    return page.tag("pre", *rows)


FORMATS: dict[str, Callable[[Proof], str]] = {"json": _json, "md": _markdown, "html": _html}


def write(proof: Proof, folder: str, formats: Sequence[str]) -> dict[str, str]:
    """Write a file for each format, and return their paths."""
    os.makedirs(folder, exist_ok=True)
    names = {each: f"proof-{proof.task.id}.{each}" for each in formats}
    for each, name in names.items():
        files.replace(os.path.join(folder, name), storable(FORMATS[each](proof)))
    return {each: os.path.join(folder, name) for each, name in names.items()}
