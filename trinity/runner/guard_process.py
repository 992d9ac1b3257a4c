"""The small process between a supervisor and its agent.

It starts the agent, and ends the agent's whole tree when the agent exits, its deadline passes, its lease expires,
or the supervisor sends TERM or dies. It then takes another job. Jobs arrive on stdin, renewals of the lease on a pipe
of their own, and replies leave on stdout; `guard.py` is the other end. It imports little, to stay small in memory.
"""

from __future__ import annotations

import marshal
import os
import select
import sys
import time

from trinity.runner import linux
from trinity.runner.linux import signal

NEVER = float("inf")
RENEWAL_BYTES = 24
ASKING_SECONDS = 2
# This clock is the same in every process, cannot be set, and counts the time that a laptop sleeps.
_CLOCK = getattr(time, "CLOCK_BOOTTIME", time.CLOCK_MONOTONIC)


class _Guard:
    def __init__(self) -> None:
        self.adopts = linux.adopt_orphans()
        self.told_to_stop = False
        self.returncode: int | None = None
        self.wakeups, writer = os.pipe()
        os.set_blocking(writer, False)
        signal.set_wakeup_fd(writer, warn_on_full_buffer=False)
        signal.signal(signal.SIGCHLD, lambda *_: None)
        for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
            signal.signal(number, self._stop)

    def _stop(self, *_: object) -> None:
        self.told_to_stop = True

    def run(
        self,
        task_id: str,
        argv: list[str],
        env: dict[str, str],
        cwd: str,
        streams: list[str],
        bounds: tuple[float, float, int, bool],
    ) -> None:
        seconds, self.lease_end, self.renewals, self.asks_first = bounds
        os.set_inheritable(self.renewals, False)
        self.told_to_stop, self.returncode = False, None
        if _readable([0], 0):  # the supervisor has died since it sent this
            return None
        if self.lease_end <= lease_clock():  # others may have given the task up by now
            return _reply("expired", "")
        with linux.TermOnDeath() as on_death:
            try:
                pid = _spawn(argv, env, cwd, streams)
            except OSError as error:
                return _reply("refused", f"{error.strerror} ({cwd})" if error.filename == cwd else error.strerror)
            except ValueError as error:
                return _reply("refused", error)
            on_death.aim(pid)
            _reply("started", pid)
            return self._finish(task_id, pid, seconds)

    def _finish(self, task_id: str, pid: int, seconds: float) -> None:
        cause = self._watch(pid, time.monotonic() + seconds)
        if self.asks_first and self.returncode is None and cause != "expired":  # a lease's margin has no time for it
            self._ask_to_exit(pid)
        # A guard that adopts orphans and has no children left has no descendants either.
        if self._reap(pid) or not self.adopts:
            from trinity.runner import tree  # only now, to keep the guard small while the agent runs

            tree.end(task_id, group=pid, mine=True, reap=lambda: self._reap(pid))
            self._reap(pid)
        return _reply(cause, self.returncode)

    def _ask_to_exit(self, pid: int) -> None:
        os.kill(pid, signal.SIGTERM)
        give_up = time.monotonic() + ASKING_SECONDS
        while self._reap(pid) and self.returncode is None and time.monotonic() < give_up:
            time.sleep(0.01)

    def _watch(self, pid: int, deadline: float) -> str:
        while True:
            self._reap(pid)
            if self.returncode is not None:
                return "exited"
            if self.told_to_stop:
                return "stopped"
            if time.monotonic() >= deadline:
                return "timeout"
            left = self.lease_end - lease_clock()
            # A timer stands still while the machine sleeps, so a lease is looked at every second.
            pause = min(deadline - time.monotonic(), left, left if left == NEVER else 1)
            ready = _readable([0, self.wakeups, self.renewals], max(0, pause))
            if 0 in ready:  # nothing is sent during a job, so this is the end of the pipe
                return "stopped"
            if self.wakeups in ready:
                os.read(self.wakeups, 4096)
            if self.renewals in ready:
                self.lease_end = max(self.lease_end, float(os.read(self.renewals, RENEWAL_BYTES) or 0))
            elif left <= 0:
                return "expired"

    def _reap(self, agent: int) -> bool:
        """Collect the children that have ended, and say whether any is left."""
        try:
            while (child := os.waitpid(-1, os.WNOHANG))[0]:
                if child[0] == agent:
                    self.returncode = os.waitstatus_to_exitcode(child[1])
        except ChildProcessError:
            return False
        return True


def _readable(descriptors: list[int], seconds: float) -> list[int]:
    poller = select.poll()  # `select` refuses the high numbers that a busy worker's pipes have
    for descriptor in descriptors:
        poller.register(descriptor, select.POLLIN)
    return [descriptor for descriptor, _ in poller.poll(min(seconds, 3600) * 1000)]


def _spawn(argv: list[str], env: dict[str, str], cwd: str, streams: list[str]) -> int:
    """Start the agent in a process group of its own. Forking Python would take four times as long."""
    modes = (os.O_RDONLY, os.O_WRONLY | os.O_APPEND, os.O_WRONLY | os.O_APPEND)
    opens = [(os.POSIX_SPAWN_OPEN, n, path, mode, 0) for n, (path, mode) in enumerate(zip(streams, modes))]
    os.chdir(cwd)
    os.environ["PATH"] = env.get("PATH", os.defpath)  # where posix_spawnp looks
    ignored_by_python = (signal.SIGPIPE, signal.SIGXFSZ)
    return os.posix_spawnp(argv[0], argv, env, file_actions=opens, setpgroup=0, setsigdef=ignored_by_python)


def _reply(word: str, value: object) -> None:
    try:  # noqa: SIM105 - contextlib is not worth loading here
        os.write(1, f"{word} {' '.join(str(value).split())}\n".encode())
    except BrokenPipeError:
        pass


def main() -> None:
    guard = _Guard()
    # A child holds this copy of stdout until its exec. So if the guard is killed, the supervisor sees the pipe close
    # only when the agent has the task's id in its environment, by which it can be found.
    os.dup(1)
    while True:
        try:
            job = marshal.load(sys.stdin.buffer)
        except EOFError:
            os._exit(0)  # the supervisor waits for this before it lets go of its lock
        guard.run(*job)


def lease_clock() -> float:
    """The clock by which a supervisor and its guard agree on a lease's end."""
    return time.clock_gettime(_CLOCK)
