"""The entry point of a detached supervisor: wait for a slot, run one task, and do what follows its end."""

from __future__ import annotations

import os
import pickle
import sys
from contextlib import closing, suppress

from trinity.app import App
from trinity.bus.database import patiently
from trinity.config import paths
from trinity.engine.recovery import after_own_run, reconcile
from trinity.hints import NamedTuple
from trinity.model import RunResult, Status
from trinity.runner import lineage, linux, run_files
from trinity.runner.admission import CappedSlot, admit
from trinity.runner.guard import Guard
from trinity.runner.line import LinePlace
from trinity.runner.order import SupervisorInput

# A supervisor that has slept this long gives up its Python, at the price of starting another when it is woken.
SHRINK_SECONDS = 2
_WAIT_FOR_STDIN = 'read -r line || :; exec "$@"'


class _Kept(NamedTuple):
    """What a supervisor keeps in memory while it has no Python. A shell would drop some variables, and add others."""

    given: SupervisorInput
    place: LinePlace
    environment: dict[str, str]
    code_lock: int | None


def main() -> None:
    given, place = _take_input()
    task = given.task
    assert task.output_file
    with App(given.db) as app:
        bus = patiently(lambda: app.bus)
        while (admitted := patiently(lambda: admit(bus, task.id, given.cap, place, lambda: reconcile(app)))) is None:
            _sleep(given, place)
        place.leave()
        if admitted:
            with closing(Guard(bus, lineage.marks(task))) as guard:
                from trinity.runner.supervisor import Supervisor, run_task  # loaded while the guard starts

                linux.adopt_orphans()
                running = task.started(patiently(lambda: bus.tasks.peek(task.id)).times.started_at)
                slot = CappedSlot(bus, task.id, given.cap, lambda: reconcile(app))
                run_task(Supervisor(bus, guard, slot, adopts=True), running, given.provider, given.quota)
        else:
            run_files.seal(task.output_file, RunResult(Status.CANCELLED))
            patiently(lambda: bus.tasks.finish(task.id, RunResult(Status.CANCELLED)))
        after_own_run(app, task)
        os.close(given.lock)


def _take_input() -> tuple[SupervisorInput, LinePlace]:
    if not sys.argv[2:]:
        given: SupervisorInput = pickle.load(sys.stdin.buffer)
        return given, LinePlace(given.task, given.cap)
    with open(int(sys.argv[2]), "rb") as memory:
        kept: _Kept = pickle.load(memory)
    if kept.code_lock is not None:  # this Python has taken its own
        os.close(kept.code_lock)
    os.environ.clear()
    os.environ.update(kept.environment)
    with open(os.devnull, "rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    return kept.given, kept.place


def _sleep(given: SupervisorInput, place: LinePlace) -> None:
    if linux.available():
        if place.sleep(SHRINK_SECONDS):
            return
        with suppress(OSError, AttributeError):  # the kernel, or this build of Python, may lack files in memory
            _shrink(given, place)
    place.sleep(None)


def _shrink(given: SupervisorInput, place: LinePlace) -> None:
    """Sleep on as a shell, which takes a fiftieth of the memory. It is still this process, and holds the same locks."""
    assert sys.platform == "linux" and place.ahead is not None
    with open(os.memfd_create("trinity"), "w+b") as memory:
        code_lock = paths.hold_own_code()
        pickle.dump(_Kept(given, place, dict(os.environ), code_lock), memory)
        memory.seek(0)
        for descriptor in (memory.fileno(), place.own, place.ahead, code_lock):
            if descriptor is not None:
                os.set_inheritable(descriptor, True)
        os.dup2(place.ahead, 0)
        again = [*paths.own_process(__name__), given.task.id, str(memory.fileno())]
        os.execv("/bin/sh", ["sh", "-c", _WAIT_FOR_STDIN, "sh", *again])
