"""`zc`: dispatching, and waiting for results. Its other subcommands are in `zc_status.py`."""

from __future__ import annotations

import sys
from argparse import Namespace
from collections.abc import Sequence

from trinity import TYPE_CHECKING, errors
from trinity.agents.targets import RESERVED
from trinity.app import App
from trinity.cli import arguments, brief, panel_options, reading, run_options, waiting
from trinity.cli.arguments import Parser
from trinity.cli.output import print_json, print_table, print_text
from trinity.cli.results import print_results, state
from trinity.engine import outcome
from trinity.engine.context import Context
from trinity.engine.task_json import task_json
from trinity.errors import TrinityError
from trinity.model import Access, Status, Task
from trinity.text import one_line
from trinity.zc import dispatching, instances

if TYPE_CHECKING:
    from trinity.flows.panel.members import Skipped
    from trinity.flows.panel.request import PanelReport

_USAGE = """\
zc [--wait] [--new] [--worktree] [--access read|edit|full] [--timeout S] TARGET TASK [TARGET TASK ...]
       trinity zc status | heartbeat [KEY] | result KEY | wait [KEY...]
       trinity zc clear KEY|all [--yes] | doctor | help"""
_DESCRIPTION = """\
Syntax:
  provider            one agent, continuing its conversation in this folder
  provider:instance   a separate, named conversation
  provider@model      the same agent with that model
  provider*N          N agents side by side, each in a new conversation
  preset              every member gets the task: review (r), fast-review (fr), deep-review (dr), or your own
  A TASK of - is read from stdin. A KEY is a provider, provider:instance or a task's id.

  status              the providers' health, and this folder's instances
  heartbeat [KEY]     whether running agents are alive, and what they last did
  result KEY          an agent's answer
  wait [KEY...]       block until they end, then print their results
  clear KEY|all       stop and forget instances, and their conversations
  doctor              ask every usable provider a question

Architecture:
  Each task is a row on the bus and has a detached supervisor, which streams its output to a file, holds
  its deadline and ends all that it started. There is no daemon, and closing this shell stops nothing."""
# The options that each subcommand takes, besides --json and --db.
_TAKES = {"wait": ("timeout", "brief"), "result": ("brief",), "doctor": ("timeout",), "clear": ("yes",)}
_READS = ("status", "heartbeat", "result", "wait")
_RUN_OPTIONS = ("allow", "model", "effort", "budget", "on_quota")
_OPTIONS = (
    "wait",
    "brief",
    "new",
    "worktree",
    "access",
    "timeout",
    *_RUN_OPTIONS,
    *arguments.SCOPE_OPTIONS,
    *panel_options.NAMES,
    "yes",
)


def run_zc(argv: list[str]) -> int:
    parser = Parser(_USAGE, _DESCRIPTION, 'trinity zc --wait codex:auth "add a login form" gemini "review the API"')
    parser.text_argument("words", "targets and their tasks, or a subcommand", nargs="*")
    parser.add_argument("--wait", action="store_true", help="block until the tasks end, and print their results")
    parser.add_argument("--new", action="store_true", help="start a new conversation")
    parser.add_argument("--worktree", action="store_true", help="each instance works in its own, from now on")
    parser.add_argument("--access", choices=[level.value for level in Access], help="default: edit; read for a panel")
    parser.add_argument("--timeout", type=arguments.seconds, metavar="S", help="the deadline; for wait, its limit")
    parser.add_argument("--yes", action="store_true", help="clear without asking")
    brief.add(parser)
    run_options.add(parser)
    arguments.scope_options(parser)
    panel_options.add(parser)
    args = parser.parse_with_text(argv, _is_pairs)
    name, *keys = args.words or ["help"]
    takes = _TAKES.get(name, ()) if name in RESERVED else _OPTIONS[:-1]
    for option in _OPTIONS:
        if option not in takes and getattr(args, option) not in (None, False):
            parser.error(f"--{option.replace('_', '-')} does not go with {name if name in RESERVED else 'a dispatch'}")
    if args.timeout == 0 and name != "wait":
        parser.error("a deadline must be more than 0 seconds")
    if name == "help":
        (print_json if args.json else print)({"help": parser.format_help()} if args.json else parser.format_help())
        return errors.DONE
    with App(reading.bus(args.db) if name in _READS else args.db, args.agents, args.routes) as context:
        if name not in RESERVED:
            return _dispatch(context, args)
        least, most = {"result": (1, 99), "wait": (0, 99), "clear": (1, 1), "heartbeat": (0, 1)}.get(name, (0, 0))
        if not least <= len(keys) <= most:
            parser.error(f"{name} needs a KEY" if not keys else f"{name} is a reserved word, with too much after it")
        if name in ("wait", "result"):
            selected = instances.select(context, keys) if keys else instances.awaited(context)
            return _report(context, args, selected, args.timeout if name == "wait" else 0)
        from trinity.cli import zc_status

        return zc_status.SUBCOMMANDS[name](context, keys, args)


