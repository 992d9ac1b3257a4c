"""`worker`."""

from __future__ import annotations

import signal
import sys
from contextlib import ExitStack, suppress

from trinity import errors
from trinity.app import App
from trinity.cli import arguments
from trinity.cli.arguments import Parser
from trinity.cli.output import print_json
from trinity.config import paths
from trinity.workers import presence
from trinity.workers.claiming import FolderMap
from trinity.workers.worker import POLL_SECONDS, Worker

MOST_THREADS = 64


def run_worker(argv: list[str]) -> int:
    parser = Parser(
        "worker AGENT [--once | --daemon] [--concurrency N] [--map FROM=TO]",
        "Run an agent's queued tasks, oldest first.\n"
        "TERM or Ctrl-C lets the current tasks finish, and a second one cancels them.",
        "trinity worker codex --concurrency 2",
    )
    parser.add_argument("agent", help="whose tasks")
    parser.add_argument("--once", action="store_true", help="run one task, if there is one, and print it")
    parser.add_argument("--concurrency", type=arguments.count, default=1, metavar="N", help="tasks at once")
    parser.add_argument("--daemon", action="store_true", help="hold a pid file; it stays in the foreground")
    parser.add_argument("--pid-file", metavar="FILE", help="default: ~/.trinity/workers/AGENT.pid")
    parser.add_argument(
        "--poll", type=arguments.seconds, default=POLL_SECONDS, metavar="S", help="look at least this often"
    )
    parser.add_argument(
        "--map", action="append", default=[], metavar="FROM=TO", help="run other machines' tasks for FROM in TO"
    )
    args = parser.parse_args(argv)
    if args.concurrency > (1 if args.once else MOST_THREADS):
        parser.error(f"--concurrency is at most {MOST_THREADS}, and does not go with --once")

    def log(line: str) -> None:
        with suppress(OSError):  # a worker outlives its terminal
            print(f"[worker {args.agent}] {line}", file=sys.stderr, flush=True)

    with App(args.db, args.agents, args.routes) as context, ExitStack() as stack:
        serving = Worker(context, args.agent, log, [*map(FolderMap.parse, args.map)])
        for number in (signal.SIGTERM, signal.SIGINT):
            signal.signal(number, lambda *_: serving.interrupt())
        if args.once:
            from trinity.cli.results import print_task  # a worker that stays prints no task

            print_task(context, serving.once(), args.json)
            return errors.DONE
        if args.daemon or args.pid_file:
            path = paths.absolute(args.pid_file) if args.pid_file else presence.pid_file(args.agent)
            try:
                stack.enter_context(presence.holding(path))
            except presence.AlreadyRunningError as error:
                print_json({"error": str(error)})
                return errors.FAILED
        listed = stack.enter_context(presence.announced(context.bus, args.agent))
        log("Waiting for tasks.")
        serving.serve(listed, args.concurrency, args.poll)
    return errors.DONE
