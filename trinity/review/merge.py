"""Telling which reports are about the same problem."""

from __future__ import annotations

from collections.abc import Iterable

from trinity.review.findings import Report


def merge(reports: Iterable[Report]) -> list[list[Report]]:
    """Every report, in one list for each distinct problem. The report that best stands for it comes first."""
    groups: dict[str, list[Report]] = {}
    for report in sorted(reports):
        groups.setdefault(report.title.strip().casefold(), []).append(report)
    return list(groups.values())
