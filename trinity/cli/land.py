"""`land`."""

from __future__ import annotations

from trinity import errors
from trinity.app import App
from trinity.cli import brief, run_options, waiting
from trinity.cli.arguments import Parser
from trinity.cli.output import print_json, print_text, wants_json
from trinity.flows.landing import briefs, queue
from trinity.flows.landing.queue import LandReport, LandRequest
from trinity.text import one_line
from trinity.zc import instances


def run_land(argv: list[str]) -> int:
    parser = Parser(
        "land ID... [--branch B] [--fix-rounds N]",
        "Commit accepted work to the current branch, one commit for each change. Each is first merged with the tip\n"
        "and checked there. Exits 1 if any was refused; the others land.",
        "trinity land 3f9a 71c2 --fix-rounds 1",
    )
    parser.add_argument("ids", nargs="+", metavar="ID", help="an accepted gate, a plan, or a zc instance")
    parser.add_argument("--branch", metavar="B", help="default: the one that is checked out")
    parser.add_argument(
        "--fix-rounds", type=int, default=0, metavar="N", help="chances for its author to mend each (default: 0)"
    )
    run_options.add(parser)
    brief.add(parser)
    args = parser.parse_args(argv)
    with App(args.db, args.agents, args.routes) as context:
        ids = tuple(instances.id_of(context, each) for each in args.ids)
        request = LandRequest(ids, args.branch, args.fix_rounds, run_options.terms(args))
        try:
            report = queue.land(context, request, waiting.wait)
        except KeyboardInterrupt as interrupt:
            step = "What has landed stays. Run the same `land` again for the rest."
            raise KeyboardInterrupt(f"{step} {interrupt}".rstrip()) from None
    if args.brief:
        brief.print_briefs(briefs.of(report), args.json)
    elif wants_json(args.json):
        print_json(report.as_json())
    else:
        print_text(for_people(report))
    return errors.FAILED if report.refused else errors.DONE


def for_people(report: LandReport) -> str:
    branch, lines = one_line(report.branch), []
    for each in report.landed:
        lines.append(f"{each.id}: {'already' if each.already else 'landed'} on {branch}, in {each.commit[:12]}")
        if each.left_out:
            lines.append(f"  left out, since no reviewer saw it: {one_line(', '.join(each.left_out), 500)}")
    lines += (f"{task_id}: refused: {one_line(reason, 3000)}" for task_id, reason in report.refused)
    return "\n".join(lines)
