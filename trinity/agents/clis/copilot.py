"""GitHub Copilot CLI."""

from __future__ import annotations

import json
import os
import shlex
import uuid
from contextlib import suppress

from trinity.agents.clis import flags
from trinity.agents.clis.contract import Allows, Cli, Command, Meter, Turn
from trinity.agents.clis.event import Event
from trinity.agents.clis.messages import read_call, read_refusal
from trinity.agents.transcript import Transcript
from trinity.config import jsonfile, paths
from trinity.errors import ConfigError
from trinity.model import Access, Usage

_ALL = ("--allow-all", "--yolo")
_WIDENING = (*_ALL, "--allow-all-tools", "--allow-all-paths", "--allow-all-urls", "--trust-folder", "--autopilot")
_USAGE_FILE, _SESSION_FILE = "usage.json", "session"
_BEGAN = "has the prompt"
_STATUSES = {"authentication": 401, "authorization": 403, "quota": 402, "rate_limit": 429}
_SETTINGS = ("hooks", "enabledPlugins", "extraKnownMarketplaces")


def command(args: tuple[str, ...], turn: Turn) -> Command:
    args = flags.without(
        args,
        switches=("-s", "--silent", "--continue"),
        valued=("-p", "--prompt", "--output-format", "-r", "--resume", "--session-id", "-C", "--usage-output-file"),
    )
    args = flags.replaced(flags.replaced(args, turn.model, "--model"), turn.effort, "--reasoning-effort")
    # It names its session only as it exits, so a turn that is stopped could not be resumed.
    session = turn.session_id or str(uuid.uuid4())
    env, files = {}, {_USAGE_FILE: "", _SESSION_FILE: session}
    if turn.access is Access.READ:
        args = flags.without(
            args,
            switches=(*_WIDENING, "--disable-builtin-mcps"),
            valued=("--mode", "--plugin-dir", "--additional-mcp-config", "--enable-mcp-server"),
            lists=("--allow-tool", "--available-tools"),
        )
        args += ("--available-tools=view,grep,glob", "--disable-builtin-mcps", *_without_servers(turn))
        switches = (f"GITHUB_COPILOT_PROMPT_MODE_{each}" for each in ("REPO_HOOKS", "WORKSPACE_MCP", "EXTENSIONS"))
        env = dict.fromkeys(("COPILOT_ALLOW_ALL", *switches), "false")
    elif turn.access is Access.FULL:
        args = (*flags.without(args, switches=_ALL), "--allow-all")
    else:
        args += ("--allow-tool=write",)
    if turn.allow:
        # Its own rule names only a program, so `python3 t.py` would allow every script. A hook sees the whole line.
        hook = shlex.join([*paths.own_process("trinity.agents.allow_hook"), "copilot", *turn.allow])
        hooks = {"preToolUse": [{"type": "command", "matcher": "bash", "bash": hook}]}
        files["plugin.json"] = json.dumps({"name": "trinity-allow", "hooks": "hooks.json"})
        files["hooks.json"] = json.dumps({"version": 1, "hooks": hooks})
        args += ("--plugin-dir", turn.folder)
    # Without `-C` a session goes on in its first folder.
    args += ("-C", turn.cwd, "--output-format", "json", "--usage-output-file", os.path.join(turn.folder, _USAGE_FILE))
    return Command(
        (*args, f"--resume={session}" if turn.session_id else f"--session-id={session}"), turn.prompt, env, files
    )


def _without_servers(turn: Turn) -> list[str]:
    """copilot starts MCP servers even if their tools are hidden, and can only switch them off by name."""
    home = turn.env.get("COPILOT_HOME") or os.path.join(turn.env.get("HOME", "~"), ".copilot")
    own = (os.path.join(turn.cwd, name) for name in (".mcp.json", ".github/mcp.json"))
    names: list[str] = []
    for path in (os.path.join(home, "mcp-config.json"), *own):
        with suppress(ConfigError):
            servers = jsonfile.load(path).get("mcpServers")
            names += servers if isinstance(servers, dict) else ()
    return [f"--disable-mcp-server={name}" for name in dict.fromkeys(names) if name.isprintable()]


def read(event: Event, log: Transcript) -> bool:
    kind, data = event["type"].text, event["data"]
    subagent = event["agentId"] or data["parentToolCallId"]
    if kind == "user.message":
        log.notes.add(_BEGAN)
    elif kind == "assistant.message" and not subagent:
        log.says(data["content"].text)
    elif kind == "tool.execution_start":
        read_call(data["toolName"].text, data["arguments"], log, data["toolCallId"].text)
    elif kind == "tool.execution_complete":
        error = data["error"]
        if error["code"].text == "denied" or error["message"].text.endswith("' does not exist."):
            read_refusal(data["toolCallId"].text, "tool", log)
    elif kind == "session.error" and not subagent:
        log.fails(data["message"].text, data["statusCode"].count or _STATUSES.get(data["errorType"].text))
    elif kind == "result":
        log.session(event["sessionId"].text)
        if not event["exitCode"].count:
            log.succeeds()
        elif not log.problem:
            log.fails(f"exit code {event['exitCode'].count}")
        log.finished = True
    return kind == "result" or kind.startswith(("session.", "assistant.", "tool.", "user.", "model."))


def read_files(folder: str, log: Transcript) -> None:
    """Its events have no usage. It writes the session's totals to a file as it exits."""
    with suppress(ConfigError):
        if _BEGAN in log.notes and not log.session_id:
            log.session(jsonfile.read_text(os.path.join(folder, _SESSION_FILE)) or "")
        models = Event(jsonfile.load(os.path.join(folder, _USAGE_FILE)))["modelMetrics"].children
        keys = ("inputTokens", "outputTokens", "cacheReadTokens")
        used = [Usage._make((*(model["usage"][key].count for key in keys), None)) for model in models]
        log.session_usage = Usage.total(used, of_known=True)


CLI = Cli(
    "copilot",
    command,
    read,
    endpoints=("COPILOT_PROVIDER_BASE_URL",),
    # It would also take a name, or the start of an id.
    session_pattern=r"[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}",
    # copilot obeys these below any folder that it trusts, and has no switch for the hooks.
    project_files={
        ".github/hooks/*.json": (),
        ".github/extensions/**/*": (),
        ".github/lsp.json": (),
        ".github/mcp.json": (),
        ".github/agents/*.md": ("mcp-servers", "hooks"),
        ".github/copilot/settings*.json": _SETTINGS,
        ".claude/settings*.json": _SETTINGS,
        ".mcp.json": ("mcpServers",),
    },
    allows=Allows.EXACTLY,
    efforts="none|minimal|low|medium|high|xhigh|max",
    meter=Meter(tokens=True),
    read_files=read_files,
)
