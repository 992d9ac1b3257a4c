"""Which session a task resumes, and telling whether that one has turned out to be stale."""

from __future__ import annotations

import os
import re

from trinity import limits
from trinity.agents import invocation, known
from trinity.agents.failures import classify, out_of_context
from trinity.agents.provider import Provider
from trinity.config import pointers
from trinity.errors import TrinityError
from trinity.model import Conversation, Failure, Task
from trinity.runner import run_files
from trinity.runner.attempt import Attempt
from trinity.runner.journal import Cause
from trinity.text import one_line

OUTGROWN = "The conversation has outgrown the model's context. The next turn starts a new conversation."
_SESSION, _GONE = "(session|conversation)", "(not found|invalid|unknown|expired|no such|does not exist|no)"
_NO_SESSION = rf"(?i)\b{_GONE} (\w+ )?{_SESSION}\b|\b{_SESSION}( \S+){{0,3}} {_GONE}\b"


def to_resume(task: Task, provider: Provider) -> tuple[str | None, tuple[str, ...]]:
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
        return None, stale_warning(session_id, "is malformed")
    return session_id, ()


def is_resumable(provider: Provider, session_id: str | None, acted: bool) -> bool:
    """Whether to resume the session of a turn that was stopped. gemini saves none before the model's first response."""
    if not (session_id and invocation.can_resume(provider) and invocation.well_formed(provider, session_id)):
        return False
    return acted or not (provider.cli and provider.cli.name == "gemini")


def stale_warning(session_id: str, why: str) -> tuple[str, ...]:
    effect = "This turn started a new conversation, without the earlier context."
    return (f"The stored session {one_line(session_id, 60)} is stale: it {why}. {effect}",)


def never_began(attempt: Attempt) -> str | None:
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
    stderr = output.last_errors(2000).decode(errors="replace")
    # On a full disk, all that a working agent printed may be missing.
    disk, cli = os.statvfs(os.path.dirname(output.path)), attempt.journal.cli
    silent = not (stderr or output.size)
    if disk.f_bavail * disk.f_frsize < limits.MB or (silent and not (cli and known.load(cli).silent_when_stale)):
        return False
    # A CLI that named the session has found it: its failure has another cause.
    if log.acted or log.session_id or (output.size and not log.recognised):
        return False
    if (log.problem.failure if log.problem else classify(stderr)) is not Failure.ERROR:
        return False
    # Any other program may have worked in silence, so it has to say that the session was the trouble.
    return bool(output.stream or re.search(_NO_SESSION, stderr))


def outgrown(attempt: Attempt) -> bool:
    """Whether the run failed because its conversation does not fit in the model's context."""
    ending, output = attempt.journal.ending, attempt.output
    if not ending or ending.cause not in (Cause.EXITED, Cause.LINGERED):
        return False
    output.finish()
    if problem := output.transcript.problem:
        return problem.failure is Failure.ERROR and out_of_context(problem.message)
    said = output.last_printed(500) + b"\n" + output.last_errors(500)
    return bool(ending.returncode) and not output.transcript.acted and out_of_context(said.decode(errors="replace"))
