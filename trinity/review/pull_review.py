"""A synthesis as one pull-request review: comments on the cited lines, and the rest in its body."""

from __future__ import annotations

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from trinity.review import hunks, labels, posted, public
from trinity.review.findings import MergedFinding, Place, severity
from trinity.review.posted import Posted
from trinity.review.synthesis import Synthesis

MOST_COMMENTS = 50
BODY_CHARACTERS = 60_000  # GitHub takes 65,536
_MOST_LISTED = 10


class GateSummary(NamedTuple):
    status: str
    facts: Sequence[str]


class PostSubject(NamedTuple):
    commit: str  # the one that was reviewed
    synthesis: Synthesis | None  # None if a gate's checks stopped the change before any review
    gate: GateSummary | None = None

    @property
    def summary(self) -> str:
        """The same for two posts that give the same outcome for the same change."""
        found = self.synthesis
        facts = (self.commit, found and (found.verdict.value, found.scope), self.gate and self.gate.status)
        return hashlib.sha256(repr(facts).encode()).hexdigest()[:16]


class LineComment(NamedTuple):
    place: Place
    body: str


@dataclass
class PullReview:
    comments: list[LineComment] = field(default_factory=list)
    entries: list[str] = field(default_factory=list)  # what the body says about findings
    standing: list[str] = field(default_factory=list)  # the addresses of findings that were posted before
    body: str = ""

    def request(self, commit: str | None) -> dict[str, object]:
        """A plain comment, since approving and asking for changes are for people."""
        comments = [
            {"path": place.path, "line": place.end, "side": "RIGHT", "body": body}
            | ({"start_line": place.line, "start_side": "RIGHT"} if place.line < place.end else {})
            for place, body in self.comments
        ]
        return {
            **({"commit_id": commit} if commit else {}),
            "event": "COMMENT",
            "body": self.body,
            "comments": comments,
        }


def draft(subject: PostSubject, shown: hunks.ShownLines, before: Posted, head: str | None) -> PullReview | None:
    """None if all of it has been posted. `head` is the pull request's commit now."""
    review = PullReview()
    if subject.synthesis:
        _add_findings(review, subject.synthesis, shown, before)
    if not (review.comments or review.entries) and before.summary == subject.summary:
        return None
    parts = [posted.mark(posted.SUMMARY, subject.summary), *_outcome(subject, head)]
    if review.standing:
        links = ", ".join(f"[{n}]({url})" for n, url in enumerate(review.standing[:MOST_COMMENTS], 1) if url)
        parts.append(f"Findings that were posted before and still stand: {len(review.standing)} ({links}).")
    room = BODY_CHARACTERS - sum(len(part) + 2 for part in parts)
    for n, entry in enumerate(review.entries):
        room -= len(entry) + 2
        if room < 0:
            parts.append(f"{len(review.entries) - n} more did not fit. The next post has them.")
            del review.entries[n:]
            break
        parts.append(entry)
    review.body = "\n\n".join(parts)
    return review


def _add_findings(review: PullReview, synthesis: Synthesis, shown: hunks.ShownLines, before: Posted) -> None:
    dismissed = [each for each in synthesis.not_repeated if each.dismissal]
    findings = [*synthesis.findings, *dismissed]
    ids = before.ids_of(findings)
    for finding in findings:
        set_aside = finding.dismissal or finding.disputed
        kind = labels.state(finding) if set_aside else severity(finding)
        earlier = before.findings.get(ids.get(finding.id, ""))
        if earlier and earlier.covers(kind):
            review.standing += [] if set_aside else [earlier.url]
            continue
        marks = [posted.finding_mark(kind, finding)]
        marks += [posted.mark("again", finding.id)] * (
            finding.id in before.findings and not before.findings[finding.id].stands
        )
        text = "\n\n".join([*marks, *_finding(kind, finding)])
        place = None if set_aside else hunks.place_in(shown, finding)
        if place and len(review.comments) < MOST_COMMENTS:
            review.comments.append(LineComment(place, text))
        else:
            review.entries.append(f"---\n\n{text}")
    for kind, gone in ((posted.FIXED, synthesis.fixed), (posted.WITHDRAWN, synthesis.withdrawn)):
        for finding in gone:
            if (earlier := before.findings.get(finding.id)) and earlier.stands:
                review.entries.append(f"{posted.mark(kind, finding.id)}\n\n{_title(kind, finding)}")


def _title(kind: str, finding: MergedFinding) -> str:
    return f"**{kind.capitalize()}:** {public.markdown(finding.title, 300)}"


def _finding(kind: str, finding: MergedFinding) -> Iterator[str]:
    yield _title(kind, finding)
    evidence, fix = (
        next(filter(None, texts), "") for texts in zip(*((each.evidence, each.fix) for each in finding.reports))
    )
    doubtful = ", ".join(labels.place(each) for each in finding.citations if each.fault)
    details = (("Evidence", evidence), ("Doubtful", doubtful), ("Fix", fix))
    yield from (public.paragraphs(name, text) for name, text in details if text.strip())
    yield from (public.markdown(line) for line in labels.replies(finding)[-_MOST_LISTED:])
    facts = [
        public.markdown(", ".join(finding.providers)),
        *(public.code(str(each.where)) for each in finding.citations[:1]),
    ]
    yield f"<sub>{' · '.join(facts)} · `{finding.id}`</sub>"


def _outcome(subject: PostSubject, head: str | None) -> Iterator[str]:
    commit, synthesis, gate = subject
    if gate:
        yield f"## Trinity gate: {public.markdown(gate.status)}"
        yield from _listed(gate.facts)
    if synthesis:
        yield f"{'### Review' if gate else '## Trinity review'}: {synthesis.verdict.value}"
        who = ", ".join(f"{each.provider} {labels.status(each)}" for each in synthesis.reviewers)
        yield f"Reviewers: {public.markdown(who)}. Findings: {labels.finding_counts(synthesis)}."
        left_out = [f"Left out: {each.name} ({each.reason})" for each in synthesis.left_out]
        scope = [f"Scope: {synthesis.scope}"] * (synthesis.scope != ".")
        for lines in ([*scope, *synthesis.causes], synthesis.notes, left_out):
            yield from _listed(lines)
    moved = (
        f" The pull request has since moved to {head[:12]}, which was not judged." if head and head != commit else ""
    )
    yield f"This is about commit {commit[:12]}.{moved}"


def _listed(lines: Sequence[str]) -> Iterator[str]:
    more = [f"and {len(lines) - _MOST_LISTED} more"] * (len(lines) > _MOST_LISTED)
    if lines:
        yield "\n".join(f"- {public.markdown(line, 400)}" for line in (*lines[:_MOST_LISTED], *more))
