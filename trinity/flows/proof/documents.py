"""Writing a proof as JSON, Markdown or HTML."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Callable, Iterator, Sequence
from enum import Enum
from typing import NamedTuple

from trinity import files
from trinity.flows.gate.evidence import listed_tests
from trinity.flows.gate.rounds import Round
from trinity.flows.proof import graph
from trinity.flows.proof.bundle import Proof, proof_json
from trinity.model import moment
from trinity.review import diff_view, hunks, labels, page, spans
from trinity.review.findings import MergedFinding, severity
from trinity.review.page import Markup, Tone
from trinity.review.prompt import fenced
from trinity.text import one_line, printable, storable

NOT_RECORDED = "Not recorded."
_OWN_REVIEW = "the author's own agent reviewed it, in a new conversation"
_TONES = {
    **dict.fromkeys(("accepted", "completed"), Tone.GOOD),
    **dict.fromkeys(("needs_input", "review_attention"), Tone.WARN),
    **dict.fromkeys(("failed", "blocked"), Tone.BAD),
}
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


class QuoteKind(Enum):
    PROSE = "prose"
    OUTPUT = "output"
    DIFF = "diff"


class Quote(NamedTuple):
    """Someone else's text, to be shown as it is."""

    label: str
    text: str
    kind: QuoteKind = QuoteKind.PROSE


class Section(NamedTuple):
    title: str
    facts: Sequence[tuple[str, str]]  # names and values
    quotes: Sequence[Quote] = ()


def sections(proof: Proof) -> Iterator[Section]:
    if proof.plan:  # the rest is in the proofs of its steps
        yield from _diff(proof)
        return
    yield _route(proof)
    yield _work(proof)
    if messages := proof.remarks.messages:
        said = {"continue": "Continued with", "steer": "Steered with"}
        quotes = [Quote(said[how] + f", in round {n}" * bool(n), text) for how, n, text in messages]
        yield Section("Messages", (), quotes)
    if proof.rounds:
        yield Section("Rounds", [(f"Round {n}", _round(each)) for n, each in enumerate(proof.rounds, 1)])
    yield from _diff(proof)
    yield _review(proof)
    yield _verification(proof)
    if tests := listed_tests(proof.rounds[-1]) if proof.rounds else None:
        quotes = [
            Quote(_TEST_KINDS[kind], "\n".join(map(_bare, names)), QuoteKind.OUTPUT) for kind, names in tests.items()
        ]
        yield Section("Tests", (), quotes)
    gate = proof.task.gate
    status = gate.acceptance_status and f"{gate.acceptance_status} (`{gate.gate_status}`)"
    yield Section("Acceptance", _given(Status=status, Reason=gate.acceptance_reason, Accepted=_time(gate.accepted_at)))


def _given(**facts: object) -> list[tuple[str, str]]:
    return [(name.replace("_", " "), str(value)) for name, value in facts.items() if value]


def _code(text: object) -> str | None:
    return f"`{text}`" if text and "`" not in str(text) else str(text) if text else None


def _bare(name: str) -> str:
    """A whole check is listed among the tests as its command, in backticks."""
    return "".join(part for part, _ in spans.split(name))


def _time(at: str | None) -> str | None:
    return f"{moment(at):%Y-%m-%d %H:%M:%S} UTC" if at else None


def _route(proof: Proof) -> Section:
    route = json.loads(proof.task.route_json or "{}")
    review = {True: "required", False: "not required by the route"}.get(route.get("review_required"))
    facts = _given(Agent=route.get("agent"), Task_type=route.get("task_type"), Review=review, Why=route.get("reason"))
    return Section("Route", facts)


def _work(proof: Proof) -> Section:
    task = proof.task
    texts = (("Task", task.prompt), ("Result", task.run.result), ("Error", task.run.error))
    facts = _given(
        Agent=task.target_agent, Status=task.status.value, Folder=_code(task.cwd), Continues=_code(task.origin.follows)
    )
    return Section("Work", facts, [Quote(label, text) for label, text in texts if text])


