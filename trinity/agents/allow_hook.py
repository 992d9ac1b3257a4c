"""The hook that copilot and qwen run before each shell command. Its arguments are the CLI and the allowed commands."""

import json
import sys

from trinity.agents import allowing
from trinity.agents.clis.event import Event

_WHY = "Run it as plain words: with no variable, substitution or redirection."


def main() -> None:
    cli, *allowed = sys.argv[1:]
    print(json.dumps(decide(cli, allowed, Event(json.load(sys.stdin.buffer)))))


def decide(cli: str, allowed: list[str], call: Event) -> object:
    """An empty decision leaves the call to the CLI's own rules."""
    if cli == "qwen":  # whose rules have let the call through already
        denial = {"hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionDecisionReason": _WHY}
        return {} if allowing.is_plain(allowed, call["tool_input"]["command"].text) else {"hookSpecificOutput": denial}
    return {"permissionDecision": "allow"} if allowing.permits(allowed, call["toolArgs"]["command"].text) else {}
