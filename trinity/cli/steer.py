"""`steer`."""

from __future__ import annotations

from trinity import errors
from trinity.app import App
from trinity.cli import arguments, brief
from trinity.cli.arguments import Parser
from trinity.cli.output import print_json, print_text, wants_json
from trinity.engine import steering
from trinity.engine.task_json import task_json


def run_steer(argv: list[str]) -> int:
    parser = Parser(
        "steer ID MESSAGE [--only]",
        "Stop an agent's turn, and resume its conversation with the message. Its edits so far are kept.\n"
        "It returns when the new turn has started. A task that is waiting gets the message when it starts.",
        'trinity steer codex "leave the parser alone"',
    )
    parser.add_argument("id", help="a task, a zc instance, or a gate or a pipeline, whose author is then meant")
    parser.add_argument("message", help="what to tell the agent, or - for stdin")
    parser.add_argument("--only", action="store_true", help="ID is that one task, and not its gate or pipeline")
    brief.add(parser)
    args = parser.parse_args(argv)
    with App(args.db, args.agents, args.routes) as context:
        steered = steering.steer(context, args.id, arguments.task_text(args.message), args.only)
        if args.brief:
            brief.show(context, [steered.task], args.json, [steered.sentence])
        elif wants_json(args.json):
            print_json({**task_json(steered.task, context.bus, ["prompt"]), "delivered": steered.started})
        else:
            print_text(steered.sentence)
    return errors.DONE
