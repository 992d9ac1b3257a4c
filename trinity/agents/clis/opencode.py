"""opencode."""

from __future__ import annotations

from trinity.agents.clis import flags, opencode_config
from trinity.agents.clis.contract import Cli, Command, Turn
from trinity.agents.clis.event import Event, total
from trinity.agents.clis.tools import read_call
from trinity.agents.transcript import Transcript
from trinity.model import Access, Usage

_SETTINGS = (
    *("mcp", "plugin", "plugins", "permission", "permissions", "tools", "agent", "agents", "mode"),
    *(
        "provider",
        "providers",
        "formatter",
        "lsp",
        "shell",
        "share",
        "autoshare",
        "enterprise",
        "experimental",
    ),
    # These take URLs, into which `{env:NAME}` can put a key.
    *("instructions", "skills", "references", "reference"),
)


def command(args: tuple[str, ...], turn: Turn) -> Command:
    args = flags.without(
        flags.after(args, "run"),
        switches=("-c", "--continue", "--fork"),
        valued=("--format", "--dir", "-s", "--session"),
    )
    if turn.access is Access.READ:
        args = flags.without(args, switches=("--auto",), valued=("--agent", "--command", "--attach"))
        args += ("--agent", opencode_config.READER)
    elif turn.access is Access.FULL:
        args = (*flags.without(args, switches=("--auto",)), "--auto")
    env = opencode_config.environment(turn, allows_commands=flags.has(args, "--auto"))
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
        _read_tool(part, log)
    elif kind == "step_finish":
        _add_step(part, log)
        if part["reason"].text == "stop":
            log.succeeds()
    elif kind == "error":
        error = event["error"]
        log.fails(error["data"]["message"].text or error["name"].text, error["data"]["statusCode"].count)
    return kind in ("step_start", "text", "reasoning", "tool_use", "step_finish", "error")


def _read_tool(part: Event, log: Transcript) -> None:
    tool, given, error = part["tool"].text, part["state"]["input"], part["state"]["error"].text
    read_call(tool, given, log)
    if error.startswith(("The user rejected", "The user has specified a rule")):
        log.refused(tool, given.subject)
    # A tool that is denied outright is hidden from the model, and a call to it is turned into this one.
    elif tool == "invalid" and "unavailable tool" in given["error"].text:
        log.refused(given["tool"].text, "")
    elif "unavailable tool" in error[:100]:
        log.refused(tool, given.subject)


def _add_step(part: Event, log: Transcript) -> None:
    tokens = part["tokens"]
    cached = tokens["cache"]["read"].count
    sent = total(tokens["input"].count, tokens["cache"]["write"].count, cached)
    log.uses(Usage(sent, total(tokens["output"].count, tokens["reasoning"].count), cached, part["cost"].amount))


CLI = Cli(
    "opencode",
    command,
    read,
    endpoints=("ANTHROPIC_BASE_URL", "OPENAI_BASE_URL"),
    # An untrusted project has to be refused: its plugins load whatever opencode is told.
    project_files={
        "opencode.json*": _SETTINGS,
        ".opencode/opencode.json*": _SETTINGS,
        ".opencode/plugin*/*": (),
        ".opencode/plugin*/*/*": (),
        ".opencode/tool*/*": (),
        ".opencode/agent*/*.md": ("permissions?", "tools"),
        ".opencode/mode*/*.md": ("permissions?", "tools"),
    },
)
