"""Gathering a task's evidence from the bus and from its gate."""

from __future__ import annotations

import hashlib
import json
import os
from collections.abc import Iterator
from dataclasses import dataclass

from trinity import __version__, limits
from trinity.bus.store import Bus
from trinity.flows import tasks
from trinity.flows.gate import outcome
from trinity.flows.gate.rounds import Round
from trinity.model import CHECK, Task, now
from trinity.records import NamedTuple
from trinity.review.masking import Masks
from trinity.runner import files

VERSION = 1
_TASK = Task._fields[:13]
_WORK = ("status", "started_at", "finished_at", "result", "error")


class Moment(NamedTuple):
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
    timeline: tuple[Moment, ...]
    generated_at: str


def gather(bus: Bus, prefix: str) -> Proof:
    task = tasks.status(bus, prefix)
    review = (
        bus.tasks.get(task.review_task_id) if task.review_task_id and bus.tasks.exists(task.review_task_id) else None
    )
    found = outcome.gate_of(bus, task.id)
    rounds = found.gate.history if found else ()
    steps = [review] if review else []
    if found:
        steps = [
            bus.tasks.brief(each.id) for each in bus.tasks.of_flow(found.flow.id) if each.parent_task_id == task.id
        ]
    moments = sorted(_timeline(task, steps, rounds), key=lambda each: each.at)
    patch = _patch(found.gate.round) if found and bus.owns(found.flow) else None
    return Proof(task, review, rounds, patch, tuple(moments), now())


def _patch(this: Round) -> Patch | None:
    if not this.patch_file or not os.path.exists(this.patch_file):
        return None
    digest = hashlib.sha256()
    with open(this.patch_file, "rb") as file:
        while chunk := file.read(files.CHUNK):
            digest.update(chunk)
        size = file.tell()
    text = Masks().keys(files.read(this.patch_file, 0, limits.RESULT_BYTES).decode(errors="replace"))
    return Patch(digest.hexdigest(), this.tree, this.lines_changed, this.patch_file, size > limits.RESULT_BYTES, text)


def _timeline(task: Task, steps: list[Task], rounds: tuple[Round, ...]) -> Iterator[Moment]:
    yield Moment("route", task.created_at, task.source_agent, f"{task.task_type or 'task'} for {task.target_agent}")
    fixes = {task_id: n for n, task_id in enumerate(dict.fromkeys(each.task_id for each in rounds)) if n}
    verdicts = {seat.task_id: each for each in rounds if each.sitting for seat in each.sitting.seats}
    for step in (task, *steps):
        stage, what = "review", "review"
        if step.id == task.id or step.id in fixes:
            stage, what = "work", f"fix round {fixes[step.id]}" if step.id in fixes else "work"
        elif step.target_agent == CHECK:
            stage, what = (
                "verify" if task.started_at and step.created_at > task.started_at else "work",
                f"`{step.prompt}`",
            )
        if step.started_at:
            yield Moment(stage, step.started_at, step.target_agent, f"{what}: started")
        if step.finished_at:
            said = f"; the panel's verdict is {verdicts[step.id].review.value}" if step.id in verdicts else ""
            yield Moment(stage, step.finished_at, step.target_agent, f"{what}: {step.status.value}{said}")
    if task.gate_updated_at:
        status = json.loads(task.verification_json or "{}").get("status")
        if status in ("passed", "failed"):
            yield Moment("verify", task.accepted_at or task.gate_updated_at, "trinity", f"verification {status}")
        yield Moment("accept", task.gate_updated_at, "trinity", f"{task.acceptance_status}: {task.acceptance_reason}")


def proof_json(proof: Proof) -> dict[str, object]:
    task, review = proof.task, proof.review
    reviewed = (
        {name: getattr(review, name) for name in _TASK if name not in ("prompt", "cwd", "depth")} if review else None
    )
    return {
        "proof_bundle_version": VERSION,
        "generated_at": proof.generated_at,
        "generator": f"trinity {__version__}",
        "task": {name: getattr(task, name) for name in _TASK},
        "route": json.loads(task.route_json or "null"),
        "work": {name: getattr(task, name) for name in _WORK} if task.started_at or task.finished_at else None,
        "review": {"task_id": task.review_task_id, "task": reviewed} if task.review_task_id else None,
        "verification": json.loads(task.verification_json or "null"),
        "acceptance": {
            "status": task.acceptance_status,
            "reason": task.acceptance_reason,
            "accepted_at": task.accepted_at,
            "gate_status": task.gate_status,
            "gate_updated_at": task.gate_updated_at,
        }
        if task.acceptance_status or task.gate_status
        else None,
        "diff": proof.patch._asdict() if proof.patch else None,
        "rounds": [outcome.round_json(each) for each in proof.rounds],
        "timeline": [each._asdict() for each in proof.timeline],
    }
