"""One turn with an agent: given each line that it prints, this says what to send to it and what to report."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple, Union

from trinity import __version__
from trinity.agents.acp.permissions import EDITS, AcpCall, Rights
from trinity.agents.clis.event import Event
from trinity.text import one_line

VERSION = 1
MOST_NUDGES = 3
_MOST_CALLS = 1000  # that are remembered, for a request that names only a call's id
_NUDGE = "That tool call was refused, and nobody can allow it now. Go on without it, and give your answer."
_AUTH_REQUIRED, _NO_SUCH_METHOD = -32000, -32601


class Said(str, Enum):
    """The types of the events that the client prints."""

    SESSION = "acp.session"
    TEXT = "acp.text"
    TOOL = "acp.tool"
    REFUSED = "acp.refused"
    COST = "acp.cost"
    ERROR = "acp.error"
    END = "acp.end"


class Send(NamedTuple):
    line: bytes


class Tell(NamedTuple):
    line: bytes


Action = Union[Send, Tell]
_Handler = Callable[[Event], Iterator[Action]]


@dataclass(frozen=True)
class AcpTurn:
    prompt: str
    rights: Rights
    session_id: str | None = None
    model: str | None = None
    effort: str | None = None


def _send(**message: object) -> Send:
    return Send(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")


def _tell(said: Said, **fields: object) -> Tell:
    return Tell(json.dumps({"type": said.value, **fields}).encode() + b"\n")


class AcpSession:
    """It has one request open at a time."""

    def __init__(self, turn: AcpTurn) -> None:
        self.greeted = self.ended = self.failed = False
        self._turn = turn
        self._session_id = ""
        self._request_id = 0
        self._open: tuple[str, _Handler] | None = None
        self._calls: dict[str, AcpCall] = {}
        self._just_refused = self._cancelled = False
        self._nudges = 0
        self._agent_name = self._last_text = ""

    def start(self) -> Iterator[Action]:
        info = {"name": "trinity", "version": __version__}
        yield self._ask("initialize", self._greeted, protocolVersion=VERSION, clientCapabilities={}, clientInfo=info)

    def receive(self, line: bytes) -> Iterator[Action]:
        """A line that is no message is passed over, since agents print banners and logs."""
        try:
            message = Event(json.loads(line.decode("utf-8-sig", "replace")))
        except (ValueError, RecursionError):
            return
        method, message_id = message["method"].text, message["id"].value
        if self.ended:
            return
        if method and isinstance(message_id, (int, str)):
            yield from self._answer(message_id, method, message["params"])
        elif method == "session/update" and self._is_prompting:  # before that, it replays the earlier turns
            yield from self._update(message["params"])
        elif not method and self._open and type(message_id) is int and message_id == self._request_id:
            (asked, handle), self._open = self._open, None
            yield from self._refused(asked, message["error"]) if message["error"] else handle(message["result"])

    def cancel(self) -> Iterator[Action]:
        if self._is_prompting and not self._cancelled:
            self._cancelled = True
            yield _send(method="session/cancel", params={"sessionId": self._session_id})
        elif not self._cancelled:
            yield from self.fail("it was stopped before its turn began.")

    def fail(self, message: str, status: int | None = None) -> Iterator[Action]:
        if not self.ended:
            self.ended = self.failed = True
            yield _tell(Said.ERROR, message=message, status=status)

    @property
    def _is_prompting(self) -> bool:
        return self._open is not None and self._open[0] == "session/prompt"

    def _ask(self, method: str, handle: _Handler, **params: object) -> Send:
        self._request_id += 1
        self._open = method, handle
        return _send(id=self._request_id, method=method, params=params)

    def _refused(self, method: str, error: Event) -> Iterator[Action]:
        detail = error["data"].text or error["data"]["details"].text or error["data"]["message"].text
        message, code = one_line(f"{error['message'].text} {detail}", 1000), error["code"].value
        needs_login = code == _AUTH_REQUIRED and method != "session/prompt"
        status = 401 if needs_login else error["code"].count
        yield from self.fail(message if method == "session/prompt" else f"it refused {method}: {message}", status)

    def _greeted(self, result: Event) -> Iterator[Action]:
        self.greeted, able, earlier = True, result["agentCapabilities"], self._turn.session_id
        self._agent_name = result["agentInfo"]["name"].text.lower()
        where = {"cwd": self._turn.rights.cwd, "mcpServers": []}
        if result["protocolVersion"].count != VERSION:
            theirs = one_line(str(result["protocolVersion"].value), 20)
            yield from self.fail(f"it speaks version {theirs} of ACP, and Trinity speaks version {VERSION}.")
        elif not earlier:
            yield self._ask("session/new", self._opened, **where)
        elif able["sessionCapabilities"]["resume"].value is not None:
            yield self._ask("session/resume", self._opened, sessionId=earlier, **where)
        elif able["loadSession"]:
            yield self._ask("session/load", self._opened, sessionId=earlier, **where)
        else:
            yield from self.fail("it cannot load a session.")

    def _opened(self, result: Event) -> Iterator[Action]:
        self._session_id = self._turn.session_id or result["sessionId"].text
        if not self._session_id:
            yield from self.fail("it gave no session.")
            return
        yield _tell(Said.SESSION, id=self._session_id)
        model, session = self._turn.model, self._session_id
        if not model:
            yield from self._set_effort(result)
        elif option := _option(result, "model"):
            yield self._set(option, model, self._set_effort)
        else:
            yield self._ask("session/set_model", lambda _: self._set_effort(result), sessionId=session, modelId=model)

    def _set_effort(self, settings: Event) -> Iterator[Action]:
        if not self._turn.effort:
            yield from self._begin(settings)
        elif option := _option(settings, "thought_level"):
            yield self._set(option, self._turn.effort, self._begin)
        else:
            yield from self.fail("it offers no setting for effort. Leave out --effort.")

    def _set(self, option: str, value: str, then: _Handler) -> Send:
        return self._ask("session/set_config_option", then, sessionId=self._session_id, configId=option, value=value)

    def _begin(self, _: Event) -> Iterator[Action]:
        text = self._turn.prompt
        yield self._prompt("\n" + text if text.startswith("/") else text)  # which it would take for a command

    def _prompt(self, text: str) -> Send:
        prompt = [{"type": "text", "text": text}]
        return self._ask("session/prompt", self._answered, sessionId=self._session_id, prompt=prompt)

    def _answered(self, result: Event) -> Iterator[Action]:
        """Most agents end their turn at a refusal, where a headless CLI would go on."""
        reason = result["stopReason"].text
        stopped_by_us = self._just_refused and reason in ("end_turn", "cancelled") and not self._cancelled
        if "copilot" in self._agent_name and self._last_text.startswith("Error: "):  # how it reports a failed request
            yield from self.fail(one_line(self._last_text, 1000))
        elif stopped_by_us and self._nudges < MOST_NUDGES:
            self._just_refused, self._nudges = False, self._nudges + 1
            yield self._prompt(_NUDGE)
        else:
            self.ended = True
            yield _tell(Said.END, reason="cancelled" if self._cancelled else reason, usage=result["usage"].value)

    def _update(self, params: Event) -> Iterator[Action]:
        update = params["update"]
        kind = update["sessionUpdate"].text if params["sessionId"].text == self._session_id else ""
        if kind == "agent_message_chunk" and (text := update["content"]["text"].text):
            self._just_refused = self._just_refused and not text.strip()
            self._last_text = text
            yield _tell(Said.TEXT, text=text)
        elif kind in ("tool_call", "tool_call_update"):
            known = self._calls.get(update["toolCallId"].text)
            call = self._noted(update)
            if known is None or (call.kind in EDITS and call.paths != known.paths):
                yield _about(Said.TOOL, call)
        elif kind == "usage_update" and update["cost"]["currency"].text == "USD":
            yield _tell(Said.COST, usd=update["cost"]["amount"].amount)

    def _noted(self, update: Event) -> AcpCall:
        key = update["toolCallId"].text
        call = self._calls[key] = self._calls.pop(key, AcpCall()).updated(update)
        if len(self._calls) > _MOST_CALLS:
            del self._calls[next(iter(self._calls))]
        return call

    def _answer(self, request_id: int | str, method: str, params: Event) -> Iterator[Action]:
        if method != "session/request_permission":
            yield _send(id=request_id, error={"code": _NO_SUCH_METHOD, "message": "Method not found"})
            return
        call = self._noted(params["toolCall"])
        options = {each["kind"].text: each["optionId"].value for each in params["options"].children}
        # "Always" would outlast the task, in the agent's own settings.
        permitted = "allow_once" in options and self._turn.rights.permit(call)
        chosen = None if self._cancelled else options.get("allow_once" if permitted else "reject_once")
        selected = {"outcome": "selected", "optionId": chosen}
        self._just_refused = not permitted
        yield _about(Said.TOOL, call)
        if not permitted:
            yield _about(Said.REFUSED, call)
        yield _send(id=request_id, result={"outcome": {"outcome": "cancelled"} if chosen is None else selected})


def _about(said: Said, call: AcpCall) -> Tell:
    written = call.paths if call.kind in EDITS else ()
    subject = one_line(call.command or ", ".join(call.paths) or call.title, 100)
    return _tell(
        said, tool=one_line(call.kind or "tool", 40), subject=subject, command=call.command_line, paths=written
    )


def _option(settings: Event, category: str) -> str | None:
    """The id of the session's setting of that category."""
    found = (
        each for each in settings["configOptions"].children if category in (each["category"].text, each["id"].text)
    )
    return next((each["id"].text for each in found), None)
