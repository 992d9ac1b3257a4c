"""From a client's bytes to what should be done about them. No I/O, no clock and no bus."""

from __future__ import annotations

from enum import Enum

from trinity.hints import TYPE_CHECKING, NamedTuple
from trinity.mcp import bounds, catalog, wire
from trinity.mcp.declaration import Tool, listing
from trinity.mcp.wire import (
    PREFIX,
    SERVER_INFO,
    STATELESS,
    TASKS_EXTENSION,
    WITH_HANDSHAKE,
    Code,
    Id,
    Json,
    Revision,
    RpcError,
    RpcRequest,
    quoted,
    refusal,
)

if TYPE_CHECKING:
    from trinity.mcp.http.request import Headers

_VERSION, _CAPABILITIES = PREFIX + "protocolVersion", PREFIX + "clientCapabilities"
_OFFERED: Json = {"tools": {}, "resources": {}}


class TaskMethod(str, Enum):
    GET = "tasks/get"
    UPDATE = "tasks/update"
    CANCEL = "tasks/cancel"


class ToolCall(NamedTuple):
    tool: Tool
    arguments: Json


class ResourceRead(NamedTuple):
    uri: str


class TaskQuery(NamedTuple):
    method: TaskMethod
    handle: str


class BusRequest(NamedTuple):
    """A request that needs the bus."""

    request: RpcRequest
    job: ToolCall | ResourceRead | TaskQuery


class DirectReply(NamedTuple):
    message: Json
    status: int = 200  # over HTTP
    last: bool = False  # the client has asked the server to exit


class Cancel(NamedTuple):
    request_id: Id


class Frame(NamedTuple):
    """What one line or one HTTP body asks for."""

    steps: list[BusRequest | DirectReply | Cancel]
    batch: bool = False  # the replies go back as one array


class Protocol:
    """One stdio connection or, with `headers`, one HTTP request."""

    def __init__(self, headers: Headers | None = None) -> None:
        self._headers = headers
        self._agreed = WITH_HANDSHAKE.get(headers.version or "", Revision.MAR_2025) if headers else Revision.NOV_2024
        self._stateless = bool(headers and headers.version is not None and headers.version not in WITH_HANDSHAKE)

    def receive(self, data: bytes) -> Frame:
        try:
            message = wire.decode(data)
            if isinstance(message, list):
                self._check_batch(message)
        except RpcError as error:
            return Frame([DirectReply(error.reply(None), 400)])
        batch = isinstance(message, list)
        steps = (self._step(each, batch) for each in (message if isinstance(message, list) else [message]))
        return Frame([step for step in steps if step], batch)

    def _check_batch(self, messages: list[object]) -> None:
        if self._stateless or not self._agreed.has_batches:
            raise RpcError(Code.INVALID_REQUEST, "Only revision 2025-03-26 has batches. Send one message at a time.")
        if not 0 < len(messages) <= bounds.BATCH:
            raise RpcError(Code.INVALID_REQUEST, f"A batch holds 1 to {bounds.BATCH} messages.")

    def _step(self, message: object, batch: bool) -> BusRequest | DirectReply | Cancel | None:
        if not isinstance(message, dict):
            return _invalid(None, "A message must be a JSON object.")
        request_id, method, params = wire.as_id(message.get("id")), message.get("method"), message.get("params")
        if method is None and ("result" in message or "error" in message):
            return None  # a response, although this server asks nothing
        if not isinstance(method, str):
            return _invalid(request_id, "A request needs a method, which is a string.")
        if "id" not in message:
            return self._notified(method, params)
        if request_id is None:
            return _invalid(None, "An id must be a string or an integer.")
        if message.get("jsonrpc") != "2.0":
            return _invalid(request_id, 'jsonrpc must be "2.0".')
        try:
            params = _object(params, "params")
            meta = _object(params.get("_meta"), "_meta")
            stateless = self._stateless or _VERSION in meta or method == "server/discover"
            if batch and (stateless or method in ("initialize", "shutdown")):
                return _invalid(request_id, f"This {quoted(method)} request cannot be part of a batch.")
            request = RpcRequest(request_id, self._agreed, wire.as_id(meta.get("progressToken")))
            if stateless:
                request = self._as_declared(request, method, params, meta)
        except RpcError as error:
            return DirectReply(error.reply(request_id), 400)
        try:
            own = _stateless_only(request, method, params) if stateless else self._lifecycle(request, method, params)
            return own or _in_every_revision(request, method, params)
        except RpcError as error:
            statuses = {Code.METHOD_NOT_FOUND: 404, Code.MISSING_CAPABILITY: 400} if stateless else {}
            return DirectReply(error.reply(request_id), statuses.get(error.code, 200))

    def _notified(self, method: str, params: object) -> DirectReply | Cancel | None:
        if self._headers:
            version = self._headers.version or ""
            unknown = self._stateless and version not in STATELESS
            # Without sessions, one client's ids cannot be told from another's, so nothing is cancelled by id.
            return DirectReply(_unsupported(version).reply(None), 400) if unknown else None
        if method == "notifications/cancelled" and isinstance(params, dict):
            request_id = wire.as_id(params.get("requestId"))
            return None if request_id is None else Cancel(request_id)
        return None

    def _as_declared(self, request: RpcRequest, method: str, params: Json, meta: Json) -> RpcRequest:
        """A stateless request, with the revision and capabilities that its `_meta` declares."""
        version, capabilities = meta.get(_VERSION), meta.get(_CAPABILITIES)
        if version is None and self._headers and self._stateless and self._headers.version not in STATELESS:
            raise _unsupported(self._headers.version or "")
        if not isinstance(version, str) or not isinstance(capabilities, dict):
            raise RpcError(Code.INVALID_PARAMS, f"_meta needs {_VERSION} and {_CAPABILITIES}.")
        if self._headers:
            self._headers.check(version, method, params)
        if version not in STATELESS:
            raise _unsupported(version)
        takes_tasks = TASKS_EXTENSION in _object(capabilities.get("extensions"), "extensions")
        return request._replace(revision=STATELESS[version], takes_tasks=takes_tasks)

    def _lifecycle(self, request: RpcRequest, method: str, params: Json) -> DirectReply | None:
        if method == "initialize":
            asked = _text(params, "protocolVersion") if "protocolVersion" in params else Revision.NOV_2024.value
            self._agreed = WITH_HANDSHAKE.get(asked, max(WITH_HANDSHAKE.values()))
            result = {"protocolVersion": self._agreed.value, "capabilities": _OFFERED, "serverInfo": SERVER_INFO}
            return DirectReply(request.reply({**result, "instructions": catalog.INSTRUCTIONS}))
        if method in ("ping", "initialized") or (method == "shutdown" and not self._headers):
            return DirectReply(request.reply({}), last=method == "shutdown")
        return None


