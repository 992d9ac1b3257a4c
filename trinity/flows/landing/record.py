"""What `land` has done with accepted work. The files lie in the folder of the flow that accepted it."""

from __future__ import annotations

import os
from contextlib import suppress
from typing import NamedTuple

from trinity.bus.store import Bus
from trinity.config import jsonfile
from trinity.engine import outcome
from trinity.errors import NotFoundError
from trinity.model import Flow, FlowKind

WHOLE_PLAN = "plan"
TASK_TRAILER = "Trinity-Task"  # by which a landed commit names its change


class Note(NamedTuple):
    """The last attempt to land a change, or a whole plan."""

    branch: str | None = None
    commit: str | None = None
    refusal: str | None = None
    flow_id: str | None = None  # of the last landing that ran checks or an agent for it
    flow_end: str | None = None  # its `end_of` then. If that has changed, the refusal is out of date


def commit_of(bus: Bus, task_id: str) -> str | None:
    """For a gate's primary task or a plan's id. None if it has not landed, or has been continued since."""
    return _of_task(bus, task_id).commit


def last_attempt(bus: Bus, task_id: str) -> Note:
    """As it stands now. Its landing may have been continued or accepted, or have outlived the `land` that began it."""
    note = _of_task(bus, task_id)
    with suppress(NotFoundError):
        if note.flow_id and end_of(landing := bus.flows.peek(note.flow_id)) != note.flow_end:
            return note._replace(refusal=outcome.landing_refusal(bus, landing))
    return note


def end_of(landing: Flow) -> str:
    return f"{landing.result.value} {landing.finished_at}"


def _of_task(bus: Bus, task_id: str) -> Note:
    task = bus.tasks.peek(task_id)
    flow = bus.flows.peek(task.step.flow_id) if task.step.flow_id else None
    if flow is None or not bus.owns(flow):
        return Note()
    return read(flow, WHOLE_PLAN if flow.kind is FlowKind.PIPELINE and task.step.stands_for_flow else task_id)


def read(flow: Flow, name: str) -> Note:
    data = jsonfile.load(_file(flow, name))
    if data.get("finished_at") != flow.finished_at:
        return Note()
    return Note(*(value if isinstance(value := data.get(key), str) else None for key in Note._fields))


def write(flow: Flow, name: str, note: Note) -> None:
    jsonfile.replace(_file(flow, name), {**note._asdict(), "finished_at": flow.finished_at}, 0o600)


def landed_file(flow: Flow, change_id: str) -> str:
    """It is written in the same step that moves a branch, and gives the accepted change that each branch has got."""
    return os.path.join(flow.folder, f"landed-{change_id}.json")


def _file(flow: Flow, name: str) -> str:
    return os.path.join(flow.folder, f"landing-{name}.json")
