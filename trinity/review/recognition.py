"""Telling whether a report is an earlier finding in other words.

This is stricter than merging. A wrong merge still shows both reports, and a wrong match here can hide one.
"""

from __future__ import annotations

import heapq
import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

from trinity.review import wording
from trinity.review.findings import ReportedFinding
from trinity.review.merge import CANDIDATES, LOOKUPS, NEAR_LINES
from trinity.review.wording import Wording

THRESHOLD = 0.4
# Reports that cite the very same line need less.
SAME_LINE = 1.3
FEW_WORDS = 2


def recognise(
    earlier: Sequence[Sequence[ReportedFinding]],
    reports: Sequence[ReportedFinding],
    may_be: Callable[[ReportedFinding, int], bool] = lambda report, position: True,
) -> dict[ReportedFinding, int]:
    """For each report that rewords an earlier finding, the position of that finding in `earlier`."""
    found: dict[ReportedFinding, int] = {}
    taken = set()
    for _, position, report in sorted(_matches(earlier, reports)) if earlier else ():
        # A reviewer who lists two findings means two.
        if report not in found and (position, report.provider) not in taken and may_be(report, position):
            found[report] = position
            taken.add((position, report.provider))
    return found


def _matches(
    earlier: Sequence[Sequence[ReportedFinding]], reports: Sequence[ReportedFinding]
) -> Iterator[tuple[float, int, ReportedFinding]]:
    """Each pair that is alike enough, with its likeness negated so that the best sorts first."""
    known = [(n, old, wording.of(old)) for n, finding in enumerate(earlier) for old in finding]
    index: defaultdict[str, list[tuple[int, float]]] = defaultdict(list)
    for number, (_, _, said) in enumerate(known):
        for term, weight in _unit(said).items():
            index[term].append((number, weight))
    for report in set(reports):
        says = wording.of(report)
        cosines: defaultdict[int, float] = defaultdict(float)
        for term, weight in _unit(says).items():
            for number, other in index[term][:LOOKUPS]:
                cosines[number] += weight * other
        for number in heapq.nlargest(CANDIDATES, cosines, key=cosines.__getitem__):
            position, old, said = known[number]
            gap = _lines_apart(old, report)
            alike = cosines[number] * (SAME_LINE if gap == 0 else 1.0)
            if old.title == report.title and gap == 0:
                alike = max(alike, THRESHOLD)
            if alike >= THRESHOLD and (gap or 0) <= NEAR_LINES and (old.title == report.title or _agree(said, says)):
                yield -alike, position, report


def _unit(said: Wording) -> dict[str, float]:
    length = math.hypot(*said.plain.values())
    return {term: weight / length for term, weight in said.plain.items()}


def _agree(a: Wording, b: Wording) -> bool:
    """Whether two titles that have much in common also leave no doubt."""
    if wording.numbers_differ(a, b) or wording.siblings_named(a, b) or not a.words & b.words:
        return False
    own_words = sorted((len(a.words - b.weights.keys()), len(b.words - a.weights.keys())))
    if own_words[0] and wording.in_common(a, b) <= FEW_WORDS:  # so little may be the subject, without the fault
        return False
    # Much the same sentence about another identifier, or with one word swapped, is about something else.
    if wording.subjects_differ(a, b):
        return own_words[0] > FEW_WORDS
    return own_words != [1, 1] or a.names != b.names


def _lines_apart(earlier: ReportedFinding, report: ReportedFinding) -> float | None:
    """From the first place that `report` cites. None if that cannot be told, and infinite in another file."""
    if not (earlier.places and report.places):
        return None
    new = report.places[0]
    olds = [old for old in earlier.places if old.same_file(new)]
    if olds and not (new.line and any(old.line for old in olds)):
        return None
    return min((old.lines_from(new) for old in olds if old.line), default=math.inf)
