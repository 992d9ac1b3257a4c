"""Recording the end of a run. If this is interrupted, another process can do it again from the journal."""

from __future__ import annotations

import fcntl
import os
import time
from contextlib import suppress
from functools import partial

from trinity.bus.database import patiently
from trinity.bus.leases import Tail
from trinity.bus.store import Bus
from trinity.config import jsonfile, pointers
from trinity.errors import StorageError, TrinityError
from trinity.model import Conversation, Failure, RunResult, Task, Usage
from trinity.runner import cancelling, checkpoints, journal, line, liveness, run_files, tree
from trinity.runner.journal import Cause, Ending, Journal
from trinity.runner.judge import ASKED, judge
from trinity.runner.output import Output
from trinity.text import one_line, storable


def note_ending(journal: Journal, output_file: str) -> Journal:
    """Save how a turn ended, if that is still to do."""
    if journal.stdout_bytes is None:
        journal = journal._replace(stdout_bytes=run_files.size(output_file) or 0)
        journal.save(output_file)
    return journal


def record(bus: Bus, task: Task, journal: Journal, output: Output, waits: bool = False) -> None:
    """A supervisor `waits` until the bus can be written, since on a full disk the journal may lack the ending too."""
    path, ended = output.path, time.monotonic()
    journal = note_ending(journal, path)
    changes, warnings = checkpoints.after(bus, task, unattended=not waits)
    concluded = None
    try:
        cancelled = bus.tasks.cancel_requested(task.id)
    except StorageError:
        if not waits:
            raise
        concluded = _conclude(bus, task, journal, output)  # saves the output now, in case the bus never recovers
        cancelled = patiently(partial(bus.tasks.cancel_requested, task.id))
    if cancelled:
        concluded = _conclude(bus, task, _cancelled(bus, task, journal), output)
    result, tail, sealed = concluded or _conclude(bus, task, journal, output)
    result = result._replace(changes=changes, warnings=(*result.warnings, *map(storable, warnings)))
    if changes and result.needs_input:  # it did the work, whatever it asks at the end
        result = result._replace(needs_input=False, warnings=tuple(each for each in result.warnings if each != ASKED))
    finish = partial(_finish, bus, task.id, result, tail, ended)
    patiently(finish) if waits else finish()
    if sealed:
        with suppress(OSError):
            os.unlink(run_files.stderr_file(path))


def _cancelled(bus: Bus, task: Task, journal: Journal) -> Journal:
    try:
        cancelling.pass_on(bus, task.id)
    except TrinityError as error:
        journal = journal._replace(warnings=(*journal.warnings, f"What it dispatched was not cancelled: {error}"))
    # An agent may exit before it can be stopped, because the same cancel has ended a task that it was waiting for.
    if journal.ending and journal.ending.cause is Cause.EXITED:
        return journal._replace(ending=journal.ending._replace(cause=Cause.CANCELLED))
    return journal


def _conclude(bus: Bus, task: Task, journal: Journal, output: Output) -> tuple[RunResult, Tail | None, bool]:
    """Judge the run and write its files. Also gives its tail for a shared bus, and whether its output is whole."""
    assert journal.ending and journal.stdout_bytes is not None
    path = output.path
    if (run_files.size(path) or 0) > journal.stdout_bytes:  # an interrupted attempt has already appended stderr
        with suppress(OSError):
            os.truncate(path, journal.stdout_bytes)
    result, _ = add_up(bus, task, journal, output)
    warnings = list(result.warnings)
    try:
        if not journal.earlier.handed_over:  # an instance's conversation is with its own agent
            keep_pointer(task, result, output.transcript.acted)
    except (OSError, TrinityError) as error:
        warnings.append(f"The next turn cannot resume this one, as its pointer was not saved: {error}")
    tail = output.tail() if bus.shared else None
    try:
        run_files.seal(path, result)
        sealed = True
    except OSError as error:
        warnings.append(f"The output file is incomplete: {error.strerror}.")
        sealed = False
    return result._replace(warnings=tuple(warnings)), tail, sealed


def add_up(bus: Bus, task: Task, journal: Journal, output: Output) -> tuple[RunResult, Usage | None]:
    """The task's result if this turn is its last, and as much of its session's totals as has then been counted."""
    assert journal.ending
    output.finish()
    announced, earlier = output.transcript.session_id, journal.earlier
    continued = journal.resumed if announced in (None, journal.resumed) else None
    own_session = continued and continued == earlier.session_id
    counted = earlier.session_usage if own_session else Usage(0, 0, 0, 0)
    if continued and not own_session:
        counted = bus.retrying(lambda: bus.tasks.session_usage(continued))
    result = judge(task, journal.ending, output, counted)
    warnings = [*journal.warnings, *result.warnings]
    if journal.resumed and not continued:
        warnings.append("The CLI started a new session instead of resuming: the earlier context may be lost.")
    if counted and result.usage:  # a turn that is stopped gives no totals, and the next one's include its share
        counted = Usage._make(None if old is None else old + (new or 0) for old, new in zip(counted, result.usage))
    usages = [each for each in (earlier.usage, result.usage) if each]
    return result._replace(
        session_id=result.session_id or continued,
        usage=Usage.total(usages, of_known=True) if usages else None,
        session_usage=result.session_usage or (counted if own_session else None),
        warnings=tuple(dict.fromkeys(warnings)),
        refused=tuple(dict.fromkeys((*earlier.refused, *result.refused))),
    ), result.session_usage or counted


def _finish(bus: Bus, task_id: str, result: RunResult, tail: Tail | None, ended: float) -> None:
    with bus.transaction(exclusive=False):
        bus.tasks.finish(task_id, result, late=int(time.monotonic() - ended))
        if tail and (tail.stdout or tail.stderr):  # even if the task was given up, so that `logs` shows the output
            bus.tails.save(task_id, tail)


def keep_pointer(task: Task, result: RunResult, acted: bool) -> None:
    if not task.turn.instance or task.turn.conversation is Conversation.APART or not result.session_id:
        return
    # A session in which the model was never reached does not replace the earlier one.
    if (acted or result.failure in (None, Failure.TIMEOUT, Failure.LOST)) and os.path.isdir(task.cwd):
        pointers.write(task.cwd, task.turn.instance, result.session_id, one_line(task.prompt, 120))


def recover(bus: Bus, task_id: str, output_file: str) -> bool:
    """End what is left of the run and record how far it got. False if someone else has."""
    with jsonfile.flocked(os.path.dirname(output_file), fcntl.LOCK_EX):
        # In this order: a supervisor records the end before it lets go of its lock.
        if liveness.held(output_file) or (task := bus.tasks.get(task_id)).status.final:
            return False
        if not bus.owns(task):
            return False
        line.clear(task)
        entry = journal.load(output_file)
        if entry.ending is None:
            if task.times.started_at:
                tree.end(task.id, entry.processes)
            entry = entry._replace(ending=Ending(Cause.CANCELLED if task.times.cancel_requested_at else Cause.LOST))
        record(bus, task, entry, Output(output_file, entry.cli, entry.earlier))
    return True
