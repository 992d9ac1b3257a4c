"""`findings` and `dismiss`."""

from __future__ import annotations

from trinity import errors
from trinity.cli import arguments
from trinity.cli.arguments import Parser
from trinity.cli.output import print_json, print_table, print_text, wants_json
from trinity.config import paths
from trinity.flows.panel import dismissals
from trinity.review import labels
from trinity.review.findings import MergedFinding, severity
from trinity.review.report_json import finding_json
from trinity.text import one_line


def _branch_options(parser: Parser) -> None:
    which = parser.add_mutually_exclusive_group()
    which.add_argument("--branch", metavar="NAME", help="another branch's (default: the one that is checked out)")
    which.add_argument("--pr", type=arguments.count, metavar="N", help="those of `review --pr N`")
    parser.add_argument("--root", "--cwd", metavar="DIR", help="the repository (default: here)")


def run_findings(argv: list[str]) -> int:
    parser = Parser(
        "findings [--branch NAME | --pr N]",
        "List this branch's open and dismissed findings, as its reviews have left them.",
        "trinity findings --json",
    )
    _branch_options(parser)
    args = parser.parse_args(argv)
    branch, found = dismissals.findings(paths.allowed_cwd(args.root or paths.start_dir()), args.branch, args.pr)
    if wants_json(args.json):
        print_json([finding_json(each) for each in found])
    elif found:
        print_table(("Id", "State", "Severity", "Place", "Finding"), map(_row, found))
    else:
        print_text(f"No open or dismissed findings on {one_line(branch)}.")
    return errors.DONE


def _row(finding: MergedFinding) -> tuple[str, ...]:
    place = "".join(map(labels.place, finding.citations[:1]))
    words = " — ".join([one_line(finding.title), *labels.replies(finding)])
    return finding.id, labels.state(finding), severity(finding), place, words


def run_dismiss(argv: list[str]) -> int:
    parser = Parser(
        "dismiss FINDING --why TEXT [--undo]",
        "Dismiss a finding. It no longer blocks, in whatever words it comes back, until the code that it cites\n"
        "changes. Reports still show it, and reviewers are told your reason.",
        'trinity dismiss 3f9a1c07be --why "the caller checks this"',
    )
    parser.add_argument("finding", metavar="FINDING", help="its id, from a review or from `findings`")
    parser.add_argument("--why", metavar="TEXT", help="your reason")
    parser.add_argument("--undo", action="store_true", help="open it again")
    _branch_options(parser)
    args = parser.parse_args(argv)
    folder = paths.allowed_cwd(args.root or paths.start_dir())
    finding = dismissals.dismiss(folder, args.finding, args.why, args.undo, args.branch, args.pr)
    if args.json:
        print_json(finding_json(finding))
    elif args.undo:
        print_text(f"{finding.id} is open again: {one_line(finding.title)}")
    else:
        print_text(f"Dismissed {finding.id}: {one_line(finding.title)}")
        if not finding.citations:
            print_text("It cites no file, so this holds until a file of the change is edited.")
    return errors.DONE
