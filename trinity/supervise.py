"""The entry point of a detached supervisor: wait for a slot, run one task, and do what follows its end."""

from __future__ import annotations

import os
import pickle
import sys
from contextlib import closing

from trinity.app import App
from trinity.bus.database import patiently
from trinity.engine.launch import SupervisorInput
from trinity.engine.recovery import after_own_run, reconcile
from trinity.model import RunResult, Status
from trinity.runner import lineage, linux, run_files
from trinity.runner.admission import CappedSlot, admit
from trinity.runner.guard import Guard
from trinity.runner.supervisor import Supervisor, run_task


def main() -> None:
    given: SupervisorInput = pickle.load(sys.stdin.buffer)
    linux.adopt_orphans()
    task = given.task
    assert task.output_file
    with App(given.db) as app:
        bus = patiently(lambda: app.bus)
        if patiently(lambda: admit(bus, task.id, given.cap, lambda: reconcile(app))):
            running = task.started(patiently(lambda: bus.tasks.peek(task.id)).times.started_at)
            with closing(Guard(bus, lineage.marks(task))) as guard:
                slot = CappedSlot(bus, task.id, given.cap, lambda: reconcile(app))
                run_task(Supervisor(bus, guard, slot, adopts=True), running, given.provider, given.quota)
        else:
            run_files.seal(task.output_file, RunResult(Status.CANCELLED))
            patiently(lambda: bus.tasks.finish(task.id, RunResult(Status.CANCELLED)))
        after_own_run(app, task)
        os.close(given.lock)
