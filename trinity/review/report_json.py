"""A synthesis for programs: the JSON of `--json` and synthesis.json, and SARIF 2.1.0 for editors and code scanning."""

from __future__ import annotations

import re
from collections.abc import Sequence
from urllib.parse import quote

from trinity import __version__
from trinity.review import labels
from trinity.review.findings import Citation, FindingState, MergedFinding, Place, severity
from trinity.review.synthesis import PanelVerdict, Reviewer, Synthesis
from trinity.text import printable

_RULES = {
    "blocking": "A reviewer says that this must be fixed before the change is accepted.",
    "advisory": "A reviewer suggests this, and none says that it blocks the change.",
}


def synthesis_json(synthesis: Synthesis, review_dir: str) -> dict[str, object]:
    return {
        "verdict": synthesis.verdict.value,
        "review_dir": review_dir,
        "causes": list(synthesis.causes),
        "score": synthesis.score,
        "pass_threshold": synthesis.threshold,
        "parts": synthesis.parts,
        "independent": synthesis.independent,
        "reviewers": [_reviewer(reviewer) for reviewer in synthesis.reviewers],
        "findings": [finding_json(group) for group in synthesis.findings],
        "fixed": _earlier(synthesis.fixed),
        "withdrawn": _earlier(synthesis.withdrawn),
        "not_repeated": _earlier(synthesis.not_repeated),
        "left_out": [{"path": each.name, "reason": each.reason} for each in synthesis.left_out],
        "notes": list(synthesis.notes),
    }


def _earlier(findings: Sequence[MergedFinding]) -> list[dict[str, object]]:
    return [{**finding_json(finding), "blocks": False} for finding in findings]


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


def finding_json(group: MergedFinding) -> dict[str, object]:
    return {
        "id": group.id,
        "title": group.title,
        "severity": severity(group),
        "state": group.state.value,
        "blocks": group.blocks,
        "dismissal": group.dismissal and {"why": group.dismissal.why, "at": group.dismissal.at},
        "disputed": group.disputed,
        "replies": [{"by": each.by, "stance": each.stance.value, "why": each.why} for each in group.replies],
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


def sarif_json(synthesis: Synthesis) -> dict[str, object]:
    rules = [{"id": name, "shortDescription": {"text": text}} for name, text in _RULES.items()]
    left_out = [f"{each.name} was left out: {each.reason}" for each in synthesis.left_out]
    notices = (("error", synthesis.causes), ("warning", left_out), ("note", synthesis.notes))
    invocation = {
        # So that an inconclusive review with no results is not taken for a clean one.
        "executionSuccessful": synthesis.verdict is not PanelVerdict.INCONCLUSIVE,
        "toolExecutionNotifications": [
            {"level": level, "message": _message(text)} for level, texts in notices for text in texts
        ],
    }
    findings = [*synthesis.findings, *(each for each in synthesis.not_repeated if each.dismissal)]
    run = {
        "tool": {"driver": {"name": "Trinity", "version": __version__, "rules": rules}},
        "invocations": [invocation],
        "results": [_result(group, synthesis.first_file or ".") for group in findings],
        "properties": {"verdict": synthesis.verdict.value},
    }
    return {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}


def _result(group: MergedFinding, first_file: str) -> dict[str, object]:
    lines = [group.title, *(f"Cites {labels.place(each)}" for each in group.citations if each.fault), ""]
    for report in group.reports:
        parts = ((report.provider, report.title), ("Evidence", report.evidence), ("Fix", report.fix))
        lines += [f"{name}: {text}" for name, text in parts if text]
    lines += labels.replies(group)
    locations = [_location(citation) for citation in group.citations if _is_in_tree(citation)]
    if not locations:  # for which GitHub would reject the whole file
        locations = [_location(Citation(Place(first_file)))]
        lines.append("It cites no file of the project, so it is shown at the start of the change.")
    return {
        "ruleId": severity(group),
        "level": "error" if group.blocking and not group.disputed else "warning",
        "baselineState": "new" if group.state is FindingState.NEW else "unchanged",
        # SARIF wants the list on all results or on none.
        "suppressions": [
            {"kind": "external", "status": "accepted", "justification": printable(each.why)}
            for each in filter(None, [group.dismissal])
        ],
        "message": _message("\n".join(lines)),
        # Several locations would mean that the problem is at all of them at once.
        "locations": locations[:1],
        "relatedLocations": [{"id": n, **location} for n, location in enumerate(locations[1:], 1)],
        "partialFingerprints": {"trinityFinding/v1": group.id},
        "properties": {"providers": list(group.providers), "state": group.state.value, "disputed": group.disputed},
    }


def _is_in_tree(citation: Citation) -> bool:
    path = citation.where.path
    return not (citation.fault or path.startswith(("/", "~")) or ".." in path.split("/"))


def _location(citation: Citation) -> dict[str, object]:
    place = citation.where
    location: dict[str, object] = {"artifactLocation": {"uri": quote(place.path), "uriBaseId": "%SRCROOT%"}}
    end = min(place.end, citation.first + len(citation.code) - 1) if citation.code else place.end
    location["region"] = {"startLine": place.line or 1, "endLine": end or 1}
    return {"physicalLocation": location}


def _message(text: str) -> dict[str, str]:
    """In SARIF's plain text, square brackets make a link and braces a placeholder."""
    return {"text": re.sub(r"[\\\[\]]", r"\\\g<0>", printable(text)).replace("{", "{{").replace("}", "}}")}
