"""Qwen Code."""

from __future__ import annotations

import re

from trinity.agents.clis import flags, project_files
from trinity.agents.clis.contract import Cli, Command, Turn
from trinity.agents.clis.event import Event
from trinity.agents.clis.messages import read_assistant, read_continuation, read_missing_tools, read_result
from trinity.agents.clis.project_files import STEERING_VARIABLES
from trinity.agents.transcript import Transcript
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
    resume = ("--resume", turn.session_id) if turn.session_id else ()
    return Command((*args, "-o", "stream-json", *resume), stdin=_unaltered(turn.literal_prompt))


def _unaltered(prompt: str) -> str:
    """qwen puts a space before each `@` that has none, as in `a@b.c` or a diff, unless a backslash is before it."""
    return _ESCAPED + prompt.replace("@", "\\@") if re.search(r"[^ ]@", prompt) else prompt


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
    elif kind == "user":
        read_missing_tools(event, log, r'^Tool "(\w+)" not found')
        read_continuation(event, log)
    elif kind == "result":
        read_result(event, log)
        usage = event["usage"]
        log.session_usage = Usage(
            usage["input_tokens"].count, usage["output_tokens"].count, usage["cache_read_input_tokens"].count
        )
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
)
