"""opencode, versions 1 and 2."""

from __future__ import annotations

import json
import os
import re
from contextlib import suppress

from trinity.agents.clis import flags, project_files
from trinity.agents.clis.contract import Allows, Ask, Cli, Command, Meter, Turn
from trinity.agents.clis.event import Event, total
from trinity.agents.clis.messages import read_call, shell_command
from trinity.agents.provider import EFFORT
from trinity.agents.transcript import CUT_OFF, FILTERED, Transcript
from trinity.config import jsonfile
from trinity.errors import ConfigError, TrinityError
from trinity.model import Access, Usage

READER = "trinity-read"
NO_PROJECT = {"OPENCODE_DISABLE_PROJECT_CONFIG": "1"}
_CONTENT = "OPENCODE_CONFIG_CONTENT"
_FILE_VARIABLE, _FILE = "OPENCODE_CONFIG", "opencode.json"
# An agent's own rules come last, so they beat the user's. This leaves read, grep, glob and list under the
# user's rules, which allowing them by name would not. The patterns catch the tools of servers and plugins.
_READ_ONLY = dict.fromkeys(("edit", "bash", "task", "*_*", "?????*"), "deny")
# Unasked, version 2 also reads and writes outside its folder.
_EDIT_ONLY = {"bash": False, "external_directory": False}
_SETTINGS = (
    *("mcp", "plugin", "plugins", "permission", "permissions", "tools", "agent", "agents", "mode"),
    *("provider", "providers", "formatter", "lsp", "shell", "share", "autoshare", "enterprise", "experimental"),
    # These take URLs, into which `{env:NAME}` can put a key.
    *("instructions", "skills", "references", "reference"),
)
_EARLY_ENDS = {"length": CUT_OFF, "content-filter": FILTERED, "error": "the model's answer ended in an error."}
_REFUSED = (
    "The user rejected",
    "The user has specified a rule",
    "Permission denied: ",
    "No tool named",
    "This non-interactive run cannot ask",
)
# Version 1 shows its rules only the commands in a line, so that `(CMD) > FILE` would write anywhere. This plugin
# sees the whole line. It also adds the rules, so that nothing is allowed if it does not load.
_PLUGIN_FILE = "allow.js"
_PLUGIN = """\
let restricted = true
export const TrinityAllow = async () => ({
  config: async (config) => {
    const theirs = config.permission.bash
    restricted = theirs !== "allow"
    if (restricted) config.permission.bash = { "*": "deny", ...RULES, ...(typeof theirs === "object" && theirs) }
  },
  "tool.execute.before": async ({ tool }, { args }) => {
    if (restricted && tool === "bash" && />/.test(args.command.replace(/ 2>&1(?=$|[ ;&|])/g, "")))
      throw new Error("Permission denied: a command may not redirect its output")
  },
})
"""


def _settings(turn: Turn, allows_commands: bool) -> tuple[dict[str, str], dict[str, str]]:
    """The variables for a turn, and the files that they name."""
    env: dict[str, str] = {}
    files = {}
    # Without this, a refusal ends the run before the model can answer.
    ours: dict[str, object] = {"experimental": {"continue_loop_on_deny": True}}
    if turn.access is Access.READ:
        ours["agent"] = {READER: {"mode": "primary", "permission": _READ_ONLY}}
    elif not allows_commands and turn.version == 1:
        # Unlike `permission`, `tools` leaves the user's own rules in force.
        ours["tools"] = {"bash": False}
        if turn.allow:
            rules = {pattern: "allow" for each in turn.allow for pattern in (each, f"{each} *")}
            files[_PLUGIN_FILE] = _PLUGIN.replace("RULES", json.dumps(rules))
            ours["plugin"] = [os.path.join(turn.folder, _PLUGIN_FILE)]
    elif not allows_commands:
        # That plugin's tools move the session to another folder, and remove worktrees by force.
        ours["plugins"] = ["-opencode.tools"]
        if turn.env.get(_FILE_VARIABLE):
            ours.update(tools=_EDIT_ONLY, **({"permission": _with_rules(turn, Event(None))} if turn.allow else {}))
        else:
            # This file outranks the user's, so their rules are repeated after ours. A project's come later.
            theirs = _users_settings(turn)
            own = {"permission": _with_rules(turn, theirs["permission"]), "permissions": theirs["permissions"].value}
            files[_FILE] = json.dumps({"tools": _EDIT_ONLY, **{key: value for key, value in own.items() if value}})
            env[_FILE_VARIABLE] = os.path.join(turn.folder, _FILE)
    if not turn.obeys_project:
        env.update(NO_PROJECT)
        found = (project_files.instruction_files(turn.cwd, name) for name in ("AGENTS.md", "CLAUDE.md"))
        ours["instructions"] = next(filter(None, found), [])
    inherited = None
    with suppress(ValueError):
        inherited = json.loads(turn.env.get(_CONTENT, ""))
    return {**env, _CONTENT: json.dumps(_merged(inherited, ours))}, files


