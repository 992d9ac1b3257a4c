"""What each client's settings need in order to start this server."""

from __future__ import annotations

import json
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import Enum

from trinity.mcp import bounds

NAME = "trinity"
# The longest wait, and time to start its task and to answer.
TIMEOUT_SECONDS = bounds.WAIT_SECONDS + 100
_FOR_US = ("TRINITY_HOME", "TRINITY_DB", "TRINITY_LITE_ALLOWED_ROOTS", "TRINITY_DISABLE_DISPATCH")


class Client(str, Enum):
    CLAUDE = "claude"
    CODEX = "codex"
    GEMINI = "gemini"
    QWEN = "qwen"
    OPENCODE = "opencode"


@dataclass(frozen=True)
class Launch:
    command: Sequence[str]
    env: Mapping[str, str]
    secrets: Sequence[str]  # the names of more variables that the server needs


@dataclass(frozen=True)
class Registration:
    file: str
    text: str
    shortcut: str = ""  # a command that does the same


def of(client: Client, launch: Launch) -> Registration:
    program, *args = launch.command
    # codex and gemini keep these from their servers, and the agents would have no key. Only names are written.
    withheld = launch.secrets
    if client is Client.CODEX:
        return Registration("~/.codex/config.toml", _toml(launch, withheld))
    timeout, env = TIMEOUT_SECONDS * 1000, dict(launch.env)
    if client is Client.OPENCODE:
        local = {"type": "local", "command": [program, *args], "environment": env, "timeout": timeout}
        return Registration("~/.config/opencode/opencode.json", _json({"mcp": {NAME: local}}))
    if client is Client.GEMINI:
        env.update({name: f"${name}" for name in withheld})
    server = {"command": program, "args": args, "env": env, "timeout": timeout}
    text = _json({"mcpServers": {NAME: server}})
    if client is Client.CLAUDE:
        shortcut = shlex.join(["claude", "mcp", "add-json", "-s", "user", NAME, json.dumps(server)])
        return Registration("~/.claude.json", text, shortcut)
    return Registration(f"~/.{client.value}/settings.json", text)


def _json(value: object) -> str:
    return json.dumps(value, indent=2, ensure_ascii=False)


def _toml(launch: Launch, withheld: Sequence[str]) -> str:
    def spelled(value: object) -> str:
        return json.dumps(value, ensure_ascii=False)  # TOML reads JSON's strings and arrays

    env = ", ".join(f"{name} = {spelled(value)}" for name, value in launch.env.items())
    return f"""\
[mcp_servers.{NAME}]
command = {spelled(launch.command[0])}
args = {spelled(launch.command[1:])}
env = {{{env}}}
env_vars = {spelled([name for name in (*_FOR_US, *withheld) if name not in launch.env])}
tool_timeout_sec = {TIMEOUT_SECONDS}
# Lets codex start agents, outside its sandbox, without asking. `codex exec` cannot dispatch without it.
default_tools_approval_mode = "approve"\
"""
