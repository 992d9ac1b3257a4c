"""Gathering a task's evidence from the bus and from its gate."""

from __future__ import annotations

import hashlib
import json
import os
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from trinity import __version__, limits
from trinity.bus.store import Bus
from trinity.engine import tasks
from trinity.engine.context import Context
from trinity.flows.gate import report
from trinity.flows.gate.gate import Gate
from trinity.flows.gate.rounds import NO_AGENT, Round
from trinity.flows.pipeline import landable, view
from trinity.flows.pipeline.view import PlanView
from trinity.flows.proof import remarks
from trinity.flows.proof.remarks import Remarks
from trinity.git.store import Store
from trinity.model import CHECK, Task, now
from trinity.review.masking import Masks
from trinity.runner import run_files

VERSION = 1
_TASK = (
    *("id", "source_agent", "target_agent", "task_type", "prompt", "cwd", "status", "depth", "result", "error"),
    *("created_at", "started_at", "finished_at"),
)
_WORK = ("status", "started_at", "finished_at", "result", "error")


class TimelineEntry(NamedTuple):
    stage: str
    at: str
    actor: str
    detail: str


class Patch(NamedTuple):
    sha256: str  # of the whole file
    tree: str | None
    lines_changed: int
    file: str
    truncated: bool
    patch: str


@dataclass(frozen=True)
class Proof:
    task: Task
    review: Task | None
    rounds: tuple[Round, ...]
    patch: Patch | None
    timeline: tuple[TimelineEntry, ...]
    generated_at: str
    remarks: Remarks
    plan: PlanView | None = None  # if the task stands for a pipeline. The patch and the timeline are then the whole's
    steps: tuple[tuple[str, Proof], ...] = ()  # each step of it that was started


def gather(context: Context, prefix: str) -> Proof:
    bus = context.bus
    task = tasks.status(context, prefix)
    plan = view.of_task(bus, task)
    if plan is None:
        return _of_task(bus, task)
    steps = tuple((name, _of_task(bus, each)) for name, each in view.started_steps(bus, task))
    moments = (each._replace(detail=f"{name}: {each.detail}") for name, proof in steps for each in proof.timeline)
    own = _of_task(bus, task)
    timeline = tuple(sorted(moments, key=lambda each: each.at))
    return replace(own, patch=_of_branch(bus, task), timeline=timeline, plan=plan, steps=steps)


def _of_task(bus: Bus, task: Task) -> Proof:
    review_id = task.gate.review_task_id
    review = bus.tasks.get(review_id) if review_id and bus.tasks.exists(review_id) else None
    found = report.gate_of(bus, task.id, as_step=True)
    rounds = found.gate.history if found else ()
    steps = [review] if review else []
    if found:
        mended = _joining_gate(bus, task)
        rounds += mended.history if mended else ()
        parents = (task.id, mended.primary_id) if mended else (task.id,)
        members = (each for each in bus.tasks.of_flow(found.flow.id) if each.target_agent != NO_AGENT)
        steps = [bus.tasks.brief(each.id) for each in members if each.step.parent_task_id in parents]
    moments = sorted(_timeline(task, steps, rounds), key=lambda each: each.at)
    patch = _of_round(found.gate.round) if found and bus.owns(found.flow) else None
    return Proof(
        task, review, rounds, patch, tuple(moments), now(), remarks.gather(bus, task, found.gate if found else None)
    )


def _joining_gate(bus: Bus, task: Task) -> Gate | None:
    """The gate that judged a plan's step together with the others."""
    found = landable.plan_of(bus, task)
    steps = found[1].steps if found else ()
    return next((step.joining.gate for step in steps if step.task_id == task.id and step.joining), None)


def _of_branch(bus: Bus, task: Task) -> Patch | None:
    found = landable.plan_of(bus, task)
    if not (found and bus.owns(found[0]) and found[1].branch and os.path.isdir(found[0].folder)):
        return None
    flow, plan = found
    store, path = Store(os.path.join(flow.folder, "store")), os.path.join(flow.folder, f"{plan.tip}.patch")
    with open(path, "wb") as patch:
        landable.write_diff(flow, plan, patch)
    return _patch(path, store.tree_of(plan.tip), store.lines_changed(plan.base, plan.tip))


