"""OpenAI's Codex CLI."""

from __future__ import annotations

from trinity.agents.clis import flags
from trinity.agents.clis.contract import Cli, Command, Turn
from trinity.agents.clis.event import Event
from trinity.agents.transcript import Transcript
from trinity.model import Access, Usage

_BYPASS = "--dangerously-bypass-approvals-and-sandbox"
_SANDBOX = ("-s", "--sandbox")


def command(args: tuple[str, ...], turn: Turn) -> Command:
    # `--full-auto` is gone from codex. It meant what `edit` gives.
    args = flags.without(
        flags.after(args, "exec", "e"), switches=("--json", "--skip-git-repo-check", "--full-auto", "-")
    )
    if turn.access is not Access.EDIT:
        args = flags.without(args, switches=(_BYPASS, "--yolo", "--approve-for-me"), valued=_SANDBOX)
    if turn.access is Access.READ:
        args += ("-s", "read-only", "-c", 'approval_policy="never"')
    elif turn.access is Access.FULL:
        args += (_BYPASS,)
    elif not flags.has(args, *_SANDBOX, _BYPASS, "--yolo", "--approve-for-me"):
        args += ("-s", "workspace-write")
    resume = ("resume", turn.session_id) if turn.session_id else ()
    return Command(("exec", *args, "--json", "--skip-git-repo-check", *resume, "-"), stdin=turn.prompt)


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
        changed = ", ".join(change["path"].text for change in item["changes"].children)
        subject = changed or item["command"].text or item["tool"].text or item["query"].text
        log.calls(kind, subject)
        # A command that failed was still allowed to run.
        if item["status"].text == "declined" or (kind, item["status"].text) == ("file_change", "failed"):
            log.refused(kind, subject)


# codex takes any other id for a name, and silently starts afresh when it knows no such name.
CLI = Cli("codex", command, read, session_pattern=r"[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}")
