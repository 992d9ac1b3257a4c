"""JSON-RPC messages as bytes, and the error codes."""

from __future__ import annotations

import json
from enum import IntEnum
from typing import NoReturn, Union

from trinity import limits
from trinity.mcp import bounds
from trinity.text import one_line, storable

Json = dict[str, object]
Id = Union[str, int]


class Code(IntEnum):
    PARSE_ERROR = -32700
    INVALID_REQUEST = -32600
    METHOD_NOT_FOUND = -32601
    INVALID_PARAMS = -32602
    INTERNAL_ERROR = -32603
    HEADER_MISMATCH = -32020
    MISSING_CAPABILITY = -32021
    UNSUPPORTED_VERSION = -32022
    # Clients give these numbers meanings of their own, so a tool returns them as data.
    SELF_DELEGATION = -32000
    DEPTH_EXCEEDED = -32001
    NOT_FOUND = -32002
    TIMEOUT = -32003
    ROOT_VIOLATION = -32004


class RpcError(Exception):
    def __init__(self, code: Code, message: str, data: Json | None = None) -> None:
        super().__init__(message)
        self.code, self.data = code, data

    def reply(self, request_id: Id | None) -> Json:
        error = {"code": self.code.value, "message": str(self), **({"data": self.data} if self.data else {})}
        return {"jsonrpc": "2.0", "id": request_id, "error": error}


def oversized() -> RpcError:
    most = bounds.FRAME_BYTES // limits.MB
    return RpcError(Code.INVALID_REQUEST, f"The message is over the limit of {most} MB. Put long text in a file.")


def decode(frame: bytes) -> object:
    if len(frame) > bounds.FRAME_BYTES:
        raise oversized()
    try:
        return json.loads(frame.decode(), parse_constant=_no_constant)
    except UnicodeDecodeError as error:
        raise RpcError(Code.PARSE_ERROR, f"The message is not UTF-8 (byte {error.start}).") from None
    except RecursionError:
        raise RpcError(Code.PARSE_ERROR, "The message is nested too deeply.") from None
    except ValueError as error:
        raise RpcError(Code.PARSE_ERROR, f"The message is not JSON: {error}.") from None


def _no_constant(word: str) -> NoReturn:
    raise ValueError(f"{word} is not a number")


def encode(message: object) -> bytes:
    """One line of ASCII, since some clients also end a line at U+2028."""
    return json.dumps(message, separators=(",", ":")).encode()


def as_text(value: object) -> str:
    """JSON for a model to read."""
    return json.dumps(value, separators=(",", ":"), ensure_ascii=False)


def quoted(text: str) -> str:
    """A client's words, fit to be repeated in an error."""
    return storable(one_line(text, 80))


def as_id(value: object) -> Id | None:
    return value if isinstance(value, (str, int)) and not isinstance(value, bool) else None
