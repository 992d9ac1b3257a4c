"""Starting a guard (`guard_process.py`), giving it an agent to run, and reading its replies."""

from __future__ import annotations

import marshal
import os
import select
import subprocess
from collections.abc import Mapping
from contextlib import suppress

from trinity.bus.store import Bus
from trinity.config import paths
from trinity.hints import NamedTuple
from trinity.runner import processes
from trinity.runner.guard_process import RENEWAL_BYTES
from trinity.runner.journal import Cause, Ending
from trinity.runner.lineage import unmarked_environment

_CAUSES = {"exited": Cause.EXITED, "timeout": Cause.DEADLINE, "stopped": Cause.LOST, "expired": Cause.EXPIRED}


class Job(NamedTuple):
    task_id: str
    argv: tuple[str, ...]
    env: Mapping[str, str]
    cwd: str
    stdin: str
    stdout: str
    stderr: str
    seconds: float
    lease_end: float  # by the lease clock
    asks_first: bool = False  # to stop it, the started process alone gets TERM first, and a moment to exit


class Guard:
    def __init__(self, bus: Bus, marks: Mapping[str, str] | None = None) -> None:
        """The guard carries the task's `marks`, so that they are found above an agent that empties its environment."""
        self._their_end, ours = os.pipe()
        os.set_blocking(ours, False)
        self._renewals = open(ours, "wb", buffering=0)  # noqa: SIM115 - it lives until `close`
        self._process = subprocess.Popen(
            paths.own_process("trinity.runner.guard_process"),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            bufsize=0,
            cwd="/",
            env={**bus.without_password(unmarked_environment()), **(marks or {})},
            pass_fds=[self._their_end],
            start_new_session=True,
        )
        os.close(self._their_end)
        assert self._process.stdin and self._process.stdout
        self._jobs, self._replies = self._process.stdin, self._process.stdout
        self._unread = b""  # a short job's two replies may arrive together
        self.pid = self._process.pid
        self.identity = processes.identify(self.pid)

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def start(self, job: Job) -> int | Ending:
        """The agent's pid, or why it has none."""
        streams = [job.stdin, job.stdout, job.stderr]
        bounds = (job.seconds, job.lease_end, self._their_end, job.asks_first)
        data = marshal.dumps((job.task_id, list(job.argv), dict(job.env), job.cwd, streams, bounds))
        with suppress(BrokenPipeError):
            while data:
                data = data[self._jobs.write(data) :]
        word, value = self._reply()
        if word == "refused":
            return Ending(Cause.LAUNCH, detail=value)
        return int(value) if word == "started" else Ending(_CAUSES.get(word, Cause.LOST))

    def wait(self, seconds: float) -> Ending | None:
        """How the job ended, once its processes are gone; None if it is still going after `seconds`."""
        poller = select.poll()
        poller.register(self._replies, select.POLLIN)
        if not self._unread and not poller.poll(seconds * 1000):
            return None
        word, value = self._reply()
        returncode = int(value) if value.lstrip("-").isdigit() else None
        return Ending(_CAUSES.get(word, Cause.LOST), returncode)

    def renew(self, lease_end: float) -> None:
        with suppress(BrokenPipeError):
            self._renewals.write(b"%*.3f" % (RENEWAL_BYTES, lease_end))

    def stop(self) -> None:
        self._process.terminate()

    def close(self) -> None:
        """End the guard, and any job that it still has."""
        self._jobs.close()
        self._replies.close()
        self._renewals.close()
        self._process.wait()

    def _reply(self) -> tuple[str, str]:
        while b"\n" not in self._unread and (more := self._replies.read(4096)):
            self._unread += more
        line, _, self._unread = self._unread.partition(b"\n")
        word, _, value = line.decode().strip().partition(" ")
        return word, value
