"""Running a task that has been started, for a detached supervisor or a worker alike."""

from __future__ import annotations

from trinity.agents.provider import Provider
from trinity.config import TaskType
from trinity.errors import StorageError, TrinityError
from trinity.model import Failure, Outcome, Status, Task
from trinity.review.addendum import ADDENDUM
from trinity.runner import checkpoints
from trinity.runner.patience import patiently
from trinity.runner.supervisor import Supervisor
from trinity.text import one_line


def run_task(supervisor: Supervisor, task: Task, provider: Provider) -> None:
    bus = supervisor.bus
    asks_for_verdict = task.instance and not task.flow_id and task.task_type == TaskType.REVIEW.value
    task = task._replace(warnings=task.warnings + checkpoints.before(bus, task, provider))
    try:
        supervisor.run(task, provider, task.prompt + (ADDENDUM if asks_for_verdict else ""))
    except StorageError:
        raise  # the journal has the outcome, and the next reader records it
    except (OSError, TrinityError) as error:
        supervisor.guard.close()
        message = f"{task.target_agent} failed: Trinity could not run it: {one_line(str(error), 500)}"
        changes, warnings = checkpoints.after(bus, task)
        outcome = Outcome(Status.FAILED, Failure.LAUNCH, message, warnings=tuple(warnings), changes=changes)
        patiently(lambda: bus.tasks.finish(task.id, outcome))
