"""Running one task from its start to its recorded end: in its earlier session, or in a new one if that is stale."""

from __future__ import annotations

import os
import re
import time
from contextlib import suppress
from typing import NamedTuple

from trinity import limits
from trinity.agents import invocation, known
from trinity.agents.failures import classify, out_of_context
from trinity.agents.provider import Provider
from trinity.bus.database import patiently
from trinity.bus.store import Bus
from trinity.config import pointers
from trinity.config.trinity_json import TaskType
from trinity.errors import StorageError, TrinityError
from trinity.model import Conversation, Failure, RunResult, Status, Task
from trinity.review.addendum import ADDENDUM
from trinity.runner import checkpoints, run_files
from trinity.runner.attempt import Attempt, Starter, new_turn
from trinity.runner.guard import Guard
from trinity.runner.journal import Cause
from trinity.runner.lease import Lease
from trinity.runner.record import record
from trinity.text import one_line

_OUTGROWN = "The conversation has outgrown the model's context. The next turn starts a new conversation."
_SESSION, _GONE = "(session|conversation)", "(not found|invalid|unknown|expired|no such|does not exist|no)"
_NO_SESSION = rf"(?i)\b{_GONE} (\w+ )?{_SESSION}\b|\b{_SESSION}( \S+){{0,3}} {_GONE}\b"


class Supervisor(NamedTuple):
    bus: Bus
    guard: Guard
    adopts: bool = False  # every child of this process belongs to the task


def run_task(supervisor: Supervisor, task: Task, provider: Provider) -> None:
    """Run a task that has been marked as running, and record its end. The caller holds its lock."""
    bus = supervisor.bus
    asks_for_verdict = task.turn.instance and not task.step.flow_id and task.task_type == TaskType.REVIEW.value
    task = task._replace(run=task.run._replace(warnings=task.run.warnings + checkpoints.before(bus, task, provider)))
    try:
        _run(supervisor, task, provider, task.prompt + (ADDENDUM if asks_for_verdict else ""))
    except StorageError:
        raise  # the journal has the outcome, and the next reader records it
    except (OSError, TrinityError) as error:
        supervisor.guard.close()
        message = f"{task.target_agent} failed: Trinity could not run it: {one_line(str(error), 500)}"
        changes, warnings = checkpoints.after(bus, task)
        result = RunResult(Status.FAILED, Failure.LAUNCH, message, warnings=tuple(warnings), changes=changes)
        patiently(lambda: bus.tasks.finish(task.id, result))


def _run(supervisor: Supervisor, task: Task, provider: Provider, prompt: str) -> None:
    assert task.output_file and task.terms.timeout
    bus, deadline = supervisor.bus, time.monotonic() + task.terms.timeout
    session_id, stale = _session_to_resume(task, provider)
    turn, warnings = new_turn(bus, task, provider, prompt, session_id)
    warnings, lease = task.run.warnings + warnings, Lease(bus, task.id)
    starter = Starter(lease, supervisor.guard, task, provider, task.output_file, deadline, supervisor.adopts)
    turn = starter.prepared(turn)
    if session_id and not turn.session_id:
        stale = _stale_warning(session_id, "could not be resumed")

    resumes = task.turn.conversation is Conversation.RESUME
    attempt = starter.attempt(turn, warnings + stale)
    if turn.session_id and (why := _never_began(attempt)) and not lease.secure():
        stale = _stale_warning(turn.session_id, why)
        attempt = starter.attempt(turn._replace(session_id=None), warnings + stale)
        if _never_began(attempt):  # so the session was not the trouble
            stale = ()
    elif turn.session_id and resumes and _outgrown(attempt):
        # It may have edited files, so it is not run again. As a turn apart, it leaves no pointer to its session.
        task, stale = task._replace(turn=task.turn._replace(conversation=Conversation.APART)), (_OUTGROWN,)
    if stale and resumes:
        with suppress(OSError, TrinityError):
            pointers.clear(task.cwd, lambda key: key == task.turn.instance)
    record(bus, task, attempt.journal._replace(warnings=warnings + stale), attempt.output, waits=True)


def _session_to_resume(task: Task, provider: Provider) -> tuple[str | None, tuple[str, ...]]:
    """The session and any warning. It is looked up only now, since the turn before may just have ended."""
    if not invocation.can_resume(provider):
        return None, ()
    if task.run.session_id and invocation.well_formed(provider, task.run.session_id):
        return task.run.session_id, ()  # a flow is following up one of its own turns
    if not task.turn.instance or task.turn.conversation is not Conversation.RESUME:
        return None, ()
    try:
        session_id = pointers.read(task.cwd, task.turn.instance)
    except TrinityError as error:
        return None, (f"This turn started a new conversation, as its pointer could not be read: {error}",)
    if session_id and not invocation.well_formed(provider, session_id):
        return None, _stale_warning(session_id, "is malformed")
    return session_id, ()


def _stale_warning(session_id: str, why: str) -> tuple[str, ...]:
    effect = "This turn started a new conversation, without the earlier context."
    return (f"The stored session {one_line(session_id, 60)} is stale: it {why}. {effect}",)


def _never_began(attempt: Attempt) -> str | None:
    """What may be wrong with the session, if the agent did nothing, so that a second start is safe."""
    if _gave_up_at_once(attempt):
        return "could not be resumed"
    too_long, log = _outgrown(attempt), attempt.output.transcript
    if log.acted or not log.recognised:
        return None
    if too_long:
        return "has outgrown the model's context"
    # gemini reports success, and does nothing, when the conversation is too long to send.
    ending = attempt.journal.ending
    idle = ending and ending.cause is Cause.EXITED and log.finished and not log.problem
    return "no longer gets an answer" if idle and attempt.journal.cli == "gemini" else None


def _gave_up_at_once(attempt: Attempt) -> bool:
    """Whether the CLI gave up before the agent could do anything, so that a second start is safe."""
    ending = attempt.journal.ending
    if not ending or ending.cause is not Cause.EXITED or (ending.returncode or 0) <= 0:
        return False
    output = attempt.output
    if run_files.size(output.path) is None:  # it has been removed, with any sign of work
        return False
    output.finish()
    log = output.transcript
    stderr = run_files.tail(run_files.stderr_file(output.path), 2000).decode(errors="replace")
    # On a full disk, all that a working agent printed may be missing.
    disk, cli = os.statvfs(os.path.dirname(output.path)), attempt.journal.cli
    silent = not (stderr or run_files.size(output.path))
    if disk.f_bavail * disk.f_frsize < limits.MB or (silent and not (cli and known.load(cli).silent_when_stale)):
        return False
    # A CLI that named the session has found it: its failure has another cause.
    if log.acted or log.session_id or (run_files.size(output.path) and not log.recognised):
        return False
    if (log.problem.failure if log.problem else classify(stderr)) is not Failure.ERROR:
        return False
    # Any other program may have worked in silence, so it has to say that the session was the trouble.
    return bool(output.stream or re.search(_NO_SESSION, stderr))


def _outgrown(attempt: Attempt) -> bool:
    """Whether the run failed because its conversation does not fit in the model's context."""
    ending, output = attempt.journal.ending, attempt.output
    if not ending or ending.cause not in (Cause.EXITED, Cause.LINGERED):
        return False
    output.finish()
    if problem := output.transcript.problem:
        return problem.failure is Failure.ERROR and out_of_context(problem.message)
    said = b"\n".join(run_files.tail(path, 500) for path in (output.path, run_files.stderr_file(output.path)))
    return bool(ending.returncode) and not output.transcript.acted and out_of_context(said.decode(errors="replace"))
