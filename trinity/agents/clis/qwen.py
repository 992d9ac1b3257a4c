"""Qwen Code."""

from __future__ import annotations

from trinity.agents.clis import flags
from trinity.agents.clis.contract import Cli, Command, Turn
from trinity.agents.clis.event import Event
from trinity.agents.clis.messages import read_assistant, read_result
from trinity.agents.transcript import Transcript
from trinity.model import Access, Usage

_MODES = {Access.READ: "plan", Access.EDIT: "auto-edit", Access.FULL: "yolo"}
_YOLO = ("-y", "--yolo")


def command(args: tuple[str, ...], turn: Turn) -> Command:
    args = flags.without(
        args,
        switches=("-c", "--continue", "--fork-session"),
        valued=(
            "-p",
            "--prompt",
            "-o",
            "--output-format",
            "--input-format",
            "-r",
            "--resume",
            "--session-id",
        ),
    )
    if turn.access is not Access.EDIT:
        args = flags.without(args, switches=_YOLO, valued=("--approval-mode",), lists=("--allowed-tools",))
    if not flags.has(args, "--approval-mode", *_YOLO):
        args += ("--approval-mode", _MODES[turn.access])
    resume = ("--resume", turn.session_id) if turn.session_id else ()
    return Command((*args, "-o", "stream-json", *resume), stdin=turn.prompt)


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
    endpoints=("OPENAI_BASE_URL", "ANTHROPIC_BASE_URL"),
    project_files={".qwen/settings.json": ("hooks", "mcpServers", "mcp", "tools", "permissions", "env")},
)
