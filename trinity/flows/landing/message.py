"""The message of a landed commit: a plain subject, and trailers that say where the change came from."""

from __future__ import annotations

import re
from collections.abc import Sequence

from trinity import sensitive
from trinity.bus.store import Bus
from trinity.changes import losses
from trinity.flows.gate.existing import NO_TASK
from trinity.flows.gate.rounds import NO_AGENT
from trinity.flows.landing.accepted import Accepted
from trinity.flows.landing.record import TASK_TRAILER
from trinity.patterns import lazy
from trinity.text import one_line

SUBJECT_CHARACTERS = 72
# Markdown's marks, and the words by which a rebase would fold this commit into another.
_LEAD = lazy(r"^(?:[#>\s]|[*-] |(?:fixup|squash|amend)!|```.*|[-=]{3,}$)*")


def of(bus: Bus, change: Accepted, title: str) -> bytes:
    turns = [bus.tasks.peek(each) for each in change.turns]
    given_by = change.instance_agent or turns[0].source_agent  # where the gate was given the change
    agents = [given_by if each.target_agent == NO_AGENT else each.target_agent for each in turns]
    trailers = [
        *(f"Trinity-Agent: {one_line(name)}" for name in dict.fromkeys(agents)),
        *(f"Trinity-Reviewer: {one_line(name)}" for name in change.reviewers),
        task_trailer(change.id),
    ]
    return "\n".join([title, "", *trailers, ""]).encode(errors="replace")


def task_trailer(task_id: str) -> str:
    return f"{TASK_TRAILER}: {task_id}"


def subject(task: str, paths: Sequence[str]) -> str:
    """The task's first line. The rest stays out of the history, since it was written for an agent."""
    lines = (_plain(each) for each in sensitive.masked_output(task[:4000]).splitlines() if task != NO_TASK)
    text = next(filter(None, lines), None) or _plain(f"Change {losses.named(paths)}")
    if len(text) > SUBJECT_CHARACTERS:
        sentence = re.match(rf"(.{{10,{SUBJECT_CHARACTERS}}}?)[.!?] ", text)
        start = text[: SUBJECT_CHARACTERS - 2]
        return sentence[1] if sentence else f"{start.rpartition(' ')[0] or start[:-1]}..."
    return text.removesuffix(".") or text


def _plain(text: str) -> str:
    return _LEAD.sub("", " ".join("".join(each if each.isprintable() else " " for each in text).split()))
