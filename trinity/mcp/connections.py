"""Which HTTP connections are open, and which gives way when there are too many."""

from __future__ import annotations

import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from enum import IntEnum

from trinity.mcp import bounds


class _Activity(IntEnum):
    STRANGER = 0  # none of its requests has been admitted
    RESTING = 1
    ENGAGED = 2


class Connections:
    """Opening one takes no token, so those that only stay open must not shut a client out."""

    def __init__(self) -> None:
        self._open: dict[socket.socket, _Activity] = {}  # oldest first
        self._changed = threading.Condition()

    def add(self, connection: socket.socket) -> bool:
        """False if every place has a request in progress."""
        with self._changed:
            if len(self._open) >= bounds.CONNECTIONS:
                idlest = min(self._open, key=self._open.__getitem__)
                if self._open[idlest] is _Activity.ENGAGED:
                    return False
                del self._open[idlest]
                with suppress(OSError):
                    idlest.shutdown(socket.SHUT_RDWR)
            self._open[connection] = _Activity.STRANGER
            return True

    @contextmanager
    def engaged(self, connection: socket.socket) -> Iterator[None]:
        """A request that arrived as its connection gave way is not run: its client would send it again."""
        with self._changed:
            if connection not in self._open:
                raise ConnectionAbortedError
            self._open[connection] = _Activity.ENGAGED
        try:
            yield
        finally:
            with self._changed:
                self._open[connection] = _Activity.RESTING

    def remove(self, connection: socket.socket) -> None:
        with self._changed:
            self._open.pop(connection, None)
            self._changed.notify_all()

    def drain(self, seconds: float) -> None:
        """Let no more requests in, and wait for the replies to those in progress."""
        with self._changed:
            for connection in self._open:
                with suppress(OSError):
                    connection.shutdown(socket.SHUT_RD)
            self._changed.wait_for(lambda: not self._open, seconds)
