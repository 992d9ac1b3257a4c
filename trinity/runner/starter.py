"""Starting a task's agent: its environment, the check of the project's trust, and what its CLI is asked first."""

from __future__ import annotations

import os
import time
from contextlib import suppress
from typing import NamedTuple

from trinity.agents import claims, environment, invocation, known
from trinity.agents.clis.contract import Command, Turn
from trinity.agents.provider import Provider, Style
from trinity.bus.store import Bus
from trinity.config import trust
from trinity.errors import TrinityError
from trinity.model import Access, Task
from trinity.runner import lineage, run_files
from trinity.runner.attempt import Attempt
from trinity.runner.guard import Guard
from trinity.runner.journal import Journal
from trinity.runner.lease import Lease

_ASK_SECONDS = 60
# This variable lists those that a provider's own `env` added for its agent.
_ADDED = "TRINITY_PROVIDER_ENV"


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
    theirs = os.environ.get(_ADDED, "").split()
    ours = bus.without_password(lineage.unmarked_environment())
    return {
        **environment.build(provider, {name: value for name, value in ours.items() if name not in theirs}, task.cwd),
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
        """Run the CLI under the guard and return what it printed, which is kept out of the task's output."""
        path = os.path.join(turn.folder, "asked")
        run_files.write(path, b"")
        args = ("/bin/sh", "-c", 'exec "$@" >"$0" 2>&1', path, *program, *command.args)
        self._run(command._replace(args=args), turn, Journal(warnings=self.task.run.warnings), _ASK_SECONDS)
        printed = run_files.read(path, 0, run_files.CHUNK)
        with suppress(OSError):
            os.unlink(path)
        return printed.decode(errors="replace")

    def _run(self, command: Command, turn: Turn, journal: Journal, most_seconds: float) -> Attempt:
        attempt = Attempt(self.lease, self.guard, self.task, self.output_file, journal)
        attempt.run(command, turn, min(most_seconds, self.deadline - time.monotonic()), self.adopts)
        return attempt
