"""Running a task's agent: its environment and the check of the project's trust, then its process until that is gone."""

from __future__ import annotations

import os
import signal
import time
from contextlib import suppress

from trinity import limits
from trinity.agents import claims, invocation, known
from trinity.agents.clis.contract import Command, Turn
from trinity.agents.provider import Provider, Style
from trinity.bus.store import Bus
from trinity.config import trust
from trinity.errors import TrinityError
from trinity.hints import NamedTuple
from trinity.model import Access, Task
from trinity.runner import lineage, processes, run_files, tree
from trinity.runner.guard import Guard, Job
from trinity.runner.interrupts import Interrupts
from trinity.runner.journal import Cause, EarlierTurns, Ending, Journal
from trinity.runner.lease import Lease
from trinity.runner.output import Output
from trinity.runner.processes import Identity

_ASK_SECONDS = 60
# This variable lists those that a provider's own `env` added for its agent.
_ADDED = "TRINITY_PROVIDER_ENV"
TICK_SECONDS = 0.1
# Once an agent has been silent for this long, it is looked at half as often.
_IDLE_SECONDS = 3
# How long a CLI may stay after its final event, to save its session and stop its servers.
LINGER_SECONDS = 3
# How long one that gets INT, as from Ctrl-C, has to do the same and to report its usage, before it gets TERM.
INTERRUPT_SECONDS = 2
_INTERRUPTS = (Cause.STEERED, Cause.BUDGET)


def new_turn(
    bus: Bus, task: Task, provider: Provider, prompt: str, session_id: str | None
) -> tuple[Turn, tuple[str, ...]]:
    """The turn and any warnings. Raises if the agent must not run."""
    access = task.terms.access or Access.EDIT
    if refusal := provider.refusal(access):
        raise TrinityError(refusal)
    trusted, warnings = _check_trust(task, provider)
    if access is Access.READ and not provider.cli and provider.style is not Style.MOCK:
        warnings += (f"Trinity does not know {provider.name}'s flags, so it cannot hold it to read access.",)
    env = _environment(bus, task, provider)
    return Turn(prompt, access, task.cwd, os.path.dirname(task.output_file or ""), env, session_id, trusted), warnings


def _check_trust(task: Task, provider: Provider) -> tuple[bool, tuple[str, ...]]:
    """Whether the CLI may obey the project's settings, and a warning if it will run without them."""
    cli = provider.known_program
    if not cli or not (untrusted := trust.untrusted(claims.of_cli(task.cwd, cli))):
        return True, ()
    names = ", ".join(dict.fromkeys(claim.file for claim in untrusted))
    if not provider.skips_project_files:
        raise TrinityError(f"{cli.name} would obey {names}. To allow that, run `trinity trust` in {task.cwd}.")
    warning = f"{cli.name} ran without this project's settings ({names}). To use them, run `trinity trust`."
    return False, () if task.terms.access is Access.READ else (warning,)


def _environment(bus: Bus, task: Task, provider: Provider) -> dict[str, str]:
    # If an agent dispatched this task, its provider's endpoint and key must not reach this provider.
    ours = bus.without_password(lineage.unmarked_environment())
    theirs = ours.get(_ADDED, "").split()
    return {
        **invocation.environment(
            provider, {name: value for name, value in ours.items() if name not in theirs}, task.cwd
        ),
        _ADDED: " ".join(name for name in provider.env if name not in ("PATH", "HOME")),
        **lineage.marks(task),
        "TRINITY_DB": bus.for_agents,
    }


