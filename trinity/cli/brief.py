"""`--brief`. Frequent commands load this module for its option, so it imports the rest only when that is given."""

from __future__ import annotations

import json
from collections.abc import Sequence

from trinity import TYPE_CHECKING
from trinity.cli.arguments import Parser
from trinity.cli.output import print_text

if TYPE_CHECKING:
    from trinity.engine.context import Context
    from trinity.flows.brief import Brief
    from trinity.model import Task


def add(parser: Parser) -> None:
    parser.add_argument("--brief", action="store_true", help="only the outcome, answer, findings, files and next step")


def show(context: Context, tasks: Sequence[Task], as_json: bool, notes: Sequence[str] = ()) -> None:
    """Print the briefs of some tasks. `notes` are on the call as a whole."""
    from trinity.cli.results import decision, has_decision
    from trinity.flows import briefing

    alone = (task for task in tasks if has_decision(task) and not task.step.stands_for_flow)
    decided = {task.id: decision(context, task).partition("\n")[0] for task in alone}
    found = [each._replace(why=decided.get(each.id, each.why)) for each in briefing.of(context, tasks)]
    print_briefs([*(each._replace(notes=(*each.notes, *notes)) for each in found[:1]), *found[1:]], as_json)


def print_briefs(briefs: Sequence[Brief], as_json: bool) -> None:
    from trinity.flows import brief

    short = brief.shortened(briefs)
    if as_json:
        print_text(json.dumps(brief.as_json(short), ensure_ascii=False))
    else:
        print_text("\n\n".join(each.as_text() for each in short) or "No work to report.")
