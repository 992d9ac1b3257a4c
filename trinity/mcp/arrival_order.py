"""Starting one connection's calls in the order of their arrival, so that a piped session reads as it was written."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable
from queue import Queue

from trinity.engine.context import Context
from trinity.mcp.calls import Call, Calls
from trinity.mcp.protocol import BusRequest
from trinity.mcp.wire import Id, Json

# How long a call that is neither done nor waiting holds up the next, counted from its own arrival.
HEAD_START_SECONDS = 1
BACKLOG = 256


class ArrivalOrder:
    def __init__(self, context: Context) -> None:
        self._calls = Calls(context)
        self._queue: Queue[Call | None] = Queue(BACKLOG)
        self._open: set[Call] = set()
        self._starter = threading.Thread(target=self._start_each, daemon=True)
        self._starter.start()

    def add(self, work: BusRequest, notify: Callable[[Json], None], finish: Callable[[Json | None], None]) -> None:
        def finished(reply: Json | None) -> None:
            self._open.discard(call)
            finish(reply)

        call = Call(work, notify, finished)
        self._open.add(call)
        self._queue.put(call)

    def cancel(self, request_id: Id) -> None:
        for call in self._open.copy():
            if call.work.request.id == request_id:
                call.cancelled.set()

    def close(self, grace: float) -> None:
        self._queue.put(None)
        self._starter.join()
        self._calls.close(grace)

    def _start_each(self) -> None:
        while call := self._queue.get():
            if call.cancelled.is_set():
                call.finish(None)
                continue
            self._calls.start(call)
            call.under_way.wait(call.arrived + HEAD_START_SECONDS - time.monotonic())
