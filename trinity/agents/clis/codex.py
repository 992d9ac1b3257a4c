"""OpenAI's Codex CLI."""

from __future__ import annotations

import os
import re
from contextlib import suppress

from trinity.agents.clis import flags
from trinity.agents.clis.contract import Allows, Cli, Command, Meter, Turn
from trinity.agents.clis.event import Event
from trinity.agents.transcript import Transcript
from trinity.model import Access, Usage

_BYPASS = "--dangerously-bypass-approvals-and-sandbox"
_SANDBOX = ("-s", "--sandbox")

# Commands that the user's rules allow, or that a model approves, would run outside the sandbox. When approval is
# left to the user, `exec` rejects every request and reports it. The policy "never" would not report it.
_READ_ONLY = (
    *("-s", "read-only", "--ignore-rules"),
    *("-c", 'approval_policy="on-request"', "-c", 'approvals_reviewer="user"'),
)
_SERVER = r"""(?m)^[ \t]*\[?[ \t]*mcp_servers\.([\w-]+|"[^"\n]+"|'[^'\n]+')"""


def command(args: tuple[str, ...], turn: Turn) -> Command:
    # `--full-auto` is gone from codex. It meant what `edit` gives. `exec` has nobody to ask for approval.
    args = flags.without(
        flags.after(args, "exec", "e"),
        switches=("--json", "--skip-git-repo-check", "--full-auto", "-"),
        valued=("-a", "--ask-for-approval"),
    )
    if turn.access is not Access.EDIT:
        args = flags.without(args, switches=(_BYPASS, "--yolo", "--approve-for-me"), valued=_SANDBOX)
    if turn.access is Access.READ:
        args = flags.without(args, switches=("--ignore-rules", "--trust", "--dangerously-bypass-hook-trust"))
        args += _READ_ONLY + (() if flags.has(args, "--ignore-user-config") else _without_servers(turn))
    elif turn.access is Access.FULL:
        args += (_BYPASS,)
    elif not flags.has(args, *_SANDBOX, _BYPASS, "--yolo", "--approve-for-me"):
        args += ("-s", "workspace-write")
    args = flags.replaced(args, turn.model, "--model", "-m")
    if turn.effort:
        args += ("-c", f'model_reasoning_effort="{turn.effort}"')
    if turn.session_id and not flags.has(args, "-C", "--cd"):  # else a session goes on in its first folder
        args += ("-C", turn.cwd)
    resume = ("resume", turn.session_id) if turn.session_id else ()
    return Command(("exec", *args, "--json", "--skip-git-repo-check", *resume, "-"), stdin=turn.prompt)


def _without_servers(turn: Turn) -> tuple[str, ...]:
    """MCP servers run outside the sandbox, and codex can only switch them off by name."""
    home = turn.env.get("CODEX_HOME") or os.path.join(turn.env.get("HOME", "~"), ".codex")
    names: list[str] = []
    with suppress(OSError), open(os.path.join(home, "config.toml"), encoding="utf-8", errors="replace") as file:
        names = re.findall(_SERVER, file.read())
    off = ",".join(f"{name}={{enabled=false}}" for name in {n.strip("\"'"): n for n in names}.values())
    return ("-c", f"mcp_servers={{{off}}}") if off else ()


def read(event: Event, log: Transcript) -> bool:
    kind = event["type"].text
    if kind == "thread.started":
        log.session(event["thread_id"].text)
    elif kind in ("item.started", "item.completed"):
        _read_item(event["item"], log)
    elif kind == "error":
        message = event["message"].text
        (log.retries if message.startswith("Reconnecting") else log.fails)(message)
    elif kind == "turn.failed":
        log.fails(event["error"]["message"].text)
        log.finished = True
    elif kind == "turn.completed":
        usage = event["usage"]
        log.session_usage = Usage(
            usage["input_tokens"].count, usage["output_tokens"].count, usage["cached_input_tokens"].count
        )
        log.succeeds()
    return kind == "error" or kind.startswith(("thread.", "turn.", "item."))


def _read_item(item: Event, log: Transcript) -> None:
    kind = item["type"].text
    if kind == "agent_message":
        log.says(item["text"].text)
    elif kind in ("command_execution", "file_change", "mcp_tool_call", "web_search"):
        changed = [change["path"].text for change in item["changes"].children]
        log.writes(changed)
        subject = ", ".join(changed) or item["command"].text or item["tool"].text or item["query"].text
        log.calls(kind, subject)
        # A command that has an exit code was allowed to run.
        never_ran = kind == "file_change" or (kind == "command_execution" and item["exit_code"].value is None)
        if item["status"].text == "declined" or (item["status"].text == "failed" and never_ran):
            log.refused(kind, subject, item["command"].text)


CLI = Cli(
    "codex",
    command,
    read,
    endpoints=("CODEX_OSS_BASE_URL",),
    # codex takes any other id for a name, and silently starts afresh when it knows no such name.
    session_pattern=r"[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}",
    allows=Allows.ANYWAY,
    efforts="none|minimal|low|medium|high|xhigh|max|ultra|persistent",
    meter=Meter(tokens=True),
)
