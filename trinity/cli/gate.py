"""`orchestrate`, `gate`, `accept` and `proof`."""

from __future__ import annotations

import sys
from argparse import Namespace
from collections.abc import Sequence
from dataclasses import replace

from trinity import errors
from trinity.app import App
from trinity.changes.freeze import FrozenChange, Selection
from trinity.cli import arguments, brief, panel_options, post, run_options, waiting
from trinity.cli.arguments import Parser
from trinity.cli.dispatch import routing_options
from trinity.cli.output import print_json, print_table, print_text, wants_json
from trinity.cli.results import failed_checks, next_step, print_task, state
from trinity.config import paths
from trinity.engine import outcome
from trinity.engine.context import Context
from trinity.flows import briefing
from trinity.flows.gate import report as gates
from trinity.flows.gate import request as gate
from trinity.model import Access, FlowKind, Task
from trinity.text import dollars, duration, one_line

# What only one of these commands needs is imported there, since pipelines, landings and proofs are slow to load.

_NOT_FOR_PIPELINES = ("task_type", "previous_agent", "agent", "best_of", "worktree")


def _judging_options(parser: Parser) -> None:
    """Add the options that `orchestrate` and `gate` share."""
    parser.add_argument("--reviewers", type=arguments.names, default=(), metavar="A,B", help="default: as routed")
    parser.add_argument("--preset", metavar="NAME", help="a preset's members review")
    panel_options.add(parser)
    parser.add_argument("--verify", action="append", default=[], metavar="CMD", help="a check; repeat it for more")
    parser.add_argument(
        "--require-test",
        action="store_true",
        help="accept only if some test fails without the change and passes with it",
    )
    parser.add_argument("--fix-rounds", type=int, default=0, metavar="N", help="chances to mend it (default: 0)")
    parser.add_argument("--source", default="user", metavar="AGENT", help="who asks (default: user)")
    parser.add_argument("--cwd", metavar="DIR", help="where to work (default: here)")
    run_options.add(parser)
    waiting_options(parser)


def waiting_options(parser: Parser) -> None:
    parser.add_argument("--start", action="store_true", help="return at once; `wait ID` waits for it")
    parser.add_argument("--wait", action="store_true", help="block, whatever other options say")
    parser.add_argument("--wait-timeout", type=arguments.seconds, metavar="S", help="give up waiting; the work goes on")
    brief.add(parser)


def _request(args: Namespace, text: str) -> gate.GateRequest:
    """From `--agent` and the options that `_judging_options` adds."""
    return gate.GateRequest(
        prompt=text,
        source=args.source,
        cwd=args.cwd,
        authors=(args.agent,) if args.agent else (),
        reviewers=args.reviewers,
        preset=args.preset,
        verify=tuple(args.verify),
        require_test=args.require_test,
        fix_rounds=args.fix_rounds,
        exclude=tuple(args.exclude or ()),
        confirm=args.confirm,
        terms=run_options.terms(args),
    )


def _parser() -> Parser:
    parser = Parser(
        "orchestrate TASK [--verify CMD] [--fix-rounds N] [--worktree | --best-of A,B] [--pipeline FILE]",
        "Route a task, run it, run the project's checks, and have another agent review its diff.\n"
        "Exits 0 if it is accepted, 1 if it is not, 3 if it is held for you or the review is inconclusive.",
        'trinity orchestrate "fix the date parser" --verify "make test" --fix-rounds 2 --worktree',
    )
    parser.text_argument("task", "what to do, or - to read it from stdin")
    routing_options(parser)
    who = parser.add_mutually_exclusive_group()
    who.add_argument("--agent", metavar="AGENT", help="who does it (default: as routed)")
    who.add_argument("--best-of", type=arguments.names, default=(), metavar="A,B", help="each tries, in a worktree")
    _judging_options(parser)
    parser.add_argument("--worktree", action="store_true", help="work in a new worktree, not the checkout")
    parser.add_argument("--worktree-root", metavar="DIR", help="default: worktrees in TRINITY_HOME")
    parser.add_argument("--pipeline", metavar="FILE", help="run this file's steps instead")
    parser.add_argument("--dry-run", action="store_true", help="show a pipeline's order and agents, and start nothing")
    parser.add_argument("--access", choices=[level.value for level in Access], help="the author's (default: edit)")
    parser.add_argument("--timeout", type=arguments.deadline, metavar="S", help="the deadline of each of its turns")
    parser.add_argument("--no-run", action="store_true", help="queue each step for a worker, and return")
    return parser


