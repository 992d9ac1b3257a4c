"""The settings that hold opencode to an access level. It has no sandbox, and runs any command unasked."""

from __future__ import annotations

import json
from contextlib import suppress

from trinity.agents.clis import instructions
from trinity.agents.clis.contract import Turn
from trinity.model import Access

READER = "trinity-read"
_CONTENT = "OPENCODE_CONFIG_CONTENT"
# An agent's own rules come last, so they beat the user's. This leaves read, grep, glob and list under the
# user's rules, which allowing them by name would not. The patterns catch the tools of servers and plugins.
_READ_ONLY = dict.fromkeys(("edit", "bash", "task", "*_*", "?????*"), "deny")


def environment(turn: Turn, allows_commands: bool) -> dict[str, str]:
    env = {}
    # Without this, a refusal ends the run before the model can answer.
    settings: dict[str, object] = {"experimental": {"continue_loop_on_deny": True}}
    if turn.access is Access.READ:
        settings["agent"] = {READER: {"mode": "primary", "permission": _READ_ONLY}}
    elif not allows_commands:
        # `tools` is the one layer below the user's own `permission`.
        settings["tools"] = {"bash": False}
    if not turn.obeys_project:
        env["OPENCODE_DISABLE_PROJECT_CONFIG"] = "1"
        settings["instructions"] = instructions.files(turn.cwd, "AGENTS.md") or instructions.files(
            turn.cwd, "CLAUDE.md"
        )
    inherited = None
    with suppress(ValueError):
        inherited = json.loads(turn.env.get(_CONTENT, ""))
    return {**env, _CONTENT: json.dumps(_merged(inherited, settings))}


def _merged(theirs: object, ours: object) -> object:
    if isinstance(theirs, dict) and isinstance(ours, dict):
        return {**theirs, **{key: _merged(theirs.get(key), value) for key, value in ours.items()}}
    return theirs + ours if isinstance(theirs, list) and isinstance(ours, list) else ours
