"""Finishing a task whose supervisor has died."""

from __future__ import annotations

import fcntl
import os

from trinity import jsonfile
from trinity.bus.store import Bus
from trinity.runner import journal, liveness, tree
from trinity.runner.ending import Cause, Ending
from trinity.runner.output import Output
from trinity.runner.record import record


def recover(bus: Bus, task_id: str, output_file: str) -> bool:
    """End what is left of the run and record how far it got. False if someone else has."""
    with jsonfile.flocked(os.path.dirname(output_file), fcntl.LOCK_EX):
        # In this order: a supervisor records the end before it lets go of its lock.
        if liveness.held(output_file) or (task := bus.tasks.get(task_id)).status.final:
            return False
        if not bus.owns(task):
            return False
        entry = journal.load(output_file)
        if entry.ending is None:
            if task.started_at:
                tree.end(task.id, entry.processes)
            entry = entry._replace(ending=Ending(Cause.CANCELLED if task.cancel_requested_at else Cause.LOST))
        record(bus, task, entry, Output(output_file, entry.cli))
    return True
