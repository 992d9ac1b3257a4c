"""Running a task that has been started, for a detached supervisor or a worker alike."""

from __future__ import annotations

import os
from contextlib import closing

from trinity.agents.provider import Provider
from trinity.bus.store import Bus
from trinity.config import TaskType
from trinity.errors import StorageError, TrinityError
from trinity.flows import tasks
from trinity.model import Failure, Outcome, Status, Task
from trinity.review.addendum import ADDENDUM
from trinity.runner.patience import patiently
from trinity.runner.supervisor import Supervisor
from trinity.text import one_line


def run_task(supervisor: Supervisor, task: Task, provider: Provider) -> None:
    bus = supervisor.bus
    asks_for_verdict = task.instance and not task.flow_id and task.task_type == TaskType.REVIEW.value
    try:
        supervisor.run(task, provider, task.prompt + (ADDENDUM if asks_for_verdict else ""))
    except StorageError:
        raise  # the journal has the outcome, and the next reader records it
    except (OSError, TrinityError) as error:
        supervisor.guard.close()
        message = f"{task.target_agent} failed: Trinity could not run it: {one_line(str(error), 500)}"
        patiently(lambda: bus.tasks.finish(task.id, Outcome(Status.FAILED, Failure.LAUNCH, message)))
    if bus.for_agents != bus.location:
        _cancel_nested(bus, task.id)


def _cancel_nested(bus: Bus, task_id: str) -> None:
    """What a cancelled task's agent dispatched is on this machine's own bus, which the canceller cannot reach."""
    if os.path.exists(bus.for_agents) and patiently(lambda: bus.tasks.cancel_requested(task_id)):
        with closing(Bus(bus.for_agents)) as own:
            tasks.cancel(own, [child.id for child in own.tasks.family(task_id)], wait_seconds=0)
