"""What was said about a task's work: by the user while it ran, and by its last review."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from trinity.bus.store import Bus
from trinity.errors import TrinityError
from trinity.flows.gate.gate import Gate
from trinity.flows.gate.rounds import Round
from trinity.flows.panel import reports
from trinity.model import Task
from trinity.review.synthesis import Synthesis


class UserMessage(NamedTuple):
    command: str  # `continue` or `steer`
    round: int | None  # None for a task without a gate
    text: str


class Remarks(NamedTuple):
    messages: tuple[UserMessage, ...] = ()
    review: Synthesis | None = None
    independent: bool | None = None  # None if nobody reviewed the work

    def as_json(self) -> dict[str, object]:
        return {"messages": [each._asdict() for each in self.messages], "independent": self.independent}


def gather(bus: Bus, task: Task, gate: Gate | None) -> Remarks:
    rounds = gate.rounds if gate else ()
    reviewers = gate.plan.reviewers if gate and any(each.panel for each in rounds) else None
    return Remarks(
        tuple(_messages(bus, task, rounds)), _last_review(rounds), reviewers.independent if reviewers else None
    )


def _messages(bus: Bus, task: Task, rounds: Sequence[Round]) -> Iterator[UserMessage]:
    """Those that reached the agent, in order."""
    if not rounds:
        yield from (UserMessage("steer", None, text) for text in bus.tasks.steers.delivered(task))
    seen = set()
    for number, this in enumerate(rounds, 1):
        if this.task_id in seen:  # only its checks or its review were run again
            continue
        seen.add(this.task_id)
        if this.message:
            yield UserMessage("continue", number, this.message)
        if bus.tasks.exists(this.task_id):
            steers = bus.tasks.steers.delivered(bus.tasks.peek(this.task_id))
            yield from (UserMessage("steer", number, text) for text in steers)


def _last_review(rounds: Sequence[Round]) -> Synthesis | None:
    """None if there was none, or its folder is gone."""
    panel = next((each.panel for each in reversed(rounds) if each.panel), None)
    with suppress(TrinityError):
        return reports.read(panel.directory) if panel else None
    return None
