"""The settings that hold opencode to an access level. It has no sandbox, and runs any command unasked."""

from __future__ import annotations

import json
import os
from contextlib import suppress

from trinity import jsonfile
from trinity.agents.clis import instructions
from trinity.agents.clis.contract import Turn
from trinity.agents.clis.event import Event
from trinity.errors import ConfigError
from trinity.model import Access

READER = "trinity-read"
NO_PROJECT = {"OPENCODE_DISABLE_PROJECT_CONFIG": "1"}
_CONTENT = "OPENCODE_CONFIG_CONTENT"
_FILE_VARIABLE, _FILE = "OPENCODE_CONFIG", "opencode.json"
# An agent's own rules come last, so they beat the user's. This leaves read, grep, glob and list under the
# user's rules, which allowing them by name would not. The patterns catch the tools of servers and plugins.
_READ_ONLY = dict.fromkeys(("edit", "bash", "task", "*_*", "?????*"), "deny")
# Unasked, version 2 also reads and writes outside its folder.
_EDIT_ONLY = {"bash": False, "external_directory": False}


def settings(turn: Turn, allows_commands: bool) -> tuple[dict[str, str], dict[str, str]]:
    """The variables for a turn, and the files that they name."""
    env: dict[str, str] = {}
    files = {}
    # Without this, a refusal ends the run before the model can answer.
    ours: dict[str, object] = {"experimental": {"continue_loop_on_deny": True}}
    if turn.access is Access.READ:
        ours["agent"] = {READER: {"mode": "primary", "permission": _READ_ONLY}}
    elif not allows_commands and turn.version == 1:
        # `tools` is the one layer below the user's own `permission`.
        ours["tools"] = {"bash": False}
    elif not allows_commands:
        # That plugin's tools move the session to another folder, and remove worktrees by force.
        ours["plugins"] = ["-opencode.tools"]
        if turn.env.get(_FILE_VARIABLE):
            ours["tools"] = _EDIT_ONLY
        else:
            # This file outranks the user's, so their rules are repeated after ours. A project's come later.
            theirs = _users_settings(turn)
            rules = {key: theirs[key].value for key in ("permission", "permissions") if theirs[key]}
            files[_FILE] = json.dumps({"tools": _EDIT_ONLY, **rules})
            env[_FILE_VARIABLE] = os.path.join(turn.folder, _FILE)
    if not turn.obeys_project:
        env.update(NO_PROJECT)
        ours["instructions"] = instructions.files(turn.cwd, "AGENTS.md") or instructions.files(turn.cwd, "CLAUDE.md")
    inherited = None
    with suppress(ValueError):
        inherited = json.loads(turn.env.get(_CONTENT, ""))
    return {**env, _CONTENT: json.dumps(_merged(inherited, ours))}, files


def default_agent(turn: Turn) -> str:
    return _users_settings(turn)["default_agent"].text or "build"


def _users_settings(turn: Turn) -> Event:
    """Empty unless they are plain JSON."""
    base = turn.env.get("XDG_CONFIG_HOME") or os.path.join(turn.env.get("HOME", "~"), ".config")
    folder = turn.env.get("OPENCODE_CONFIG_DIR") or os.path.join(base, "opencode")
    with suppress(ConfigError):
        return Event(_merged(*(jsonfile.load(os.path.join(folder, name)) for name in (_FILE, _FILE + "c"))))
    return Event(None)


def _merged(theirs: object, ours: object) -> object:
    if isinstance(theirs, dict) and isinstance(ours, dict):
        return {**theirs, **{key: _merged(theirs.get(key), value) for key, value in ours.items()}}
    return theirs + ours if isinstance(theirs, list) and isinstance(ours, list) else ours
