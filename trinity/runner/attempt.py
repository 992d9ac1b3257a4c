"""Running an agent's process once, and watching it until it is gone."""

from __future__ import annotations

import os
import time
from contextlib import suppress

from trinity import limits
from trinity.agents.clis.contract import Command, Turn
from trinity.model import Task
from trinity.runner import processes, run_files, tree
from trinity.runner.guard import Guard, Job
from trinity.runner.journal import Cause, Ending, Journal
from trinity.runner.lease import Lease
from trinity.runner.output import Output
from trinity.runner.processes import Identity

TICK_SECONDS = 0.1
# How long a CLI may stay after its final event, to save its session and stop its servers.
LINGER_SECONDS = 3


class Attempt:
    def __init__(self, lease: Lease, guard: Guard, task: Task, output_file: str, journal: Journal) -> None:
        self._lease, self._guard, self._task = lease, guard, task
        self.journal = journal
        self.output = Output(output_file, journal.cli)
        self._group: int | None = None  # the agent's process group

    def run(self, command: Command, turn: Turn, seconds: float, adopts: bool) -> None:
        """Return when the agent and all that it started are gone. The journal then has the ending."""
        ending = self._run(command, turn, seconds)
        if ending.cause is Cause.LOST:  # the guard may have been killed before it could do this
            agent = [each for each in self.journal.processes if each.pid != self._guard.pid]
            tree.end(self._task.id, agent, group=self._group, mine=adopts)
        self.journal = self.journal._replace(ending=ending)

    def _run(self, command: Command, turn: Turn, seconds: float) -> Ending:
        path = self.output.path
        stdin = os.path.join(turn.folder, "stdin") if command.stdin else os.devnull
        for name, text in command.files.items():
            file = os.path.join(turn.folder, name)
            run_files.write(file, text.encode())
            os.utime(file, (0, time.time() - 1))  # so that its access time shows even an immediate read
        if command.stdin:
            run_files.write(stdin, command.stdin.encode())
        run_files.write(path, b"")
        run_files.write(run_files.stderr_file(path), b"")
        env = {**turn.env, **command.env}
        if cause := self._lease.secure():
            return Ending(cause)
        streams = (stdin, path, run_files.stderr_file(path))
        job = Job(self._task.id, command.args, env, turn.cwd, *streams, seconds, self._lease.end)
        # The guard is noted first: whoever recovers this run must end it, or it could still start the agent.
        self._note(self._guard.identity)
        started = self._guard.start(job)
        if isinstance(started, Ending):
            return started
        self._group = started
        self._note(processes.identify(started))
        ending = self._watch()
        if command.stdin:
            with suppress(FileNotFoundError):
                os.unlink(stdin)
        return ending

    def _note(self, process: Identity | None) -> None:
        if process:
            self.journal = self.journal._replace(processes=(*self.journal.processes, process))
            self.journal.save(self.output.path)

    def _watch(self) -> Ending:
        last_output_at = time.monotonic()
        stopped_for: Cause | None = None
        more_to_read = False
        while (ending := self._guard.wait(0 if more_to_read else TICK_SECONDS)) is None:
            more_to_read = self.output.advance()
            if more_to_read:
                last_output_at = time.monotonic()
            from_bus = self._lease.keep(self._guard.renew, self.output)
            silence = time.monotonic() - last_output_at
            if stopped_for is None and (stopped_for := self._reason_to_stop(silence) or from_bus):
                self._guard.stop()
        # If the agent ended by itself before the guard could stop it, its own ending stands.
        if stopped_for and ending.cause is Cause.LOST and ending.returncode is not None:
            return ending._replace(cause=stopped_for)
        return ending

    def _reason_to_stop(self, silence: float) -> Cause | None:
        path, log = self.output.path, self.output.transcript
        if sum(run_files.size(each) or 0 for each in (path, run_files.stderr_file(path))) > limits.OUTPUT_BYTES:
            return Cause.FLOODED
        if log.hopeless:
            return Cause.HOPELESS
        if log.finished and silence > LINGER_SECONDS:
            return Cause.LINGERED
        return None
