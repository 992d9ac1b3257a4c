"""Starting a task's agent, which may take more than one process: questions to its CLI, and a second attempt."""

from __future__ import annotations

import os
import time
from contextlib import suppress

from trinity.agents import invocation, known
from trinity.agents.clis.contract import Command, Turn
from trinity.agents.provider import Provider
from trinity.model import Task
from trinity.records import NamedTuple
from trinity.runner import files
from trinity.runner.attempt import Attempt
from trinity.runner.guard import Guard
from trinity.runner.journal import Journal
from trinity.runner.lease import Lease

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
        files.write(path, b"")
        args = ("/bin/sh", "-c", 'exec "$@" >"$0" 2>&1', path, *program, *command.args)
        self._run(command._replace(args=args), turn, Journal(warnings=self.task.warnings), _ASK_SECONDS)
        printed = files.read(path, 0, files.CHUNK)
        with suppress(OSError):
            os.unlink(path)
        return printed.decode(errors="replace")

    def _run(self, command: Command, turn: Turn, journal: Journal, most_seconds: float) -> Attempt:
        run = Attempt(self.lease, self.guard, self.task, self.output_file, journal)
        run.run(command, turn, min(most_seconds, self.deadline - time.monotonic()), self.adopts)
        return run
