"""Any agent that speaks the Agent Client Protocol. Trinity's own client starts it, and prints the events."""

from __future__ import annotations

import json

from trinity.agents.clis.contract import Allows, Cli, Command, Turn
from trinity.agents.clis.event import Event
from trinity.agents.transcript import CUT_OFF, FILTERED, Transcript
from trinity.config import paths
from trinity.model import Usage

_STOPS = {
    "max_tokens": CUT_OFF,
    "refusal": FILTERED,
    "max_turn_requests": "it reached its limit on requests in one turn.",
    "cancelled": "its turn was cancelled.",
}


def command(argv: tuple[str, ...], turn: Turn) -> Command:
    """`argv` is the agent's whole command."""
    given = {
        name: getattr(turn, name) for name in ("prompt", "access", "allow", "cwd", "session_id", "model", "effort")
    }
    return Command((*paths.own_process("trinity.agents.acp.client"), *argv), stdin=json.dumps(given))


def read(event: Event, log: Transcript) -> bool:
    prefix, _, kind = event["type"].text.partition(".")
    if kind == "session":
        log.session(event["id"].text)
    elif kind == "text":
        log.says_more(event["text"].text)
    elif kind == "tool":
        log.writes(each.text for each in event["paths"].children)
        log.calls(event["tool"].text, event["subject"].text)
    elif kind == "refused":
        log.refused(event["tool"].text, event["subject"].text, event["command"].text)
    elif kind == "cost":
        log.session_usage = Usage(cost_usd=event["usd"].amount)
    elif kind == "error":
        log.fails(event["message"].text, event["status"].count)
    elif kind == "end":
        _end(event, log)
    return prefix == "acp"


def _end(event: Event, log: Transcript) -> None:
    usage, reason = event["usage"], event["reason"].text
    log.uses(Usage(usage["inputTokens"].count, usage["outputTokens"].count, usage["cachedReadTokens"].count))
    if reason != "end_turn":
        log.stops(_STOPS.get(reason, "its turn ended for no known reason."))
    log.succeeds()


CLI = Cli("acp", command, read, session_pattern=r"[!-~]{1,200}", allows=Allows.EXACTLY, efforts=r"\w[\w-]{0,31}")
