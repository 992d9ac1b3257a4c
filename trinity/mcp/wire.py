"""JSON-RPC messages as bytes, the error codes, and how each revision of MCP writes a reply and a tool's result."""

from __future__ import annotations

import json
from enum import Enum, IntEnum

from trinity import __version__, limits
from trinity.hints import NamedTuple, NoReturn, Union
from trinity.mcp import bounds
from trinity.text import one_line, storable

Json = dict[str, object]
Id = Union[str, int]
PREFIX = "io.modelcontextprotocol/"
TASKS_EXTENSION = PREFIX + "tasks"
SERVER_INFO = {"name": "trinity", "version": __version__}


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


class Revision(str, Enum):
    NOV_2024 = "2024-11-05"
    MAR_2025 = "2025-03-26"
    JUN_2025 = "2025-06-18"
    NOV_2025 = "2025-11-25"
    JUL_2026 = "2026-07-28"

    @property
    def stateless(self) -> bool:
        """Every request names the revision, and there is no handshake."""
        return self >= Revision.JUL_2026

    @property
    def has_batches(self) -> bool:
        return self is Revision.MAR_2025

    @property
    def has_progress_messages(self) -> bool:
        return self >= Revision.MAR_2025

    @property
    def has_structured_content(self) -> bool:
        return self >= Revision.JUN_2025

    @property
    def shows_bad_arguments(self) -> bool:
        """Whether bad arguments give a tool's result, which the model sees, instead of a protocol error."""
        return self >= Revision.NOV_2025


WITH_HANDSHAKE = {each.value: each for each in Revision if not each.stateless}
STATELESS = {each.value: each for each in Revision if each.stateless}


class ToolResult(NamedTuple):
    """What a tool gives."""

    value: object
    failed: bool = False
    note: str = ""  # for the model, beside the value
    structured: bool = True  # it may be sent a second time, as `structuredContent`


class Wait(NamedTuple):
    """What a tool gives when it blocks. Its `then` makes the result once these tasks have ended, or time is up."""

    task_ids: tuple[str, ...]
    seconds: float


def refusal(code: Code, message: str, more: Json | None = None, name: str = "") -> ToolResult:
    error = {"code": code.value, "name": name or code.name.lower(), "message": message}
    return ToolResult({**(more or {}), "error": error}, failed=True)


class RpcRequest(NamedTuple):
    id: Id
    revision: Revision
    progress_token: Id | None = None
    takes_tasks: bool = False  # it has declared the Tasks extension

    def reply(self, result: Json) -> Json:
        if self.revision.stateless:
            result = {"resultType": "complete", **result, "_meta": {PREFIX + "serverInfo": SERVER_INFO}}
        return {"jsonrpc": "2.0", "id": self.id, "result": result}

    def cacheable(self, result: Json, public: bool) -> Json:
        """The reply to a list or a read. A client may cache only what is the same for everyone."""
        hints = {"ttlMs": 300_000, "cacheScope": "public"} if public else {"ttlMs": 0, "cacheScope": "private"}
        return self.reply({**result, **hints} if self.revision.stateless else result)

    def tool_result(self, result: ToolResult) -> Json:
        texts = filter(None, (as_text(result.value), result.note))
        shaped: Json = {"content": [{"type": "text", "text": text} for text in texts], "isError": result.failed}
        # The SDKs throw on an array or a null here.
        if self.revision.has_structured_content and result.structured and isinstance(result.value, dict):
            shaped["structuredContent"] = result.value
        return shaped

    def progress(self, count: int, message: str) -> Json:
        params: Json = {"progressToken": self.progress_token, "progress": count}
        if self.revision.has_progress_messages:
            params["message"] = message
        return {"jsonrpc": "2.0", "method": "notifications/progress", "params": params}