def run_orchestrate(argv: list[str]) -> int:
    parser = _parser()
    args = parser.parse_with_text(argv)
    if args.pipeline and (name := next((name for name in _NOT_FOR_PIPELINES if getattr(args, name)), None)):
        parser.error(f"--{name.removeprefix('task_').replace('_', '-')} does not go with --pipeline")
    if args.dry_run and not args.pipeline:
        parser.error("--dry-run needs --pipeline. `trinity route` shows who would get one task")
    request = _orchestration(args)
    with App(args.db, args.agents, args.routes) as context:
        if args.pipeline:
            from trinity.cli import pipeline
            from trinity.flows.pipeline import request as pipelines

            if args.dry_run:
                pipeline.print_order(context, args.pipeline, request, args.json)
                return errors.DONE
            started = pipelines.begin(context, args.pipeline, request)
        else:
            started = gate.begin(context, request)
        return _report(context, args, started, waits=args.wait or not (args.no_run or args.start))


def _report(context: Context, args: Namespace, started: Sequence[Task], waits: bool) -> int:
    if waits:
        started = waiting.wait(context, [task.id for task in started], args.wait_timeout)
    print_work(context, started[0], args)
    return outcome.of_flow(context.bus, started[0].step.flow_id or "").exit_code if waits else errors.DONE


def print_work(context: Context, first: Task, args: Namespace) -> None:
    if args.brief:
        brief.show(context, briefing.whole(context, first), args.json)
    else:
        print_flow(context, first, args.json)


def print_flow(context: Context, first: Task, as_json: bool) -> None:
    bus = context.bus
    found = gates.gate_of(bus, first.id)
    if found is None and bus.flows.peek(first.step.flow_id or "").kind is FlowKind.LANDING:
        print_task(context, first, as_json)
    elif found is None:
        from trinity.cli import pipeline

        pipeline.print_pipeline(context, first, as_json)
    elif wants_json(as_json):
        print_json(gates.flow_json(bus, found))
    else:
        print_gate(context, found)


def _orchestration(args: Namespace) -> gate.GateRequest:
    shared = _request(args, arguments.task_text(args.task))
    return replace(
        shared,
        task_type=args.task_type,
        previous=args.previous_agent,
        authors=shared.authors or args.best_of,
        worktree=args.worktree or bool(args.best_of),
        worktree_root=args.worktree_root,
        for_workers=args.no_run,
    )


def run_gate(argv: list[str]) -> int:
    from trinity.flows.gate import existing
    from trinity.zc import gating

    parser = Parser(
        "gate [TEXT] [--staged | --base REF | --pr N] [--agent A --fix-rounds N]",
        "Run the project's checks on a change that already exists, and have another agent review it.\n"
        "By default that is the working tree's. Exits 0 if it is accepted, 1 if it is not, 3 if it is held\n"
        "for you or the review is inconclusive.",
        'trinity gate "fix the date parser" --base main --require-test',
    )
    parser.text_argument("text", "what it is meant to do (- reads stdin), or a zc instance with a worktree", nargs="?")
    parser.add_argument("--staged", action="store_true", help="judge what is staged")
    parser.add_argument("--base", metavar="REF", help="judge the commits since the merge base with REF")
    parser.add_argument("--pr", type=arguments.count, metavar="N", help="judge a pull request, through gh")
    parser.add_argument("--run-pr-code", action="store_true", help="let its code run, with your rights, unasked")
    parser.add_argument("--agent", metavar="AGENT", help="who works in the fix rounds")
    _judging_options(parser)
    post.add_option(parser)
    args = parser.parse_with_text(argv)
    pull = post.target(args, args.cwd)
    if args.run_pr_code and not args.pr:
        parser.error("--run-pr-code needs --pr")
    selection = Selection(args.staged, args.base, pr=args.pr)
    asked = _request(args, existing.NO_TASK if args.text is None else arguments.task_text(args.text))
    on_terminal = sys.stdin.isatty() and sys.stderr.isatty()
    may_run = (lambda _: True) if args.run_pr_code else _confirm if on_terminal else None
    with App(args.db, args.agents, args.routes) as context:
        primary = gating.begin(context, asked, selection, may_run)
        code = _report(context, args, [primary], waits=args.wait or not args.start)
        return post.gate(context.bus, primary.id, code, pull) if pull else code


