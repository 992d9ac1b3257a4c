"""Factory's droid."""

from __future__ import annotations

import os
import re
from contextlib import suppress

from trinity.agents.clis import flags
from trinity.agents.clis.contract import Cli, Command, Meter, Turn
from trinity.agents.clis.event import Event, total
from trinity.agents.clis.messages import read_call, read_refusal
from trinity.agents.transcript import Transcript
from trinity.config import jsonfile
from trinity.errors import ConfigError
from trinity.model import Access, Usage

_BYPASS = "--skip-permissions-unsafe"


def command(args: tuple[str, ...], turn: Turn) -> Command:
    args = flags.without(
        flags.after(args, "exec"), valued=("-o", "--output-format", "--input-format", "-s", "--session-id")
    )
    if turn.access is not Access.EDIT:
        args = flags.without(args, switches=(_BYPASS,), valued=("--auto",), lists=("--enabled-tools",))
    if turn.access is Access.FULL:
        args += (_BYPASS,)
    elif turn.access is Access.EDIT and not flags.has(args, "--auto", _BYPASS):
        args += ("--auto", "low")
    args = flags.replaced(flags.replaced(args, turn.model, "--model", "-m"), turn.effort, "--reasoning-effort", "-r")
    args = with_ids(args, turn.env.get("HOME", "~"))
    resume = ("-s", turn.session_id) if turn.session_id else ()
    return Command(("exec", *args, "-o", "stream-json", *resume), stdin=turn.prompt)


def read(event: Event, log: Transcript) -> bool:
    kind = event["type"].text
    if kind == "system":
        log.session(event["session_id"].text)
    elif kind == "message" and event["role"].text == "assistant":
        log.says(event["text"].text)
    elif kind == "tool_call":
        read_call(event["toolName"].text, event["parameters"], log, event["id"].text)
    elif kind == "tool_result":
        message = event["error"]["message"].text
        if "is not permitted" in message or "insufficient permission" in message:
            read_refusal(event["id"].text, event["toolId"].text, log)
    # The first error has the cause. The last only says "Exec failed".
    elif kind == "error" and not log.problem:
        log.fails(event["message"].text)
    elif kind == "completion":
        usage = event["usage"]
        cached = usage["cache_read_input_tokens"].count
        sent = total(usage["input_tokens"].count, usage["cache_creation_input_tokens"].count, cached)
        log.usage = Usage(sent, usage["output_tokens"].count, cached)
        log.session(event["session_id"].text)
        log.says(event["finalText"].text)
        log.succeeds()
    return kind in ("system", "message", "tool_call", "tool_result", "error", "completion")


def with_ids(args: tuple[str, ...], home: str) -> tuple[str, ...]:
    """`args`, with each `custom:NAME` as droid knows it. A name that its settings lack is left for it to refuse."""

    def resolved(arg: str) -> str:
        found = re.fullmatch(r"(--[\w-]+=)?custom:(.+)", arg)
        return (found[1] or "") + _id(found[2], home) if found else arg

    return tuple(map(resolved, args))


def _id(name: str, home: str) -> str:
    models: list[Event] = []
    with suppress(ConfigError):
        models = Event(jsonfile.load(os.path.join(home, ".factory", "settings.json")))["customModels"].children
    ids = []
    by_name: dict[str, str] = {}
    for index, model in enumerate(models):
        shown = re.sub(r"\s+", "-", (model["displayName"].text or model["model"].text).strip())
        ids.append(model["id"].text or f"custom:{shown}-{index}")
        for spelling in (shown, model["model"].text, model["model"].text.rpartition("/")[2]):
            by_name.setdefault(spelling.casefold(), ids[-1])
    given = f"custom:{name}"
    return given if given in ids else by_name.get(name.casefold(), given)


CLI = Cli(
    "droid",
    command,
    read,
    project_files={
        ".factory/settings*.json": ("hooks", "customModels", "commandAllowlist"),
        ".factory/hooks.json": (),
        ".factory/mcp.json": ("mcpServers",),
    },
    silent_when_stale=True,
    efforts="off|none|minimal|low|medium|high|xhigh|max",
    meter=Meter(tokens=True),
)
