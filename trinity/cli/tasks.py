"""`status`, `latest`, `wait`, `logs`, `cancel` and `retry`."""

from __future__ import annotations

import codecs
import itertools
import json
import sys
from argparse import Namespace

from trinity import errors
from trinity.app import App
from trinity.cli import arguments, brief, reading, run_options, waiting
from trinity.cli.arguments import Parser
from trinity.cli.output import print_json, print_text, wants_json
from trinity.cli.results import print_results, print_task
from trinity.engine import outcome, tasks
from trinity.engine.context import Context
from trinity.engine.task_json import task_json
from trinity.errors import NotFoundError
from trinity.model import Access, FlowKind, Task
from trinity.text import printable

_ID = "a task's id, any unique start of it, or a zc instance"


def _resolved(context: Context, word: str) -> str:
    try:
        return context.bus.tasks.resolve(word)
    except NotFoundError:
        from trinity.zc import instances  # an id, which is usual, needs none of this

        return context.bus.tasks.resolve(instances.id_of(context, word))


def _show(context: Context, task: Task | None, args: Namespace) -> None:
    if args.brief:
        brief.show(context, [task] if task else [], args.json)
    else:
        print_task(context, task, args.json)


def run_status(argv: list[str]) -> int:
    parser = Parser(
        "status [ID]",
        "Show what is running in this project and what needs you, each with the command to type.\n"
        "With an id, show that task whole.",
        "trinity status",
    )
    parser.add_argument("id", nargs="?", help=_ID)
    brief.add(parser)
    args = parser.parse_args(argv)
    with App(reading.bus(args.db), args.agents, args.routes) as context:
        if args.id is None and args.brief:
            from trinity.admin.attention import briefs, status  # `status ID` is quicker without these

            brief.print_briefs(briefs.of(status.of_project(context)), args.json)
            return errors.DONE
        if args.id is None:
            from trinity.cli.project_status import print_status  # `status ID` is quicker without it

            print_status(context, args.json)
            return errors.DONE
        task = tasks.status(context, _resolved(context, args.id))
        if args.brief:
            brief.show(context, [task], args.json)
            return errors.DONE
        if not wants_json(args.json):
            facts = {
                "Host": task.owner.host,
                "Folder": task.cwd,
                "Output": task.output_file,
                "Session": task.run.session_id,
                "Task": task.prompt,
            }
            print_text("".join(f"{name + ':':<9}{value}\n" for name, value in facts.items() if value))
        if task.step.stands_for_flow and outcome.of(context.bus, task).flow is FlowKind.PIPELINE:
            from trinity.cli import pipeline  # any other task is quicker without it

            pipeline.print_status(context, task, args.json)
        else:
            print_task(context, task, args.json)
    return errors.DONE


def run_latest(argv: list[str]) -> int:
    parser = Parser("latest AGENT", "Show the newest task that an agent dispatched.", "trinity latest user")
    parser.add_argument("agent", help="the source agent")
    parser.add_argument("--include-reviews", action="store_true", help="also the reviews that a gate asked for")
    brief.add(parser)
    args = parser.parse_args(argv)
    with App(reading.bus(args.db), args.agents, args.routes) as context:
        task = tasks.latest(context, args.agent, args.include_reviews)
        _show(context, task, args)
    return errors.DONE


def run_wait(argv: list[str]) -> int:
    parser = Parser(
        "wait ID... [--any] [--timeout S]",
        "Block until tasks end. Exits 0 if all completed, 1 if one did not, 124 if the time ran out.\n"
        "For the first task of a gate, a panel or a pipeline, it waits for the whole and follows its outcome.\n"
        "Ending a wait never ends a task.",
        "trinity wait 3f9a 77c1 --timeout 600",
    )
    parser.add_argument("ids", nargs="+", metavar="ID", help=_ID)
    parser.add_argument("--any", action="store_true", help="return when the first one ends")
    parser.add_argument("--timeout", type=arguments.seconds, metavar="S", help="give up waiting after S seconds")
    brief.add(parser)
    args = parser.parse_intermixed_args(argv)
    with App(reading.bus(args.db), args.agents, args.routes) as context:
        ids = list(dict.fromkeys(_resolved(context, each) for each in args.ids))
        found = waiting.wait(context, ids, args.timeout, first=args.any)
        ended = [task for task in found if not outcome.of(context.bus, task).pending]
        code = waiting.exit_code(context.bus, ended if args.any and ended else found)
        if args.brief:
            brief.show(context, found, args.json)
        elif wants_json(args.json):
            print_json({"tasks": [task_json(task, context.bus, ["prompt"]) for task in found]})
        else:
            print_results(context, found)
    return code


def run_logs(argv: list[str]) -> int:
    from trinity.engine.overview import log_chunks  # here, to keep `status` and `wait` quick

    parser = Parser("logs ID [-f]", "Print a task's raw stdout, then its stderr.", "trinity logs 3f9a -f")
    parser.add_argument("id", help=_ID)
    parser.add_argument("-f", "--follow", action="store_true", help="keep printing until the task ends")
    args = parser.parse_args(argv)
    with App(reading.bus(args.db), args.agents, args.routes) as context:
        task_id = _resolved(context, args.id)
        output = log_chunks(context, task_id, args.follow)
        output = itertools.chain([next(output, b"")], output)  # a refusal comes before anything is printed
        if args.json:
            # Piece by piece, since the output may be far larger than memory.
            sys.stdout.write(f'{{"id": "{task_id}", "output": "')
            for text in codecs.iterdecode(output, "utf-8", "replace"):
                sys.stdout.write(json.dumps(text)[1:-1])
            print('"}')
            return errors.DONE
        if sys.stdout.isatty():
            output = (printable(text).encode() for text in codecs.iterdecode(output, "utf-8", "replace"))
        for data in output:
            sys.stdout.buffer.write(data)
            sys.stdout.buffer.flush()
    return errors.DONE


def run_cancel(argv: list[str]) -> int:
    parser = Parser(
        "cancel ID",
        "Stop a task and all that it dispatched: TERM, then KILL after 5 seconds. Its edits stay.\n"
        "For work that has ended, it takes it off the list of `trinity status`.",
        "trinity cancel 3f9a",
    )
    brief.add(parser)
    parser.add_argument("id", help=_ID)
    args = parser.parse_args(argv)
    with App(args.db, args.agents, args.routes) as context:
        (task,) = tasks.cancel(context, [_resolved(context, args.id)])
        _show(context, task, args)
    return errors.DONE if task.status.final else errors.STILL_RUNNING


def run_retry(argv: list[str]) -> int:
    from trinity.engine.dispatch import retry  # here, to keep `status` and `wait` quick

    parser = Parser(
        "retry ID [--wait] [--access LEVEL] [--timeout S]",
        "Run an ended task again in the background, as a new task that links to it.",
        "trinity retry 3f9a --access full --wait",
    )
    parser.add_argument("id", help=_ID)
    parser.add_argument("--wait", action="store_true", help="block until it ends")
    parser.add_argument("--access", choices=[level.value for level in Access], help="default: as before")
    parser.add_argument("--timeout", type=arguments.deadline, metavar="S", help="its deadline (default: as before)")
    run_options.add(parser)
    brief.add(parser)
    args = parser.parse_args(argv)
    with App(args.db, args.agents, args.routes) as context:
        task = retry(context, _resolved(context, args.id), terms=run_options.terms(args))
        if args.wait:
            (task,) = waiting.wait(context, [task.id])
        _show(context, task, args)
        return waiting.exit_code(context.bus, [task]) if args.wait else errors.DONE
