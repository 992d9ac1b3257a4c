"""A worker's threads. A task that waits for a quota keeps its thread, so a new one takes its slot meanwhile."""

from __future__ import annotations

import threading
from collections.abc import Callable


class ThreadSlots:
    def __init__(self) -> None:
        self.closing = False
        self.lock = threading.Lock()
        self.wanted: list[ThreadSlot] = []  # by the tasks whose wait is over, oldest first
        self._threads: list[threading.Thread] = []

    def start(self, work: Callable[[ThreadSlot], None]) -> None:
        thread = threading.Thread(target=work, args=[ThreadSlot(self, work)])
        with self.lock:
            thread.start()
            self._threads.append(thread)

    def alive(self) -> list[threading.Thread]:
        with self.lock:
            self._threads = [thread for thread in self._threads if thread.is_alive()]
            return list(self._threads)


class ThreadSlot:
    """One thread's. With no `work` for another thread to do, it is never given up."""

    def __init__(self, slots: ThreadSlots, work: Callable[[ThreadSlot], None] | None = None) -> None:
        self._slots, self._work = slots, work
        self._held = True

    @property
    def closing(self) -> bool:
        return self._slots.closing

    def leave(self) -> None:
        if self._work:
            self._slots.start(self._work)
            self._held = False

    def regain(self) -> bool:
        with self._slots.lock:
            if not self._held and self not in self._slots.wanted:
                self._slots.wanted.append(self)
            return self._held

    def keep(self) -> bool:
        """Between two tasks, pass the slot to a task that wants one. False if the thread has none, and must end."""
        wanted = self._slots.wanted
        with self._slots.lock:
            if self in wanted:  # its task was cancelled first
                wanted.remove(self)
            elif self._held and wanted:
                wanted.pop(0)._held, self._held = True, False
            return self._held
