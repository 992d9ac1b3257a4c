"""The policy file that holds gemini to an access level."""

from __future__ import annotations

import os
from contextlib import suppress

from trinity import jsonfile
from trinity.agents.clis.contract import Turn
from trinity.agents.clis.event import Event
from trinity.errors import ConfigError
from trinity.model import Access

_FILE = "policy.toml"
# No approval mode holds alone: the model can enter plan mode, and leaving it switches to yolo.
_NO_ESCAPE = """\
[[rule]]
toolName = ["enter_plan_mode", "exit_plan_mode"]
decision = "deny"
priority = 999
"""
# These outrank whatever the user's settings allow.
_NO_WRITES = """
[[rule]]
toolName = ["write_file", "replace", "run_shell_command"]
decision = "deny"
priority = 999

[[rule]]
toolName = "*"
mcpName = "*"
decision = "deny"
priority = 999
"""


def files(access: Access) -> dict[str, str]:
    return {_FILE: _NO_ESCAPE + (_NO_WRITES if access is Access.READ else "")}


def args(turn: Turn) -> tuple[str, ...]:
    """`--policy` replaces the user's own policies, so they are named again. Ours is first, to win a tie."""
    path = os.path.join(turn.folder, _FILE)
    if "," in path:  # gemini would split it there, and run without the policy
        raise OSError(f"gemini cannot read {path}. Set TRINITY_HOME to a path with no comma.")
    home = os.path.join(turn.env.get("GEMINI_CLI_HOME") or turn.env.get("HOME", "~"), ".gemini")
    own = []
    with suppress(ConfigError):
        settings = Event(jsonfile.load(os.path.join(home, "settings.json")))
        own = [each.text for each in settings["policyPaths"].children if each.text]
    return ("--policy", ",".join([path, *(own or [os.path.join(home, "policies")])]))
