"""`review`."""

from __future__ import annotations

import sys
from argparse import Namespace
from collections.abc import Sequence
from dataclasses import replace

from trinity.app import App
from trinity.changes.freeze import Selection
from trinity.cli import arguments, brief, panel_options, post, run_options, waiting
from trinity.cli.arguments import Parser
from trinity.cli.output import print_json, print_text
from trinity.cli.synthesize import report
from trinity.engine import outcome
from trinity.engine.context import Context
from trinity.engine.outcome import Outcome
from trinity.flows.panel import members, request
from trinity.review import markdown
from trinity.text import one_line


def selection(args: Namespace) -> Selection:
    """From the options that `arguments.scope_options` adds."""
    return Selection(args.staged, args.base, args.head, args.pr, args.scope)


def announce(note: str) -> None:
    print(f"trinity: {one_line(note, 1000)}", file=sys.stderr, flush=True)


def print_panel_reports(panel_reports: Sequence[request.PanelReport]) -> None:
    for directory, synthesis, error in panel_reports:
        print()
        print_text(
            markdown.summary(synthesis, directory) if synthesis else error or "The panel goes on: no verdict yet."
        )


def run_review(argv: list[str]) -> int:
    parser = Parser(
        "review [FOCUS] [--staged | --base REF [--head REF] | --pr N]",
        "Have a panel read a frozen copy of a change: by default the working tree, with its untracked files.\n"
        "Exits 0 for ALL_PASS, 1 for NEEDS_FIXES, 3 for INCONCLUSIVE.",
        'trinity review "the error handling" --base main --providers claude,codex',
    )
    parser.text_argument("focus", "what to look at most closely, or - to read it from stdin", nargs="?")
    arguments.scope_options(parser)
    parser.add_argument(
        "--providers",
        type=arguments.names,
        default=(),
        metavar="A,B",
        help="each AGENT or AGENT@MODEL (default: all usable)",
    )
    parser.add_argument("--preset", metavar="NAME", help="a preset's members")
    parser.add_argument("--root", "--cwd", metavar="DIR", help="the repository (default: here)")
    parser.add_argument("--timeout", type=arguments.deadline, metavar="S", help="each reviewer's deadline")
    parser.add_argument(
        "--wait-timeout", type=arguments.seconds, metavar="S", help="give up waiting; the panel goes on"
    )
    panel_options.add(parser)
    run_options.add(parser, allow=False)
    post.add_option(parser)
    brief.add(parser)
    args = parser.parse_with_text(argv)
    pull = post.target(args, args.root)
    with App(args.db, args.agents, args.routes) as here:
        context = here.at(args.root)
        reviewers = members.choose(context, args.providers, args.preset)
        asked = request.ReviewRequest(
            selection=replace(selection(args), exclude=tuple(args.exclude or ())),
            reviewers=members.with_confirmers(context, reviewers) if args.confirm else reviewers,
            focus=arguments.task_text(args.focus or ""),
            cwd=args.root,
            out_dir=args.out_dir,
            terms=run_options.terms(args),
            announce=announce,
        )
        ids = [task.id for task in request.begin(context, [asked])]
        found = waiting.wait(context, ids, args.wait_timeout)
        ended = outcome.of(context.bus, found[0])
        (panel_report,) = request.panel_reports(context.bus, found)
        if panel_report.synthesis and ended.pending:  # it has ended this moment
            ended = outcome.of(context.bus, found[0])
        if args.brief:
            brief.show(context, found, args.json)
    if not args.brief:
        _print(context, panel_report, ids, ended, args.json)
    return post.review(panel_report.directory, ended.exit_code, pull) if pull else ended.exit_code


def _print(context: Context, panel_report: request.PanelReport, ids: list[str], ended: Outcome, as_json: bool) -> None:
    if panel_report.synthesis:
        report(panel_report.synthesis, panel_report.directory, as_json)
    elif as_json:
        print_json({**request.report_json(panel_report), "task_ids": ids})
    elif panel_report.error:
        print_text(panel_report.error)
    else:
        wait = outcome.command(context, "wait", ids[0])
        print_text(f"{ended.sentence} `{wait}` waits for its reports in {panel_report.directory}")