def _with_rules(turn: Turn, theirs: Event) -> object:
    """The user's `permission` for version 2, with the allowed commands. The last rule that matches counts."""
    shell = theirs["bash"]
    if not turn.allow or "allow" in (shell.text, theirs.text):
        return theirs.value
    # The only redirection that these let through is `2>&1`.
    endings = {"": "allow", " *": "allow", " *>*": "deny", " 2>&1": "allow", " * 2>&1": "allow", " *>*>*": "deny"}
    rules = {"*": "deny", **{each + ending: effect for ending, effect in endings.items() for each in turn.allow}}
    others = theirs.value if isinstance(theirs.value, dict) else {"*": theirs.text} if theirs.text else {}
    return {**others, "bash": _merged(rules, shell.value if shell.children else {})}


def _with_model(args: tuple[str, ...], turn: Turn) -> tuple[str, ...]:
    """An effort is one of a model's variants, which version 2 writes after its name."""
    if turn.version == 1 or not turn.effort:
        return flags.replaced(flags.replaced(args, turn.model, "--model", "-m"), turn.effort, "--variant")
    model = turn.model or flags.value(args, "--model", "-m") or _users_settings(turn)["model"].text
    if not model:
        raise TrinityError("opencode 2 takes an effort only with a model. Add --model PROVIDER/MODEL.")
    return flags.replaced(args, f"{model.partition('#')[0]}#{turn.effort}", "--model", "-m")


def _users_settings(turn: Turn) -> Event:
    """Empty unless they are plain JSON."""
    base = turn.env.get("XDG_CONFIG_HOME") or os.path.join(turn.env.get("HOME", "~"), ".config")
    folder = turn.env.get("OPENCODE_CONFIG_DIR") or os.path.join(base, "opencode")
    with suppress(ConfigError):
        return Event(_merged(*(jsonfile.load(os.path.join(folder, name)) for name in (_FILE, _FILE + "c"))))
    return Event(None)


def _merged(theirs: object, ours: object) -> object:
    if isinstance(theirs, dict) and isinstance(ours, dict):
        return {**theirs, **{key: _merged(theirs.get(key), value) for key, value in ours.items()}}
    return theirs + ours if isinstance(theirs, list) and isinstance(ours, list) else ours


def prepare(args: tuple[str, ...], turn: Turn, ask: Ask) -> Turn:
    """Ask for the version. A wrong guess is safe, since each version refuses a flag that the other gets."""
    found = re.search(r"(?m)^(?:opencode v?)?(\d+)\.\d+", ask(Command(("--version",))))
    # Only version 2 prints its name, and its previews are numbered from 0.
    turn = turn._replace(version=2 if found and (found[0].startswith("opencode") or int(found[1]) > 1) else 1)
    if not turn.session_id or flags.has(args, "--server", "--attach"):
        return turn
    return _with_checked_session(turn, ask) if turn.version > 1 else _in_its_folder(turn, ask)


def _is_elsewhere(folder: str, turn: Turn) -> bool:
    return bool(folder) and not (os.path.isdir(folder) and os.path.samefile(folder, turn.cwd))


