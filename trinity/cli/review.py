"""`review`."""

from __future__ import annotations

from argparse import Namespace
from collections.abc import Sequence

from trinity.cli import arguments, waiting
from trinity.cli.arguments import Parser
from trinity.cli.output import print_json, print_text
from trinity.cli.synthesize import report
from trinity.flows import outcome
from trinity.flows.context import Context
from trinity.flows.panel import request, seats
from trinity.flows.panel.freeze import Selection
from trinity.review import markdown


def selection(args: Namespace) -> Selection:
    """From the options that `arguments.scope_options` adds."""
    return Selection(args.staged, args.base, args.head, args.pr, args.scope)


def print_standings(standings: Sequence[request.Standing]) -> None:
    for directory, synthesis, error in standings:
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
        "--providers", type=arguments.names, default=(), metavar="A,B", help="default: every usable agent"
    )
    parser.add_argument("--preset", metavar="NAME", help="a preset's members")
    parser.add_argument("--root", "--cwd", metavar="DIR", help="the repository (default: here)")
    parser.add_argument("--timeout", type=arguments.deadline, metavar="S", help="each reviewer's deadline")
    parser.add_argument(
        "--wait-timeout", type=arguments.seconds, metavar="S", help="give up waiting; the panel goes on"
    )
    args = parser.parse_with_text(argv)
    with Context(args.db, args.agents, args.routes) as here:
        context = here.at(args.root)
        asked = request.Request(
            selection=selection(args),
            lineup=seats.choose(context, args.providers, args.preset),
            focus=arguments.task_text(args.focus or ""),
            cwd=args.root,
            out_dir=args.out_dir,
            timeout=args.timeout,
        )
        ids = [task.id for task in request.begin(context, [asked])]
        found = waiting.wait(context, ids, args.wait_timeout)
        ended = outcome.of(context.bus, found[0])
        (standing,) = request.standings(context.bus, found)
        if standing.synthesis and ended.pending:  # it has ended this moment
            ended = outcome.of(context.bus, found[0])
    if standing.synthesis:
        report(standing.synthesis, standing.directory, args.json)
    elif args.json:
        print_json({**request.standing_json(standing), "task_ids": ids})
    elif standing.error:
        print_text(standing.error)
    else:
        wait = outcome.command(context, "wait", ids[0])
        print_text(f"{ended.sentence} `{wait}` waits for its reports in {standing.directory}")
    return ended.exit_code
