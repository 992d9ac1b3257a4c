"""What a gate, a panel or a pipeline adds to a brief."""

from __future__ import annotations

import json
from collections.abc import Sequence
from contextlib import suppress

from trinity.engine import outcome
from trinity.engine.context import Context
from trinity.engine.outcome import Outcome, Verdict
from trinity.errors import StateError, TrinityError
from trinity.flows import brief
from trinity.flows.brief import Brief
from trinity.flows.context import FlowContext
from trinity.flows.gate import existing, report
from trinity.flows.gate.report import FoundGate
from trinity.flows.gate.rounds import NO_AGENT
from trinity.flows.panel.request import panel_reports
from trinity.flows.pipeline import view
from trinity.model import FlowKind, Status, Task
from trinity.review import labels
from trinity.review.findings import MergedFinding, severity
from trinity.text import one_line


def of(context: Context, task: Task, found: Outcome, ids: Sequence[str]) -> Brief:
    """The brief of work that has ended. Of the candidates in `ids`, it is that of the best."""
    with suppress(StateError):  # its outcome is known all the same
        if found.flow is FlowKind.PANEL:
            return _of_panel(context, task, found)
        if found.flow is FlowKind.PIPELINE:
            return _of_pipeline(context, task, found)
        if found.flow is FlowKind.GATE and (gate := report.gate_of(context.bus, task.id)):
            return _of_candidates(context, gate, ids)
    return brief.of_outcome(context, task, found)


def _of_candidates(context: Context, found: FoundGate, ids: Sequence[str]) -> Brief:
    best, *others = (each for each in found.candidates.ranking if each.primary_id in ids)
    told = _of_gate(context, found._replace(gate=best))
    bus = context.bus
    ends = ((each, outcome.of(bus, bus.tasks.peek(each.primary_id)).verdict.value) for each in others)
    tried = (f"{each.plan.author.name} also tried: {word} ({each.primary_id})" for each, word in ends)
    return told._replace(notes=(*told.notes, *tried))


def _of_gate(context: Context, found: FoundGate) -> Brief:
    bus, gate = context.bus, found.gate
    primary = bus.tasks.get(gate.primary_id)
    turns = [bus.tasks.get(each) for each in dict.fromkeys(each.task_id for each in gate.rounds)]
    changes = [each for turn in turns for each in turn.run.changes or ()]
    if (frozen := gate.round.frozen) and bus.owns(found.flow):
        with suppress(TrinityError, OSError):  # its trees have been pruned
            store = gate.workspace.store(FlowContext(context, found.flow))
            changes = [*map(existing.listed, store.differences(frozen.before, frozen.after))]
    checks = json.loads(primary.gate.verification_json or "{}").get("checks", ())
    last = turns[-1]
    answered = last.status is Status.COMPLETED and last.target_agent != NO_AGENT
    return brief.of_outcome(context, primary, outcome.of(bus, primary))._replace(
        agent=gate.plan.author.name,
        notes=tuple(dict.fromkeys(each for turn in turns for each in turn.run.warnings)),
        printed=next((each["detail"].partition("\n")[2] for each in checks if not each["ok"]), ""),
        changed=brief.listed(changes),
        findings=gate.round.open_findings,
        answer=(last.run.result or "") if answered else "",
    )


def _of_panel(context: Context, task: Task, found: Outcome) -> Brief:
    told = brief.of_outcome(context, task, found)._replace(agent="panel")
    for folder, synthesis, error in panel_reports(context.bus, [task]):
        if synthesis is None:
            return told._replace(notes=(error,) if error else ())
        left_out = (f"Not reviewed: {each.name} ({each.reason})" for each in synthesis.left_out)
        standing = (each for each in synthesis.findings if not (each.dismissal or each.disputed))
        return told._replace(
            why=f"{found.sentence} {labels.tally(synthesis)}",
            reports=folder,
            notes=(*synthesis.causes, *synthesis.notes, *left_out),
            findings=tuple(map(_finding, standing)),
        )
    return told


def _finding(finding: MergedFinding) -> str:
    lead, by = finding.reports[0], ", ".join(finding.providers)
    doubts = (f"[cites {labels.place(each)}]" for each in finding.citations if each.fault)
    parts = (finding.title, lead.evidence and f"({lead.evidence})", *doubts, lead.fix and f"→ {lead.fix}")
    return one_line(f"`{finding.id}` {severity(finding)}, by {by}: {' '.join(filter(None, parts))}", 1500)


def _of_pipeline(context: Context, handle: Task, found: Outcome) -> Brief:
    bus, steps = context.bus, []
    for name, task in view.started_steps(bus, handle):
        gate = report.gate_of(bus, task.id, as_step=True)
        steps.append((name, _of_gate(context, gate) if gate else brief.of_task(context, task, outcome.of_run(task))))
    shown = view.of_task(bus, handle)
    assert shown
    stopped = [each for each in shown.steps if each.outcome not in (Verdict.ACCEPTED, Verdict.COMPLETED)]
    stopped.sort(key=lambda each: each.task_id is None)
    whys = {name: told.why for name, told in steps if told.outcome == Verdict.FAILED}  # a view has no run's error
    notes = [f"Step {each.id}: {each.outcome}. {whys.get(each.id, each.detail)}".rstrip() for each in stopped]
    return brief.of_outcome(context, handle, found)._replace(
        agent=one_line(shown.name, 40),
        notes=(*notes, *(f"Step {name}: {note}" for name, told in steps for note in told.notes)),
        printed=next((told.printed for _, told in steps if told.printed), ""),
        changed=tuple(dict.fromkeys(each for _, told in steps for each in told.changed)),
        findings=tuple(f"{name}: {each}" for name, told in steps for each in told.findings),
        answer="\n\n".join(f"[{name}] {told.answer}" for name, told in steps if told.answer),
    )