def _diff(proof: Proof) -> Iterator[Section]:
    if patch := proof.patch:
        cut = patch.truncated and f"Only its start is shown. The whole is {_code(patch.file)}"
        facts = [("Changed", page.counted(patch.lines_changed, "line")), ("SHA-256", f"`{patch.sha256}`")]
        quotes = [Quote("Patch", patch.patch, QuoteKind.DIFF)] if patch.patch else []
        yield Section("Diff", facts + _given(Tree=_code(patch.tree), Cut=cut), quotes)


def _review(proof: Proof) -> Section:
    review = proof.review
    if not review:
        return Section("Review", ())
    found, independent = proof.remarks.review, proof.remarks.independent
    facts = [("Independent", "yes" if independent else f"no: {_OWN_REVIEW}")] * (independent is not None)
    if found is None:  # its folder is gone, and only the first reviewer's answer is left
        said = review.run.result or review.run.error
        facts += _given(Reviewer=review.target_agent, Status=review.status.value, Task=_code(review.id))
        return Section("Review", facts, [Quote("Answer", said)] if said else ())
    who = ", ".join(f"{each.provider} {labels.status(each)}" for each in found.reviewers)
    facts = [("Verdict", found.verdict.value), ("Reviewers", who), *facts, ("Findings", labels.finding_counts(found))]
    facts += _given(Inconclusive="\n".join(found.causes), Notes="\n".join(found.notes))
    quotes = [_finding(f"{severity(each).capitalize()}, {labels.state(each)}", each) for each in found.findings]
    quotes += [_finding(heading, each) for heading, earlier in labels.earlier(found) for each in earlier]
    return Section("Review", facts, quotes)


def _finding(kind: str, finding: MergedFinding) -> Quote:
    lead = finding.reports[0]
    details = (f"{name}: {text}" for name, text in _given(Evidence=lead.evidence, Fix=lead.fix))
    label = f"{kind} · {', '.join(finding.providers)} · `{finding.id}`"
    return Quote(label, "\n".join([finding.title, *details, *labels.replies(finding)]))


def _verification(proof: Proof) -> Section:
    found = json.loads(proof.task.gate.verification_json or "{}")
    checks = [
        Quote(
            f"{_code(each.get('name'))}: {'passed' if each.get('ok') else 'failed'}",
            str(each.get("detail")),
            QuoteKind.OUTPUT,
        )
        for each in found.get("checks", ())
    ]
    facts = _given(Status=found.get("status"), Tree=_code(found.get("tree")), Reason=found.get("reason"))
    return Section("Verification", facts, checks)


def round_line(number: int, this: Round) -> str:
    return f"Round {number}: {_round(this)}".replace("\n", "\n  ", 1)


def _round(this: Round) -> str:
    score = f" ({this.score:.1f})" if this.score is not None else ""
    checks = "not reached" if not this.checked else this.checks.value
    review = this.review.value.replace("_", " ") if this.reached_review else "not reached"
    facts = f"work {this.work.value}, checks {checks}, review {review}{score}"
    return f"{facts}\n{this.note}" if this.note else facts


def _json(proof: Proof) -> str:
    return json.dumps(proof_json(proof), indent=2, sort_keys=True, ensure_ascii=False) + "\n"


def _markdown(proof: Proof) -> str:
    parts = [f"# Proof of task {proof.task.id}"]
    if plan := proof.plan:
        parts += [
            "## Plan",
            spans.as_markdown(f"{plan.name}: {plan.outcome}. {plan.sentence}"),
            fenced(graph.text(plan)),
        ]
    for each in sections(proof):
        parts += _markdown_section(each, "##")
    for name, step in proof.steps:
        parts.append(f"## Step {spans.as_markdown(name)}")
        parts += (part for each in sections(step) for part in _markdown_section(each, "###"))
    rows = (
        "| " + " | ".join(map(_cell, (at, stage, actor, detail))) + " |" for stage, at, actor, detail in proof.timeline
    )
    parts += ["## Timeline", "\n".join(["| Time | Stage | Actor | Detail |", "|---|---|---|---|", *rows])]
    return "\n\n".join(parts) + "\n"


def _markdown_section(section: Section, level: str) -> Iterator[str]:
    title, facts, quotes = section
    yield f"{level} {title}"
    if facts:
        yield "\n".join("- " + spans.as_markdown(f"{name}: {value}".replace("\n", "; ")) for name, value in facts)
    elif not quotes:
        yield NOT_RECORDED
    for label, text, kind in quotes:
        yield f"{spans.as_markdown(label)}:\n\n{fenced(printable(text), 'diff' * (kind is QuoteKind.DIFF))}"