def _confirm(pull: FrozenChange) -> bool:
    what = f"{one_line(pull.pr_url or 'the pull request')} at {(pull.head_oid or '')[:12]}"
    print(f"The gate will run the code of {what}, with your rights. Go on? [y/N] ", end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")


def run_accept(argv: list[str]) -> int:
    from trinity.flows.gate import accepting
    from trinity.zc import instances

    parser = Parser(
        "accept ID --why TEXT",
        "Accept work that the gate held for you. The proof records your reason.\n"
        "It cannot pass a new failure or a missing review.",
        'trinity accept 3f9a --why "that test was failing before"',
    )
    parser.add_argument("id", help="a task's id, or a zc instance")
    parser.add_argument("--why", required=True, metavar="TEXT", help="your reason")
    brief.add(parser)
    args = parser.parse_args(argv)
    with App(args.db, args.agents, args.routes) as context:
        print_work(context, accepting.accept(context, instances.id_of(context, args.id), args.why), args)
    return errors.DONE


def print_gate(context: Context, found: gates.FoundGate, next_steps: bool = True) -> None:
    scores = gates.scores(context.bus, found)
    best, leader = scores[0], found.candidates.ranking[0]
    if len(scores) > 1:
        print_table(("Agent", "Gate", "Checks", "Score", "Lines", "Time", "Cost"), map(_score_row, scores))
        lines = [f"\n{each.agent}: {each.reason}" for each in scores[1:] if each.acceptance_status != "accepted"]
        verdict = f"Winner: {best.agent}." if leader.accepted_at else "None passed."
        print_text("".join(lines) + (f"\n{verdict}\n" if found.flow.finished_at else "\n"))
    else:
        from trinity.flows.proof import documents

        *earlier, last = leader.history
        rounds = (*earlier, replace(last, note=""))  # the last line below has that note
        print_text("".join(f"{documents.round_line(n, each)}\n" for n, each in enumerate(rounds, 1) if each.frozen))
    primary = context.bus.tasks.peek(best.task_id)
    ended = outcome.of(context.bus, primary)
    for output in failed_checks(primary):
        print_text(f"{output}\n")
    print_text(f"{state(primary, ended)} ({best.agent}): {ended.sentence}")
    for line in next_step(context, ended) if next_steps else ():
        print_text(line)


def _score_row(each: gates.CandidateRow) -> Sequence[str]:
    score = "" if each.score is None else f"{each.score:.1f}"
    cost = "unknown" if each.cost_usd is None else dollars(each.cost_usd)
    return each.agent, each.outcome, each.checks, score, str(each.lines_changed), duration(each.seconds), cost


def run_proof(argv: list[str]) -> int:
    from trinity.flows.proof import bundle, documents
    from trinity.zc import instances

    parser = Parser(
        "proof ID [--out DIR] [--format F]",
        "Write a task's evidence: its route, diff, reviews, checks and timeline.",
        "trinity proof 3f9a --format html",
    )
    parser.add_argument("id", help="a task's id, or a zc instance")
    parser.add_argument("--out", default=".", metavar="DIR", help="default: here")
    parser.add_argument(
        "--format", choices=[*documents.FORMATS, "both", "all"], default="both", help="both is json and md"
    )
    args = parser.parse_args(argv)
    with App(args.db) as context:
        proof = bundle.gather(context, instances.id_of(context, args.id))
    formats = {"both": ["json", "md"], "all": list(documents.FORMATS)}.get(args.format, [args.format])
    folder = paths.absolute(args.out)
    written = documents.write(proof, folder, formats)
    if wants_json(args.json):
        print_json(
            {"task_id": proof.task.id, "proof_bundle_version": bundle.VERSION, "out_dir": folder, "files": written}
        )
    else:
        print_text("\n".join(written.values()))
    return errors.DONE
