"""The short form of a report, and how it is cut to size. `flows/briefing.py` makes it."""

from __future__ import annotations

import json
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from trinity.engine import outcome
from trinity.engine.context import Context
from trinity.engine.outcome import Outcome
from trinity.model import ChangedFile, Status, Task
from trinity.text import one_line, printable

# For all but answers and findings. The rest of 1 KB is left for what a front end puts around it.
MOST_BYTES = 880
_WIDTHS = (600, 450, 350, 280, 220, 170, 130, 100, 70, 40)


class Brief(NamedTuple):
    id: str
    agent: str
    outcome: str
    why: str = ""
    notes: tuple[str, ...] = ()  # warnings and other facts, the gravest first
    printed: str = ""  # by a check that failed
    changed: tuple[str, ...] = ()
    reports: str = ""  # the folder of a review's
    next: str = ""
    findings: tuple[str, ...] = ()
    answer: str = ""

    def as_text(self) -> str:
        head = f"{self.outcome}: {self.id}" + (f" ({self.agent})" if self.agent else "")
        lines = [f"{head}. {self.why}" if self.why else head, *(f"Note: {each}" for each in self.notes)]
        lines += [f"A check printed: {self.printed}"] if self.printed else []
        lines += [f"Changed: {', '.join(self.changed)}"] if self.changed else []
        lines += [f"Reports: {self.reports}"] if self.reports else []
        lines += [f"Next: {self.next}"] if self.next else []
        lines += ["Open findings:", *(f"- {each}" for each in self.findings)] if self.findings else []
        # Last, so that no line of an agent's can pass for one of ours.
        return "\n".join([*lines, *(["Answer:", self.answer] if self.answer else [])])


def of_outcome(context: Context, task: Task, found: Outcome) -> Brief:
    step = outcome.command(context, *found.next) if found.next else ""
    return Brief(task.id, task.label, found.verdict.value, found.sentence, next=step)


def of_task(context: Context, task: Task, found: Outcome) -> Brief:
    """With what the task's own run gave."""
    answer = task.run.result if task.status is Status.COMPLETED else None
    told = of_outcome(context, task, found)
    if task.run.failure:
        told = told._replace(why=f"Failure: {task.run.failure.value}. {told.why}")
    return told._replace(notes=task.run.warnings, changed=listed(task.run.changes or ()), answer=answer or "")


def listed(changes: Iterable[ChangedFile]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(path if how == "modified" else f"{path} ({how})" for path, how in changes))


def as_json(briefs: Sequence[Brief]) -> dict[str, object]:
    """One as it is, and any other number under `work`. Empty fields are left out."""
    shown = [{name: value for name, value in each._asdict().items() if value} for each in briefs]
    return shown[0] if len(shown) == 1 else {"work": shown}


def shortened(briefs: Sequence[Brief]) -> list[Brief]:
    """Cut all but answers and findings until they fit. Ids, outcomes and next commands always stay."""
    for width in _WIDTHS:
        cut = [_cut(each, width) for each in briefs]
        rest = as_json([each._replace(answer="", findings=()) for each in cut])
        if len(json.dumps(rest, ensure_ascii=False).encode(errors="replace")) <= MOST_BYTES:
            return cut
    return [each._replace(why="", printed="", changed=(), reports="", notes=_first(each.notes, 0)) for each in briefs]


def _cut(brief: Brief, width: int) -> Brief:
    return brief._replace(
        why=one_line(brief.why, width),
        notes=_first(brief.notes, width),
        printed=_last_lines(printable(brief.printed), width),
        changed=_first(brief.changed, width),
    )


def _first(texts: Sequence[str], room: int) -> tuple[str, ...]:
    """As many as fit, and a count of the others. Only the first is ever cut."""
    shown: list[str] = []
    for text in texts:
        line = one_line(text, 2 * room if shown else room) if room > 0 else ""
        if not line or len(line) > room:
            return (*shown, f"{len(texts) - len(shown)} {'more' if shown else 'not shown'}")
        shown.append(line)
        room -= len(line) + 2
    return tuple(shown)


def _last_lines(text: str, room: int) -> str:
    """Whole lines, or else the start of the last, so that no secret loses the start by which it is masked."""
    lines: list[str] = []
    for line in filter(None, (one_line(each, room) for each in reversed(text.splitlines()))):
        if sum(map(len, (*lines, line))) + 3 * len(lines) > room:
            break
        lines.append(line)
    return " | ".join(reversed(lines))
