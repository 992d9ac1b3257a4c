"""Claude Code."""

from __future__ import annotations

import os

from trinity.agents import resets
from trinity.agents.clis import flags, project_files
from trinity.agents.clis.contract import Allows, Cli, Command, Meter, Turn
from trinity.agents.clis.event import Event, total
from trinity.agents.clis.messages import read_assistant, read_continuation, read_missing_tools, read_result
from trinity.agents.transcript import Problem, Transcript
from trinity.model import Access, Failure, Usage

_BYPASS = "--dangerously-skip-permissions"
_RENEWABLE = "renewable key"
_BUSY = "background tasks"
_OWN_WORDS = "<synthetic>"  # the model of a message that claude wrote itself
_INSTRUCTIONS_FILE = "instructions.md"
_RUNS_COMMANDS = (
    "hooks",
    "env",
    "apiKeyHelper",
    "awsAuthRefresh",
    "awsCredentialExport",
    "gcpAuthRefresh",
    "otelHeadersHelper",
    "proxyAuthHelper",
    "processWrapper",
    "enabledPlugins",
    "extraKnownMarketplaces",
    "sandbox",
)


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
    args = flags.replaced(flags.replaced(args, turn.model, "--model"), turn.effort, "--effort")
    if turn.allow:
        args += ("--allowedTools", *(f"Bash({each}:*)" for each in turn.allow))
    if turn.usd_left is not None:
        args = flags.replaced(args, f"{max(turn.usd_left, 1e-6):.6f}", "--max-budget-usd")
    files = {}
    if not turn.obeys_project:
        args = flags.without(args, switches=("--strict-mcp-config",), valued=("--setting-sources",))
        args += ("--setting-sources", "user", "--strict-mcp-config")
        text = project_files.instructions(turn.cwd, "CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md")
        if text and not flags.has(args, "--append-system-prompt", "--append-system-prompt-file"):
            files[_INSTRUCTIONS_FILE] = text
            args += ("--append-system-prompt-file", os.path.join(turn.folder, _INSTRUCTIONS_FILE))
    resume = ("--resume", turn.session_id) if turn.session_id else ()
    args = ("-p", *args, "--output-format", "stream-json", "--verbose", *resume)
    # claude would send the model any file that the text names as `@path`, and a diff under review can name any.
    env = {"CLAUDE_CODE_DISABLE_ATTACHMENTS": "1"} if turn.access is Access.READ else {}
    return Command(args, turn.literal_prompt, env, files)


def read(event: Event, log: Transcript) -> bool:
    kind = event["type"].text
    if kind == "system":
        _read_system(event, log)
    elif kind == "assistant" and not event["is_api_error_message"] and event["message"]["model"].text != _OWN_WORDS:
        read_assistant(event, log)
        log.responded(event["message"]["id"].text, _tokens(event["message"]["usage"]))
    elif kind == "rate_limit_event" and event["rate_limit_info"]["status"].text == "rejected":
        log.resets_at = resets.from_epoch(event["rate_limit_info"]["resetsAt"].amount)
    elif kind == "user":
        read_missing_tools(event, log, r"No such tool available: (\w+)")
        read_continuation(event, log)
    elif kind == "result":
        # claude reports its cap even when the response that passed it was the final answer.
        capped = event["subtype"].text == "error_max_budget_usd"
        log.excused = capped and event["stop_reason"].text == "end_turn" and _BUSY not in log.notes
        read_result(event, log)
        _read_usage(event, log)
        if capped and not log.excused:
            log.problem = Problem(Failure.BUDGET, "it stopped at its cap on dollars.")
        # claude waits for its background tasks, and then takes another turn.
        log.finished = _BUSY not in log.notes or log.problem is not None
    return kind in ("system", "assistant", "user", "result")


def _read_system(event: Event, log: Transcript) -> None:
    subtype = event["subtype"].text
    if subtype == "init":
        log.session(event["session_id"].text)
        log.finished = False
        if event["apiKeySource"].text in ("none", "apiKeyHelper"):
            log.notes.add(_RENEWABLE)
    elif subtype == "background_tasks_changed":
        (log.notes.add if event["tasks"] else log.notes.discard)(_BUSY)
    elif subtype == "api_retry":
        status = event["error_status"].count
        # A login is renewed on its first 401, so only the second one tells.
        renewing = _RENEWABLE in log.notes and event["attempt"].count == 1
        (log.fails if renewing else log.retries)(f"API error {status or ''} {event['error'].text}", status)


def _tokens(usage: Event) -> Usage:
    cached = usage["cache_read_input_tokens"].count
    sent = total(usage["input_tokens"].count, usage["cache_creation_input_tokens"].count, cached)
    return Usage(sent, usage["output_tokens"].count, cached)


def _read_usage(event: Event, log: Transcript) -> None:
    # Unlike `usage`, these counts include subagents.
    by_model = event["model_usage_since_last_result"]
    for model in by_model.children:
        cached = model["cacheReadInputTokens"].count
        sent = total(model["inputTokens"].count, model["cacheCreationInputTokens"].count, cached)
        log.uses(Usage(sent, model["outputTokens"].count, cached, model["costUSD"].amount))
    if by_model.value is None:
        log.uses(_tokens(event["usage"]))
    # claude puts one of its own prices on a model that it does not know.
    if any(model["costBasis"].text == "unknown" for model in event["modelUsage"].children):
        log.usage, log.session_usage = log.usage._replace(cost_usd=None), Usage()
    else:
        log.session_usage = Usage(cost_usd=event["total_cost_usd"].amount)


CLI = Cli(
    "claude",
    command,
    read,
    endpoints=(
        "ANTHROPIC_BASE_URL",
        "ANTHROPIC_AWS_BASE_URL",
        "ANTHROPIC_BEDROCK_BASE_URL",
        "ANTHROPIC_BEDROCK_MANTLE_BASE_URL",
        "ANTHROPIC_VERTEX_BASE_URL",
        "ANTHROPIC_FOUNDRY_BASE_URL",
    ),
    project_files={
        ".claude/settings.json": (*_RUNS_COMMANDS, "permissions"),
        ".claude/settings.local.json": _RUNS_COMMANDS,
        ".mcp.json": ("mcpServers",),
    },
    # claude adds to this file's permissions whenever its user allows something.
    committed_files={".claude/settings.local.json": ("permissions",)},
    skips_project_files=True,
    allows=Allows.EXACTLY,
    efforts="low|medium|high|xhigh|max",
    meter=Meter(tokens=True, dollars=True),
)
