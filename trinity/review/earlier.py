"""The findings of a branch's earlier reviews: what reviewers are told of them, and what becomes of each."""

from __future__ import annotations

import hashlib
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from trinity.review.findings import (
    Citation,
    Dismissal,
    FindingReply,
    FindingState,
    MergedFinding,
    Place,
    ReportedFinding,
    Stance,
)
from trinity.review.merge import FAR_LINES, NEAR_LINES, merge
from trinity.review.prompt import MOST_LISTED, listed, section
from trinity.review.recognition import recognise
from trinity.review.verdict import RULINGS_FORMAT, Ruling
from trinity.text import one_line

AUTHOR = "the author"
_OPEN = (
    "Earlier reviews raised these. If one is still true of this change, raise it again under the same title. "
    "If not, leave it out."
)
_DISMISSED = "The user has dismissed these, for the reasons given. Do not raise them again."
_DISPUTED = "The author disputes these. Check each against the code, and withdraw or uphold it."


@dataclass(frozen=True)
class Earlier:
    """A finding as a later review meets it. Its citations are where the code is now, unless that has changed."""

    finding: MergedFinding
    changed: bool = False  # the code that it cites has changed
    covered: bool = True  # this review was shown the files that it cites
    dispute: str | None = None  # the author's reason
    newly_beside: tuple[Place, ...] = ()  # the lines next to the cited code that have been written since


@dataclass(frozen=True)
class Recalled:
    """What a review knows of its branch."""

    earlier: tuple[Earlier, ...] = ()
    dismissals: Mapping[str, Dismissal] = field(default_factory=dict)  # those in force, by the finding's id
    taken: frozenset[str] = frozenset()  # the ids that a new finding cannot have
    salt: str = ""  # keeps apart the ids of reviews that run side by side on different code


class Settled(NamedTuple):
    findings: tuple[MergedFinding, ...]
    fixed: tuple[MergedFinding, ...]
    withdrawn: tuple[MergedFinding, ...]
    not_repeated: tuple[MergedFinding, ...]


def sections(recalled: Recalled) -> list[str]:
    """What reviewers are told."""
    still_open, dismissed, disputed = [], [], []
    for each in recalled.earlier:
        line = described(each.finding, 600) + " [the code that it cites has changed]" * each.changed
        if dismissal := recalled.dismissals.get(each.finding.id):
            dismissed.append(f"{line} [dismissed because: {one_line(dismissal.why, 400)}]")
        elif each.dispute is not None:
            disputed.append(f"- {line} [the author says: {one_line(each.dispute, 2000)}]")
        elif each.covered:
            still_open.append(line)
    parts = (
        ("Open findings", _OPEN, listed(still_open)),
        ("Dismissed findings", _DISMISSED, listed(dismissed)),
        ("Disputed findings", f"{_DISPUTED} {RULINGS_FORMAT}", "\n".join(disputed[:MOST_LISTED])),
    )
    return [section(title, f"{lead}\n{lines}") for title, lead, lines in parts if lines]


def described(finding: MergedFinding, width: int) -> str:
    """A finding on one line, which starts with its id."""
    evidence = finding.reports[0].evidence
    now = [str(each.where) for each in finding.citations[:1] if each.where not in finding.reports[0].places]
    where = "".join(f" at {place}" for place in now)
    return one_line(f"`{finding.id}` {finding.title}{where}" + (f" ({evidence})" if evidence else ""), width)


def settle(
    reports: Sequence[ReportedFinding],
    citations: Mapping[Place, Citation],
    recalled: Recalled,
    rulings: Mapping[str, Sequence[Ruling]],
    changed: Collection[str] = (),
) -> Settled:
    """Group a panel's reports, and give each earlier finding its fate.

    `rulings` has each reviewer with a verdict, and `changed` the files of the change.
    """
    raised = _raised(reports, citations, recalled, frozenset(changed))
    fixed, withdrawn, not_repeated = [], [], []
    for each in recalled.earlier:
        name = each.finding.id
        finding = replace(raised.get(name, each.finding), state=FindingState.OPEN)
        stands = name in raised
        if each.dispute is not None:
            replies, gave_way = _ruled(each, rulings)
            finding = replace(finding, replies=replies)
            if gave_way and not stands:
                withdrawn.append(finding)
                continue
            stands = True
        if stands:
            raised[name] = finding
        elif each.changed and each.covered:
            fixed.append(finding)
        else:
            not_repeated.append(_with_dismissal(finding, recalled))
    findings = tuple(_with_dismissal(finding, recalled) for finding in raised.values())
    return Settled(findings, tuple(fixed), tuple(withdrawn), tuple(not_repeated))


