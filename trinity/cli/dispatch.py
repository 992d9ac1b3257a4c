"""`route`, `dispatch`, `dispatch-auto`, `send` and `inbox`."""

from __future__ import annotations

import sys
from argparse import Namespace

from trinity import errors
from trinity.app import App
from trinity.cli import arguments, brief, run_options, waiting
from trinity.cli.arguments import Parser
from trinity.cli.output import print_json, print_text, wants_json
from trinity.cli.results import print_results
from trinity.engine import dispatch, launch, messages
from trinity.model import Access, age
from trinity.text import duration

_TASK = "what to do, or - to read it from stdin"


def routing_options(parser: Parser) -> None:
    parser.add_argument("--type", dest="task_type", metavar="TYPE", help="the task's type (default: from its words)")
    parser.add_argument("--previous-agent", metavar="AGENT", help="the author of what is to be reviewed")


def run_route(argv: list[str]) -> int:
    from trinity.engine import routing  # a dispatch by name is quicker without it

    parser = Parser("route TASK", "Show which agent would get a task, and why.", 'trinity route "fix the parser"')
    parser.text_argument("task", _TASK)
    routing_options(parser)
    args = parser.parse_with_text(argv)
    with App(args.db, args.agents, args.routes) as context:
        text = launch.check_prompt(arguments.task_text(args.task))
        route = routing.route(context, text, args.task_type, args.previous_agent)
    if wants_json(args.json):
        print_json(vars(route))
    else:
        print_text(f"{route.agent}{', then a review' if route.review_required else ''}\n{route.reason}")
    return errors.DONE


def _dispatch_parser(usage: str, description: str, example: str) -> Parser:
    parser = Parser(usage, description + "\nIt waits for a worker, unless you give --start or --wait.", example)
    parser.add_argument("--source", default="user", metavar="AGENT", help="who asks (default: user)")
    parser.add_argument("--cwd", metavar="DIR", help="where the agent works (default: here)")
    parser.add_argument("--start", action="store_true", help="run it now, in the background")
    parser.add_argument("--wait", action="store_true", help="run it now, and block until it ends")
    parser.add_argument("--wait-timeout", type=arguments.seconds, default=300, metavar="S", help="default: 300")
    parser.add_argument("--access", choices=[level.value for level in Access], help="default: edit")
    parser.add_argument("--timeout", type=arguments.deadline, metavar="S", help="the agent's deadline")
    run_options.add(parser)
    brief.add(parser)
    return parser


def run_dispatch(argv: list[str]) -> int:
    parser = _dispatch_parser(
        "dispatch AGENT TASK", "Give a task to an agent.", 'trinity dispatch codex "fix the parser" --wait'
    )
    parser.text_argument("agent", "who does it")
    parser.text_argument("task", _TASK)
    parser.add_argument("--type", dest="task_type", metavar="TYPE", help="a label for the task")
    return _dispatch(parser.parse_with_text(argv))


def run_dispatch_auto(argv: list[str]) -> int:
    parser = _dispatch_parser(
        "dispatch-auto TASK",
        "Give a task to the agent that routing picks.",
        'trinity dispatch-auto "fix the parser" --start',
    )
    parser.text_argument("task", _TASK)
    routing_options(parser)
    return _dispatch(parser.parse_with_text(argv))


def _dispatch(args: Namespace) -> int:
    request = dispatch.DispatchRequest(
        prompt=arguments.task_text(args.task),
        source=args.source,
        task_type=args.task_type,
        cwd=args.cwd,
        start=args.start or args.wait,
        terms=run_options.terms(args),
    )
    with App(args.db, args.agents, args.routes) as context:
        if "agent" in args:
            sent = dispatch.dispatch(context, args.agent, request)
        else:
            sent = dispatch.dispatch_auto(context, request, args.previous_agent)
        code = errors.DONE
        if sent.task and args.wait:
            found = waiting.wait(context, [sent.task.id], args.wait_timeout)
            sent, code = sent._replace(task=found[0]), waiting.exit_code(context.bus, found)
        shown = dispatch.dispatched_json(sent)
        if args.brief and sent.task:
            brief.show(context, [sent.task], args.json)
        elif wants_json(args.json):
            print_json(shown)
        elif sent.task:
            if sent.route:
                print_text(f"{sent.route.reason}\n")
            print_results(context, [sent.task])
        else:
            print_text(f"Not dispatched. {shown['recommended_action']}")
    if sent.notice:
        print(f"trinity: {sent.notice}", file=sys.stderr)
    return code


def run_send(argv: list[str]) -> int:
    parser = Parser("send AGENT MESSAGE", "Leave a message in an agent's inbox.", 'trinity send codex "rebase first"')
    parser.text_argument("agent", "who gets it")
    parser.text_argument("message", "the text, or - to read it from stdin")
    parser.add_argument("--source", default="user", metavar="AGENT", help="who sends it (default: user)")
    parser.add_argument("--task-id", metavar="ID", help="the task that it is about")
    args = parser.parse_with_text(argv)
    with App(args.db, args.agents, args.routes) as context:
        messages.check_recipient(context, args.agent)
        sent = messages.send(context.bus, args.source, args.agent, arguments.task_text(args.message), args.task_id)
    if wants_json(args.json):
        print_json(sent._asdict())
    else:
        print_text(f"Sent {sent.id} to {sent.target_agent}.")
    return errors.DONE


def run_inbox(argv: list[str]) -> int:
    parser = Parser("inbox AGENT", "Read an agent's unread messages, newest first.", "trinity inbox user --mark-read")
    parser.add_argument("agent", help="whose inbox")
    parser.add_argument("--all", action="store_true", help="also those already read")
    parser.add_argument("--mark-read", action="store_true", help="mark those shown as read")
    parser.add_argument("--limit", type=arguments.count, default=20, metavar="N", help="how many (default: 20)")
    args = parser.parse_args(argv)
    with App(args.db, args.agents, args.routes) as context:
        found = messages.inbox(context, args.agent, not args.all, args.mark_read, args.limit)
    if wants_json(args.json):
        print_json([each._asdict() for each in found])
    else:
        # Whole, since --mark-read may make this the only time that they are seen.
        lines = [f"{each.source_agent}, {duration(age(each.created_at))} ago: {each.message}" for each in found]
        print_text("\n".join(lines) or "No messages.")
    return errors.DONE
