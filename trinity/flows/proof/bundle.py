"""Gathering a task's evidence from the bus and from its gate."""

from __future__ import annotations

import hashlib
import json
import os
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from trinity import __version__, limits
from trinity.engine import tasks
from trinity.engine.context import Context
from trinity.flows.gate import report
from trinity.flows.gate.rounds import Round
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


def gather(context: Context, prefix: str) -> Proof:
    bus = context.bus
    task = tasks.status(context, prefix)
    review_id = task.gate.review_task_id
    review = bus.tasks.get(review_id) if review_id and bus.tasks.exists(review_id) else None
    found = report.gate_of(bus, task.id)
    rounds = found.gate.history if found else ()
    steps = [review] if review else []
    if found:
        members = bus.tasks.of_flow(found.flow.id)
        steps = [bus.tasks.brief(each.id) for each in members if each.step.parent_task_id == task.id]
    moments = sorted(_timeline(task, steps, rounds), key=lambda each: each.at)
    patch = _patch(found.gate.round) if found and bus.owns(found.flow) else None
    return Proof(task, review, rounds, patch, tuple(moments), now())


def _patch(this: Round) -> Patch | None:
    if not this.patch_file or not os.path.exists(this.patch_file):
        return None
    digest = hashlib.sha256()
    with open(this.patch_file, "rb") as file:
        while chunk := file.read(run_files.CHUNK):
            digest.update(chunk)
        size = file.tell()
    text = Masks().keys(run_files.read(this.patch_file, 0, limits.RESULT_BYTES).decode(errors="replace"))
    return Patch(digest.hexdigest(), this.tree, this.lines_changed, this.patch_file, size > limits.RESULT_BYTES, text)


def _timeline(task: Task, steps: list[Task], rounds: tuple[Round, ...]) -> Iterator[TimelineEntry]:
    times, gate = task.times, task.gate
    yield TimelineEntry(
        "route", times.created_at, task.source_agent, f"{task.task_type or 'task'} for {task.target_agent}"
    )
    fixes = {task_id: n for n, task_id in enumerate(dict.fromkeys(each.task_id for each in rounds)) if n}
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
        "timeline": [each._asdict() for each in proof.timeline],
    }