def _in_its_folder(turn: Turn, ask: Ask) -> Turn:
    """Version 1 hangs if it resumes a session in another folder than its first."""
    query = f"select directory from session where id = '{turn.session_id}'"  # a well-formed id has no quote
    found = re.search(r'"directory": (".*")', ask(Command(("db", query, "--format", "json"), env=NO_PROJECT)))
    with suppress(ValueError):
        if found and _is_elsewhere(Event(json.loads(found[1])).text, turn):
            return turn._replace(session_id=None)
    return turn


def _with_checked_session(turn: Turn, ask: Ask) -> Turn:
    """Version 2 starts afresh under an id that it does not know, and resumes any other in its first folder."""
    request = ("api", "--standalone", "GET", f"/api/session/{turn.session_id}")
    for line in ask(Command(request, env=NO_PROJECT)).splitlines():
        with suppress(ValueError):
            reply = Event(json.loads(line))
            elsewhere = _is_elsewhere(reply["data"]["location"]["directory"].text, turn)
            if elsewhere or reply["_tag"].text == "SessionNotFoundError":
                return turn._replace(session_id=None)
            return turn._replace(session_agent=reply["data"]["agent"].text)
    return turn


def command(args: tuple[str, ...], turn: Turn) -> Command:
    args = flags.without(
        flags.after(args, "run"),
        switches=("-c", "--continue", "--fork", "--standalone"),
        valued=("--format", "--dir", "-s", "--session"),
    )
    if turn.access is Access.READ:
        args = flags.without(args, switches=("--auto",), valued=("--agent", "--command", "--attach", "--server"))
        args += ("--agent", READER)
    elif turn.access is Access.FULL:
        args = (*flags.without(args, switches=("--auto",)), "--auto")
    if turn.session_id and turn.session_agent == READER and not flags.has(args, "--agent"):
        args += ("--agent", _users_settings(turn)["default_agent"].text or "build")
    args = _with_model(args, turn)
    env, files = _settings(turn, allows_commands=flags.has(args, "--auto"))
    resume = ("-s", turn.session_id) if turn.session_id else ()
    # Version 2 works in `PWD`. Its shared server would have none of our settings, and would outlive the run.
    place = ("--dir", turn.cwd) if turn.version == 1 else () if flags.has(args, "--server") else ("--standalone",)
    return Command(("run", *args, "--format", "json", *place, *resume), turn.prompt, env, files)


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
        reason = part["reason"].text
        if reason == "stop":
            log.succeeds()
        elif reason in _EARLY_ENDS and not log.problem:
            log.stops(_EARLY_ENDS[reason])
            log.answer.expect_rest()  # version 2 asks the model to go on
    elif kind == "error":
        error = event["error"]
        message = error["data"]["message"].text or error["message"].text or error["name"].text or error["type"].text
        refused = error["name"].text == "ProviderAuthError" or error["type"].text == "provider.auth"
        log.fails(message, error["data"]["statusCode"].count or error["status"].count or (401 if refused else None))
    return kind in ("step_start", "text", "reasoning", "tool_use", "step_finish", "error")


def _read_tool(part: Event, log: Transcript) -> None:
    tool, given, error = part["tool"].text, part["state"]["input"], part["state"]["error"].text
    # A tool that is denied outright is hidden from the model, and version 1 turns a call to it into this one.
    if tool == "invalid" and "unavailable tool" in given["error"].text:
        tool, given, error = given["tool"].text, Event(None), given["error"].text
    read_call(tool, given, log)
    if error.startswith(_REFUSED) or "unavailable tool" in error[:100]:
        log.refused(tool, given.subject, shell_command(tool, given))


def _add_step(part: Event, log: Transcript) -> None:
    tokens = part["tokens"]
    cached = tokens["cache"]["read"].count
    sent = total(tokens["input"].count, tokens["cache"]["write"].count, cached)
    cost = part["cost"].amount or None  # opencode gives 0 for a model whose price it does not know
    log.uses(Usage(sent, total(tokens["output"].count, tokens["reasoning"].count), cached, cost))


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
        ".opencode/agent*/**/*.md": ("permissions?", "tools"),
        ".opencode/mode*/**/*.md": ("permissions?", "tools"),
    },
    prepare=prepare,
    allows=Allows.EXACTLY,
    efforts=EFFORT,  # each model has its own
    names_provider=True,
    meter=Meter(tokens=True, dollars=True),
)