class Starter(NamedTuple):
    lease: Lease
    guard: Guard
    task: Task
    provider: Provider
    output_file: str
    deadline: float  # by the monotonic clock
    adopts: bool
    earlier: EarlierTurns
    interrupts: Interrupts

    def prepared(self, turn: Turn) -> Turn:
        """`turn`, with what its CLI has to be asked first."""
        cli = self.provider.cli
        if not cli or not cli.prepare:
            return turn
        argv, start = self.provider.argv, known.recognise(self.provider.argv)[1]
        return cli.prepare(argv[start:], turn, lambda command: self._ask(argv[:start], command, turn))

    def attempt(self, turn: Turn, warnings: tuple[str, ...]) -> Attempt:
        cli = self.provider.events
        journal = Journal(cli.name if cli else None, turn.session_id, warnings, earlier=self.earlier)
        command = invocation.command(self.provider, self.task, turn)
        return self._run(command, turn, journal, float("inf"), self.interrupts)

    def _ask(self, program: tuple[str, ...], command: Command, turn: Turn) -> str:
        """Run the CLI under the guard and return what it printed, which is kept out of the task's output."""
        path = os.path.join(turn.folder, "asked")
        run_files.write(path, b"")
        args = ("/bin/sh", "-c", 'exec "$@" >"$0" 2>&1', path, *program, *command.args)
        journal = Journal(None, turn.session_id, self.task.run.warnings, earlier=self.earlier)
        self._run(command._replace(args=args), turn, journal, _ASK_SECONDS, None)
        printed = run_files.read(path, 0, run_files.CHUNK)
        with suppress(OSError):
            os.unlink(path)
        return printed.decode(errors="replace")

    def _run(
        self, command: Command, turn: Turn, journal: Journal, most_seconds: float, interrupts: Interrupts | None
    ) -> Attempt:
        attempt = Attempt(self.lease, self.guard, self.task, self.output_file, journal, interrupts)
        attempt.run(command, turn, min(most_seconds, self.deadline - time.monotonic()), self.adopts)
        return attempt


class Attempt:
    def __init__(
        self, lease: Lease, guard: Guard, task: Task, output_file: str, journal: Journal, interrupts: Interrupts | None
    ) -> None:
        self._lease, self._guard, self._task, self._interrupts = lease, guard, task, interrupts
        self.journal = journal
        self._relays = journal.cli == Style.ACP.value  # the process that is started passes a stop on to the agent
        self.output = Output(output_file, journal.cli, journal.earlier)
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
        run_files.cut(path, self.output.start)
        run_files.cut(run_files.stderr_file(path), self.output.errors_start)
        env = {**turn.env, **command.env}
        if cause := self._lease.secure():
            return Ending(cause)
        streams = (stdin, path, run_files.stderr_file(path))
        job = Job(self._task.id, command.args, env, turn.cwd, *streams, seconds, self._lease.end, self._relays)
        # The guard is noted first: whoever recovers this run must end it, or it could still start the agent.
        self._note(self._guard.identity)
        started = self._guard.start(job)
        if isinstance(started, Ending):
            return started
        self._group = started
        self._note(processes.identify(started))
        if self._interrupts:
            self._interrupts.inbox.confirm()
        ending = self._watch(started)
        if command.stdin:
            with suppress(FileNotFoundError):
                os.unlink(stdin)
        return ending

    def _note(self, process: Identity | None) -> None:
        if process:
            self.journal = self.journal._replace(processes=(*self.journal.processes, process))
            self.journal.save(self.output.path)

    def _watch(self, group: int) -> Ending:
        last_output_at = time.monotonic()
        stopped_for: Ending | None = None
        stop_at = float("inf")
        tick = TICK_SECONDS
        while (ending := self._guard.wait(tick)) is None:
            more_to_read = self.output.advance()
            if more_to_read:
                last_output_at = time.monotonic()
            from_bus = self._lease.keep(self._guard.renew, self.output)
            silence = time.monotonic() - last_output_at
            tick = 0 if more_to_read else TICK_SECONDS * (2 if silence > _IDLE_SECONDS and not stopped_for else 1)
            if stopped_for is None and (cause := self._reason_to_stop(silence) or from_bus):
                stopped_for, stop_at = Ending(cause), 0
            if stopped_for is None and self._interrupts:
                stopped_for = self._interrupts.check(self.output.transcript)
                if stopped_for:
                    stop_at = 0 if self._relays else _interrupt(group, stopped_for.cause)
            if time.monotonic() >= stop_at:
                self._guard.stop()
                stop_at = float("inf")
        if stopped_for is None or ending.returncode is None:
            return ending
        # If the agent ended by itself before the guard could stop it, its own ending stands.
        interrupted = stopped_for.cause in _INTERRUPTS and ending.cause is Cause.EXITED
        if interrupted or ending.cause is Cause.LOST:
            return stopped_for._replace(returncode=ending.returncode)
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


def _interrupt(group: int, cause: Cause) -> float:
    """Let the agent end its turn by itself, if it is to go on later. Returns when the guard must stop it."""
    if cause not in _INTERRUPTS:
        return 0
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(group, signal.SIGINT)
    return time.monotonic() + INTERRUPT_SECONDS
