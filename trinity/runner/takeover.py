"""What an agent is told when it goes on with work that has stopped, its own or another agent's."""

from __future__ import annotations

import tempfile
from collections.abc import Sequence

from trinity import sensitive
from trinity.changes import runs, trees
from trinity.changes.disk import Copies
from trinity.model import Task
from trinity.review.prompt import fenced, section
from trinity.text import one_line, storable

MOST_DIFF_BYTES = 100_000
GO_ON = "Your last turn was stopped before its end. Look at what you have already done, and finish the task."
_TAKE_OVER = "Another agent began this task, and you take it over. Keep what is right of its edits, and finish it."
_TASK = "\n\n## The task, as it was given\n\n"


def reminder(lead: str, task: str) -> str:
    """For the same agent. It repeats the task, since the conversation may turn out not to be resumable."""
    return storable(f"{lead}{_TASK}{fenced(task)}")


def prompt(task: str, still_open: str, diff: str, message: str | None = None) -> str:
    """For an agent that has none of the conversation."""
    if len(diff) > MOST_DIFF_BYTES:
        diff = f"{diff[:MOST_DIFF_BYTES]}\n[The rest is cut. The files have it.]"
    shown = fenced(diff, "diff") if diff else "No change to a file is known."
    lead = "Another agent began the task. Its edits are in the current folder."
    parts = [reminder(message or _TAKE_OVER, task), section("The diff so far", f"{lead}\n{shown}")]
    return storable("\n\n".join([*parts, *[section("Open", still_open)] * bool(still_open)]))


def message_in(turn: Task) -> str | None:
    """The user's words in a prompt that was made here."""
    lead, found, _ = turn.prompt.partition(_TASK)
    return lead if found and lead not in (GO_ON, _TAKE_OVER) else None


def with_messages(task: str, messages: Sequence[str]) -> str:
    """A task's text with what the user has added since."""
    return "\n\n".join([task, *(f"Later, the user said: {each}" for each in messages)])


def how_it_ended(turn: Task) -> str:
    run = turn.run
    cause = f"stopped: {one_line(run.error, 500)}" if run.error else f"was {run.status.value}."
    said = f" It said:\n{fenced(run.result[-4000:])}" if run.result else ""
    return f"The last turn {'ended with a question.' if run.needs_input else cause}{said}"


def diff_of(folders: Sequence[str]) -> str:
    """What the runs with these folders have changed. A file that is named like a secret one is left out."""
    change = runs.change_of(folders)
    if change is None:
        return ""
    change = change._replace(edits=tuple(each for each in change.edits if not sensitive.has_secret_name(each.path)))
    with Copies.opened() as copies, tempfile.TemporaryFile() as patch:
        trees.write_patch(change, copies, patch)
        patch.seek(0)
        return sensitive.masked_output(patch.read(MOST_DIFF_BYTES * 2).decode(errors="replace"))
