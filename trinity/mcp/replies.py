"""The revisions of MCP, what a tool returns, and how a reply is written in each revision."""

from __future__ import annotations

from enum import Enum
from typing import NamedTuple

from trinity import __version__
from trinity.mcp.wire import Code, Id, Json, as_text

PREFIX = "io.modelcontextprotocol/"
TASKS_EXTENSION = PREFIX + "tasks"
SERVER_INFO = {"name": "trinity", "version": __version__}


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
        if self.revision.has_structured_content and isinstance(result.value, dict):
            shaped["structuredContent"] = result.value
        return shaped

    def progress(self, count: int, message: str) -> Json:
        params: Json = {"progressToken": self.progress_token, "progress": count}
        if self.revision.has_progress_messages:
            params["message"] = message
        return {"jsonrpc": "2.0", "method": "notifications/progress", "params": params}