def _stateless_only(request: RpcRequest, method: str, params: Json) -> BusRequest | DirectReply | None:
    extensions: Json = {"extensions": {TASKS_EXTENSION: {}}}
    if method == "server/discover":
        result = {"supportedVersions": _versions(), "capabilities": {**_OFFERED, **extensions}}
        return DirectReply(request.cacheable({**result, "instructions": catalog.INSTRUCTIONS}, public=True))
    if method not in list(TaskMethod):
        return None
    if not request.takes_tasks:
        message = f"{method} needs the extension {TASKS_EXTENSION} in the request's capabilities."
        raise RpcError(Code.MISSING_CAPABILITY, message, {"requiredCapabilities": extensions})
    return BusRequest(request, TaskQuery(TaskMethod(method), _text(params, "taskId")))


def _in_every_revision(request: RpcRequest, method: str, params: Json) -> BusRequest | DirectReply:
    if method == "tools/call":
        return _tool_call(request, params)
    if method == "resources/read":
        return BusRequest(request, ResourceRead(_text(params, "uri")))
    if method == "tools/list":
        listed: Json = {"tools": listing(catalog.TOOLS.values())}
    elif method == "resources/list":
        listed = {"resources": catalog.RESOURCES}
    elif method == "resources/templates/list":
        listed = {"resourceTemplates": catalog.TEMPLATES}
    else:
        raise RpcError(Code.METHOD_NOT_FOUND, f"Method not found: {quoted(method)}.")
    if params.get("cursor"):
        raise RpcError(Code.INVALID_PARAMS, "Unknown cursor. Every list here is one page.")
    return DirectReply(request.cacheable(listed, public=True))


def _tool_call(request: RpcRequest, params: Json) -> BusRequest | DirectReply:
    name = _text(params, "name")
    if name not in catalog.TOOLS:
        raise RpcError(Code.INVALID_PARAMS, f"Unknown tool: {quoted(name)}. tools/list names them.")
    tool, given = catalog.TOOLS[name], _object(params.get("arguments"), "arguments")
    try:
        return BusRequest(request, ToolCall(*tool.chosen(given)))
    except RpcError as error:
        if not request.revision.shows_bad_arguments:
            raise
        return DirectReply(request.reply(request.tool_result(refusal(error.code, str(error)))))


def _invalid(request_id: Id | None, message: str) -> DirectReply:
    return DirectReply(RpcError(Code.INVALID_REQUEST, message).reply(request_id), 400)


def _versions() -> list[str]:
    return [*STATELESS, *reversed(WITH_HANDSHAKE)]


def _unsupported(version: str) -> RpcError:
    need = "needs the initialize handshake" if version in WITH_HANDSHAKE else "is not supported"
    data: Json = {"supported": _versions(), "requested": quoted(version)}
    return RpcError(Code.UNSUPPORTED_VERSION, f"Protocol version {quoted(version)} {need}.", data)


def _object(value: object, name: str) -> Json:
    if value is not None and not isinstance(value, dict):
        raise RpcError(Code.INVALID_PARAMS, f"{name} must be an object.")
    return value or {}


def _text(params: Json, name: str) -> str:
    if not isinstance(value := params.get(name), str):
        raise RpcError(Code.INVALID_PARAMS, f"{name} must be a string.")
    return value
