"""From each reviewer's answer to the panel's verdict and its ranked findings."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from enum import Enum

from trinity.review import verdict
from trinity.review.earlier import Recalled, settle
from trinity.review.findings import Citation, FindingReply, MergedFinding, Place, ReportedFinding, Stance, cited_places
from trinity.review.metadata import Metadata, Omission, Opinion, ReviewerRun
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
    set_aside: str | None = None  # why it passes although a reviewer said FIX. It is the first of the notes too
    parts: int = 1
    independent: bool = True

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
    return Reviewer(run, found, found.decision(threshold), reports=reports_of(found, run.provider))


def reports_of(found: ReviewerVerdict, provider: str) -> tuple[ReportedFinding, ...]:
    return tuple(
        ReportedFinding(
            each.title, each.evidence, each.fix, blocking, provider, cited_places(each.title, each.evidence)
        )
        for blocking, findings in ((True, found.blocking), (False, found.advisories))
        for each in findings
    )


def synthesize(
    metadata: Metadata,
    reviewers: Sequence[Reviewer],
    citations: Mapping[Place, Citation],
    aborted: bool = False,
    recalled: Recalled | None = None,
    answers: Sequence[Reviewer] = (),
) -> Synthesis:
    """`answers` are those on each part, of which `reviewers` are the sums."""
    scores = sorted(reviewer.score for reviewer in reviewers if reviewer.score is not None)
    reports = [report for reviewer in reviewers for report in reviewer.reports]
    rulings = {each.provider: each.verdict.rulings for each in reviewers if each.verdict}
    settled = settle(reports, citations, recalled or Recalled(), rulings, metadata.changed)
    findings = sorted((_with_opinions(each, metadata.opinions) for each in settled.findings), key=_rank)
    wants_fixes = any(finding.blocks for finding in findings) or any(map(_objects_anyway, answers or reviewers))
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
    notes = [*_unanswered(findings), *_notes(metadata, reviewers)]
    if metadata.incomplete is not None:
        # A fault in the part that was read is still a fault. Only a pass needs the whole.
        (notes if wants_fixes and not causes else causes).append(f"not all was shown: {metadata.incomplete}")
    decided = PanelVerdict.NEEDS_FIXES if wants_fixes else PanelVerdict.ALL_PASS
    set_aside = None if wants_fixes or causes else _set_aside(findings)
    return Synthesis(
        verdict=PanelVerdict.INCONCLUSIVE if causes else decided,
        causes=tuple(causes),
        score=sum(scores) / len(scores) if scores else None,
        reviewers=tuple(reviewers),
        findings=tuple(findings),
        notes=(set_aside, *notes) if set_aside else tuple(notes),
        left_out=metadata.left_out,
        scope=metadata.scope,
        threshold=metadata.threshold,
        first_file=min(metadata.changed, key=metadata.absent.__contains__, default=None),
        fixed=() if causes else settled.fixed,  # the reviewer that failed might have raised them again
        withdrawn=settled.withdrawn,
        not_repeated=(*settled.not_repeated, *(settled.fixed if causes else ())),
        set_aside=set_aside,
        parts=metadata.parts,
        independent=metadata.independent,
    )


def _objects_anyway(answer: Reviewer) -> bool:
    """Whether a FIX stands whatever becomes of its blocking findings: it has none, or it may not have read all."""
    blocking = any(report.blocking for report in answer.reports)
    return answer.decision is Decision.FIX and (not blocking or answer.run.prompt_unread)


def _with_opinions(finding: MergedFinding, opinions: Sequence[Opinion]) -> MergedFinding:
    """One reviewer cannot refute what two have raised, or what it has raised itself."""
    replies = (
        FindingReply(each.provider, Stance.REFUTED if each.refuted else Stance.CONFIRMED, each.why)
        for each in opinions
        if each.finding == finding.id and len(finding.providers) == 1 and each.provider not in finding.providers
    )
    return replace(finding, replies=(*finding.replies, *replies))


def _rank(finding: MergedFinding) -> tuple[object, ...]:
    return bool(finding.dismissal), not finding.blocks, not finding.blocking, -len(finding.providers), finding.title


def _set_aside(findings: Sequence[MergedFinding]) -> str | None:
    blocking = [finding for finding in findings if finding.blocking]
    how = " or ".join(sorted({"dismissed" if finding.dismissal else "refuted" for finding in blocking}))
    names = ", ".join(finding.id for finding in blocking)
    return f"it passes because every blocking finding is {how}: {names}" if blocking else None


def _unanswered(findings: Sequence[MergedFinding]) -> list[str]:
    stances = ((each.id, {reply.stance for reply in each.replies}) for each in findings if not each.dismissal)
    return [
        f"the author disputes {name}, which stands because not all who raised it withdrew it"
        for name, said in stances
        if Stance.DISPUTED in said and Stance.UPHELD not in said
    ]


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
