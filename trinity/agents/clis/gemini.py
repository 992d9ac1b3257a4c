"""Google's Gemini CLI."""

from __future__ import annotations

import json
import os
from contextlib import suppress

from trinity.agents.clis import flags
from trinity.agents.clis.contract import PLAIN_ID, Allows, Cli, Command, Meter, Turn
from trinity.agents.clis.event import Event
from trinity.agents.clis.messages import read_call, read_refusal
from trinity.agents.clis.project_files import STEERING_VARIABLES
from trinity.agents.transcript import Transcript
from trinity.config import jsonfile
from trinity.errors import ConfigError
from trinity.model import Access, Usage

_FILE = "policy.toml"
# An approval mode is not enough: the model can enter plan mode, and leaving it switches to yolo.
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
# The lowest priority, so that the user's own rules against a command still win.
_ALLOW = """
[[rule]]
toolName = "run_shell_command"
commandPrefix = {}
decision = "allow"
priority = 1
"""
_YOLO = ("-y", "--yolo")
# gemini calls these warnings, and then reports success.
_STOPS = ("Agent execution blocked", "Loop detected")
_VARIABLES = (
    *STEERING_VARIABLES,
    r"GEMINI_(?!API_KEY\b|MODEL\b)\w+",
    r"GOOGLE_(GEMINI|VERTEX|GENAI|EXTERNAL)_\w+",
    r"CODE_ASSIST_\w+",
)
_SETTINGS = (
    *("hooks", "mcpServers", "mcp", "tools", "policyPaths", "adminPolicyPaths", "security", "advanced"),
    *("agents", "experimental", "modelConfigs", "telemetry", "context.includeDirectories"),
)


def _policy_args(turn: Turn) -> tuple[str, ...]:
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


def command(args: tuple[str, ...], turn: Turn) -> Command:
    args = flags.without(
        args,
        switches=("--skip-trust",),
        valued=("-p", "--prompt", "-o", "--output-format", "-r", "--resume", "--session-id"),
    )
    if turn.access is not Access.EDIT:
        args = flags.without(args, switches=_YOLO, valued=("--approval-mode",))
    if turn.access is Access.READ:
        args = flags.without(args, lists=("--allowed-tools", "--policy", "--allowed-mcp-server-names"))
        # An empty list would allow every server.
        args += ("--approval-mode", "default", "--allowed-mcp-server-names", "trinity-allows-none")
    elif not flags.has(args, "--approval-mode", *_YOLO):
        args += ("--approval-mode", "yolo" if turn.access is Access.FULL else "auto_edit")
    args = flags.replaced(args, turn.model, "--model", "-m")
    files = {}
    if turn.access is not Access.FULL:
        files[_FILE] = _NO_ESCAPE + (_NO_WRITES if turn.access is Access.READ else "")
        files[_FILE] += _ALLOW.format(json.dumps(turn.allow, ensure_ascii=False)) if turn.allow else ""
        args += _policy_args(turn)
    # gemini loads its settings before it sees `--skip-trust`, so this decides whether the project's count.
    # It loads `.env` either way, which is why an untrusted project has to be refused.
    env = {"GEMINI_CLI_TRUST_WORKSPACE": "true" if turn.obeys_project else "false"}
    resume = ("--resume", turn.session_id) if turn.session_id else ()
    return Command((*args, "--skip-trust", "-o", "stream-json", *resume), turn.literal_prompt, env, files)


def read(event: Event, log: Transcript) -> bool:
    kind = event["type"].text
    if kind == "init":
        log.session(event["session_id"].text)
    elif kind == "message" and event["role"].text == "assistant":
        (log.says_more if event["delta"] else log.says)(event["content"].text)
    elif kind == "tool_use":
        read_call(event["tool_name"].text, event["parameters"], log, event["tool_id"].text)
    elif kind == "tool_result" and event["error"]["type"].text in ("tool_not_registered", "policy_violation"):
        read_refusal(event["tool_id"].text, event["tool_id"].text.partition("__")[0], log)
    elif kind == "tool_result" and event["error"]["type"].text == "stop_execution":
        log.stops(f"a hook stopped it: {event['error']['message'].text}")
    elif kind == "error" and (event["severity"].text != "warning" or event["message"].text.startswith(_STOPS)):
        log.stops(event["message"].text)
    elif kind == "result":
        stats = event["stats"]
        log.usage = Usage(stats["input_tokens"].count, stats["output_tokens"].count, stats["cached"].count)
        if event["status"].text == "error":
            log.fails(event["error"]["message"].text)
            log.finished = True
        else:
            log.succeeds()
    return kind in ("init", "message", "tool_use", "tool_result", "error", "result")


CLI = Cli(
    "gemini",
    command,
    read,
    endpoints=("GOOGLE_GEMINI_BASE_URL", "GOOGLE_VERTEX_BASE_URL", "CODE_ASSIST_ENDPOINT"),
    # A number or "latest" picks from a list that changes.
    session_pattern=rf"(?!\d+$|latest$){PLAIN_ID}",
    project_files={".gemini/settings.json": _SETTINGS, ".gemini/.env": _VARIABLES, ".env": _VARIABLES},
    allows=Allows.EXACTLY,
    meter=Meter(tokens=True),
)
