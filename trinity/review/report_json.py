"""A synthesis as JSON: what `--json` prints and synthesis.json holds."""

from __future__ import annotations

from trinity.review.findings import MergedFinding, severity
from trinity.review.synthesis import Reviewer, Synthesis


def synthesis_json(synthesis: Synthesis, review_dir: str) -> dict[str, object]:
    return {
        "verdict": synthesis.verdict.value,
        "review_dir": review_dir,
        "causes": list(synthesis.causes),
        "score": synthesis.score,
        "pass_threshold": synthesis.threshold,
        "reviewers": [_reviewer(reviewer) for reviewer in synthesis.reviewers],
        "findings": [_group(group) for group in synthesis.findings],
        "left_out": [{"path": each.name, "reason": each.reason} for each in synthesis.left_out],
        "notes": list(synthesis.notes),
    }


def _reviewer(reviewer: Reviewer) -> dict[str, object]:
    run = reviewer.run
    return {
        "provider": run.provider,
        "required": run.required,
        "decision": reviewer.decision.value if reviewer.decision else None,
        "score": reviewer.score,
        "cause": reviewer.cause,
        "returncode": run.returncode,
        "raw": run.raw,
        "seconds": run.seconds,
        "usage": run.usage._asdict(),
        "task_id": run.task_id,
        "warnings": list(run.warnings),
    }


def _group(group: MergedFinding) -> dict[str, object]:
    return {
        "id": group.id,
        "title": group.title,
        "severity": severity(group),
        "providers": list(group.providers),
        "reports": [
            {
                "provider": report.provider,
                "title": report.title,
                "evidence": report.evidence,
                "fix": report.fix,
                "severity": severity(report),
            }
            for report in group.reports
        ],
        "citations": [
            {
                "path": citation.where.path,
                "line": citation.where.line or None,
                "end_line": citation.where.end or None,
                "state": citation.state.value,
            }
            for citation in group.citations
        ],
    }
