"""What one run of a check has shown, test by test."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum


class Ended(str, Enum):
    PASSED = "passed"
    FAILED = "failed"  # also an error, or a file or package that could not be loaded or built
    SKIPPED = "skipped"  # also an expected failure, and one that is ignored or still to do


@dataclass(frozen=True)
class CaseResult:
    ended: Ended
    file: str | None = None  # or the package, where the runner tells. From the top of the checkout
    output: str = ""  # of a failure


@dataclass(frozen=True)
class RunnerReport:
    """What a command's test runners have reported. A test's id is the same in every copy of a project."""

    tests: Mapping[str, CaseResult] = field(default_factory=dict)
    runners: tuple[str, ...] = ()  # none if the command started no runner that we know
    complete: bool = True  # False if one began, and did not get to the end of its tests

    def that(self, ended: Ended) -> list[str]:
        return [name for name, result in self.tests.items() if result.ended is ended]
