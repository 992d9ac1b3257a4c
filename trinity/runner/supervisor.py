"""Owning one task from its start to its recorded end."""

from __future__ import annotations

import os
import re
import time
from contextlib import suppress
from typing import NamedTuple

from trinity import limits
from trinity.agents import claims, environment, known
from trinity.agents.clis.contract import Turn
from trinity.agents.failures import classify
from trinity.agents.provider import Provider, Style
from trinity.bus.database import patiently
from trinity.bus.store import Bus
from trinity.config import pointers, trust
from trinity.config.trinity_json import TaskType
from trinity.errors import StorageError, TrinityError
from trinity.model import Access, Conversation, Failure, RunResult, Status, Task
from trinity.review.addendum import ADDENDUM
from trinity.runner import checkpoints, lineage, run_files
from trinity.runner.attempt import Attempt
from trinity.runner.guard import Guard
from trinity.runner.journal import Cause
from trinity.runner.lease import Lease
from trinity.runner.record import record
from trinity.runner.starter import OUTGROWN, Starter, lost_context, outgrown, to_resume
from trinity.text import one_line

# Lists what a provider's own `env` added for its agent.
_ADDED = "TRINITY_PROVIDER_ENV"
_SESSION, _GONE = "(session|conversation)", "(not found|invalid|unknown|expired|no such|does not exist|no)"
_NO_SESSION = rf"(?i)\b{_GONE} (\w+ )?{_SESSION}\b|\b{_SESSION}( \S+){{0,3}} {_GONE}\b"


class Supervisor(NamedTuple):
    bus: Bus
    guard: Guard
    adopts: bool = False  # every child of this process belongs to the task

    def run(self, task: Task, provider: Provider, prompt: str) -> None:
        """Run a task that has been marked as running, and record its end. The caller holds its lock."""
        assert task.output_file and task.terms.timeout
        output_file, deadline = task.output_file, time.monotonic() + task.terms.timeout
        access = task.terms.access or Access.EDIT
        if refusal := provider.refusal(access):
            raise TrinityError(refusal)
        session_id, stale = to_resume(task, provider)
        trusted, warnings = _reach(task, provider)
        env = {
            **environment.build(provider, _inherited(self.bus), task.cwd),
            _ADDED: " ".join(name for name in provider.env if name not in ("PATH", "HOME")),
            **lineage.marks(task),
            "TRINITY_DB": self.bus.for_agents,
        }
        warnings, lease = task.run.warnings + warnings, Lease(self.bus, task.id)
        starter = Starter(lease, self.guard, task, provider, output_file, deadline, self.adopts)
        turn = starter.prepared(Turn(prompt, access, task.cwd, os.path.dirname(output_file), env, session_id, trusted))
        if session_id and not turn.session_id:
            stale = (lost_context(session_id, "could not be resumed"),)

        run = starter.attempt(turn, warnings + stale)
        if turn.session_id and (why := _never_began(run)) and not lease.secure():
            stale = (lost_context(turn.session_id, why),)
            run = starter.attempt(turn._replace(session_id=None), warnings + stale)
            if _never_began(run):  # so the session was not the trouble
                stale = ()
        elif turn.session_id and task.turn.conversation is Conversation.RESUME and outgrown(run):
            # It may have edited files, so it is not run again. Its pointer goes, and is not written anew.
            with suppress(OSError, TrinityError):
                pointers.clear(task.cwd, lambda key: key == task.turn.instance)
            task, stale = task._replace(turn=task.turn._replace(conversation=Conversation.APART)), (OUTGROWN,)
        if stale and task.turn.conversation is Conversation.RESUME:
            with suppress(OSError, TrinityError):
                pointers.clear(task.cwd, lambda key: key == task.turn.instance)
        record(self.bus, task, run.journal._replace(warnings=warnings + stale), run.output, waits=True)


def _inherited(bus: Bus) -> dict[str, str]:
    """If an agent dispatched this task, its provider's endpoint and key are not this provider's."""
    theirs = os.environ.get(_ADDED, "").split()
    ours = bus.without_password(lineage.unmarked_environment())
    return {name: value for name, value in ours.items() if name not in theirs}


def _reach(task: Task, provider: Provider) -> tuple[bool, tuple[str, ...]]:
    """Whether the CLI may obey the project's settings, and what the user should know of its limits."""
    cli = provider.cli
    if cli is None:
        unenforced = task.terms.access is Access.READ and provider.style is not Style.MOCK
        warning = f"Trinity does not know {provider.name}'s flags, so it cannot hold it to read access."
        return True, (warning,) if unenforced else ()
    doubted = trust.untrusted(claims.of_cli(task.cwd, cli))
    names = ", ".join(dict.fromkeys(claim.file for claim in doubted))
    if doubted and not cli.skips_project_files:
        raise TrinityError(f"{cli.name} would obey {names}. To allow that, run `trinity trust` in {task.cwd}.")
    warning = f"{cli.name} ran without this project's settings ({names}). To use them, run `trinity trust`."
    return not doubted, (warning,) if doubted and task.terms.access is not Access.READ else ()


def _never_began(attempt: Attempt) -> str | None:
    """What may be wrong with the session, if the agent did nothing, so that a second start is safe."""
    if _gave_up_at_once(attempt):
        return "could not be resumed"
    too_long, log = outgrown(attempt), attempt.output.transcript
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


def run_task(supervisor: Supervisor, task: Task, provider: Provider) -> None:
    bus = supervisor.bus
    asks_for_verdict = task.turn.instance and not task.step.flow_id and task.task_type == TaskType.REVIEW.value
    task = task._replace(run=task.run._replace(warnings=task.run.warnings + checkpoints.before(bus, task, provider)))
    try:
        supervisor.run(task, provider, task.prompt + (ADDENDUM if asks_for_verdict else ""))
    except StorageError:
        raise  # the journal has the outcome, and the next reader records it
    except (OSError, TrinityError) as error:
        supervisor.guard.close()
        message = f"{task.target_agent} failed: Trinity could not run it: {one_line(str(error), 500)}"
        changes, warnings = checkpoints.after(bus, task)
        outcome = RunResult(Status.FAILED, Failure.LAUNCH, message, warnings=tuple(warnings), changes=changes)
        patiently(lambda: bus.tasks.finish(task.id, outcome))
