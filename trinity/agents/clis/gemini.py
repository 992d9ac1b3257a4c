"""Google's Gemini CLI."""

from __future__ import annotations

import os

from trinity.agents.clis import flags
from trinity.agents.clis.contract import PLAIN_ID, Cli, Command, Turn
from trinity.agents.clis.event import Event
from trinity.agents.transcript import Transcript
from trinity.model import Access, Usage

_POLICY_FILE = "read-only.toml"
# No approval mode holds alone: the model can enter plan mode, and leaving it switches to yolo.
_POLICY = """\
[[rule]]
toolName = ["enter_plan_mode", "exit_plan_mode"]
decision = "deny"
priority = 999
"""
_YOLO = ("-y", "--yolo")


def command(args: tuple[str, ...], turn: Turn) -> Command:
    args = flags.without(
        args,
        switches=("--skip-trust",),
        valued=("-p", "--prompt", "-o", "--output-format", "-r", "--resume", "--session-id"),
    )
    files = {}
    if turn.access is not Access.EDIT:
        args = flags.without(args, switches=_YOLO, valued=("--approval-mode",))
    if turn.access is Access.READ:
        args = flags.without(args, lists=("--allowed-tools", "--policy"))
        args += ("--approval-mode", "default", "--policy", os.path.join(turn.folder, _POLICY_FILE))
        files = {_POLICY_FILE: _POLICY}
    elif not flags.has(args, "--approval-mode", *_YOLO):
        args += ("--approval-mode", "yolo" if turn.access is Access.FULL else "auto_edit")
    resume = ("--resume", turn.session_id) if turn.session_id else ()
    return Command((*args, "--skip-trust", "-o", "stream-json", *resume), stdin=turn.prompt, files=files)


def read(event: Event, log: Transcript) -> bool:
    kind = event["type"].text
    if kind == "init":
        log.session(event["session_id"].text)
    elif kind == "message" and event["role"].text == "assistant":
        (log.says_more if event["delta"] else log.says)(event["content"].text)
    elif kind == "tool_use":
        log.calls(event["tool_name"].text, event["parameters"].subject)
    elif kind == "tool_result" and event["error"]["type"].text in ("tool_not_registered", "policy_violation"):
        log.refused(event["tool_id"].text.partition("__")[0], "")
    elif kind == "error" and event["severity"].text != "warning":
        log.fails(event["message"].text)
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
    endpoints=("GOOGLE_GEMINI_BASE_URL", "GOOGLE_VERTEX_BASE_URL"),
    # A number or "latest" picks from a list that changes.
    session_pattern=rf"(?!\d+$|latest$){PLAIN_ID}",
    project_files={".gemini/settings.json": ("hooks", "mcpServers", "mcp", "tools")},
)
