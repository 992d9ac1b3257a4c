"""A synthesis as report.html."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from trinity.review import labels, page
from trinity.review.findings import Citation, MergedFinding, ReportedFinding, severity
from trinity.review.page import Markup, Tone, badge, join, soft, tag
from trinity.review.synthesis import PanelVerdict, Reviewer, Synthesis
from trinity.review.verdict import Decision
from trinity.text import one_line

_VERDICT_TONES = {
    PanelVerdict.ALL_PASS: Tone.GOOD,
    PanelVerdict.NEEDS_FIXES: Tone.BAD,
    PanelVerdict.INCONCLUSIVE: Tone.WARN,
}
_DECISION_TONES = {Decision.PASS: Tone.GOOD, Decision.FIX: Tone.BAD, None: Tone.WARN}
_LEGEND = "\u2003".join(["● blocking", "○ advisory", "· not reported", "? gave no verdict"])


def document(synthesis: Synthesis, diff: str = "") -> str:
    reviewers, findings = synthesis.reviewers, synthesis.findings
    left_out: list[str] = [join(tag("code", each.name), " ", soft(each.reason)) for each in synthesis.left_out]
    return page.document(
        f"{synthesis.verdict.value} · Trinity review",
        page.banner(
            f"Trinity review · scope: {one_line(synthesis.scope)}",
            synthesis.verdict.value,
            _VERDICT_TONES[synthesis.verdict],
            tag("p", f"{labels.tally(synthesis)} — findings: {labels.finding_counts(synthesis)}"),
            page.bullets(list(synthesis.causes)),
        ),
        page.section(
            "Reviewers",
            page.table(["Reviewer", "Decision", "Time", "Tokens", "Cost"], [_reviewer(each) for each in reviewers]),
        ),
        page.section("Who found what", _grid(findings, reviewers)),
        page.section("Findings", *map(_finding, findings)),
        page.section("Left out", page.bullets(left_out, "card")),
        page.section("Notes", page.bullets(list(synthesis.notes), "card")),
    )


def _reviewer(reviewer: Reviewer) -> list[str]:
    figures = (labels.time(reviewer), labels.tokens(reviewer), labels.cost(reviewer))
    return [
        join(tag("b", reviewer.provider), "" if reviewer.run.required else soft(" optional")),
        badge(labels.status(reviewer), _DECISION_TONES[reviewer.decision]),
        *(soft(figure) if figure == labels.UNKNOWN else figure for figure in figures),
    ]


def _grid(findings: Sequence[MergedFinding], reviewers: Sequence[Reviewer]) -> Markup:
    if not findings:
        return Markup()
    rows: list[list[str]] = [
        [tag("a", one_line(group.title, 160), href=f"#{group.id}"), *(_mark(group, each) for each in reviewers)]
        for group in findings
    ]
    headers = ["Finding", *(each.provider for each in reviewers)]
    return join(page.table(headers, rows, "grid"), tag("p", soft(_LEGEND)))


def _mark(group: MergedFinding, reviewer: Reviewer) -> Markup:
    own = [report for report in group.reports if report.provider == reviewer.provider]
    if not own:
        sign, meaning = ("·", "not reported") if reviewer.verdict else ("?", "gave no verdict")
        return tag("span", sign, class_="mark plain", title=meaning)
    worst = max(own, key=lambda report: report.blocking)
    return tag("span", "●" if worst.blocking else "○", class_=f"mark {_tone(worst).value}", title=severity(worst))


def _tone(finding: MergedFinding | ReportedFinding) -> Tone:
    return Tone.BAD if finding.blocking else Tone.WARN


def _finding(group: MergedFinding) -> Markup:
    return tag(
        "article",
        tag("h3", one_line(group.title, 300)),
        tag("p", badge(severity(group), _tone(group)), " ", soft(", ".join(group.providers), " · ", group.id)),
        *map(_citation, _distinct(group.citations)),
        *map(_report, group.reports),
        class_="card",
        id=group.id,
    )


def _distinct(citations: Sequence[Citation]) -> Iterator[Citation]:
    """All but those whose line is in code that has been shown."""
    shown: set[tuple[str | None, int]] = set()
    for each in citations:
        if (each.file, each.place.line) not in shown:
            shown.update((each.file, line) for line, _ in enumerate(each.code, each.first))
            yield each


def _citation(citation: Citation) -> Markup:
    place = citation.where
    name = tag("p", tag("code", str(place)), " ", badge(citation.fault, Tone.WARN) if citation.fault else "")
    if not citation.code:
        return name
    return join(name, page.listing(citation.code, citation.first, range(place.line, place.end + 1)))


def _report(report: ReportedFinding) -> Markup:
    details = (("Evidence", report.evidence), ("Fix", report.fix))
    return tag(
        "div",
        tag("p", tag("b", report.provider), soft(f" {severity(report)}"), "  ", report.title),
        *(tag("p", soft(f"{name}: "), text) for name, text in details if text),
        class_="words",
    )
