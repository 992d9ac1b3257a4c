"""A request that has been accepted, and the messages that answer it, as its revision spells them."""

from __future__ import annotations

from typing import NamedTuple

from trinity import __version__
from trinity.mcp.revisions import PREFIX, Revision
from trinity.mcp.wire import Code, Id, Json, as_text

SERVER_INFO = {"name": "trinity", "version": __version__}


class ToolResult(NamedTuple):
    """What a tool gives."""

    value: object
    failed: bool = False
    note: str = ""  # for the model, beside the value


class Wait(NamedTuple):
    """What a tool gives when it blocks. Once these tasks have settled, or time is up, its `then` has the result."""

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
        """The reply to a list or a read. Only what is the same for everyone may be kept."""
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
