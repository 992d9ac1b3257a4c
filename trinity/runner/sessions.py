"""Which session a run resumes, and what to say when it cannot."""

from __future__ import annotations

from trinity import pointers
from trinity.agents import invocation
from trinity.agents.failures import out_of_context
from trinity.agents.provider import Provider
from trinity.errors import TrinityError
from trinity.model import Conversation, Failure, Task
from trinity.runner import files
from trinity.runner.attempt import Attempt
from trinity.runner.ending import Cause
from trinity.text import one_line

OUTGROWN = "The conversation has outgrown the model's context. The next turn starts a new conversation."


def lost_context(session_id: str, why: str) -> str:
    return (
        f"The stored session {one_line(session_id, 60)} is stale: it {why}. "
        "This turn started a new conversation, without the earlier context."
    )


def to_resume(task: Task, provider: Provider) -> tuple[str | None, tuple[str, ...]]:
    """The session to resume. It is looked up only now, since the turn before may just have ended."""
    if task.session_id and invocation.can_resume(provider) and invocation.well_formed(provider, task.session_id):
        return task.session_id, ()  # a flow is following up one of its own turns
    if not task.instance or task.conversation is not Conversation.RESUME or not invocation.can_resume(provider):
        return None, ()
    try:
        session_id = pointers.read(task.cwd, task.instance)
    except TrinityError as error:
        return None, (f"This turn started a new conversation, as its pointer could not be read: {error}",)
    if session_id and not invocation.well_formed(provider, session_id):
        return None, (lost_context(session_id, "is malformed"),)
    return session_id, ()


def outgrown(attempt: Attempt) -> bool:
    """Whether the run failed because its conversation does not fit in the model's context."""
    ending, output = attempt.journal.ending, attempt.output
    if not ending or ending.cause not in (Cause.EXITED, Cause.LINGERED):
        return False
    output.finish()
    if problem := output.transcript.problem:
        return problem.failure is Failure.ERROR and out_of_context(problem.message)
    said = b"\n".join(files.tail(path, 500) for path in (output.path, files.stderr_file(output.path)))
    return bool(ending.returncode) and not output.transcript.acted and out_of_context(said.decode(errors="replace"))
