"""`continue`."""

from __future__ import annotations

from trinity import errors
from trinity.app import App
from trinity.cli import arguments, gate, run_options, waiting
from trinity.cli.arguments import Parser
from trinity.cli.output import print_json, print_text, wants_json
from trinity.cli.results import print_task
from trinity.cli.synthesize import report
from trinity.engine import outcome
from trinity.engine.context import Context
from trinity.flows import continuing
from trinity.flows.continuing import ContinueRequest
from trinity.flows.panel import request as panels
from trinity.model import Access, FlowKind, Task
from trinity.zc import instances


def run_continue(argv: list[str]) -> int:
    parser = Parser(
        "continue ID [MESSAGE] [--agent A] [--fix-rounds N]",
        "Go on with a task, gate, panel or pipeline that has stopped, in the same folder and conversation.\n"
        "Without a message, only what failed or never ran is run. It waits and exits as `orchestrate` does.",
        'trinity continue 3f9a "use the existing parser" --fix-rounds 2',
    )
    parser.add_argument("id", help="a task's id, or a zc instance")
    parser.text_argument("message", "an answer, or more to do; - reads it from stdin", nargs="?")
    parser.add_argument("--agent", metavar="AGENT", help="who takes the work over")
    parser.add_argument("--fix-rounds", type=int, metavar="N", help="how many more a gate may have")
    parser.add_argument("--access", choices=[level.value for level in Access], help="default: as before")
    parser.add_argument("--timeout", type=arguments.deadline, metavar="S", help="the deadline of each turn")
    run_options.add(parser)
    gate.waiting_options(parser)
    args = parser.parse_with_text(argv)
    message, waits = args.message and arguments.task_text(args.message), args.wait or not args.start
    with App(args.db, args.agents, args.routes) as context:
        task_id = instances.id_of(context, args.id)
        task = continuing.begin(
            context, ContinueRequest(task_id, message, args.agent, args.fix_rounds, run_options.terms(args))
        )
        if waits:
            (task,) = waiting.wait(context, [task.id], args.wait_timeout)
        if args.brief:
            gate.print_work(context, task, args)
        else:
            _print(context, task, args.json)
        instances.mark_reported(context, [task])
        found = outcome.of_flow(context.bus, task.step.flow_id) if task.step.flow_id else outcome.of_run(task)
        return found.exit_code if waits else errors.DONE


def _print(context: Context, task: Task, as_json: bool) -> None:
    kind = context.bus.flows.peek(task.step.flow_id).kind if task.step.flow_id else None
    if kind is None:
        print_task(context, task, as_json)
    elif kind is FlowKind.PANEL:
        _print_panel(context, task, as_json)
    else:
        gate.print_flow(context, task, as_json)


def _print_panel(context: Context, task: Task, as_json: bool) -> None:
    (found,) = panels.panel_reports(context.bus, [task])
    if wants_json(as_json):
        print_json({**panels.report_json(found), "task_id": task.id})
    elif found.synthesis:
        report(found.synthesis, found.directory, False)
    else:
        print_text(found.error or outcome.of(context.bus, task).sentence)
