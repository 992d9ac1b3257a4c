"""A synthesis as Markdown: the whole of it for synthesis.md, and a compact summary."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence

from trinity.patterns import lazy
from trinity.review import labels
from trinity.review.findings import MergedFinding, ReportedFinding, severity
from trinity.review.synthesis import Reviewer, Synthesis
from trinity.text import one_line, printable

SUMMARY_FINDINGS = 40
SUMMARY_LEFT_OUT = 10
SUMMARY_EARLIER = 10

# An underscore inside a word is plain, and identifiers are full of them.
_MARKUP = lazy(r"[\\`*\[\]<>|~$]|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])")
_BLOCK_START = lazy(r"^(\d*)([-+#=]|(?<=\d)[.)](?= |$))")


def escape(text: str) -> str:
    """`text` on one line, such that Markdown shows it and obeys none of it."""
    line = " ".join(printable(text.replace("\r", " ")).split())
    return _BLOCK_START.sub(r"\1\\\2", _MARKUP.sub(r"\\\g<0>", line))


def document(synthesis: Synthesis) -> str:
    shared = sum(len(group.providers) > 1 for group in synthesis.findings)
    lines = [
        "# Trinity Review Synthesis",
        "",
        f"Scope: {escape(synthesis.scope)}",
        *_section(
            "Summary",
            [
                f"- **Verdict**: {synthesis.verdict.value}",
                *(f"  - {escape(cause)}" for cause in synthesis.causes),
                f"- **Providers**: {labels.tally(synthesis)}",
                f"- **Findings**: {labels.finding_counts(synthesis)}",
                f"- **Convergence**: {shared} reported by two or more providers",
            ],
        ),
        *_section("Provider Status", ["| Provider | Status | Raw Output |", "|---|---|---|", *_rows(synthesis)]),
        *_section("Merged Findings", [line for group in synthesis.findings for line in _merged(group)]),
        *(
            line
            for heading, findings in labels.earlier(synthesis)
            for line in _section(heading, [line for group in findings for line in _merged(group, heading)])
        ),
        *_section("Findings", [line for reviewer in synthesis.reviewers for line in _own(reviewer)][1:]),
        *_section("Left Out", [f"- {escape(each.name)}: {escape(each.reason)}" for each in synthesis.left_out]),
        *_section(
            "Notes",
            [
                *(f"- {escape(note)}" for note in synthesis.notes),
                f"- A pass needs a valid block, no blocking finding and a score of {synthesis.threshold:g} or more.",
            ],
        ),
    ]
    return "\n".join(lines) + "\n"


def summary(synthesis: Synthesis, review_dir: str) -> str:
    """What a caller needs in order to act. Long text and long lists are cut, and the reports have the rest."""
    lines = [
        f"## Review: {synthesis.verdict.value} — {labels.tally(synthesis)}",
        *_list("Reviewers", [f"- {_short(each.provider)}: {labels.status(each)}" for each in synthesis.reviewers]),
        *details(synthesis),
        "",
        f"Synthesis: {printable(os.path.join(review_dir, 'synthesis.md'))}",
    ]
    return "\n".join(lines)


def details(synthesis: Synthesis) -> list[str]:
    """The lines of the summary that say why, each list after an empty line. A clean pass has none."""
    findings = [line for group in synthesis.findings[:SUMMARY_FINDINGS] for line in _brief(group)]
    left_out = [f"- {_short(each.name)}: {_short(each.reason)}" for each in synthesis.left_out[:SUMMARY_LEFT_OUT]]
    return [
        *_list("Inconclusive because", [f"- {_short(cause, 600)}" for cause in synthesis.causes]),
        *_list(f"Findings ({labels.finding_counts(synthesis)})", findings, len(synthesis.findings) - SUMMARY_FINDINGS),
        *(
            line
            for heading, earlier in labels.earlier(synthesis)
            for line in _list(
                heading,
                [_recalled(each, heading) for each in earlier[:SUMMARY_EARLIER]],
                len(earlier) - SUMMARY_EARLIER,
            )
        ),
        *_list("Left out", left_out, len(synthesis.left_out) - SUMMARY_LEFT_OUT),
        *_list("Notes", [f"- {_short(note, 600)}" for note in synthesis.notes]),
    ]


def _section(heading: str, lines: Sequence[str]) -> list[str]:
    return ["", f"## {heading}", "", *lines] if lines else []


def _list(heading: str, lines: Sequence[str], more: int = 0) -> list[str]:
    rest = [f"- and {more} more, in synthesis.md"] if more > 0 else []
    return ["", f"{heading}:", *lines, *rest] if lines else []


def _short(text: str, width: int = 300) -> str:
    return escape(one_line(text, width))


def _rows(synthesis: Synthesis) -> Iterator[str]:
    for each in synthesis.reviewers:
        yield f"| {escape(each.provider)} | {labels.status(each)} | {escape(each.run.raw or 'none')} |"


def _merged(group: MergedFinding, heading: str = "") -> Iterator[str]:
    yield f"- **{severity(group).capitalize()}** `{group.id}` {escape(group.title)}{labels.mark(group, heading)}"
    if group.citations:
        yield f"  - Cites: {escape(', '.join(map(labels.place, group.citations)))}"
    for report in group.reports:
        yield f"  - {escape(report.provider)}: {_words(report)}"
    yield from (f"  - {escape(line)}" for line in labels.replies(group))


def _recalled(group: MergedFinding, heading: str) -> str:
    return f"- `{group.id}` " + _short(labels.recalled(group, heading), 600)


def _brief(group: MergedFinding) -> Iterator[str]:
    by = _short(", ".join(group.providers))
    yield f"- **{severity(group)}** {_short(group.title)} ({by}) `{group.id}`{labels.mark(group)}"
    details = {
        "Evidence": next((report.evidence for report in group.reports if report.evidence), ""),
        "Doubtful": ", ".join(labels.place(citation) for citation in group.citations if citation.fault),
        "Fix": next((report.fix for report in group.reports if report.fix), ""),
    }
    yield from (f"  - {name}: {_short(text, 200)}" for name, text in details.items() if text)
    yield from (f"  - {_short(line)}" for line in labels.replies(group))


def _own(reviewer: Reviewer) -> Iterator[str]:
    if not (reviewer.verdict and reviewer.decision):
        return
    verdict = reviewer.verdict
    counts = f"{verdict.score:g}, {len(verdict.blocking)} blocking, {len(verdict.advisories)} advisories"
    yield from ("", f"### {escape(reviewer.provider)} — {reviewer.decision.value} ({counts})")
    for heading, blocking in (("Blocking", True), ("Advisories", False)):
        if bullets := [f"- {_words(report)}" for report in reviewer.reports if report.blocking is blocking]:
            yield from ("", f"**{heading}:**", "", *bullets)


def _words(report: ReportedFinding) -> str:
    parts = (("", report.title), ("Evidence: ", report.evidence), ("Fix: ", report.fix))
    return " — ".join(label + escape(text) for label, text in parts if text.strip())
