"""Recording the end of a run. If this is interrupted, another process can do it again from the journal."""

from __future__ import annotations

import os
import time
from contextlib import suppress
from functools import partial

from trinity import pointers
from trinity.bus.store import Bus
from trinity.bus.tails import Tail
from trinity.errors import StorageError, TrinityError
from trinity.model import Conversation, Failure, Outcome, Task, Usage
from trinity.runner import files
from trinity.runner.ending import Cause, Ending
from trinity.runner.journal import Journal
from trinity.runner.judge import judge
from trinity.runner.output import Output
from trinity.runner.patience import patiently
from trinity.text import one_line


def record(bus: Bus, task: Task, journal: Journal, output: Output, waits: bool = False) -> None:
    """A supervisor `waits` for the bus: on a full disk, the journal may not have the ending either."""
    assert journal.ending
    path, ended = output.path, time.monotonic()
    if journal.stdout_bytes is None:
        journal._replace(stdout_bytes=files.size(path) or 0).save(path)
    else:
        with suppress(OSError):
            os.truncate(path, journal.stdout_bytes)
    output.finish()
    announced = output.transcript.session_id
    continued = journal.resumed if announced in (None, journal.resumed) else None
    earlier = bus.insist(lambda: bus.tasks.session_usage(continued)) if continued else Usage(0, 0, 0, 0)
    outcome = judge(task, _heeding_cancel(bus, task.id, journal.ending), output, earlier)
    warnings = [*journal.warnings, *outcome.warnings]
    if journal.resumed and not continued:
        warnings.append("The CLI started a new session instead of resuming: the earlier context may be lost.")
    outcome = outcome._replace(session_id=outcome.session_id or continued)
    try:
        _keep_pointer(task, outcome, output.transcript.acted)
    except (OSError, TrinityError) as error:
        warnings.append(f"The next turn cannot resume this one, as its pointer was not saved: {error}")
    tail = output.tail() if bus.shared else None
    try:
        files.seal(path, outcome)
        sealed = True
    except OSError as error:
        warnings.append(f"The output file is incomplete: {error.strerror}.")
        sealed = False
    finish = partial(_finish, bus, task.id, outcome._replace(warnings=tuple(warnings)), tail, ended)
    patiently(finish) if waits else finish()
    if sealed:
        with suppress(OSError):
            os.unlink(files.stderr_file(path))


def _heeding_cancel(bus: Bus, task_id: str, ending: Ending) -> Ending:
    """An agent may exit before it can be stopped, because the same cancel has ended a task that it was waiting for."""
    with suppress(StorageError):  # the output is sealed without waiting for the bus
        if ending.cause is Cause.EXITED and bus.tasks.cancel_requested(task_id):
            return ending._replace(cause=Cause.CANCELLED)
    return ending


def _finish(bus: Bus, task_id: str, outcome: Outcome, tail: Tail | None, ended: float) -> None:
    with bus.transaction(exclusive=False):
        bus.tasks.finish(task_id, outcome, late=int(time.monotonic() - ended))
        if tail and (tail.stdout or tail.stderr):  # even of a late result, which can then be read with `logs`
            bus.tails.save(task_id, tail)


def _keep_pointer(task: Task, outcome: Outcome, acted: bool) -> None:
    if not task.instance or task.conversation is Conversation.APART or not outcome.session_id:
        return
    # A conversation in which the model was never reached is not worth more than the one before it.
    if (acted or outcome.failure in (None, Failure.TIMEOUT, Failure.LOST)) and os.path.isdir(task.cwd):
        pointers.write(task.cwd, task.instance, outcome.session_id, one_line(task.prompt, 120))
