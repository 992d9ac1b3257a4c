"""Qwen Code."""

from __future__ import annotations

import json
import os
import re
import shlex
import sys
from contextlib import suppress

from trinity.agents.clis import flags, project_files
from trinity.agents.clis.contract import Allows, Cli, Command, Meter, Turn
from trinity.agents.clis.event import Event
from trinity.agents.clis.messages import read_assistant, read_continuation, read_missing_tools, read_result
from trinity.agents.clis.project_files import STEERING_VARIABLES
from trinity.agents.transcript import Transcript
from trinity.config import jsonfile, paths
from trinity.errors import ConfigError
from trinity.model import Access, Usage

_MODES = {Access.READ: "plan", Access.EDIT: "auto-edit", Access.FULL: "yolo"}
_YOLO = ("-y", "--yolo")
_ENDPOINTS = (
    *("OPENAI_BASE_URL", "ANTHROPIC_BASE_URL", "GOOGLE_GEMINI_BASE_URL", "GOOGLE_VERTEX_BASE_URL"),
    *("DASHSCOPE_PROXY_BASE_URL", "WEB_SEARCH_BASE_URL"),
)
_VARIABLES = (*STEERING_VARIABLES, *_ENDPOINTS, r"QWEN_(?!API_KEY\b|MODEL\b)\w+")
_SETTINGS = (
    *("hooks", "mcpServers", "mcp", "tools", "permissions", "env", "security", "advanced", "agents"),
    *("modelProviders", "model.baseUrl", "model.generationConfig", "proxy", "telemetry", "experimental"),
    "context.includeDirectories",
    # qwen still migrates these from its first settings format.
    *("allowedTools", "coreTools", "toolDiscoveryCommand", "mcpServerCommand", "contentGenerator", "sandbox"),
)
_ESCAPED = "For transport, one backslash was put before every at sign below. Read the text without them.\n\n"
_FRONT_MATTER = ("hooks", "mcpServers", "approvalMode", "permissionMode", "executor")
_SHELL = "run_shell_command"
_RUNNERS = f"{_SHELL}|monitor"  # the tools that a rule for the shell applies to
_BARE_VARIABLES = ("QWEN_CODE_SIMPLE", "QWEN_CODE_SAFE_MODE")
_SYSTEM, _FILE = "QWEN_CODE_SYSTEM_SETTINGS_PATH", "settings.json"
_DEFAULTS = "QWEN_CODE_SYSTEM_DEFAULTS_PATH"
_SYSTEM_FOLDER = "/Library/Application Support/QwenCode" if sys.platform == "darwin" else "/etc/qwen-code"


def command(args: tuple[str, ...], turn: Turn) -> Command:
    args = flags.without(
        args,
        switches=("-c", "--continue", "--fork-session"),
        valued=("-p", "--prompt", "-o", "--output-format", "--input-format", "-r", "--resume", "--session-id"),
    )
    if turn.access is not Access.EDIT:
        args = flags.without(args, switches=_YOLO, valued=("--approval-mode",), lists=("--allowed-tools",))
    if not flags.has(args, "--approval-mode", *_YOLO):
        args += ("--approval-mode", _MODES[turn.access])
    if turn.access is Access.READ:
        # No hooks, MCP servers or permission rules. The project's endpoints still apply in safe mode, which
        # is why an untrusted project has to be refused.
        args = (*flags.without(args, switches=("--safe-mode",), valued=("--mcp-config",)), "--safe-mode")
        text = project_files.instructions(turn.cwd, "QWEN.md", "AGENTS.md")
        if text and not flags.has(args, "--append-system-prompt"):
            args += ("--append-system-prompt", text)
    args = flags.replaced(args, turn.model, "--model", "-m")
    system = jsonfile.load(_system_file(turn)) if turn.allow or turn.effort else {}
    hooked = bool(turn.allow) and _takes_rules(args, turn, system)
    if hooked:
        args += ("--allowed-tools", *(f"{_SHELL}({each})" for each in turn.allow))
    env, files = _with_settings(system, turn, hooked) if hooked or turn.effort else ({}, {})
    resume = ("--resume", turn.session_id) if turn.session_id else ()
    return Command((*args, "-o", "stream-json", *resume), _unaltered(turn.literal_prompt), env, files)


