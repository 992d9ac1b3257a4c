"""A proof as files."""

from __future__ import annotations

import json
import os
from collections.abc import Callable, Sequence

from trinity.flows import confined
from trinity.flows.proof.bundle import Proof, proof_json
from trinity.flows.proof.outline import Quote, sections
from trinity.model import moment
from trinity.review import page
from trinity.review.markdown import escape
from trinity.review.page import Markup, Tone
from trinity.review.prompt import fenced
from trinity.text import one_line, printable

_TONES = {"accepted": Tone.GOOD, "blocked": Tone.BAD, "review_attention": Tone.WARN}
_DIFF_TONES = {"+": "good mark", "-": "bad mark", "@": "soft"}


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
    verdict = task.acceptance_status or f"{task.status.value}, not gated"
    began = moment(proof.timeline[0].at)
    rows: list[list[str]] = [
        [
            f"+{(moment(each.at) - began).total_seconds():.1f}s",
            page.badge(each.stage, Tone.PLAIN),
            each.actor,
            each.detail,
        ]
        for each in proof.timeline
    ]
    lead = (page.tag("p", one_line(task.prompt)), page.tag("p", page.soft(task.acceptance_reason or "")))
    return page.document(
        f"Proof of task {task.id}",
        page.banner(f"Proof of task {task.id}", verdict, _TONES.get(verdict, Tone.PLAIN), *lead),
        page.section(
            f"Timeline, from {began:%Y-%m-%d %H:%M:%S} UTC", page.table(["Time", "Stage", "Actor", "Detail"], rows)
        ),
        *(
            page.section(title, page.tag("div", page.bullets(list(facts)), *map(_quote, quotes), class_="card"))
            for title, facts, quotes in sections(proof)
        ),
    )


def _quote(quote: Quote) -> Markup:
    if quote.language != "diff":
        return page.tag("div", page.soft(quote.label), page.tag("p", quote.text), class_="words")
    return page.tag(
        "pre", *(page.tag("span", row or " ", class_=_DIFF_TONES.get(row[:1], "")) for row in quote.text.splitlines())
    )


FORMATS: dict[str, Callable[[Proof], str]] = {"json": _json, "md": _markdown, "html": _html}


def write(proof: Proof, folder: str, formats: Sequence[str]) -> dict[str, str]:
    """The path of the file for each format."""
    os.makedirs(folder, exist_ok=True)
    names = {each: f"proof-{proof.task.id}.{each}" for each in formats}
    for each, name in names.items():
        confined.replace(folder, name, FORMATS[each](proof))
    return {each: os.path.join(folder, name) for each, name in names.items()}
