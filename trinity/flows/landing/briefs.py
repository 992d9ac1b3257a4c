"""What `land` has done, in brief."""

from __future__ import annotations

from trinity.flows.brief import Brief
from trinity.flows.landing.queue import LandReport


def of(report: LandReport) -> list[Brief]:
    landed = [
        Brief(
            each.id,
            "",
            "already_landed" if each.already else "landed",
            f"Commit {each.commit[:12]} on {report.branch}.",
            tuple(f"Left out, since no reviewer saw it: {path}" for path in each.left_out),
        )
        for each in report.landed
    ]
    return [*landed, *(Brief(each.id, "", "refused", each.reason) for each in report.refused)]
