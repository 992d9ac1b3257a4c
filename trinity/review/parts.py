"""One answer for each reviewer, from its answers on the parts of a large change."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import fields, replace
from typing import TYPE_CHECKING, Any

from trinity.model import Usage
from trinity.review.metadata import ReviewerRun
from trinity.review.verdict import Decision, ReviewerVerdict

if TYPE_CHECKING:
    from trinity.review.synthesis import Reviewer


def combined(reviewers: Sequence[Reviewer]) -> list[Reviewer]:
    """A reviewer has a verdict only if it has one on every part, and that is the worst of them."""
    by_provider: dict[str, list[Reviewer]] = {}
    for each in reviewers:
        by_provider.setdefault(each.provider, []).append(each)
    return [_whole(parts) if parts[0].run.part else parts[0] for parts in by_provider.values()]


def _whole(parts: Sequence[Reviewer]) -> Reviewer:
    reports = tuple(dict.fromkeys(report for each in parts for report in each.reports))
    whole = replace(parts[0], run=_run(parts), reports=reports)
    if failed := [each for each in parts if each.cause]:
        which = f"part{'s' * (len(failed) > 1)} {', '.join(str(each.run.part) for each in failed)}"
        return replace(whole, verdict=None, decision=None, cause=f"{which}: {failed[0].cause}")
    verdict = _verdict([each.verdict for each in parts if each.verdict])
    return replace(whole, verdict=verdict, decision=_worst([each.decision for each in parts]))


def _run(parts: Sequence[Reviewer]) -> ReviewerRun:
    runs = [each.run for each in parts]
    return replace(
        next((each.run for each in parts if each.cause), runs[0]),
        required=any(run.required for run in runs),
        began=any(each.run.began or each.verdict for each in parts),
        seconds=round(sum(run.seconds or 0 for run in runs), 1),
        usage=Usage.total([run.usage for run in runs]),
        warnings=tuple(dict.fromkeys(warning for run in runs for warning in run.warnings)),
        part=0,
    )


def _verdict(verdicts: Sequence[ReviewerVerdict]) -> ReviewerVerdict:
    lists: dict[str, Any] = {
        field.name: tuple(dict.fromkeys(item for each in verdicts for item in getattr(each, field.name)))
        for field in fields(ReviewerVerdict)
        if isinstance(getattr(verdicts[0], field.name), tuple)
    }
    stated, score = _worst([each.stated for each in verdicts]), min(each.score for each in verdicts)
    return replace(verdicts[0], stated=stated, score=score, **lists)


def _worst(decisions: Sequence[Decision | None]) -> Decision:
    return Decision.FIX if Decision.FIX in decisions else Decision.PASS
