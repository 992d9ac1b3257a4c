"""Starting a task's agent, which may take more than one process: questions to its CLI, and a second attempt."""

from __future__ import annotations

import os
import time
from contextlib import suppress
from typing import NamedTuple

from trinity.agents import invocation, known
from trinity.agents.clis.contract import Command, Turn
from trinity.agents.failures import out_of_context
from trinity.agents.provider import Provider
from trinity.config import pointers
from trinity.errors import TrinityError
from trinity.model import Conversation, Failure, Task
from trinity.runner import run_files
from trinity.runner.attempt import Attempt
from trinity.runner.guard import Guard
from trinity.runner.journal import Cause, Journal
from trinity.runner.lease import Lease
from trinity.text import one_line

_ASK_SECONDS = 60


class Starter(NamedTuple):
    lease: Lease
    guard: Guard
    task: Task
    provider: Provider
    output_file: str
    deadline: float  # by the monotonic clock
    adopts: bool

    def prepared(self, turn: Turn) -> Turn:
        """`turn`, with what its CLI has to be asked first."""
        cli = self.provider.cli
        if not cli or not cli.prepare:
            return turn
        argv, start = self.provider.argv, known.recognise(self.provider.argv)[1]
        return cli.prepare(argv[start:], turn, lambda command: self._ask(argv[:start], command, turn))

    def attempt(self, turn: Turn, warnings: tuple[str, ...]) -> Attempt:
        cli = self.provider.cli
        journal = Journal(cli.name if cli else None, turn.session_id, warnings)
        return self._run(invocation.command(self.provider, self.task, turn), turn, journal, float("inf"))

    def _ask(self, program: tuple[str, ...], command: Command, turn: Turn) -> str:
        """Under the guard, like the run itself, but with its output kept out of the task's."""
        path = os.path.join(turn.folder, "asked")
        run_files.write(path, b"")
        args = ("/bin/sh", "-c", 'exec "$@" >"$0" 2>&1', path, *program, *command.args)
        self._run(command._replace(args=args), turn, Journal(warnings=self.task.run.warnings), _ASK_SECONDS)
        printed = run_files.read(path, 0, run_files.CHUNK)
        with suppress(OSError):
            os.unlink(path)
        return printed.decode(errors="replace")

    def _run(self, command: Command, turn: Turn, journal: Journal, most_seconds: float) -> Attempt:
        run = Attempt(self.lease, self.guard, self.task, self.output_file, journal)
        run.run(command, turn, min(most_seconds, self.deadline - time.monotonic()), self.adopts)
        return run


OUTGROWN = "The conversation has outgrown the model's context. The next turn starts a new conversation."


def lost_context(session_id: str, why: str) -> str:
    return (
        f"The stored session {one_line(session_id, 60)} is stale: it {why}. "
        "This turn started a new conversation, without the earlier context."
    )


def to_resume(task: Task, provider: Provider) -> tuple[str | None, tuple[str, ...]]:
    """The session to resume. It is looked up only now, since the turn before may just have ended."""
    if (
        task.run.session_id
        and invocation.can_resume(provider)
        and invocation.well_formed(provider, task.run.session_id)
    ):
        return task.run.session_id, ()  # a flow is following up one of its own turns
    if (
        not task.turn.instance
        or task.turn.conversation is not Conversation.RESUME
        or not invocation.can_resume(provider)
    ):
        return None, ()
    try:
        session_id = pointers.read(task.cwd, task.turn.instance)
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
    said = b"\n".join(run_files.tail(path, 500) for path in (output.path, run_files.stderr_file(output.path)))
    return bool(ending.returncode) and not output.transcript.acted and out_of_context(said.decode(errors="replace"))
