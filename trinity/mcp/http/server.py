"""The HTTP server: listening, and stopping cleanly."""

from __future__ import annotations

import signal
import socket
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from socketserver import TCPServer
from typing import Any

from trinity.engine.context import Context
from trinity.errors import TrinityError
from trinity.mcp.calls import Calls
from trinity.mcp.http import access
from trinity.mcp.http.exchange import Exchange, ServerState

_BUSY = b"HTTP/1.1 503 Service Unavailable\r\nRetry-After: 1\r\nContent-Length: 0\r\nConnection: close\r\n\r\n"
DRAIN_SECONDS = 2


@dataclass(frozen=True)
class HttpOptions:
    host: str
    port: int
    auth: bool = True
    names: Sequence[str] = ()


class Listener(TCPServer):
    allow_reuse_address = True
    request_queue_size = 128

    def __init__(self, host: str, port: int, state: ServerState) -> None:
        self._state = state
        self.address_family = socket.AF_INET6 if ":" in host else socket.AF_INET
        super().__init__((host, port), partial(Exchange, state))

    @property
    def url(self) -> str:
        host, port = self.socket.getsockname()[:2]
        return f"http://[{host}]:{port}/mcp" if ":" in host else f"http://{host}:{port}/mcp"

    def process_request(self, request: Any, client_address: Any) -> None:
        if self._state.connections.add(request):
            threading.Thread(target=self._serve_connection, args=[request, client_address], daemon=True).start()
        else:
            with request, suppress(OSError):
                request.send(_BUSY)

    def _serve_connection(self, connection: socket.socket, address: tuple[str, int]) -> None:
        try:
            with suppress(OSError):
                self.finish_request(connection, address)
        finally:
            self._state.connections.remove(connection)
            connection.close()

    def finish(self) -> None:
        """Take no more requests, and answer those in progress. A wait answers with its task, which goes on."""
        self.server_close()
        self._state.calls.close(grace=0)
        self._state.connections.drain(DRAIN_SECONDS)


def serve(context: Context, options: HttpOptions) -> None:
    public = not access.is_loopback(options.host)
    if public and not options.auth:
        raise TrinityError(f"--no-auth is for loopback only: whoever reaches {options.host} could run agents as you.")
    bearer, source = access.bearer() if options.auth else (None, "")
    names = [options.host, *options.names, *([socket.gethostname()] if public else [])]
    state = ServerState(access.HttpAccess(names, bearer, public), Calls(context))
    try:
        listener = Listener(options.host, options.port, state)
    except OSError as error:
        where = f"{options.host} port {options.port}"
        raise TrinityError(f"Cannot listen on {where}: {error.strerror}. Choose another --host or --port.") from None
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: threading.Thread(target=listener.shutdown, daemon=True).start())
    who = f"The bearer token is in {source}." if bearer else "Every user of this machine can run agents as you."
    print(f"trinity: Serving MCP at {listener.url} - {who}", file=sys.stderr, flush=True)
    try:
        listener.serve_forever(poll_interval=0.2)
    finally:
        listener.finish()