def _of_round(this: Round) -> Patch | None:
    is_there = this.patch_file and os.path.exists(this.patch_file)
    return _patch(this.patch_file or "", this.tree, this.lines_changed) if is_there else None


def _patch(path: str, tree: str | None, lines_changed: int) -> Patch:
    digest = hashlib.sha256()
    with open(path, "rb") as file:
        while chunk := file.read(run_files.CHUNK):
            digest.update(chunk)
        size = file.tell()
    text = Masks().keys(run_files.read(path, 0, limits.RESULT_BYTES).decode(errors="replace"))
    return Patch(digest.hexdigest(), tree, lines_changed, path, size > limits.RESULT_BYTES, text)


def _timeline(task: Task, steps: list[Task], rounds: tuple[Round, ...]) -> Iterator[TimelineEntry]:
    times, gate = task.times, task.gate
    yield TimelineEntry(
        "route", times.created_at, task.source_agent, f"{task.task_type or 'task'} for {task.target_agent}"
    )
    ran = {each.id for each in steps}
    fixes = {task_id: n for n, task_id in enumerate(dict.fromkeys(x.task_id for x in rounds if x.task_id in ran), 1)}
    verdicts = {reviewer.task_id: each for each in rounds if each.panel for reviewer in each.panel.reviewers}
    for step in (task, *steps):
        stage, what = "review", "review"
        if step.id == task.id or step.id in fixes:
            stage, what = "work", f"fix round {fixes[step.id]}" if step.id in fixes else "work"
        elif step.target_agent == CHECK:
            after_work = times.started_at and step.times.created_at > times.started_at  # else it is a set-up
            stage, what = "verify" if after_work else "work", f"`{step.prompt}`"
        if step.times.started_at:
            yield TimelineEntry(stage, step.times.started_at, step.target_agent, f"{what}: started")
        if step.times.finished_at:
            said = f"; the panel's verdict is {verdicts[step.id].review.value}" if step.id in verdicts else ""
            yield TimelineEntry(stage, step.times.finished_at, step.target_agent, f"{what}: {step.status.value}{said}")
    if updated_at := gate.gate_updated_at:
        status = json.loads(gate.verification_json or "{}").get("status")
        if status in ("passed", "failed"):
            yield TimelineEntry("verify", gate.accepted_at or updated_at, "trinity", f"verification {status}")
        yield TimelineEntry("accept", updated_at, "trinity", f"{gate.acceptance_status}: {gate.acceptance_reason}")


def proof_json(proof: Proof) -> dict[str, object]:
    task, gate, row = proof.task, proof.task.gate, proof.task.flat()
    review = proof.review.flat() if proof.review else None
    reviewed = {name: review[name] for name in _TASK if name not in ("prompt", "cwd", "depth")} if review else None
    acceptance = {
        "status": gate.acceptance_status,
        "reason": gate.acceptance_reason,
        "accepted_at": gate.accepted_at,
        "gate_status": gate.gate_status,
        "gate_updated_at": gate.gate_updated_at,
    }
    return {
        "proof_bundle_version": VERSION,
        "generated_at": proof.generated_at,
        "generator": f"trinity {__version__}",
        "task": {name: row[name] for name in _TASK},
        "route": json.loads(task.route_json or "null"),
        "work": {name: row[name] for name in _WORK} if task.times.started_at or task.times.finished_at else None,
        "review": {"task_id": gate.review_task_id, "task": reviewed} if gate.review_task_id else None,
        "verification": json.loads(gate.verification_json or "null"),
        "acceptance": acceptance if gate.acceptance_status or gate.gate_status else None,
        "diff": proof.patch._asdict() if proof.patch else None,
        "rounds": [report.round_json(each) for each in proof.rounds],
        **proof.remarks.as_json(),
        "timeline": [each._asdict() for each in proof.timeline],
        **({"plan": _plan_json(proof.plan, dict(proof.steps))} if proof.plan else {}),
    }


def _plan_json(plan: PlanView, proofs: dict[str, Proof]) -> dict[str, object]:
    steps = [
        {**view.step_json(step), "proof": proof_json(proofs[step.id]) if step.id in proofs else None}
        for step in plan.steps
    ]
    return {**plan._asdict(), "steps": steps}