def _cell(text: str) -> str:
    """In a table, a bar ends the cell even within code."""
    return re.sub(r"(?<!\\)\|", r"\\|", spans.as_markdown(text))


def _html(proof: Proof) -> str:
    task, plan = proof.task, proof.plan
    verdict, reason = (plan.outcome, plan.sentence) if plan else (_verdict(proof), task.gate.acceptance_reason or "")
    self_reviewed = any(each.remarks.independent is False for each in (proof, *dict(proof.steps).values()))
    parts = [("Plan", graph.html(plan))] if plan else []
    parts += [(each.title, _html_section(each)) for each in sections(proof)]
    parts += [("Steps", page.join(*(_step(name, step) for name, step in proof.steps)))] if proof.steps else []
    parts += [("Timeline", _timeline(proof))] if proof.timeline else []
    return page.document(
        f"{verdict} · Proof of task {task.id}",
        page.banner(
            f"Proof of task {task.id}",
            verdict.replace("_", " "),
            _TONES.get(verdict, Tone.PLAIN),
            page.tag("p", page.tag("b", page.prose(one_line(plan.name if plan else task.prompt)))),
            page.tag("p", page.prose(reason)),
            page.tag("p", page.badge("the review was not independent", Tone.WARN)) if self_reviewed else "",
            page.tag("nav", *(page.tag("a", title, href=f"#{title.lower()}") for title, _ in parts)),
        ),
        *(page.section(title, content, id=title.lower()) for title, content in parts),
    )


def _verdict(proof: Proof) -> str:
    return proof.task.gate.acceptance_status or f"{proof.task.status.value}, not gated"


def _step(name: str, proof: Proof) -> Markup:
    verdict = _verdict(proof)
    badge = page.badge(verdict.replace("_", " "), _TONES.get(verdict, Tone.PLAIN))
    summary = page.tag("summary", page.tag("b", name), " ", badge, " ", page.soft(proof.task.target_agent))
    parts = (page.join(page.tag("h3", each.title), _html_section(each)) for each in sections(proof))
    return page.tag("details", summary, *parts, class_="card step")


def _timeline(proof: Proof) -> Markup:
    began = moment(proof.timeline[0].at)
    rows: list[list[str]] = [
        [f"+{(moment(at) - began).total_seconds():.1f}s", page.badge(stage, Tone.PLAIN), actor, page.prose(detail)]
        for stage, at, actor, detail in proof.timeline
    ]
    table = page.table(["Time", "Stage", "Actor", "Detail"], rows, "timeline stacks")
    return page.join(page.tag("p", page.soft(f"From {_time(proof.timeline[0].at)}")), table)


def _html_section(section: Section) -> Markup:
    _, facts, quotes = section
    listed = page.definitions([(name, page.tag("span", page.prose(value), class_="text")) for name, value in facts])
    words = [_quote(each) for each in quotes if each.kind is not QuoteKind.DIFF]
    diffs = [diff_view.html(hunks.parse(each.text)) for each in quotes if each.kind is QuoteKind.DIFF]
    return page.join(page.tag("div", page.join(listed, *words) or page.soft(NOT_RECORDED), class_="card"), *diffs)


def _quote(quote: Quote) -> Markup:
    text = page.output(quote.text) if quote.kind is QuoteKind.OUTPUT else page.paragraphs(quote.text)
    return page.tag("div", page.soft(page.prose(quote.label)), text, class_="words")


FORMATS: dict[str, Callable[[Proof], str]] = {"json": _json, "md": _markdown, "html": _html}


def write(proof: Proof, folder: str, formats: Sequence[str]) -> dict[str, str]:
    """Write a file for each format, and return their paths."""
    os.makedirs(folder, exist_ok=True)
    names = {each: f"proof-{proof.task.id}.{each}" for each in formats}
    for each, name in names.items():
        files.replace(os.path.join(folder, name), storable(FORMATS[each](proof)))
    return {each: os.path.join(folder, name) for each, name in names.items()}
