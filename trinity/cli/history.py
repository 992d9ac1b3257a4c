"""`watch`, `usage` and `prune`."""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import asdict

from trinity import TYPE_CHECKING, errors
from trinity.app import App
from trinity.cli import arguments
from trinity.cli.arguments import Parser
from trinity.cli.output import print_json, print_table, print_text, wants_json
from trinity.engine import overview
from trinity.engine.task_json import task_json
from trinity.model import LONG_TEXTS, ago
from trinity.text import dollars, duration, size

if TYPE_CHECKING:  # these load every flow, which `watch` does not need
    from trinity.admin import scoreboard, usage

_SCORE_COLUMNS = ("Agent", "At once", "After fixes", "Not accepted", "Each cost", "Fixed", "Dismissed")
WATCH_SECONDS = 0.5


def run_watch(argv: list[str]) -> int:
    parser = Parser(
        "watch [--once]",
        "Show what is running and what has just ended, until Ctrl-C.\nA pipe gets one look, as JSON.",
        "trinity watch",
    )
    parser.add_argument("--once", action="store_true", help="draw it once, and return")
    args = parser.parse_args(argv)
    with App(args.db) as context:
        groups = overview.everything(context)
        if wants_json(args.json):
            lines = [(group.title, line) for group in groups for line in group.lines]
            shown = [
                {
                    **task_json(context.bus.tasks.brief(task.id), context.bus, LONG_TEXTS),
                    "group": title,
                    "activity": activity,
                }
                for title, (task, activity, _) in lines
            ]
            print_json({"tasks": shown})
            return errors.DONE
        from trinity.cli import board  # rich is slow to load

        with suppress(KeyboardInterrupt), board.live(stderr=False, transient=False) as view:
            board.show(view, groups)
            while not args.once:
                time.sleep(WATCH_SECONDS)
                board.show(view, overview.everything(context))
        if not args.once and (going := context.bus.tasks.supervised(everywhere=True)):
            print(f"{len(going)} still running. `trinity cancel ID` stops one.")
    return errors.DONE


def run_usage(argv: list[str]) -> int:
    from trinity.admin import scoreboard, usage

    parser = Parser(
        "usage [--since PERIOD]",
        "Show each agent's runs, time, tokens and cost, as its CLI reported them.\n"
        "For each model too: how its work did at the gate, and what became of its findings.",
        "trinity usage --since 24h",
    )
    parser.add_argument("--since", type=arguments.period, default="30d", metavar="PERIOD", help="default: 30d")
    args = parser.parse_args(argv)
    with App(args.db) as context:
        totals = usage.totals(context, args.since)
        scores = scoreboard.since(context.bus, ago(args.since))
    if wants_json(args.json):
        by_agent = ([each._asdict() for each in scores if each.agent == total.agent] for total in totals)
        print_json([{**total._asdict(), "models": models} for total, models in zip(totals, by_agent)])
    elif totals:
        print_table(("Agent", "Runs", "Failed", "Median", "Tokens in", "Tokens out", "Cost"), map(_usage_row, totals))
        if any(0 < known < each.runs for each in totals for known in (each.runs_with_tokens, each.runs_with_cost)):
            print("≥: some runs did not report it.")
        if scores:
            print()
            print_table(_SCORE_COLUMNS, map(_score_row, scores))
    else:
        print("No runs in that period.")
    return errors.DONE


def _score_row(each: scoreboard.ModelScore) -> Sequence[str]:
    cost = each.cost_per_accepted_usd
    shares = (each.findings_fixed, each.findings_dismissed)
    return (
        f"{each.agent}@{each.model}" if each.model else each.agent,
        *(
            f"{n}/{each.gates}" if each.gates else ""
            for n in (each.accepted_at_once, each.accepted_after_fixes, each.not_accepted)
        ),
        "" if cost is None else f"{dollars(cost)} ({each.accepted_with_cost})",
        *(f"{n}/{each.findings}" if each.findings else "" for n in shares),
    )


def _usage_row(each: usage.Totals) -> Sequence[str]:
    def shown(value: float | None, known: int, form: Callable[[float], str]) -> str:
        return "unknown" if value is None else ("≥" if known < each.runs else "") + form(value)

    tokens = (shown(count, each.runs_with_tokens, "{:,}".format) for count in (each.input_tokens, each.output_tokens))
    cost = shown(each.cost_usd, each.runs_with_cost, dollars)
    return each.agent, str(each.runs), str(each.failures), duration(each.median_seconds), *tokens, cost


def run_prune(argv: list[str]) -> int:
    from trinity.admin import prune
    from trinity.changes.worktrees.records import WorktreeIndex

    parser = Parser(
        "prune [--older-than PERIOD] [--dry-run]",
        "Remove old output, gates' files and history.\n"
        "Running work, worktrees with unapplied changes, and unread messages other than end notices stay.",
        "trinity prune --older-than 7d --dry-run",
    )
    parser.add_argument("--older-than", type=arguments.period, default="30d", metavar="PERIOD", help="default: 30d")
    parser.add_argument("--dry-run", action="store_true", help="only say what would go")
    parser.add_argument("--worktree-root", metavar="DIR", help="default: worktrees in TRINITY_HOME")
    args = parser.parse_args(argv)
    with App(args.db) as context:
        tally = prune.prune(context, WorktreeIndex(args.worktree_root), args.older_than, args.dry_run)
    if wants_json(args.json):
        print_json({"dry_run": args.dry_run, **asdict(tally)})
    else:
        what = f"{tally.tasks} tasks, {tally.messages} messages and {len(tally.worktrees)} worktrees"
        print(f"{'Would remove' if args.dry_run else 'Removed'} {what} ({size(tally.bytes)}B).")
        if tally.leftovers:
            print(f"That includes {len(tally.leftovers)} folders that killed processes left.")
        for folder, held in tally.kept_folders.items():
            what = "ignored files of a removed worktree, which are yours to delete."
            print_text(f"Kept {folder} ({size(held)}B): {what}")
        for name, why in tally.kept_worktrees.items():
            print_text(f"Kept {name}: {why}")
        for folder, files in tally.kept_checkpoints.items():
            step = f"`trinity undo {os.path.basename(folder)} --all` brings it back, or delete the folder."
            print_text(f"Kept {folder}: it holds the only copy of your work in {files}. {step}")
        for task_id, checkout in tally.kept_gates.items():
            print_text(f"Kept task {task_id}: its unaccepted work is still in {checkout}. Undo it or commit it.")
        for patch in tally.kept_patches:
            step = "Delete it when you no longer need them."
            print_text(f"Kept {patch}: it holds edits of yours that an agent undid. {step}")
        for task_id in tally.kept_plans:
            step = f"`trinity cancel {task_id}` gives it up."
            print_text(f"Kept plan {task_id}: `trinity land {task_id}` needs it. {step}")
        for branch, checkout in tally.kept_branches.items():
            step = "Merge it, or delete it with `git branch -D`."
            print_text(f"Kept the branch {branch} in {checkout}: it may hold work that has not landed. {step}")
        for task_id, verdict in tally.given_up.items():
            print_text(f"That includes task {task_id} ({verdict}), which then cannot be continued or landed.")
    return errors.DONE
