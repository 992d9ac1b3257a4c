"""`.claude/trinity-zc.json`: a project's instances, for tools that read files. It is a copy of what the bus holds."""

from __future__ import annotations

import os
from contextlib import suppress

from trinity.bus.store import Bus
from trinity.config import jsonfile
from trinity.model import Failure, RunResult, Status, Task, local_time
from trinity.runner import run_files
from trinity.zc import privacy


def state(task: Task) -> str:
    if not task.status.final:
        return "running"
    if task.status is Status.COMPLETED:
        return "done"
    return "timeout" if task.run.failure is Failure.TIMEOUT else "failed"


def refresh(bus: Bus, project: str) -> None:
    path = os.path.join(project, ".claude", privacy.STATE_FILE)
    if not os.path.isdir(project) or not (os.path.exists(path) or bus.instances.tasks(project)):
        return
    if not privacy.arrange(project):
        return
    # Work goes on in a project that cannot be written to.
    with suppress(OSError), jsonfile.locked(path):
        # Read under the lock, so that an older state never replaces a newer one.
        sessions = {task.turn.instance: _entry(bus, task) for task in bus.instances.tasks(project)}
        jsonfile.replace(path, {"sessions": sessions}, 0o600, durable=False)


def _entry(bus: Bus, task: Task) -> dict[str, object]:
    beat = bus.instances.last_heartbeat(task.id)
    final = task.status.final
    size = run_files.size(task.output_file) if final and task.output_file else beat and beat.bytes
    outcome = RunResult(task.status, task.run.failure, returncode=task.run.returncode)
    return {
        "provider": task.target_agent,
        "instance": task.turn.instance,
        "task": task.prompt,
        "task_type": task.task_type,
        "state": state(task),
        "cli": task.terms.cli,
        "output_file": task.output_file,
        "start_time": local_time(task.times.started_at or task.times.created_at),
        "end_time": local_time(task.times.finished_at),
        "returncode": run_files.shell_code(outcome) if final else None,
        "last_checked": local_time(beat.at if beat else None),
        "bytes": size or 0,
        "task_id": task.id,
    }
