"""A person's decision on work that the gate held."""

from __future__ import annotations

import fcntl
from dataclasses import replace

from trinity.checks.memory import KnownFailures
from trinity.config import jsonfile
from trinity.engine import tasks
from trinity.engine.context import Context
from trinity.errors import TrinityError
from trinity.flows import stored
from trinity.flows.context import FlowContext
from trinity.flows.gate import evidence, report
from trinity.flows.gate.candidates import Candidates
from trinity.flows.gate.states import Checks
from trinity.model import Task, now
from trinity.runner import lineage
from trinity.text import one_line, storable

MOST_WHY = 2000


def accept(context: Context, task_id: str, why: str) -> Task:
    """Accept held work, and return its primary task. Its old failures become known failures of the project."""
    if lineage.caller():
        raise TrinityError("Only a person can accept held work. It is refused inside a task.")
    if not why.strip() or len(why) > MOST_WHY:
        raise TrinityError(f"--why must give your reason, in up to {MOST_WHY} characters. It is recorded in the proof.")
    bus, task = context.bus, tasks.status(context, task_id)
    with jsonfile.flocked(_held(context, task.id).flow.folder, fcntl.LOCK_EX):
        flow, candidates, gate = _held(context, task.id)
        rounds = (*gate.rounds[:-1], replace(gate.round, checks=Checks.PASSED))
        accepted = replace(gate, rounds=rounds, accepted_at=now(), decision=storable(one_line(why, MOST_WHY)))
        state = Candidates(tuple(accepted if each is gate else each for each in candidates.gates))
        ctx = FlowContext(context.for_flow(flow), flow)
        KnownFailures(ctx.project).add(gate.round.tests.old if gate.round.tests else ())
        with bus.transaction():
            bus.flows.accept(flow, stored.encode(flow.kind, state))
            state.publish(ctx)
    return bus.tasks.get(task.id)


def _held(context: Context, task_id: str) -> report.FoundGate:
    found = report.gate_of(context.bus, task_id)
    if found is None:
        raise TrinityError(f"Task {task_id} did not go through the gate, so there is nothing to accept.")
    if not context.bus.owns(found.flow):
        raise TrinityError(f"The gate of task {task_id} ran on another machine. Accept it there.")
    if not found.flow.finished_at:
        raise TrinityError(f"The gate of task {task_id} has not ended. Wait for it with `trinity wait {task_id}`.")
    if found.gate.accepted_at:
        raise TrinityError(f"Task {task_id} is already accepted.")
    if found.gate.round.checks is not Checks.HELD:
        why = evidence.reason(found.gate)
        raise TrinityError(f"Task {task_id} is not held, and a failure or a missing review cannot be accepted: {why}")
    return found
