"""The short phrases that every report shares."""

from __future__ import annotations

from collections import Counter

from trinity.review.findings import Citation, MergedFinding, severity
from trinity.review.synthesis import Reviewer, Synthesis
from trinity.review.verdict import Decision
from trinity.text import duration, one_line

UNKNOWN = "unknown"
_NOT_REPEATED = "Not raised again"


def tally(synthesis: Synthesis) -> str:
    passed, fix, failed = map(synthesis.count, (Decision.PASS, Decision.FIX, None))
    mean = "" if synthesis.score is None else f" (mean {synthesis.score:.2f})"
    return f"{passed}/{len(synthesis.reviewers)} PASS · {fix} FIX · {failed} FAIL{mean}"


def finding_counts(synthesis: Synthesis) -> str:
    counts = Counter(state(each) if each.dismissal or each.disputed else severity(each) for each in synthesis.findings)
    kinds = ("blocking", "advisory", *(kind for kind in ("disputed", "dismissed") if counts[kind]))
    return " · ".join(f"{counts[kind]} {kind}" for kind in kinds)


def state(finding: MergedFinding) -> str:
    return "disputed" if finding.disputed and not finding.dismissal else finding.state.value


def mark(finding: MergedFinding, heading: str = "") -> str:
    """The state, to follow a title, unless it is new or the `heading` that it stands under says all."""
    plain = state(finding) == "new" or heading not in ("", _NOT_REPEATED)
    return "" if plain else f" ({state(finding)})"


def recalled(finding: MergedFinding, heading: str) -> str:
    """An earlier finding, on one line."""
    return " — ".join([one_line(finding.title) + mark(finding, heading), *replies(finding)])


def replies(finding: MergedFinding) -> list[str]:
    """What has been said about a finding since it was raised, a line each."""
    said = [(f"{each.stance.value.capitalize()} by {each.by}", each.why) for each in finding.replies]
    said += [("Dismissed", finding.dismissal.why)] if finding.dismissal else []
    return [f"{who}: {why}" if why else who for who, why in said]


def earlier(synthesis: Synthesis) -> list[tuple[str, tuple[MergedFinding, ...]]]:
    """The lists of earlier findings that are not empty, each with its heading."""
    lists = (
        ("Fixed", synthesis.fixed),
        ("Withdrawn", synthesis.withdrawn),
        (_NOT_REPEATED, synthesis.not_repeated),
    )
    return [(heading, findings) for heading, findings in lists if findings]


def status(reviewer: Reviewer) -> str:
    if not (reviewer.verdict and reviewer.decision):
        return f"FAIL {reviewer.run.returncode}" if reviewer.run.returncode else "FAIL"
    blocking = f", {len(reviewer.verdict.blocking)} blocking" if reviewer.decision is Decision.FIX else ""
    return f"{reviewer.decision.value} ({reviewer.verdict.score:g}{blocking})"


def time(reviewer: Reviewer) -> str:
    return UNKNOWN if reviewer.run.seconds is None else duration(reviewer.run.seconds)


def tokens(reviewer: Reviewer) -> str:
    usage = reviewer.run.usage
    counts = ((usage.input_tokens, "in"), (usage.output_tokens, "out"))
    return ", ".join(f"{count:,} {way}" for count, way in counts if count is not None) or UNKNOWN


def cost(reviewer: Reviewer) -> str:
    dollars = reviewer.run.usage.cost_usd
    return UNKNOWN if dollars is None else f"${dollars:.4f}"


def place(citation: Citation) -> str:
    return f"{citation.where} ({citation.fault})" if citation.fault else str(citation.where)
