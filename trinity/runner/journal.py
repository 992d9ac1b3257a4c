"""What a supervisor writes down as it goes, so that another process can finish the job if it dies."""

from __future__ import annotations

import json
from contextlib import suppress
from enum import Enum

from trinity.hints import Any, NamedTuple
from trinity.model import Usage
from trinity.runner import run_files
from trinity.runner.liveness import lock_file
from trinity.runner.processes import Identity


class Cause(str, Enum):
    EXITED = "exited"
    LAUNCH = "launch"  # it could not be started
    DEADLINE = "deadline"
    CANCELLED = "cancelled"
    FLOODED = "flooded"  # it printed more than a run may
    HOPELESS = "hopeless"  # it was retrying a key that had been refused
    LINGERED = "lingered"  # it printed its final event, and did not exit
    LOST = "lost"  # its supervisor or its guard died
    EXPIRED = "lapsed"  # its lease could not be renewed; journals store this value
    STEERED = "steered"  # it was stopped so that its next turn could start
    BUDGET = "budget"


class Ending(NamedTuple):
    cause: Cause
    returncode: int | None = None  # negative for a signal
    detail: str = ""


class EarlierTurns(NamedTuple):
    """What is carried on from a task's turns that were steered, or ran out of quota."""

    stdout_bytes: int = 0  # their output stays, and this turn's follows it
    stderr_bytes: int = 0
    clis: tuple[str, ...] = ()
    refused: tuple[str, ...] = ()
    usage: Usage | None = None
    session_id: str | None = None
    session_usage: Usage | None = None  # as much of that session's totals as has been counted
    handed_over: bool = False


class Journal(NamedTuple):
    cli: str | None = None  # the known CLI whose events the output holds
    resumed: str | None = None  # the session that the run continues
    warnings: tuple[str, ...] = ()
    processes: tuple[Identity, ...] = ()
    ending: Ending | None = None
    stdout_bytes: int | None = None  # noted before anything is appended to the agent's output
    earlier: EarlierTurns = EarlierTurns()

    def save(self, output_file: str) -> None:
        # Appended, since the file is also the lock. A full disk must not end the run that it describes.
        with suppress(OSError):
            run_files.append(lock_file(output_file), f"\n{json.dumps(self)}".encode())


def load(output_file: str) -> Journal:
    """The last entry that was written whole."""
    lines = []
    with suppress(OSError), open(lock_file(output_file), encoding="utf-8") as file:
        lines = file.readlines()
    for line in reversed(lines):
        with suppress(ValueError):
            cli, resumed, warnings, processes, ending, stdout_bytes, *rest = json.loads(line)
            identities = tuple(Identity(*process) for process in processes)
            ended = Ending(Cause(ending[0]), *ending[1:]) if ending else None
            return Journal(cli, resumed, tuple(warnings), identities, ended, stdout_bytes, *map(_earlier, rest))
    return Journal()


def _earlier(stored: list[Any]) -> EarlierTurns:
    found = EarlierTurns(*stored)
    usage, session_usage = (Usage(*each) if each else None for each in (found.usage, found.session_usage))
    return found._replace(
        clis=tuple(found.clis), refused=tuple(found.refused), usage=usage, session_usage=session_usage
    )
