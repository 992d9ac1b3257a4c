"""One piece of top-level work, be it a task or a whole flow, and the entry that tells of it."""

from __future__ import annotations

import json
from contextlib import suppress
from typing import NamedTuple

from trinity.bus.store import Bus
from trinity.engine import outcome
from trinity.engine.context import Context
from trinity.engine.outcome import Outcome, Verdict
from trinity.errors import StateError
from trinity.flows.landing import record as landed
from trinity.model import Flow, FlowKind, Task, age, local_time
from trinity.text import one_line

WHY_CHARACTERS = 600


class TopWork(NamedTuple):
    task: Task  # the one that stands for it, with brief texts. Of several candidates, the best
    outcome: Outcome
    flow: Flow | None = None

    @property
    def folder(self) -> str:
        """Where the user began it."""
        return self.flow.project if self.flow else self.task.turn.project or self.task.cwd

    @property
    def ended_at(self) -> str | None:
        return self.flow.finished_at if self.flow else self.task.times.finished_at


class WorkEntry(NamedTuple):
    id: str
    why: str
    next: str | None
    kind: str
    outcome: str
    agent: str
    task: str
    project: str
    resets_at: str | None


def read(bus: Bus, work_id: str) -> TopWork | None:
    """By a task's id or a flow's. None for a flow whose tasks have been pruned."""
    if bus.tasks.exists(work_id):
        task = bus.tasks.brief(work_id)
        return TopWork(task, outcome.of(bus, task))
    flow = bus.flows.get(work_id)
    handles = [task.id for task in bus.tasks.of_flow(flow.id) if task.step.stands_for_flow]
    if not handles:
        return None
    if flow.kind is FlowKind.GATE and flow.finished_at and handles[1:]:
        from trinity.flows.gate import report  # slow to load, and few gates have several candidates

        with suppress(StateError):
            if found := report.gate_of(bus, handles[0]):
                handles = [gate.primary_id for gate in found.candidates.ranking]
    task = bus.tasks.brief(handles[0])
    return TopWork(task, outcome.of(bus, task), flow)


def entry(context: Context, work: TopWork, needs_user: bool = False) -> WorkEntry:
    bus, task, found = context.bus, work.task, work.outcome
    runs = bus.tasks.of_flow(work.flow.id) if work.flow else [task]
    why = one_line(f"{found.sentence.rstrip('.')}: {found.cause}" if found.cause else found.sentence, WHY_CHARACTERS)
    if found.verdict is Verdict.NEEDS_INPUT and not (work.flow and work.flow.kind is FlowKind.GATE):
        asking = next((each for each in reversed(runs) if each.run.needs_input), task)
        question = (bus.tasks.get(asking.id).run.result or "").rstrip()[-WHY_CHARACTERS:].rpartition("\n\n")[2]
        why = f"{why} {one_line(question, WHY_CHARACTERS)}"
    # Of each agent's last run, since one that has run again is no longer out of quota.
    latest = {each.target_agent: each.run.resets_at for each in runs if each.times.started_at or each.run.failure}
    resets_at = max(filter(None, latest.values()), default=None)
    if resets_at and not found.pending:  # work that waits for it says so itself
        when = (local_time(resets_at) or "")[:16].replace("T", " ")
        why = f"{why.rstrip('.')}. The quota {'was reset' if age(resets_at) > 0 else 'resets'} at {when}."
    step = found.next
    if needs_user:
        why, step = _for_user(bus, work, why)
    agents = [_author(each) for each in runs if each.step.stands_for_flow] if found.pending else []
    return WorkEntry(
        id=task.id,
        why=why,
        next=outcome.command(context, *step) if step else None,
        kind=work.flow.kind.value if work.flow else "task",
        outcome=found.verdict.value,
        agent=", ".join(dict.fromkeys(agents)) or _author(task),
        task=one_line(task.prompt, 200),
        project=work.folder,
        resets_at=resets_at,
    )


def _author(task: Task) -> str:
    """No agent runs the task of a gate that was given its change. Its route says whose change that is."""
    route = json.loads(task.route_json or "{}") if task.gate.gate_status and not task.output_file else {}
    return str(route.get("agent") or task.label)


def _has_author(work: TopWork) -> bool:
    """Whether some agent can mend it."""
    is_plan = work.flow and work.flow.kind is FlowKind.PIPELINE
    return bool(work.task.output_file or is_plan or _author(work.task) != work.task.source_agent)


def _for_user(bus: Bus, work: TopWork, why: str) -> tuple[str, tuple[str, ...]]:
    """Why it waits, and the command that takes it off the list. An outcome may advise a look at it first."""
    task = work.task
    if not work.outcome.exit_code and work.flow:
        last = landed.last_attempt(bus, task.id)
        if last.refusal is None:
            return f"Not landed yet: {why}", ("land", task.id)
        budget = outcome.more_budget(bus.tasks.of_flow(last.flow_id)) if last.flow_id else ()
        mend = ("--fix-rounds", "1", *budget) if _has_author(work) else ()
        return f"It could not land: {one_line(last.refusal, WHY_CHARACTERS)}", ("land", task.id, *mend)
    if work.outcome.verdict is Verdict.REVIEW_ATTENTION and json.loads(task.gate.verification_json or "{}").get("held"):
        return why, ("accept", task.id, "--why", "TEXT")
    if not work.flow and work.outcome.next[:1] in ((), ("logs",)):  # its error is in the entry
        return why, ("continue", task.id)
    if task.gate.gate_status in ("review_attention", "verification_failed") and not _has_author(work):
        why = f"{why.rstrip('.')}. Mend it first, or name who is to with --agent."
    return why, work.outcome.next or ("status", task.id)
