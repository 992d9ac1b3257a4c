"""From each reviewer's answer to the panel's verdict and its ranked findings."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum

from trinity.review import verdict
from trinity.review.findings import Citation, MergedFinding, Place, ReportedFinding, cited_places
from trinity.review.merge import merge
from trinity.review.metadata import Metadata, Omission, ReviewerRun
from trinity.review.verdict import Decision, ReviewerVerdict
from trinity.text import one_line

TIMED_OUT = 124


class PanelVerdict(str, Enum):
    ALL_PASS = "ALL_PASS"
    NEEDS_FIXES = "NEEDS_FIXES"
    INCONCLUSIVE = "INCONCLUSIVE"


@dataclass(frozen=True)
class Reviewer:
    """A reviewer has either a verdict and the decision that it earns, or the cause of having none."""

    run: ReviewerRun
    verdict: ReviewerVerdict | None = None
    decision: Decision | None = None
    cause: str | None = None
    reports: tuple[ReportedFinding, ...] = ()

    @property
    def provider(self) -> str:
        return self.run.provider

    @property
    def score(self) -> float | None:
        return self.verdict.score if self.verdict else None


@dataclass(frozen=True)
class Synthesis:
    verdict: PanelVerdict
    causes: tuple[str, ...]
    score: float | None
    reviewers: tuple[Reviewer, ...]
    findings: tuple[MergedFinding, ...]
    notes: tuple[str, ...]
    left_out: tuple[Omission, ...]
    scope: str
    threshold: float
    first_file: str | None = None  # of the change, for SARIF, in which every finding needs a file
    # Findings of the branch's earlier reviews that this one does not raise. None of them blocks.
    fixed: tuple[MergedFinding, ...] = ()  # the code that they cite has changed
    withdrawn: tuple[MergedFinding, ...] = ()  # the author disputed them, and the reviewers gave way
    not_repeated: tuple[MergedFinding, ...] = ()  # they are still open, or dismissed

    def count(self, decision: Decision | None) -> int:
        return sum(reviewer.decision is decision for reviewer in self.reviewers)


def failure(run: ReviewerRun) -> str | None:
    """Why a run does not count, whatever it printed."""
    if run.cause:
        return one_line(run.cause, 500)
    if run.returncode is None:
        return "it has no exit code"
    if run.returncode:
        return "it timed out" if run.returncode == TIMED_OUT else f"it exited with code {run.returncode}"
    return None


def judge(run: ReviewerRun, answer: str, prompt: str, threshold: float) -> Reviewer:
    """The reviewer whose run ended well and gave `answer`."""
    try:
        found = verdict.parse(answer, prompt)
    except verdict.UnreadableError as error:
        return Reviewer(run, cause=f"its answer is unreadable: {error}")
    if run.prompt_unread and found.decision(threshold) is Decision.PASS:
        return Reviewer(run, cause="nothing shows that it opened the file that held its prompt")
    reports = tuple(
        ReportedFinding(
            each.title, each.evidence, each.fix, blocking, run.provider, cited_places(each.title, each.evidence)
        )
        for blocking, findings in ((True, found.blocking), (False, found.advisories))
        for each in findings
    )
    return Reviewer(run, found, found.decision(threshold), reports=reports)


def synthesize(
    metadata: Metadata, reviewers: Sequence[Reviewer], citations: Mapping[Place, Citation], aborted: bool = False
) -> Synthesis:
    scores = sorted(reviewer.score for reviewer in reviewers if reviewer.score is not None)
    wants_fixes = any(reviewer.decision is Decision.FIX for reviewer in reviewers)
    causes = ["the review was stopped before it ended"] if aborted else []
    if metadata.running and not aborted:
        causes.append("the review has not ended")
    causes += [f"{each.provider}: {each.cause}" for each in reviewers if each.cause and each.run.required]
    if not wants_fixes:
        # It may have been about to object. Only one that could not begin is passed over.
        silent = (each for each in reviewers if each.cause and each.run.began and not each.run.required)
        causes += [f"{each.provider}: {each.cause}" for each in silent]
    if not scores and not causes:
        causes.append("no reviewer gave a valid verdict")
    notes = _notes(metadata, reviewers)
    if metadata.incomplete is not None:
        # A fault in the part that was read is still a fault. Only a pass needs the whole.
        (notes if wants_fixes and not causes else causes).append(f"not all was shown: {metadata.incomplete}")
    decided = PanelVerdict.NEEDS_FIXES if wants_fixes else PanelVerdict.ALL_PASS
    return Synthesis(
        verdict=PanelVerdict.INCONCLUSIVE if causes else decided,
        causes=tuple(causes),
        score=sum(scores) / len(scores) if scores else None,
        reviewers=tuple(reviewers),
        findings=_groups((report for reviewer in reviewers for report in reviewer.reports), citations),
        notes=tuple(notes),
        left_out=metadata.left_out,
        scope=metadata.scope,
        threshold=metadata.threshold,
        first_file=min(metadata.changed, key=metadata.absent.__contains__, default=None),
    )


def _notes(metadata: Metadata, reviewers: Sequence[Reviewer]) -> list[str]:
    notes = [*metadata.notes, *(f"{each.name} (optional) was skipped: {each.reason}" for each in metadata.skipped)]
    for each in reviewers:
        if each.cause and not each.run.required:
            notes.append(f"{each.provider} (optional) gave no verdict: {each.cause}")
        if each.verdict and each.verdict.stated is not each.decision:
            why = "has a blocking finding" if each.verdict.blocking else f"scored under {metadata.threshold:g}"
            notes.append(f"{each.provider} said PASS but {why}, which counts as FIX")
        notes += [f"{each.provider}: {warning}" for warning in each.run.warnings]
    return notes


def _groups(reports: Iterable[ReportedFinding], citations: Mapping[Place, Citation]) -> tuple[MergedFinding, ...]:
    groups: dict[str, MergedFinding] = {}
    for members in merge(reports):
        lead = members[0]
        # Without line numbers, so that an id outlasts edits elsewhere in the file.
        name = _digest(" ".join([*lead.title.casefold().split(), *(place.path for place in lead.places[:1])]))
        if name in groups:
            name = _digest(repr((lead, len(groups))))
        found = (citations.get(place, Citation(place)) for report in members for place in report.places)
        distinct = {citation.where: citation for citation in found}
        title = lead.title.strip() or one_line(lead.evidence) or "(no title)"
        groups[name] = MergedFinding(name, title, tuple(members), tuple(distinct.values()))
    return tuple(sorted(groups.values(), key=lambda group: (not group.blocking, -len(group.providers), group.title)))


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:10]
