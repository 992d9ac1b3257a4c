"""The HTTP headers that repeat a stateless request's body, so that a proxy need not read it."""

from __future__ import annotations

from typing import NamedTuple

from trinity.mcp.wire import Code, Json, RpcError

_NAMED_BY = {
    "tools/call": "name",
    "resources/read": "uri",
    **dict.fromkeys(("tasks/get", "tasks/update", "tasks/cancel"), "taskId"),
}


class Headers(NamedTuple):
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
    import base64

    try:
        return base64.b64decode(value[9:-2], validate=True).decode()
    except ValueError:
        raise RpcError(Code.HEADER_MISMATCH, "The Mcp-Name header is not UTF-8 in base64.") from None
