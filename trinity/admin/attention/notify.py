"""Telling the user, once, that top-level work has ended. Nothing that goes wrong here changes the work's outcome."""

from __future__ import annotations

import json
import os
from collections.abc import Sequence
from contextlib import suppress

from trinity.admin.attention import entries
from trinity.admin.attention.judge import Judge
from trinity.config import notify, paths
from trinity.config.notify import NotifyCommand
from trinity.engine.context import Context
from trinity.runner import notifier, run_files
from trinity.runner.detach import detach
from trinity.runner.notifier import Notification
from trinity.text import one_line

LOG_BYTES = 1024 * 1024


def send(context: Context, work_ids: Sequence[str]) -> None:
    """Hand each end to a detached process, and return without waiting for it."""
    bus = context.bus
    try:
        command = notify.load()
        for work_id in work_ids:
            # One transaction, so that the work cannot be continued between the two.
            with bus.transaction():
                work = entries.read(bus, work_id) if bus.notices.take(work_id) else None
            if work and command:
                _hand_over(context, command, work)
    except Exception as error:
        with suppress(OSError), open(notifier.log_file(), "a", encoding="utf-8") as log:
            print(f"notify failed: {one_line(str(error), 500)}", file=log)


def _hand_over(context: Context, command: NotifyCommand, work: entries.TopWork) -> None:
    needs_you = Judge(context).needs_user(work)
    entry = entries.entry(context, work, needs_you)
    stdin = json.dumps({**entry._asdict(), "exit_code": work.outcome.exit_code, "needs_you": needs_you})
    message = f"{entry.outcome.replace('_', ' ')}: {one_line(entry.task, 80)} ({entry.agent}, {entry.id})"
    order = Notification(entry.id, list(command.argv), command.seconds, message, f"{stdin}\n")
    paths.private_dir(paths.state_dir())
    if (run_files.size(notifier.log_file()) or 0) > LOG_BYTES:
        os.truncate(notifier.log_file(), 0)
    no_lock = os.open(os.devnull, os.O_RDONLY)  # nobody waits for it
    try:
        label = f"notify-{entry.id}"
        detach(context.bus, notifier.__name__, label, json.dumps(order).encode(), no_lock, notifier.log_file())
    finally:
        os.close(no_lock)