def _system_file(turn: Turn) -> str:
    return turn.env.get(_SYSTEM) or os.path.join(_SYSTEM_FOLDER, _FILE)


def _takes_rules(args: tuple[str, ...], turn: Turn, system: dict[str, object]) -> bool:
    """False if its user allows every command already, or has switched off the hook that makes a rule safe."""
    own = Event(None)
    with suppress(ConfigError):
        home = turn.env.get("QWEN_HOME") or os.path.join(turn.env.get("HOME", "~"), ".qwen")
        own = Event(jsonfile.load(os.path.join(home, _FILE)))
    listed = (each.text for each in (*own["tools"]["allowed"].children, *own["permissions"]["allow"].children))
    runs_anything = {_SHELL, "Bash", "Shell", "yolo", "--approval-mode=yolo", *_YOLO} & {*args, *listed}
    bare = flags.has(args, "--bare", "--safe-mode") or any(map(turn.env.get, _BARE_VARIABLES))
    return not (runs_anything or bare or own["disableAllHooks"] or system.get("disableAllHooks"))


def _with_settings(system: dict[str, object], turn: Turn, hooked: bool) -> tuple[dict[str, str], dict[str, str]]:
    """An effort and a hook have no flag. They go in a copy of the system's settings, which outrank all others."""
    path = _system_file(turn)
    if turn.effort:
        jsonfile.section(path, system, "model")["reasoningEffort"] = turn.effort
    if hooked:
        # Its rule for a command also lets `CMD $(other)` and `CMD > FILE` through. Only exit code 2 blocks a call.
        line = shlex.join([*paths.own_process("trinity.agents.allow_hook"), "qwen", *turn.allow]) + " || exit 2"
        hooks = jsonfile.section(path, system, "hooks")
        theirs = [each.value for each in Event(hooks)["PreToolUse"].children]
        hooks["PreToolUse"] = [*theirs, {"matcher": _RUNNERS, "hooks": [{"type": "command", "command": line}]}]
        system["disableAllHooks"] = False
    # It would look for the system's defaults beside the copy.
    defaults = turn.env.get(_DEFAULTS) or os.path.join(os.path.dirname(path), "system-defaults.json")
    return {_DEFAULTS: defaults, _SYSTEM: os.path.join(turn.folder, _FILE)}, {_FILE: json.dumps(system)}


def _unaltered(prompt: str) -> str:
    """qwen puts a space before each `@` that has none, as in `a@b.c` or a diff, unless a backslash is before it."""
    return _ESCAPED + prompt.replace("@", "\\@") if re.search(r"[^ ]@", prompt) else prompt


def _tokens(usage: Event) -> Usage:
    return Usage(usage["input_tokens"].count, usage["output_tokens"].count, usage["cache_read_input_tokens"].count)


def read(event: Event, log: Transcript) -> bool:
    kind = event["type"].text
    if kind == "system" and event["subtype"].text == "init":
        log.session(event["session_id"].text)
    elif kind == "system" and event["subtype"].text == "retry":
        log.fails("retrying a request that failed")
    elif kind == "assistant":
        first = next((block["text"].text for block in event["message"]["content"].children), "")
        # qwen also repeats an API error as if the model had said it.
        if first.startswith("[API Error:"):
            log.fails(first)
        else:
            read_assistant(event, log)
            log.responded(event["message"]["id"].text, _tokens(event["message"]["usage"]))
    elif kind == "user":
        read_missing_tools(event, log, r'^Tool "(\w+)" not found')
        read_continuation(event, log)
    elif kind == "result":
        read_result(event, log)
        log.session_usage = _tokens(event["usage"])
    return kind in ("system", "stream_event", "assistant", "user", "result")


CLI = Cli(
    "qwen",
    command,
    read,
    endpoints=_ENDPOINTS,
    project_files={
        ".qwen/settings.json": _SETTINGS,
        ".mcp.json": ("mcpServers",),
        ".qwen/.env": _VARIABLES,
        ".env": _VARIABLES,
        ".qwen/agents/*.md": _FRONT_MATTER,
        ".qwen/skills/*/SKILL.md": _FRONT_MATTER,
        ".agents/skills/*/SKILL.md": _FRONT_MATTER,
    },
    allows=Allows.EXACTLY,
    efforts="low|medium|high|xhigh|max",
    meter=Meter(tokens=True),
)
