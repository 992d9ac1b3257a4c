"""Which workers are alive. Each holds a lock, so one that was killed is never counted. Other machines go by leases."""

from __future__ import annotations

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from trinity.bus.queue import WorkerRow
from trinity.bus.store import Bus
from trinity.config import paths
from trinity.errors import OutageError, StorageError, TrinityError
from trinity.model import new_id, now
from trinity.runner.liveness import is_here, is_locked, worker_is_alive


class AlreadyRunningError(TrinityError):
    """Another worker holds the pid file."""


def folder() -> str:
    return paths.private_dir(os.path.join(paths.private_dir(paths.state_dir()), "workers"))


@contextmanager
def announced(bus: Bus, agent: str) -> Iterator[WorkerRow]:
    """List this process on the bus as a worker for `agent`, and remove the workers that have died."""
    worker_id = new_id()
    worker = WorkerRow(worker_id, agent, os.getpid(), now(), os.path.join(folder(), f"{worker_id}.lock"))
    with holding(worker.lock_file):
        # A busy bus does not stop the worker from starting, but a missing right on a shared one does.
        with suppress(OutageError if bus.shared else StorageError):
            for old in bus.queue.workers():
                if not worker_is_alive(bus, old):
                    bus.queue.withdraw(old)
                    if is_here(bus, old):
                        with suppress(OSError):
                            os.unlink(old.lock_file)
            bus.queue.announce(worker)
        yield worker
        if bus.shared:  # other machines would count on it until its lease ran out
            with suppress(StorageError):
                bus.queue.withdraw(worker)


def pid_file(agent: str) -> str:
    name = "".join(each if each.isalnum() or each in "_.-" else "-" for each in agent)
    parent = os.path.expanduser("~/.trinity/workers")
    try:
        os.makedirs(parent, mode=0o700, exist_ok=True)
    except OSError:  # home is read-only
        parent = folder()
    return os.path.join(parent, f"{name}.pid")


def holder(path: str) -> int | None:
    """The pid in a pid file, only while that process holds it: the number alone may be a stranger's by now."""
    with suppress(OSError, ValueError), open(path, encoding="ascii") as file:
        return int(file.read(20)) if is_locked(path) else None
    return None


@contextmanager
def holding(path: str) -> Iterator[None]:
    """Take a pid file, and remove it at the end."""
    os.makedirs(os.path.dirname(path), mode=0o700, exist_ok=True)
    while True:
        with open(os.open(path, os.O_RDWR | os.O_CREAT, 0o600), "r+b", buffering=0) as file:
            try:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                if not is_locked(path):  # a reader was only testing the lock
                    continue
                raise AlreadyRunningError(
                    f"A worker (pid {holder(path)}) already holds {path}. Stop it first."
                ) from None
            if os.fstat(file.fileno()).st_nlink == 0:  # its last holder removed it as we opened it
                continue
            if not (file.read(64).strip() or b"0").isdigit():
                raise TrinityError(f"{path} is not a pid file. Name another with --pid-file.")
            file.truncate(file.seek(0))
            file.write(b"%d\n" % os.getpid())
            try:
                yield
            finally:
                with suppress(OSError):
                    os.unlink(path)
            return
