"""Reading an HTTP request: its body, within a time and a size, and the headers that MCP defines."""

from __future__ import annotations

import base64
import io
import re
import socket
import time
from email.message import Message
from typing import TYPE_CHECKING, NamedTuple

from trinity.mcp import bounds, wire
from trinity.mcp.wire import Code, Json, RpcError

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer
_NAMED_BY = {
    "tools/call": "name",
    "resources/read": "uri",
    **dict.fromkeys(("tasks/get", "tasks/update", "tasks/cancel"), "taskId"),
}


class HttpError(Exception):
    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


class TimedInput(io.RawIOBase):
    """A socket with a deadline for a whole request: a timeout on each read would never stop a trickle."""

    def __init__(self, connection: socket.socket, seconds: float) -> None:
        self._connection, self._seconds = connection, seconds
        self.restart()

    def restart(self) -> None:
        self._deadline = time.monotonic() + self._seconds
        self.touched = False

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: WriteableBuffer) -> int:
        try:
            if (left := self._deadline - time.monotonic()) <= 0:
                raise socket.timeout
            self._connection.settimeout(left)
            count = self._connection.recv_into(buffer)
        except socket.timeout:
            raise HttpError(408, f"The request did not arrive within {self._seconds:g} s.") from None
        finally:
            self._connection.settimeout(self._seconds)
        self.touched = True
        return count


def read_body(headers: Message, source: io.BufferedIOBase) -> bytes:
    lengths, coding = headers.get_all("Content-Length", []), headers.get("Transfer-Encoding")
    if coding is not None:
        if lengths or coding.strip().lower() != "chunked":
            raise HttpError(400, "Send either a Content-Length or a chunked body.")
        return _chunks(source)
    if not lengths:
        raise HttpError(411, "The Content-Length header is missing.")
    if len(lengths) > 1 or not re.fullmatch("[0-9]{1,18}", lengths[0].strip()):
        raise HttpError(400, "Content-Length must be one number.")
    return _exactly(source, int(lengths[0]), bounds.FRAME_BYTES)


def _exactly(source: io.BufferedIOBase, count: int, room: int) -> bytes:
    if count > room:
        raise HttpError(413, str(wire.oversized()))
    if len(data := source.read(count)) < count:
        raise HttpError(400, "The body is shorter than was announced.")
    return data


def _chunks(source: io.BufferedIOBase) -> bytes:
    data = bytearray()
    while size := re.fullmatch(rb"([0-9a-fA-F]{1,16})(;.*)?\r\n", source.readline(1024)):
        if not (count := int(size[1], 16)):
            while source.readline(1024).strip():  # trailers
                pass
            return bytes(data)
        data += _exactly(source, count, bounds.FRAME_BYTES - len(data))
        if source.read(2) != b"\r\n":
            break
    raise HttpError(400, "A chunk of the body is malformed.")


class Headers(NamedTuple):
    """The headers that repeat a stateless request's body, so that a proxy need not read it."""

    version: str | None = None
    method: str | None = None
    name: str | None = None

    def check(self, version: str, method: str, params: Json) -> None:
        _same("MCP-Protocol-Version", self.version, version)
        _same("Mcp-Method", self.method, method)
        if isinstance(name := params.get(_NAMED_BY[method]) if method in _NAMED_BY else None, str):
            _same("Mcp-Name", _decoded(self.name), name)


def _same(header: str, sent: str | None, in_body: str) -> None:
    if sent != in_body:
        problem = "is missing" if sent is None else "differs from the body"
        raise RpcError(Code.HEADER_MISMATCH, f"The {header} header {problem}.")


def _decoded(value: str | None) -> str | None:
    if not (value and value.startswith("=?base64?") and value.endswith("?=")):
        return value
    try:
        return base64.b64decode(value[9:-2], validate=True).decode()
    except ValueError:
        raise RpcError(Code.HEADER_MISMATCH, "The Mcp-Name header is not UTF-8 in base64.") from None
