"""A synthesis as report.html."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

from trinity.review import diff_view, hunks, labels, page
from trinity.review.diff_view import LineNote
from trinity.review.findings import Citation, FindingState, MergedFinding, Place, ReportedFinding, severity
from trinity.review.page import Markup, Tone, badge, join, prose, soft, tag
from trinity.review.synthesis import PanelVerdict, Reviewer, Synthesis
from trinity.review.verdict import Decision
from trinity.text import one_line

_VERDICT_TONES = {
    PanelVerdict.ALL_PASS: Tone.GOOD,
    PanelVerdict.NEEDS_FIXES: Tone.BAD,
    PanelVerdict.INCONCLUSIVE: Tone.WARN,
}
_DECISION_TONES = {Decision.PASS: Tone.GOOD, Decision.FIX: Tone.BAD, None: Tone.WARN}
_LEGEND = "● blocking|○ advisory|· not reported|? gave no verdict".replace(" ", "\u00a0").replace("|", "\u2003")


def document(synthesis: Synthesis, diff: str = "") -> str:
    """`diff` is the patch that the reviewers were shown."""
    reviewers, findings, files = synthesis.reviewers, synthesis.findings, hunks.parse(diff)
    shown = hunks.shown_lines(files)
    places = {each.id: place for each in findings if (place := _place(shown, each))}
    notes = [LineNote(places[each.id], _note(each, places[each.id])) for each in findings if each.id in places]
    left_out = [join(tag("code", each.name), " ", soft(prose(each.reason))) for each in synthesis.left_out]
    headers = ["Reviewer", "Decision", "Time", "Tokens", "Cost"]
    sections = {
        "Reviewers": page.table(headers, [_reviewer(each) for each in reviewers], "stacks"),
        "Who found what": _grid(findings, reviewers),
        "Findings": join(*(_finding(each, each.id in places) for each in findings)),
        **{
            heading: _earlier(each, heading.lower() if each is not synthesis.not_repeated else None)
            for heading, each in labels.earlier(synthesis)
        },
        "Left out": page.bullets(left_out, "card"),
        "Notes": page.bullets([prose(note) for note in synthesis.notes], "card"),
        "Diff": diff_view.html(files, notes),
    }
    if synthesis.verdict is PanelVerdict.ALL_PASS:  # the notes say what a pass rests on
        sections = {"Notes": sections["Notes"], **sections}
    anchors = {heading: heading.lower().replace(" ", "-") for heading, content in sections.items() if content}
    return page.document(
        f"{synthesis.verdict.value} · Trinity review",
        page.banner(
            "Trinity review" + f" · scope: {one_line(synthesis.scope)}" * (synthesis.scope != "."),
            synthesis.verdict.value,
            _VERDICT_TONES[synthesis.verdict],
            tag("p", labels.tally(synthesis)),
            tag("p", f"Findings: {labels.finding_counts(synthesis)}", _since(synthesis)),
            page.bullets([prose(cause) for cause in synthesis.causes]),
            tag("nav", *(tag("a", heading, href=f"#{anchor}") for heading, anchor in anchors.items())),
        ),
        *(page.section(heading, sections[heading], id=anchor) for heading, anchor in anchors.items()),
    )


def _since(synthesis: Synthesis) -> str:
    """How the findings compare with those of earlier reviews, if there were any."""
    counts = Counter(each.state.value for each in synthesis.findings if not each.dismissal)
    counts["fixed"] = len(synthesis.fixed)
    said = ", ".join(f"{counts[state]} {state}" for state in ("new", "open", "fixed") if counts[state])
    return soft(f" ({said})") if counts["open"] or counts["fixed"] else ""


def _place(shown: hunks.ShownLines, finding: MergedFinding) -> Place | None:
    """Its lines in the diff, or else the top of a changed file that it cites."""
    changed = (Place(each.where.path) for each in finding.citations if each.where.path in shown)
    return hunks.place_in(shown, finding) or next(changed, None)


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
    rows: list[list[str]] = [[_link(group), *(_mark(group, each) for each in reviewers)] for group in findings]
    headers = ["Finding", *(each.provider for each in reviewers)]
    return join(page.table(headers, rows, "grid"), tag("p", soft(_LEGEND)))


def _link(group: MergedFinding) -> Markup:
    link, state = tag("a", prose(one_line(group.title, 160)), href=f"#{group.id}"), labels.state(group)
    return link if state == FindingState.NEW else join(link, " ", badge(state, Tone.PLAIN))


def _mark(group: MergedFinding, reviewer: Reviewer) -> Markup:
    own = [report for report in group.reports if report.provider == reviewer.provider]
    if not own:
        sign, meaning = ("·", "not reported") if reviewer.verdict else ("?", "gave no verdict")
        return tag("span", sign, class_="mark plain", title=meaning)
    worst = max(own, key=lambda report: report.blocking)
    tone = _tone(group, worst)
    return tag("span", "●" if worst.blocking else "○", class_=f"mark {tone.value}", title=severity(worst))


def _tone(group: MergedFinding, report: ReportedFinding | None = None) -> Tone:
    if group.dismissal or group.disputed:
        return Tone.PLAIN
    return Tone.BAD if (report or group).blocking else Tone.WARN


def _badges(group: MergedFinding) -> Markup:
    return join(badge(severity(group), _tone(group)), " ", badge(labels.state(group), Tone.PLAIN), " ")


def _finding(group: MergedFinding, in_diff: bool) -> Markup:
    link = join(" · ", tag("a", "in the diff", href=f"#at-{group.id}")) if in_diff else ""
    return tag(
        "article",
        tag("h3", prose(one_line(group.title, 300))),
        tag("p", _badges(group), soft(", ".join(group.providers), " · ", tag("code", group.id), link)),
        *map(_citation, _distinct(group.citations)),
        *(_report(each, group) for each in group.reports),
        _replies(group),
        class_=f"card {_tone(group).value}",
        id=group.id,
    )


def _replies(group: MergedFinding) -> Markup:
    said = [tag("p", prose(line)) for line in labels.replies(group)]
    return tag("div", *said, class_="words") if said else Markup()


def _note(group: MergedFinding, place: Place) -> Markup:
    """A finding in short, for its line in the diff."""
    fix = next((each.fix for each in group.reports if each.fix), "")
    elsewhere = [labels.place(each) for each in group.citations if not place.line and each.place.line]
    return tag(
        "aside",
        tag("p", _badges(group), tag("a", tag("b", prose(one_line(group.title, 300))), href=f"#{group.id}")),
        tag("p", soft(f"Outside the lines below: {', '.join(elsewhere)}")) if elsewhere else "",
        page.definitions([("Fix", page.paragraphs(fix))]) if fix and not group.dismissal else "",
        *(tag("p", soft(prose(one_line(line, 600)))) for line in labels.replies(group)),
        class_=f"note {_tone(group).value}",
        id=f"at-{group.id}",
    )


def _earlier(findings: Sequence[MergedFinding], state: str | None) -> Markup:
    """Findings that this review did not raise. Their lines may have moved since, so only their files are named."""
    rows = []
    for each in findings:
        mark = badge(state, Tone.GOOD) if state else badge(labels.state(each), Tone.PLAIN)
        facts = [severity(each), *dict.fromkeys(citation.where.path for citation in each.citations), each.id]
        title = tag("p", mark, " ", prose(one_line(each.title, 300)), " ", soft(" · ".join(facts)))
        rows.append(tag("div", title, *(tag("p", soft(prose(line))) for line in labels.replies(each)), class_="words"))
    return tag("div", *rows, class_="card")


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


def _report(report: ReportedFinding, group: MergedFinding) -> Markup:
    details = (("Evidence", report.evidence), ("Fix", report.fix))
    title = "" if report.title == one_line(group.title, 300) else join("  ", prose(report.title))
    return tag(
        "div",
        tag("p", tag("b", report.provider), soft(f" {severity(report)}"), title),
        page.definitions([(name, page.paragraphs(text)) for name, text in details if text]),
        class_="words",
    )
