"""The synthesize command, and how the outcome of any review is printed."""

from __future__ import annotations

import os
import sys

from trinity import errors
from trinity.cli import post
from trinity.cli.arguments import Parser
from trinity.cli.output import print_json
from trinity.flows.panel.reports import rebuild
from trinity.review import labels, markdown
from trinity.review.report_json import synthesis_json
from trinity.review.synthesis import PanelVerdict, Synthesis

EXIT_CODES = {
    PanelVerdict.ALL_PASS: errors.DONE,
    PanelVerdict.NEEDS_FIXES: errors.FAILED,
    PanelVerdict.INCONCLUSIVE: errors.INCONCLUSIVE,
}


def run_synthesize(argv: list[str]) -> int:
    parser = Parser(
        "synthesize DIR",
        "Rebuild a review's verdict and reports from its metadata.json and raw/. No agent runs.\n"
        "Exits 0 for ALL_PASS, 1 for NEEDS_FIXES, 3 for INCONCLUSIVE.",
        "trinity synthesize path/to/review --json",
        bus=False,
    )
    parser.add_argument("dir", metavar="DIR", help="a review directory")
    post.add_option(parser)
    args = parser.parse_args(argv)
    folder = os.path.abspath(args.dir)
    code = report(rebuild(folder), folder, args.json, findings=False)
    return post.review(folder, code) if args.post else code


def report(synthesis: Synthesis, review_dir: str, as_json: bool, findings: bool = True) -> int:
    """Print a review's outcome, and return its exit code."""
    if as_json:
        print_json(synthesis_json(synthesis, review_dir))
    elif sys.stdout.isatty():
        from trinity.cli.synthesis_view import show  # rich is slow to load

        show(synthesis, review_dir)
    else:
        print(review_dir, flush=True)  # all of stdout, which scripts capture
        if findings and (lines := markdown.details(synthesis)):
            print("\n".join(lines[1:]), end="\n\n", file=sys.stderr)
        outcome = f"{synthesis.verdict.value} — {labels.tally(synthesis)}"
        print(f"trinity review: {outcome} — synthesis: {os.path.join(review_dir, 'synthesis.md')}", file=sys.stderr)
    return EXIT_CODES[synthesis.verdict]