def _is_pairs(args: Namespace) -> bool:
    return len(args.words) % 2 == 0 and not any(word[:1] == "-" or word in RESERVED for word in args.words[::2])


def _dispatch(context: Context, args: Namespace) -> int:
    words: list[str] = args.words
    if option := next((word for word in words[::2] if word.startswith("-")), None):
        raise TrinityError(f"{one_line(option, 40)} is neither an option nor a provider. See `trinity zc help`.")
    if len(words) % 2:
        last = one_line(words[-1], 40)
        raise TrinityError(f"Task cannot be empty: {last} has none. Put each task in quotes, after its target.")
    from_stdin = arguments.task_text("-") if "-" in words[1::2] else ""
    pairs = [(word, from_stdin if text == "-" else text) for word, text in zip(words[::2], words[1::2])]
    selection = None
    if any(getattr(args, name) not in (None, False) for name in arguments.SCOPE_OPTIONS if name != "out_dir"):
        from trinity.cli import review  # which a plain dispatch does not load

        selection = review.selection(args)
    options = dispatching.ZcOptions(args.new, run_options.terms(args), args.worktree, selection, args.out_dir)
    options = options._replace(exclude=tuple(args.exclude or ()), confirm=args.confirm, announce=_announce)
    started, skipped = dispatching.dispatch(context, pairs, options)
    if args.wait:
        return _report(context, args, started, None, skipped)
    if args.brief:
        brief.show(context, started, args.json, _skips(skipped))
        return errors.DONE
    if args.json:
        _print_json(context, started, skipped, _panel_reports(context, started))
        return errors.DONE
    print_table(("Instance", "State", "Id", "Task", "Output file"), (_row(context, task) for task in started))
    notes = [f"❌ {task.run.error}" for task in started if task.run.error and not task.output_file]
    wait = outcome.command(context, "zc", "wait", *dict.fromkeys(task.turn.instance or task.id for task in started))
    print_text("\n".join(["", *notes, *_skips(skipped), f"Wait for the results with: {wait}"]))
    return errors.DONE


def _announce(note: str) -> None:
    print(f"trinity: {one_line(note, 1000)}", file=sys.stderr, flush=True)


def _row(context: Context, task: Task) -> Sequence[str]:
    shown = "🟡 starting" if task.status is Status.QUEUED else state(task, outcome.of(context.bus, task))
    return task.turn.instance or "", shown, task.id, one_line(task.prompt, 60), task.output_file or ""


def _report(
    context: Context, args: Namespace, selected: Sequence[Task], timeout: float | None, skipped: Sequence[Skipped] = ()
) -> int:
    found = waiting.wait(context, [task.id for task in selected], timeout)
    panel_reports = _panel_reports(context, found)
    if args.brief:
        brief.show(context, found, args.json, _skips(skipped))
    elif args.json:
        _print_json(context, found, skipped, panel_reports)
    elif found:
        print_results(context, found)
        for line in _skips(skipped):
            print_text(f"\n{line}")
        if panel_reports:
            from trinity.cli.review import print_panel_reports

            print_panel_reports(panel_reports)
    else:
        print("Nothing has been dispatched from this folder.")
    instances.mark_reported(context, found)
    return waiting.exit_code(context.bus, found)


def _panel_reports(context: Context, found: Sequence[Task]) -> list[PanelReport]:
    if not any(task.step.flow_id for task in found):
        return []
    from trinity.flows.panel.request import panel_reports  # which a plain dispatch does not load

    return panel_reports(context.bus, found)


def _skips(skipped: Sequence[Skipped]) -> list[str]:
    return [f"Skipped {each.provider}, which is optional: {each.reason}" for each in skipped]


def _print_json(
    context: Context, found: Sequence[Task], skipped: Sequence[Skipped], panel_reports: Sequence[PanelReport]
) -> None:
    shown: dict[str, object] = {
        "tasks": [task_json(task, context.bus, ["prompt"]) for task in found],
        "skipped": [vars(each) for each in skipped],
    }
    if panel_reports:
        from trinity.flows.panel.request import report_json

        reviews = [report_json(each) for each in panel_reports]
        shown.update(review=reviews[-1], **({"reviews": reviews} if reviews[1:] else {}))
    print_json(shown)
