"""`status` without an id."""

from __future__ import annotations

from trinity.admin.attention import status
from trinity.admin.attention.entries import WorkEntry
from trinity.cli.output import print_json, print_text, wants_json
from trinity.engine.context import Context
from trinity.text import one_line


def print_status(context: Context, as_json: bool) -> None:
    found = status.of_project(context)
    if wants_json(as_json):
        print_json(status.status_json(found))
        return
    parts = ["Running", *map(_shown, found.running)] if found.running else []
    parts += ["Needs you", *map(_shown, found.needs_you)] if found.needs_you else ["Nothing needs you."]
    if found.more:
        parts.append(f"There is more than these {status.MOST_ENTRIES}. `trinity cancel ID` takes one off the list.")
    print_text("\n\n".join(parts))


def _shown(entry: WorkEntry) -> str:
    who = entry.agent if entry.kind == "task" else f"{entry.kind}, {entry.agent}"
    head = f"  {entry.id}  {entry.outcome} ({who}): {one_line(entry.task, 60)}"
    return "\n    ".join([head, entry.why, *([f"$ {entry.next}"] if entry.next else [])])
