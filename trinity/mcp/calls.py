"""Running the requests that need the bus: side by side, each in a thread with its own connection to it."""

from __future__ import annotations

import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from queue import Queue

from trinity.engine.context import Context
from trinity.mcp import bounds, service
from trinity.mcp.protocol import BusRequest, ToolCall
from trinity.mcp.wire import Code, Id, Json, RpcError

# A call that is not waiting may be half way through starting a task, so it gets this long to finish.
DRAIN_SECONDS = 60
# Places that only a call which does not wait may take, so that waits cannot lock out a cancel.
SPARE = 8
# How long a call that is neither done nor waiting holds up the next, counted from its own arrival.
HEAD_START_SECONDS = 1
BACKLOG = 256


class Call:
    """One request in flight. `finish` is called once: with its reply, or with None if it was cancelled."""

    def __init__(self, work: BusRequest, notify: Callable[[Json], None], finish: Callable[[Json | None], None]) -> None:
        self.work, self.notify, self.finish = work, notify, finish
        self.arrived = time.monotonic()
        self.cancelled = threading.Event()
        self.under_way = threading.Event()  # set once it has ended or begun to wait
        self.wait_ends = float("inf")  # set when the server stops, to cut its wait short

    def pause(self, seconds: float) -> bool:
        self.under_way.set()
        return not self.cancelled.wait(seconds) and time.monotonic() < self.wait_ends


def _may_wait(call: Call) -> bool:
    job = call.work.job
    return isinstance(job, ToolCall) and bool(job.arguments.get("wait", "wait_timeout" in job.arguments))


class Calls:
    """The calls in progress, up to a limit."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._running: set[Call] = set()
        self._changed = threading.Condition()
        self._closed = False

    def start(self, call: Call) -> None:
        with self._changed:
            if not self._closed and len(self._running) < bounds.CALLS_AT_ONCE + (0 if _may_wait(call) else SPARE):
                threading.Thread(target=self._run, args=[call], daemon=True).start()
                self._running.add(call)
                return
        cause = "is stopping" if self._closed else f"has {bounds.CALLS_AT_ONCE} calls in progress, which is its limit"
        error = RpcError(Code.INTERNAL_ERROR, f"The server {cause}. Nothing was done; try again later.")
        call.finish(error.reply(call.work.request.id))
        call.under_way.set()

    def close(self, grace: float) -> None:
        """Give waits `grace` seconds more, after which they answer with the present state of their tasks."""
        with self._changed:
            self._closed = True
            for call in self._running:
                call.wait_ends = time.monotonic() + grace
            self._changed.wait_for(lambda: not self._running, DRAIN_SECONDS)

    def _run(self, call: Call) -> None:
        try:
            reply = self._reply(call)
            call.finish(None if call.cancelled.is_set() else reply)
        finally:
            with self._changed:
                self._running.discard(call)
                self._changed.notify_all()
            call.under_way.set()

    def _reply(self, call: Call) -> Json:
        try:
            with self._context.fresh() as context:
                return service.perform(context, call.work, call)
        except Exception as error:
            # What an exception says may hold a command line, so only the user's own log gets it.
            with suppress(OSError):
                print(f"trinity: Internal error: {error!r:.300}", file=sys.stderr, flush=True)
            message = f"Internal error ({type(error).__name__}). The server's stderr tells more."
            return RpcError(Code.INTERNAL_ERROR, message).reply(call.work.request.id)


class ArrivalOrder:
    """Starts one connection's calls in the order in which they came, so that piped requests run as written."""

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
