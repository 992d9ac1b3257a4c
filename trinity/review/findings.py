"""What one reviewer reported, and the group of reports that are about one problem."""

from __future__ import annotations

from dataclasses import dataclass

from trinity.review.places import Citation, Place


@dataclass(frozen=True, order=True)
class ReportedFinding:
    title: str
    evidence: str
    fix: str
    blocking: bool
    provider: str
    places: tuple[Place, ...] = ()


@dataclass(frozen=True)
class MergedFinding:
    id: str
    title: str
    reports: tuple[ReportedFinding, ...]
    citations: tuple[Citation, ...]

    @property
    def blocking(self) -> bool:
        return any(report.blocking for report in self.reports)

    @property
    def providers(self) -> tuple[str, ...]:
        return tuple(sorted({report.provider for report in self.reports}))


def severity(finding: MergedFinding | ReportedFinding) -> str:
    return "blocking" if finding.blocking else "advisory"
