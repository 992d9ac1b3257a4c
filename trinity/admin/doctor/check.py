"""The result of one of the doctor's checks, and of all of them."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum


class Level(str, Enum):
    BLOCKER = "blocker"
    OPTIONAL = "optional"


@dataclass(frozen=True)
class DoctorCheck:
    name: str
    ok: bool
    detail: str | tuple[str, ...]
    hint: str = ""  # how to mend it
    level: Level = Level.BLOCKER
    private: str = ""  # more of the hint, which only the user may see


@dataclass(frozen=True)
class DoctorReport:
    checks: tuple[DoctorCheck, ...]
    onboarding: bool = False  # only blockers count

    def failed(self, level: Level) -> list[str]:
        return [check.name for check in self.checks if not check.ok and check.level is level]

    @property
    def healthy(self) -> bool:
        return not self.failed(Level.BLOCKER) and (self.onboarding or not self.failed(Level.OPTIONAL))


def report_json(report: DoctorReport, private: bool = False) -> dict[str, object]:
    return {
        "status": "healthy" if report.healthy else "unhealthy",
        "onboarding": report.onboarding,
        "blockers_failed": report.failed(Level.BLOCKER),
        "optional_failed": report.failed(Level.OPTIONAL),
        "checks": [_check_json(check, private) for check in report.checks],
    }


def _check_json(check: DoctorCheck, private: bool) -> dict[str, object]:
    detail = check.detail if isinstance(check.detail, str) else list(check.detail)
    fields = {"name": check.name, "ok": check.ok, "detail": detail, "level": check.level.value}
    hint = f"{check.hint} {check.private}".strip() if private else check.hint
    return fields if check.ok else {**fields, "hint": hint}
