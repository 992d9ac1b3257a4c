"""The detached process that runs the user's `notify` command once, holds its deadline and ends all that it started."""

from __future__ import annotations

import json
import os
import subprocess
import sys
import tempfile
from typing import NamedTuple

from trinity.config import paths
from trinity.runner import lineage, linux, tree


class Notification(NamedTuple):
    work_id: str
    argv: list[str]
    seconds: float
    message: str  # one line, for commands that read no JSON
    stdin: str


def log_file() -> str:
    """What the commands have printed on stderr, and why any failed."""
    return os.path.join(paths.state_dir(), "notify.log")


def main() -> None:
    given = Notification(*json.load(sys.stdin))
    with linux.TermOnDeath() as if_killed:
        failure = _run(given, if_killed)
    if failure:
        print(f"notify failed for {given.work_id}: {failure}.", file=sys.stderr)


def _run(given: Notification, if_killed: linux.TermOnDeath) -> str | None:
    linux.adopt_orphans()
    mark = f"notify-{os.getpid()}"  # by which its processes are found where they cannot be adopted
    env = {**lineage.unmarked_environment(), lineage.TASK_VARIABLE: mark, "TRINITY_MESSAGE": given.message}
    with tempfile.TemporaryFile() as stdin:  # not a pipe, as the command need not read it
        stdin.write(given.stdin.encode())
        stdin.seek(0)
        try:
            # Not in the project, whose files an interpreter might load.
            process = subprocess.Popen(
                given.argv, stdin=stdin, cwd=paths.home(), env=env, close_fds=False, start_new_session=True
            )
        except OSError as error:
            return f"{error.filename or given.argv[0]}: {error.strerror}"
    try:
        if_killed.aim(process.pid)
        return f"it exited with {code}" if (code := process.wait(given.seconds)) else None
    except subprocess.TimeoutExpired:
        return f"it was ended at its deadline of {given.seconds:g} s"
    finally:
        tree.end(mark, group=process.pid, mine=True, reap=process.poll)
