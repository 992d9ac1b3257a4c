"""A review's outcome, drawn for a terminal. All of it is `Text`, in which brackets are not markup."""

from __future__ import annotations

import os
from collections.abc import Sequence

from rich.console import Console
from rich.padding import Padding
from rich.text import Text

from trinity.cli.output import print_table
from trinity.review import labels
from trinity.review.findings import MergedFinding, severity
from trinity.review.markdown import SUMMARY_EARLIER, SUMMARY_FINDINGS, SUMMARY_LEFT_OUT
from trinity.review.synthesis import PanelVerdict, Synthesis
from trinity.text import one_line, printable

_COLOURS = {PanelVerdict.ALL_PASS: "green", PanelVerdict.NEEDS_FIXES: "red", PanelVerdict.INCONCLUSIVE: "yellow"}


def show(synthesis: Synthesis, review_dir: str) -> None:
    """The verdict comes last, where it is still on the screen."""
    console = Console(highlight=False)
    print_table(
        ("Reviewer", "Decision", "Time", "Cost"),
        [(each.provider, labels.status(each), labels.time(each), labels.cost(each)) for each in synthesis.reviewers],
    )
    for group in synthesis.findings[:SUMMARY_FINDINGS]:
        _finding(console, group)
    if (more := len(synthesis.findings) - SUMMARY_FINDINGS) > 0:
        console.print(f"\nand {more} more findings, in the report")
    left_out = [f"{each.name}: {each.reason}" for each in synthesis.left_out[:SUMMARY_LEFT_OUT]]
    if (more := len(synthesis.left_out) - SUMMARY_LEFT_OUT) > 0:
        left_out.append(f"and {more} more, in the report")
    earlier = [(heading, _earlier(heading, findings)) for heading, findings in labels.earlier(synthesis)]
    for heading, lines in (*earlier, ("Left out", left_out), ("Notes", synthesis.notes)):
        if lines:
            console.print(Text(f"\n{heading}", "bold"))
            _indented(console, lines)
    verdict = (synthesis.verdict.value, f"bold {_COLOURS[synthesis.verdict]}")
    console.print(Text.assemble("\n", verdict, f" — {labels.tally(synthesis)}"))
    _indented(console, synthesis.causes)
    print(f"Report: {printable(os.path.join(review_dir, 'report.html'))}")


def _earlier(heading: str, findings: Sequence[MergedFinding]) -> list[str]:
    more = [f"and {len(findings) - SUMMARY_EARLIER} more, in the report"] if findings[SUMMARY_EARLIER:] else []
    return [*(f"{each.id} {labels.recalled(each, heading)}" for each in findings[:SUMMARY_EARLIER]), *more]


def _finding(console: Console, group: MergedFinding) -> None:
    label = (
        severity(group) + labels.mark(group),
        "dim" if group.dismissal else "bold red" if group.blocks else "yellow",
    )
    console.print(Text.assemble("\n", label, " ", (one_line(group.title, 400), "bold")))
    facts = [", ".join(group.providers), *map(labels.place, group.citations), group.id]
    _indented(console, [" · ".join(facts)], "dim")
    _indented(console, [f"Fix: {report.fix}" for report in group.reports if report.fix][:1])
    _indented(console, labels.replies(group))


def _indented(console: Console, lines: Sequence[str], style: str = "") -> None:
    for line in lines:
        console.print(Padding(Text(one_line(line, 600), style), (0, 0, 0, 2), expand=False))
