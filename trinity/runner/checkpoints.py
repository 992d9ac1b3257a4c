"""Taking the checkpoints before and after a run. If one fails, the run goes on and says so, unless the disk is full."""

from __future__ import annotations

import errno
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from itertools import takewhile

from trinity import limits
from trinity.agents.provider import Provider
from trinity.bus.database import PATIENCE_SECONDS, RETRY_SECONDS
from trinity.bus.store import Bus
from trinity.config import paths, project
from trinity.errors import TrinityError
from trinity.model import CHECK, Access, ChangedFile, FlowKind, Task, moment
from trinity.runner import journal, liveness, run_files
from trinity.runner.lease import HEARTBEAT_SECONDS
from trinity.runner.output import Output
from trinity.text import one_line

# `trinity.changes` is loaded only for a run in a git checkout, as a worker's other runs are much quicker without it.


class NoRoomError(TrinityError):
    """The disk is too full for a first checkpoint."""


def before(bus: Bus, task: Task, provider: Provider) -> tuple[str, ...]:
    """Returns any warning. On a full disk it raises, since an agent can still delete what could not be copied."""
    assert task.output_file
    only_reads = task.terms.access is Access.READ and provider.cli
    root = None if only_reads or task.target_agent == CHECK else _checkout(task.cwd)
    if root is None or paths.within(task.cwd, os.path.realpath(os.path.join(paths.state_dir(), "flows"))):  # a copy
        return ()
    from trinity.changes import places, runs

    folder, ours = os.path.dirname(task.output_file), places.ours(bus.location)
    flow = bus.flows.peek(task.step.flow_id) if task.step.flow_id else None
    try:
        runs.begin(root, folder, ours, is_alive=lambda other: liveness.held(os.path.join(other, "")))
        # An agent in a gate's worktree can still reach the checkout by its full path.
        if flow and flow.kind is FlowKind.GATE and not flow.checkout and (main := _checkout(flow.project)):
            runs.begin(main, paths.private_dir(runs.watch_folder(folder)), ours, None)
    except (OSError, TrinityError) as error:
        if _is_for_room(error):
            raise NoRoomError("the disk has no room for a checkpoint. Free some, then `continue` it.") from None
        return (f"No checkpoint was taken, so this run cannot be undone: {one_line(str(error), 400)}",)
    return ()


def _is_for_room(error: Exception) -> bool:
    """By its words, since it may be git's."""
    return any(os.strerror(number) in str(error) for number in (errno.ENOSPC, errno.EDQUOT))


def _checkout(folder: str) -> str | None:
    """The top of the checkout that holds `folder`. A repository of dotfiles does not claim all of home."""
    found = project.find(folder)
    return found.top if found.git_dir and found.top not in ("/", paths.home()) else None


def after(bus: Bus, task: Task, unattended: bool = False) -> tuple[tuple[ChangedFile, ...] | None, list[str]]:
    """The run's changes, and warnings. An `unattended` run may have ended long ago, with its supervisor."""
    folder = _folder(task)
    if not os.path.exists(os.path.join(folder, "checkpoint-before.json")):
        return None, []
    from trinity.changes import places, runs

    last_sign = moment(task.times.heartbeat_at).timestamp() if unattended and task.times.heartbeat_at else None
    until = None if last_sign is None else last_sign + HEARTBEAT_SECONDS + limits.GRACE_SECONDS
    ended = time.time()
    while True:
        try:
            report = runs.end(
                folder, places.ours(bus.location), partial(_written, bus), until, partial(drafts_of, bus, task)
            )
            runs.end(runs.watch_folder(folder), places.ours(bus.location))
            return report or (None, [])
        except (OSError, TrinityError) as error:
            if unattended or not _is_for_room(error) or time.time() - ended > PATIENCE_SECONDS:
                step = f"`trinity undo {task.id} --all` goes back to the one before it."
                return None, [f"No checkpoint was taken after this run: {one_line(str(error), 400)}. {step}"]
        until = ended  # what the user deletes to make room is not the run's
        time.sleep(RETRY_SECONDS)


def drafts_of(bus: Bus, task: Task) -> set[str]:
    """The files in which a run replaced only what the earlier runs of its flow wrote."""
    from trinity.changes import drafts

    if not task.step.flow_id:
        return set()
    earlier = takewhile(lambda each: each.id != task.id, bus.tasks.of_flow(task.step.flow_id))
    return drafts.replaced([_folder(each) for each in (*earlier, task) if each.output_file])


def diff_so_far(bus: Bus, task: Task) -> str:
    """What a task that is still running has changed, or nothing if that is not known."""
    from trinity.changes import places, runs
    from trinity.runner import takeover

    with suppress(OSError, TrinityError), runs.so_far(_folder(task), places.ours(bus.location)) as folder:
        return takeover.diff_of([folder])
    return ""


@contextmanager
def paused(bus: Bus, task: Task) -> Iterator[None]:
    """No agent works for the task during the block, so what is edited meanwhile is not the task's."""
    from trinity.changes import places, runs

    pauses = []
    with suppress(OSError, TrinityError):
        for folder in (_folder(task), runs.watch_folder(_folder(task))):
            pauses += runs.pause(folder, places.ours(bus.location))
    yield
    with suppress(OSError, TrinityError):
        for pause in pauses:
            runs.end(pause, places.ours(bus.location))


def _folder(task: Task) -> str:
    return os.path.dirname(task.output_file or "")


def _written(bus: Bus, folder: str) -> set[str]:
    """The files that a run's agent has named to its own edit tools."""
    task_id = os.path.basename(folder)
    task = bus.tasks.peek(task_id) if bus.tasks.exists(task_id) else None
    if not (task and task.output_file and run_files.size(task.output_file)):
        return set()
    entry, written = journal.load(task.output_file), set()
    for cli in {entry.cli, *entry.earlier.clis}:
        output = Output(task.output_file, cli)
        output.finish()
        written |= output.transcript.written
    return {os.path.realpath(os.path.join(task.cwd, path)) for path in written if "\0" not in path}
