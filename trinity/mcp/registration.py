"""What a client's settings need in order to start this server: its command, and the variables that agents need."""

from __future__ import annotations

import json
import os
import re
import shlex
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum

from trinity.agents import cli_string
from trinity.mcp import bounds

NAME = "trinity"
# The longest wait, and time to start its task and to answer.
TIMEOUT_SECONDS = bounds.WAIT_SECONDS + 100
_FOR_US = ("TRINITY_HOME", "TRINITY_DB", "TRINITY_LITE_ALLOWED_ROOTS", "TRINITY_DISABLE_DISPATCH")
# Variables that agents need to be found and to log in. These hold no secret, so their values may be printed.
_SETTINGS = r"""(?x)
    (?i:(https?|all|no)_proxy) | NODE_EXTRA_CA_CERTS | SSL_CERT_(FILE|DIR) | (REQUESTS|CURL|AWS)_CA_BUNDLE
  | XDG_(CONFIG|DATA|STATE|CACHE)_HOME | CLAUDE_CONFIG_DIR | (CODEX|GEMINI_CLI|QWEN|HERMES)_HOME
  | OPENCODE_CONFIG(_DIR)? | CLAUDE_CODE_(USE_(BEDROCK|VERTEX|FOUNDRY)|SKIP_\w+_AUTH)
  | CLOUD_ML_REGION | VERTEX_REGION_\w+ | CLOUDSDK_CONFIG
  | AWS_((DEFAULT_)?(PROFILE|REGION)|ROLE_ARN|\w+_FILE) | GCLOUD_PROJECT | ANTHROPIC_VERTEX_PROJECT_ID
  | GOOGLE_(APPLICATION_CREDENTIALS|CLOUD_(PROJECT(_ID)?|LOCATION|QUOTA_PROJECT)|GENAI_USE_\w+)
  | (ANTHROPIC|OPENAI|GEMINI|GOOGLE|QWEN)(_\w+)?_(BASE_URL|MODEL) | TRINITY_(CLAUDE_CODE_\w+|LEASE_SECONDS)
"""
# These may hold a secret, so only their names are printed.
_CREDENTIALS = r"""(?x)
    (ANTHROPIC|AWS|AZURE|CLOUDSDK|GOOGLE|OPENAI)_\w+ | CLAUDE_CODE_(OAUTH|CLIENT)_\w+ | \w+_API_KEY
  | (CODEX|GEMINI|DASHSCOPE|FACTORY|DEEPSEEK|OPENROUTER)(_\w+)?_(KEY|TOKEN|URL|MODEL)
"""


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
    # codex and gemini keep the secrets from their servers, and the agents would have no key. Only names are written.
    if client is Client.CODEX:
        return Registration("~/.codex/config.toml", _toml(launch))
    timeout, env = TIMEOUT_SECONDS * 1000, dict(launch.env)
    if client is Client.OPENCODE:
        local = {"type": "local", "command": [program, *args], "environment": env, "timeout": timeout}
        return Registration("~/.config/opencode/opencode.json", _json({"mcp": {NAME: local}}))
    if client is Client.GEMINI:
        env.update({name: f"${name}" for name in launch.secrets})
    server = {"command": program, "args": args, "env": env, "timeout": timeout}
    text = _json({"mcpServers": {NAME: server}})
    if client is Client.CLAUDE:
        shortcut = shlex.join(["claude", "mcp", "add-json", "-s", "user", NAME, json.dumps(server)])
        return Registration("~/.claude.json", text, shortcut)
    return Registration(f"~/.{client.value}/settings.json", text)


def _json(value: object) -> str:
    return json.dumps(value, indent=2, ensure_ascii=False)


def _toml(launch: Launch) -> str:
    def spelled(value: object) -> str:
        return json.dumps(value, ensure_ascii=False)  # TOML reads JSON's strings and arrays

    env = ", ".join(f"{name} = {spelled(value)}" for name, value in launch.env.items())
    return f"""\
[mcp_servers.{NAME}]
command = {spelled(launch.command[0])}
args = {spelled(launch.command[1:])}
env = {{{env}}}
env_vars = {spelled([name for name in (*_FOR_US, *launch.secrets) if name not in launch.env])}
tool_timeout_sec = {TIMEOUT_SECONDS}
# Lets codex start agents, outside its sandbox, without asking. `codex exec` cannot dispatch without it.
default_tools_approval_mode = "approve"\
"""


def settings(environment: Mapping[str, str]) -> dict[str, str]:
    """The variables that can be written out, in a form that holds in any folder."""
    folders = [folder for folder in environment.get("PATH", "").split(os.pathsep) if os.path.isabs(folder)]
    found = {"PATH": os.pathsep.join(dict.fromkeys(folders))} if folders else {}
    for name, value in sorted(environment.items()):
        if value and re.fullmatch(_SETTINGS, name):
            if re.search("_(HOME|DIR|FILE|CONFIG|CERTS|BUNDLE|CREDENTIALS)$", name):
                found.update({name: os.path.abspath(value)} if os.path.isabs(value) or os.path.exists(value) else {})
            elif not re.search("[@?]", value) and cli_string.masked(f"A={value}") == f"A={value}":
                found[name] = value
    return found


def secrets(environment: Mapping[str, str], configured: Iterable[str]) -> list[str]:
    """The names of the other variables that agents need, with those that the `configured` texts refer to."""
    named = {name for text in configured for name in cli_string.variables(text)} - {"HOME", "PWD"}
    named.update(name for name in environment for known in (_SETTINGS, _CREDENTIALS) if re.fullmatch(known, name))
    return sorted((named & environment.keys()) - settings(environment).keys())