def _raised(
    reports: Sequence[ReportedFinding],
    citations: Mapping[Place, Citation],
    recalled: Recalled,
    changed: Collection[str],
) -> dict[str, MergedFinding]:
    """The panel's findings by id. One that was raised before keeps its id."""
    earlier = recalled.earlier
    resolved = {
        report: replace(report, places=tuple(citations.get(place, Citation(place)).where for place in report.places))
        for report in reports
    }
    matches = restated(earlier, list(resolved.values()), changed)
    known = {report: matches[now] for report, now in resolved.items() if now in matches}
    # Each report has to be recognised itself. Merging is too loose to decide what a dismissal covers.
    dismissed: dict[str, list[ReportedFinding]] = {}
    others: list[ReportedFinding] = []
    for report in sorted(reports):
        is_dismissed = report in known and known[report].dismissal
        (dismissed.setdefault(known[report].id, []) if is_dismissed else others).append(report)
    found = {name: _finding(name, members, citations) for name, members in dismissed.items()}
    taken = {*recalled.taken, *(each.finding.id for each in earlier)}
    for members in merge(others):
        votes = Counter(known[report].id for report in members if report in known).most_common()
        name = next((name for name, _ in votes if name not in found), None) or _new_id(members[0], recalled.salt, taken)
        taken.add(name)
        found[name] = _finding(name, members, citations)
    return found


def restated(
    earlier: Sequence[Earlier], reports: Sequence[ReportedFinding], changed: Collection[str] = ()
) -> dict[ReportedFinding, MergedFinding]:
    """For each report that raises an earlier finding again, that finding."""

    def may_be(report: ReportedFinding, position: int) -> bool:
        return not (earlier[position].finding.dismissal and _goes_beyond(report, earlier[position], changed))

    matches = recognise([_as_now(each) for each in earlier], reports, may_be)
    return {report: earlier[position].finding for report, position in matches.items()}


def _goes_beyond(report: ReportedFinding, dismissed: Earlier, changed: Collection[str]) -> bool:
    """Whether it also cites code that the user has not dismissed, where the same mistake may have been made again."""

    def within(lines: int, place: Place, others: Sequence[Place]) -> bool:
        return any(place.same_file(other) and place.lines_from(other) <= lines for other in others)

    cited = [each.where for each in dismissed.finding.citations]
    return any(
        (place.line and within(0, place, dismissed.newly_beside))
        or (cited and place.path in changed and not within(NEAR_LINES, place, cited))
        for place in report.places
    )


def _as_now(earlier: Earlier) -> list[ReportedFinding]:
    """Its reports, with the places at which they may come back. Only a dismissal is held to its very lines."""
    slack = 0 if earlier.finding.dismissal else FAR_LINES
    places = tuple(
        Place(where.path, max(1, where.line - slack), where.end + slack)
        if where.line and not earlier.changed
        else Place(where.path)
        for where in (citation.where for citation in earlier.finding.citations)
    )
    return [replace(report, places=places) for report in earlier.finding.reports]


def _new_id(lead: ReportedFinding, salt: str, taken: Collection[str]) -> str:
    # Without line numbers, so that an id outlasts edits elsewhere in the file.
    text = salt + " ".join([*lead.title.casefold().split(), *(place.path for place in lead.places[:1])])
    name = _digest(text)
    while name in taken:
        name = _digest(f"{name} {len(taken)}")
    return name


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:10]


def _finding(name: str, members: Sequence[ReportedFinding], citations: Mapping[Place, Citation]) -> MergedFinding:
    found = (citations.get(place, Citation(place)) for report in members for place in report.places)
    distinct = {citation.where: citation for citation in found}
    title = members[0].title.strip() or one_line(members[0].evidence) or "(no title)"
    return MergedFinding(name, title, tuple(members), tuple(distinct.values()))


def _ruled(earlier: Earlier, rulings: Mapping[str, Sequence[Ruling]]) -> tuple[tuple[FindingReply, ...], bool]:
    """Both sides of a dispute, and whether the finding is withdrawn: by all who raised it, and upheld by nobody."""
    replies = dict.fromkeys(
        FindingReply(provider, Stance.UPHELD if ruling.upheld else Stance.WITHDRAWN, ruling.why)
        for provider, given in sorted(rulings.items())
        for ruling in given
        if ruling.id == earlier.finding.id
    )
    asked = rulings.keys() & set(earlier.finding.providers) or set(rulings)
    upheld = any(reply.stance is Stance.UPHELD for reply in replies)
    gave_way = bool(asked) and asked <= {reply.by for reply in replies} and not upheld
    return (FindingReply(AUTHOR, Stance.DISPUTED, earlier.dispute or ""), *replies), gave_way


def _with_dismissal(finding: MergedFinding, recalled: Recalled) -> MergedFinding:
    dismissal = recalled.dismissals.get(finding.id)
    return replace(finding, dismissal=dismissal, state=FindingState.DISMISSED if dismissal else finding.state)
