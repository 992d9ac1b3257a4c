"""opencode."""

from __future__ import annotations

import json

from trinity.agents.clis import flags
from trinity.agents.clis.contract import Cli, Command, Turn
from trinity.agents.clis.event import Event, total
from trinity.agents.transcript import Transcript
from trinity.model import Access, Usage

_PERMISSION = "OPENCODE_PERMISSION"


def command(args: tuple[str, ...], turn: Turn) -> Command:
    args = flags.without(
        flags.after(args, "run"),
        switches=("-c", "--continue", "--fork"),
        valued=("--format", "--dir", "-s", "--session"),
    )
    env = {}
    if turn.access is Access.READ:
        args = flags.without(args, switches=("--auto",), valued=("--agent",))
        env[_PERMISSION] = json.dumps({"edit": "deny", "bash": "deny", "task": "deny"})
    elif turn.access is Access.FULL:
        args = (*flags.without(args, switches=("--auto",)), "--auto")
    elif _PERMISSION not in turn.env and not flags.has(args, "--auto"):
        # opencode has no sandbox, and by default runs any command unasked.
        env[_PERMISSION] = json.dumps({"bash": "deny"})
    if turn.access is Access.READ or not turn.project_trusted:
        env["OPENCODE_DISABLE_PROJECT_CONFIG"] = "1"
    resume = ("-s", turn.session_id) if turn.session_id else ()
    return Command(("run", *args, "--format", "json", "--dir", turn.cwd, *resume), stdin=turn.prompt, env=env)


def read(event: Event, log: Transcript) -> bool:
    kind, part = event["type"].text, event["part"]
    log.session(event["sessionID"].text)
    if kind == "step_start":
        log.finished = False
    elif kind == "text":
        log.says(part["text"].text)
    elif kind == "tool_use":
        state = part["state"]
        log.calls(part["tool"].text, state["input"].subject)
        if state["error"].text.startswith(("The user rejected", "The user has specified a rule")):
            log.refused(part["tool"].text, state["input"].subject)
    elif kind == "step_finish":
        _add_step(part, log)
        if part["reason"].text == "stop":
            log.succeeds()
    elif kind == "error":
        error = event["error"]
        log.fails(error["data"]["message"].text or error["name"].text, error["data"]["statusCode"].count)
    return kind in ("step_start", "text", "reasoning", "tool_use", "step_finish", "error")


def _add_step(part: Event, log: Transcript) -> None:
    tokens, cost, before = part["tokens"], part["cost"].amount, log.usage
    cached = tokens["cache"]["read"].count
    log.usage = Usage(
        total(before.input_tokens, tokens["input"].count, tokens["cache"]["write"].count, cached),
        total(before.output_tokens, tokens["output"].count, tokens["reasoning"].count),
        total(before.cached_tokens, cached),
        before.cost_usd if cost is None else (before.cost_usd or 0) + cost,
    )


CLI = Cli(
    "opencode",
    command,
    read,
    endpoints=("ANTHROPIC_BASE_URL", "OPENAI_BASE_URL"),
    project_files={
        "opencode.json*": ("mcp", "plugin", "permission", "agent", "provider", "formatter", "lsp"),
        ".opencode/opencode.json*": (),
        ".opencode/plugin*/*": (),
        ".opencode/tool*/*": (),
    },
    skips_project_files=True,
)
