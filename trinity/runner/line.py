"""The line in which queued tasks' supervisors wait, so that only the first of them has to watch the bus.

Each holds a FIFO open, and sleeps by reading that of the one ahead. So the kernel wakes it when that one leaves the
line or dies, and anyone can wake it sooner by writing there. Tasks with different caps are in different lines.
"""

from __future__ import annotations

import os
import select
from collections.abc import Sequence
from contextlib import suppress

from trinity.model import Status, Task

_FIFO = "line-"  # and the cap
_LINK = "ahead"  # to the FIFO that a sleeping supervisor reads


class LinePlace:
    """One task's place. Where no FIFO can be made, nobody is ahead of anybody."""

    def __init__(self, task: Task, cap: int) -> None:
        self._task, self._name = task, f"{_FIFO}{cap}"
        self.own: int | None = None
        self.ahead: int | None = None

    def join(self, unfinished: Sequence[Task]) -> bool:
        """Get behind the nearest older task that is in line. False if there is none."""
        if self.own is None:
            with suppress(OSError):
                os.mkfifo(_path(self._task, self._name), 0o600)
                self.own = os.open(_path(self._task, self._name), os.O_RDWR)
        self._let_go()
        ids = [task.id for task in unfinished]
        for older in reversed(unfinished[: ids.index(self._task.id) if self._task.id in ids else 0]):
            if older.status is Status.QUEUED and (ahead := _held_open(_path(older, self._name))) is not None:
                self.ahead = ahead
                try:
                    os.symlink(_path(older, self._name), _path(self._task, _LINK))
                except OSError:  # nobody could wake it
                    self._let_go()
                break
        return self.ahead is not None

    def sleep(self, seconds: float | None) -> bool:
        """Wait to be woken. False if `seconds` pass first."""
        assert self.ahead is not None
        os.set_blocking(self.ahead, True)
        if seconds is None:
            os.read(self.ahead, 1)
            return True
        poller = select.poll()
        poller.register(self.ahead, select.POLLIN)
        return bool(poller.poll(seconds * 1000))

    def wake(self, others: Sequence[Task]) -> None:
        """Wake those of `others` that sleep in this line."""
        for task in others:
            with suppress(OSError):
                if os.path.basename(os.readlink(_path(task, _LINK))) == self._name:
                    wake(task)

    def leave(self) -> None:
        self._let_go()
        own, self.own = self.own, None
        if own is not None:
            with suppress(OSError):
                os.unlink(_path(self._task, self._name))
            os.close(own)

    def _let_go(self) -> None:
        ahead, self.ahead = self.ahead, None
        if ahead is not None:
            with suppress(OSError):
                os.unlink(_path(self._task, _LINK))
            os.close(ahead)


def wake(task: Task) -> None:
    """Have a task's supervisor look at the bus, if it is asleep. Two may read one FIFO, so repeat it until it has."""
    with suppress(OSError), open(os.open(_path(task, _LINK), os.O_WRONLY | os.O_NONBLOCK), "wb", 0) as fifo:
        fifo.write(b"\n")


def clear(task: Task) -> None:
    """Remove what a supervisor left if it died in line."""
    with suppress(OSError):
        for name in os.listdir(_path(task, "")):
            if name == _LINK or name.startswith(_FIFO):
                os.unlink(_path(task, name))


def _path(task: Task, name: str) -> str:
    assert task.output_file
    return os.path.join(os.path.dirname(task.output_file), name)


def _held_open(path: str) -> int | None:
    """The reading end of a FIFO, emptied, if a live process holds its other end."""
    try:
        descriptor = os.open(path, os.O_RDONLY | os.O_NONBLOCK)
    except OSError:
        return None
    try:
        while os.read(descriptor, 4096):
            pass
    except BlockingIOError:
        return descriptor
    os.close(descriptor)
    return None
