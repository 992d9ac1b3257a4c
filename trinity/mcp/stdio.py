"""The stdio transport: one message on each line."""

from __future__ import annotations

import signal
import sys
from _thread import allocate_lock  # `threading` is left until a tool is called
from collections.abc import Callable, Iterator
from contextlib import suppress

from trinity import limits
from trinity.hints import IO, TYPE_CHECKING
from trinity.mcp import bounds, wire
from trinity.mcp.protocol import Cancel, DirectReply, Frame, Protocol
from trinity.mcp.wire import Json

if TYPE_CHECKING:
    from trinity.engine.context import Context
    from trinity.mcp.calls import ArrivalOrder

# How long waits go on after the end of input, so that `echo REQUEST | trinity mcp serve` can see a short task through.
GRACE_SECONDS = 3


def lines(source: IO[bytes]) -> Iterator[bytes]:
    """The lines that are not blank. One that is too long is cut to just over the limit."""
    while line := source.readline(bounds.FRAME_BYTES + 1):
        rest = line
        while rest and not rest.endswith(b"\n"):
            rest = source.readline(limits.MB)
        if len(line) > bounds.FRAME_BYTES or not line.isspace():
            yield line.removesuffix(b"\n")


class StdioConnection:
    def __init__(self, sink: IO[bytes], context: Callable[[], Context]) -> None:
        self._sink, self._context = sink, context
        self._writing = allocate_lock()
        self._protocol = Protocol()
        self._calls: ArrivalOrder | None = None

    def serve(self, source: IO[bytes]) -> None:
        """Serve until the input ends or the client asks for a shutdown. All that has been read is answered."""
        grace = GRACE_SECONDS
        try:
            for line in lines(source):
                if not self._take(self._protocol.receive(line)):
                    break
        except KeyboardInterrupt:
            grace = 0
        if self._calls:
            self._calls.close(grace)

    def _take(self, frame: Frame) -> bool:
        finish = self._gatherer(frame) if frame.batch else self._send
        for step in frame.steps:
            if isinstance(step, Cancel):
                if self._calls:
                    self._calls.cancel(step.request_id)
            elif isinstance(step, DirectReply):
                finish(step.message)
                if step.last:
                    return False
            else:
                from trinity.mcp.calls import ArrivalOrder  # it loads the bus, which `tools/list` does not need

                self._calls = self._calls or ArrivalOrder(self._context())
                self._calls.add(step, self._send, finish)
        return True

    def _gatherer(self, frame: Frame) -> Callable[[Json | None], None]:
        """Takes the replies to a batch, and sends them together once the last has come."""
        replies: list[Json | None] = []
        expected, lock = sum(not isinstance(step, Cancel) for step in frame.steps), allocate_lock()

        def gather(reply: Json | None) -> None:
            with lock:
                replies.append(reply)
                if len(replies) == expected:
                    self._send([each for each in replies if each])

        return gather

    def _send(self, message: Json | list[Json] | None) -> None:
        if message:
            # A client that has gone closes our input too, and that ends the server.
            with self._writing, suppress(OSError):
                self._sink.write(wire.encode(message) + b"\n")
                self._sink.flush()


def serve(context: Callable[[], Context]) -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(BrokenPipeError, KeyboardInterrupt), open(sys.stdout.fileno(), "wb", closefd=False) as sink:
        StdioConnection(sink, context).serve(sys.stdin.buffer)
