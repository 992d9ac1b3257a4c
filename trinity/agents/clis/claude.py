"""Claude Code."""

from __future__ import annotations

from trinity.agents.clis import flags
from trinity.agents.clis.contract import Cli, Command, Turn
from trinity.agents.clis.event import Event, total
from trinity.agents.clis.messages import read_assistant, read_result
from trinity.agents.transcript import Transcript
from trinity.model import Access, Usage

_BYPASS = "--dangerously-skip-permissions"
_RENEWABLE = "renewable key"
_RUNS_COMMANDS = ("hooks", "env", "apiKeyHelper", "awsAuthRefresh", "awsCredentialExport", "enabledPlugins")


def command(args: tuple[str, ...], turn: Turn) -> Command:
    args = flags.without(
        args,
        switches=("-p", "--print", "--verbose", "-c", "--continue", "--fork-session"),
        valued=("--output-format", "--input-format", "-r", "--resume", "--session-id"),
    )
    if turn.access is Access.READ:
        args = flags.without(
            args,
            switches=(_BYPASS, "--allow-dangerously-skip-permissions"),
            valued=("--permission-mode",),
            lists=("--tools", "--allowedTools", "--allowed-tools", "--mcp-config"),
        )
        args += ("--permission-mode", "dontAsk", "--tools", "Read,Grep,Glob")
    elif turn.access is Access.FULL:
        args = (*flags.without(args, switches=(_BYPASS,), valued=("--permission-mode",)), _BYPASS)
    elif not flags.has(args, "--permission-mode", _BYPASS):
        args += ("--permission-mode", "acceptEdits")
    if turn.access is Access.READ or not turn.project_trusted:
        args = flags.without(args, switches=("--strict-mcp-config",), valued=("--setting-sources",))
        args += ("--setting-sources", "user", "--strict-mcp-config")
    resume = ("--resume", turn.session_id) if turn.session_id else ()
    return Command(("-p", *args, "--output-format", "stream-json", "--verbose", *resume), stdin=turn.prompt)


def read(event: Event, log: Transcript) -> bool:
    kind = event["type"].text
    if kind == "system":
        _read_system(event, log)
    elif kind == "assistant" and not event["is_api_error_message"]:
        read_assistant(event, log)
    elif kind == "result":
        read_result(event, log)
        _read_usage(event, log)
    return kind in ("system", "assistant", "user", "result")


def _read_system(event: Event, log: Transcript) -> None:
    subtype = event["subtype"].text
    if subtype == "init":
        log.session(event["session_id"].text)
        if event["apiKeySource"].text in ("none", "apiKeyHelper"):
            log.notes.add(_RENEWABLE)
    elif subtype == "api_retry":
        status = event["error_status"].count
        # A login is renewed on its first 401, so only the second one tells.
        renewing = _RENEWABLE in log.notes and event["attempt"].count == 1
        (log.fails if renewing else log.retries)(f"API error {status or ''} {event['error'].text}", status)


def _read_usage(event: Event, log: Transcript) -> None:
    usage = event["usage"]
    cached = usage["cache_read_input_tokens"].count
    costs = [model["costUSD"].amount or 0 for model in event["model_usage_since_last_result"].children]
    log.usage = Usage(
        total(usage["input_tokens"].count, usage["cache_creation_input_tokens"].count, cached),
        usage["output_tokens"].count,
        cached,
        sum(costs) if costs else None,
    )
    log.session_usage = Usage(cost_usd=event["total_cost_usd"].amount)


CLI = Cli(
    "claude",
    command,
    read,
    endpoints=(
        "ANTHROPIC_BASE_URL",
        "ANTHROPIC_BEDROCK_BASE_URL",
        "ANTHROPIC_VERTEX_BASE_URL",
        "ANTHROPIC_FOUNDRY_BASE_URL",
    ),
    project_files={
        ".claude/settings.json": (*_RUNS_COMMANDS, "permissions"),
        # claude adds to this file's permissions whenever its user allows something.
        ".claude/settings.local.json": _RUNS_COMMANDS,
        ".mcp.json": ("mcpServers",),
    },
    skips_project_files=True,
)
