"""`tasks`. It is polled and has a start-up target, so it is apart from the commands that need more modules."""

from __future__ import annotations

from collections.abc import Sequence

from trinity import errors
from trinity.app import App
from trinity.cli.output import print_json, print_table, wants_json
from trinity.engine import outcome, tasks
from trinity.engine.context import Context
from trinity.engine.task_json import task_json
from trinity.model import LONG_TEXTS, Task, age
from trinity.text import duration, one_line

LIMIT = 20


def run_tasks(argv: list[str]) -> int:
    if not argv:  # there is nothing to parse, and argparse takes a tenth of the call
        return _list(App())
    from trinity.cli.arguments import Parser, count

    parser = Parser("tasks [--agent AGENT] [--limit N]", "List recent tasks, newest first.", "trinity tasks --limit 5")
    parser.add_argument("--agent", help="only tasks to or from this agent")
    parser.add_argument("--limit", type=count, default=LIMIT, metavar="N", help=f"how many (default: {LIMIT})")
    args = parser.parse_args(argv)
    return _list(App(args.db, args.agents, args.routes), args.limit, args.agent, args.json)


def _list(context: Context, limit: int = LIMIT, agent: str | None = None, as_json: bool = False) -> int:
    with context:
        found = tasks.recent(context, limit, agent)
        if wants_json(as_json):
            print_json([task_json(task, context.bus, LONG_TEXTS) for task in found])
        elif found:
            print_table(("Id", "Agent", "Outcome", "Age", "Task"), (_row(context, task) for task in found))
        else:
            print('No tasks yet. Try: trinity zc --wait mock "hello"')
    return errors.DONE


def _row(context: Context, task: Task) -> Sequence[str]:
    status = outcome.of(context.bus, task).verdict.value + (f" ({task.run.failure.value})" if task.run.failure else "")
    since = duration(age(task.times.created_at))
    agent = task.label + (f"@{task.owner.host}" if task.owner.host else "")
    return task.id, agent, status, since, one_line(task.prompt, 60)
