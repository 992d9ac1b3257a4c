"""Telling whether a report is an earlier finding in other words.

This is stricter than merging. A wrong merge still shows both reports, and a wrong match here can hide one.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from trinity.review import merge
from trinity.review.findings import ReportedFinding

THRESHOLD = 0.12


def recognise(
    earlier: Sequence[Sequence[ReportedFinding]], reports: Sequence[ReportedFinding]
) -> dict[ReportedFinding, int]:
    """For each report that rewords an earlier finding, the position of that finding in `earlier`."""
    owners = [n for n, finding in enumerate(earlier) for _ in finding]
    if not owners or not reports:
        return {}
    ordered = sorted(set(reports))
    known = [replace(report, provider="") for finding in earlier for report in finding]
    pairs = [
        (-alike, owners[a], ordered[b - len(known)])
        for a, b, alike in merge.alike_pairs([*known, *ordered])
        if a < len(known) <= b and alike >= THRESHOLD and _same_place(known[a], ordered[b - len(known)])
    ]
    found: dict[ReportedFinding, int] = {}
    taken = set()
    for _, owner, report in sorted(pairs):
        # A reviewer who lists two findings means two.
        if report not in found and (owner, report.provider) not in taken:
            found[report] = owner
            taken.add((owner, report.provider))
    return found


def _same_place(earlier: ReportedFinding, report: ReportedFinding) -> bool:
    """The same mistake elsewhere is another finding. The first place that a report cites is where it is."""
    if not (earlier.places and report.places):
        return True
    new = report.places[0]
    return any(
        old.same_file(new)
        and (not (old.line and new.line) or max(old.line - new.end, new.line - old.end) <= merge.NEAR_LINES)
        for old in earlier.places
    )
