"""One HTTP connection: checking its requests, and answering as JSON or, during a wait, as a stream of events."""

from __future__ import annotations

import io
import socket
import time
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler
from queue import Empty, SimpleQueue
from socketserver import BaseServer
from typing import NamedTuple

from trinity.mcp import bounds, wire
from trinity.mcp.calls import Call, Calls
from trinity.mcp.http.access import HttpAccess
from trinity.mcp.http.connections import Connections
from trinity.mcp.http.request import Headers, HttpError, TimedInput, read_body
from trinity.mcp.protocol import BusRequest, DirectReply, Frame, Protocol
from trinity.mcp.wire import Code, Json, RpcError

_METHODS = {"/mcp": "POST", "/health": "GET"}
POLL_SECONDS = 0.2
# Clients and proxies give up on a reply that stays silent.
KEEP_ALIVE_SECONDS = 10


@dataclass(frozen=True)
class ServerState:
    access: HttpAccess
    calls: Calls
    request_seconds: float = bounds.REQUEST_SECONDS
    connections: Connections = field(default_factory=Connections)


class Outgoing(NamedTuple):
    message: Json | None
    is_reply: bool


class Exchange(BaseHTTPRequestHandler):
    protocol_version = default_request_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def __init__(
        self, state: ServerState, connection: socket.socket, address: tuple[str, int], server: BaseServer
    ) -> None:
        self._state = state
        self._input = TimedInput(connection, state.request_seconds)
        self._streaming = False
        super().__init__(connection, address, server)

    def setup(self) -> None:
        super().setup()
        self.rfile.close()
        self.rfile = io.BufferedReader(self._input)

    def handle_one_request(self) -> None:
        self._input.restart()
        self.requestline, self.request_version, self.command = "", self.protocol_version, ""
        try:
            try:
                super().handle_one_request()
            except HttpError as error:
                self.close_connection = True
                if self._input.touched or self.requestline:  # else it was only idle
                    self.send_error(error.status, str(error))
        except OSError:  # the client has gone
            self.close_connection = True

    def send_error(self, code: int, message: str | None = None, explain: str | None = None) -> None:
        extra = {"Connection": "close"}
        if code == 401:
            extra["WWW-Authenticate"] = "Bearer"
        if code == 405:
            extra["Allow"] = _METHODS[self.path.partition("?")[0]]
        self._send(code, RpcError(Code.INVALID_REQUEST, message or self.responses[code][0]).reply(None), extra)
        # Closing with input unread would reset the connection, and the client would never see this reply.
        self.connection.shutdown(socket.SHUT_WR)
        with suppress(HttpError):
            while self._input.read(64 * 1024):
                pass

    def version_string(self) -> str:
        return "trinity"

    def log_message(self, format: str, *args: object) -> None:
        """Log nothing: the bus records what was done."""

    def _route(self) -> None:
        access, path = self._state.access, self.path.partition("?")[0]
        hosts = self.headers.get_all("Host", [])
        if len(hosts) != 1 or not access.knows_host(hosts[0]):
            raise HttpError(403, "The Host header does not name this server. Add a name with --allow-host.")
        if not all(map(access.knows_origin, self.headers.get_all("Origin", []))):
            raise HttpError(403, "Requests from that Origin are refused.")
        if path not in _METHODS:
            raise HttpError(404, "Nothing is here. The endpoint is /mcp.")
        if path == "/mcp" and not access.admits(self.headers.get("Authorization", "")):
            raise HttpError(401, "The bearer token is missing or wrong. The server says where it is when it starts.")
        if self.command != _METHODS[path]:
            raise HttpError(405, f"{path} takes {_METHODS[path]} only.")
        if path == "/health":
            self._send(200, {"status": "ok"}, {"Connection": "close"})
        else:
            with self._state.connections.busy(self.connection):
                self._post()

    do_GET = do_POST = do_DELETE = do_PUT = do_PATCH = do_OPTIONS = _route

    def _post(self) -> None:
        # A web page can send other types without a CORS preflight.
        if self.headers.get_content_type() != "application/json":
            raise HttpError(415, "Content-Type must be application/json.")
        sent = map(self.headers.get, ("MCP-Protocol-Version", "Mcp-Method", "Mcp-Name"))
        protocol = Protocol(Headers(*(value and value.strip() for value in sent)))
        frame = protocol.receive(read_body(self.headers, self.rfile))
        answers = [step for step in frame.steps if isinstance(step, DirectReply)]
        replies = [*(answer.message for answer in answers), *self._work(frame)]
        if not replies:
            self._send(202, None)
        elif self._streaming:
            self._stream(_event(replies if frame.batch else replies[0]))
        elif frame.batch:
            self._send(200, replies)
        else:
            self._send(answers[0].status if answers else 200, replies[0])

    def _work(self, frame: Frame) -> list[Json]:
        outbox: SimpleQueue[Outgoing] = SimpleQueue()
        calls = [
            Call(step, lambda note: outbox.put(Outgoing(note, False)), lambda reply: outbox.put(Outgoing(reply, True)))
            for step in frame.steps
            if isinstance(step, BusRequest)
        ]
        try:
            for call in calls:
                self._state.calls.start(call)
            return self._relay(calls, outbox)
        finally:
            for call in calls:  # a wait whose reply can no longer be delivered
                call.cancelled.set()

    def _relay(self, calls: list[Call], outbox: SimpleQueue[Outgoing]) -> list[Json]:
        may_stream = "text/event-stream" in self.headers.get("Accept", "")
        replies: list[Json | None] = []
        due = time.monotonic() + KEEP_ALIVE_SECONDS
        while len(replies) < len(calls):
            try:
                message, is_reply = outbox.get(timeout=POLL_SECONDS)
            except Empty:
                # Only in the stateless revisions is hanging up how a client cancels.
                if calls[0].work.request.revision.stateless and self._has_hung_up():
                    raise ConnectionAbortedError from None
                if may_stream and time.monotonic() >= due:
                    self._stream(b": waiting\n\n")
                    due = time.monotonic() + KEEP_ALIVE_SECONDS
                continue
            if is_reply:
                replies.append(message)
            elif may_stream:
                self._stream(_event(message))
        return [reply for reply in replies if reply]

    def _has_hung_up(self) -> bool:
        self.connection.setblocking(False)
        try:
            return not self.connection.recv(1, socket.MSG_PEEK)
        except BlockingIOError:
            return False
        finally:
            self.connection.settimeout(self._state.request_seconds)

    def _stream(self, data: bytes) -> None:
        if not self._streaming:
            self._streaming = True
            self._head(200, {"Content-Type": "text/event-stream", "X-Accel-Buffering": "no", "Connection": "close"})
        self.wfile.write(data)

    def _send(self, status: int, message: object, extra: dict[str, str] | None = None) -> None:
        data = b"" if message is None else wire.encode(message)
        kind = {"Content-Type": "application/json"} if data else {}
        self._head(status, {**kind, "Content-Length": str(len(data)), **(extra or {})})
        self.wfile.write(data)

    def _head(self, status: int, headers: dict[str, str]) -> None:
        self.send_response(status)
        for name, value in {"Cache-Control": "no-store", **headers}.items():
            self.send_header(name, value)
        self.end_headers()


def _event(message: object) -> bytes:
    return b"event: message\ndata: " + wire.encode(message) + b"\n\n"
