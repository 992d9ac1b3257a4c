"""The moments between a guard getting a job and its agent running."""

import marshal
import os
import select
import subprocess
import sys
from contextlib import closing

import pytest

from trinity.bus.store import Bus
from trinity.config import paths
from trinity.runner.guard import Guard, Job
from trinity.runner.guard_process import NEVER
from trinity.runner.journal import Cause, Ending

NOWHERE = [os.devnull] * 3


def guard_with_job(streams, supervisor_lives):
    theirs, ours = os.pipe()
    with open(theirs, "rb") as stdin:
        jobs = open(ours, "wb", buffering=0)  # noqa: SIM115 - the caller closes it
        jobs.write(marshal.dumps(("id", ["/bin/sh", "-c", ":"], {}, "/", streams, (60, NEVER, 2, False))))
        if not supervisor_lives:
            jobs.close()
        command = paths.own_process("trinity.runner.guard_process")
        return subprocess.Popen(command, stdin=stdin, stdout=subprocess.PIPE), jobs


@pytest.mark.parametrize(("supervisor_lives", "reply"), [(True, b"started"), (False, b"")])
def test_a_job_starts_only_while_its_supervisor_lives(supervisor_lives, reply):
    guard, jobs = guard_with_job(NOWHERE, supervisor_lives)
    with guard, closing(jobs):
        assert guard.stdout.readline().partition(b" ")[0] == reply
    assert guard.returncode == 0


def test_a_job_does_not_start_past_its_lease(user):
    with closing(Bus(str(user.db))) as bus, closing(Guard(bus)) as guard:
        job = Job("id", ("/bin/sh", "-c", ":"), {}, "/", *NOWHERE, seconds=60, lease_end=0)
        assert guard.start(job) == Ending(Cause.EXPIRED)
        assert isinstance(guard.start(job._replace(lease_end=NEVER)), int)


@pytest.mark.skipif(sys.platform != "linux", reason="only there is a spawn a child that opens files and then execs")
def test_a_guards_death_is_heard_only_once_its_agent_can_be_found(tmp_path):
    # Opening a named pipe blocks, which holds the child between its fork and its exec.
    out, err = str(tmp_path / "out"), str(tmp_path / "err")
    for path in (out, err):
        os.mkfifo(path)
    guard, jobs = guard_with_job([os.devnull, out, err], supervisor_lives=True)
    with guard, jobs, open(out, "rb"):
        guard.kill()
        guard.wait()
        heard_early = select.select([guard.stdout], [], [], 0)[0]
        os.close(os.open(err, os.O_RDONLY))
        assert not heard_early and guard.stdout.read() == b""
