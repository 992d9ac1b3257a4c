"""Which HTTP connections are open, and which is closed when there are too many."""

from __future__ import annotations

import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from enum import IntEnum

from trinity.mcp import bounds


class _Activity(IntEnum):
    NEW = 0  # none of its requests has been admitted
    IDLE = 1
    BUSY = 2


class Connections:
    """Anyone can open a connection without a token, so idle ones must not shut a client out."""

    def __init__(self) -> None:
        self._open: dict[socket.socket, _Activity] = {}  # oldest first
        self._changed = threading.Condition()

    def add(self, connection: socket.socket) -> bool:
        """False if every place has a request in progress."""
        with self._changed:
            if len(self._open) >= bounds.CONNECTIONS:
                idlest = min(self._open, key=self._open.__getitem__)
                if self._open[idlest] is _Activity.BUSY:
                    return False
                del self._open[idlest]
                with suppress(OSError):
                    idlest.shutdown(socket.SHUT_RDWR)
            self._open[connection] = _Activity.NEW
            return True

    @contextmanager
    def busy(self, connection: socket.socket) -> Iterator[None]:
        """Mark a request in progress. One whose connection was just closed is not run, as its client will retry."""
        with self._changed:
            if connection not in self._open:
                raise ConnectionAbortedError
            self._open[connection] = _Activity.BUSY
        try:
            yield
        finally:
            with self._changed:
                self._open[connection] = _Activity.IDLE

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
