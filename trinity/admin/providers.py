"""Declaring providers, and trusting a project's."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from typing import NamedTuple

from trinity.agents import claims, cli_string, entries, stock, targets
from trinity.agents.registry import NAME, PEOPLE, executable
from trinity.config import jsonfile, paths, trust
from trinity.engine.context import Context
from trinity.errors import NotFoundError, TrinityError
from trinity.model import CHECK
from trinity.text import one_line

# Claude Code loads every file in this folder as a subagent, so it has to be a valid one.
_AGENT_FILE = """\
---
name: trinity-{name}
description: Hands a task to {name} through Trinity. Use only when the user asks for {name}.
---

Use the trinity-zc skill to dispatch the task to the provider `{name}`. Wait for it, and report its result.
"""
_TEMPLATES = {
    "codex": "codex exec -C {cwd} {prompt}",
    "claude_code": "claude -p {prompt}",
    "hermes": "hermes -z {prompt}",
}


class Detected(NamedTuple):
    agent: str
    executable: str


class Setup(NamedTuple):
    config_path: str
    detected: list[Detected]
    missing: list[str]
    added: list[str]


def add(context: Context, name: str, cli: str, in_project: bool = False, protocol: str | None = None) -> None:
    """Write a provider's config entry and its agent file. The entry's other keys stay."""
    if not re.fullmatch(NAME, name):
        raise TrinityError(f"{one_line(name, 60)} cannot name a provider. Use letters, digits, ., _ and -.")
    if name in (*targets.RESERVED, *PEOPLE, stock.MOCK, CHECK, "all", *targets.preset_names(context.registry.config)):
        raise TrinityError(f"{name} is a reserved word or a preset. Choose another name.")
    try:
        if not cli_string.split(cli)[1]:
            raise ValueError("no command")
    except ValueError as error:
        raise TrinityError(f"--cli cannot be used: {str(error).lower()}. Give a command line.") from None
    top = context.project if in_project else paths.home()
    path = paths.config_file(top)
    with jsonfile.editing(path, 0o644 if in_project else 0o600) as data:
        entry = jsonfile.section(path, jsonfile.section(path, data, "providers"), name)
        entry.pop("protocol", None)  # it was the old command's
        entry.update(cli=cli, installed=True, **({"protocol": protocol} if protocol else {}))
        written_by_user = entry.keys() <= {"cli", "installed", "timeout", "protocol"}
    agent_file = paths.agent_file(top, name)
    if not os.path.lexists(agent_file):
        os.makedirs(os.path.dirname(agent_file), exist_ok=True)
        with open(agent_file, "x", encoding="utf-8") as file:
            file.write(_AGENT_FILE.format(name=name))
    # The user has vouched for this command, but not for an `env` that came with the repository.
    if in_project and written_by_user:
        trust.record(claims.of_provider(context.registry_of(top).config, name))


def remove(context: Context, name: str, in_project: bool = False) -> None:
    """Remove a provider's entry, and its agent file unless someone else wrote or edited that."""
    top = context.project if in_project else paths.home()
    path, agent_file = paths.config_file(top), paths.agent_file(top, name)
    declared = name in jsonfile.section(path, jsonfile.load(path), "providers")
    ours = re.fullmatch(NAME, name) and jsonfile.read_text(agent_file) == _AGENT_FILE.format(name=name)
    if not declared and not ours:
        raise NotFoundError(f"{path} has no provider {one_line(name, 60)}. `trinity providers` lists them.")
    if declared:
        with jsonfile.editing(path) as data:
            jsonfile.section(path, data, "providers").pop(name, None)
    if ours:
        os.unlink(agent_file)


def _detect(context: Context, path: str, names: Iterable[str]) -> Setup:
    setup = Setup(path, [], [], [])
    for name in names:
        provider = stock.provider(name)
        if provider and (found := executable(provider, context.project)):
            setup.detected.append(Detected(name, found))
        else:
            setup.missing.append(name)
    return setup


def init_agents_file(context: Context, path: str, force: bool = False) -> Setup:
    """Write an agents file for the CLIs that are installed."""
    setup = _detect(context, paths.absolute(path), _TEMPLATES)
    if setup.detected and (force or not os.path.lexists(setup.config_path)):
        setup.added.extend(each.agent for each in setup.detected)
        listed = {name: {"mode": "command", "command": _TEMPLATES[name].split()} for name in setup.added}
        with jsonfile.locked(setup.config_path):
            jsonfile.replace(setup.config_path, {"agents": listed})
        if setup.config_path == os.path.join(context.project, entries.LOCAL_FILE):
            trust.record(type(context)(context.db).registry.agents.claims())
    return setup


def init(context: Context, force: bool = False) -> Setup:
    """Declare the stock CLIs that are installed, as entries for the user to edit."""
    setup = _detect(context, paths.config_file(paths.home()), stock.COMMANDS)
    declared = context.registry.config.user.get("providers")
    for name, _ in setup.detected:
        if force or not declared.get(name).given:
            add(context, name, stock.COMMANDS[name])
            setup.added.append(name)
    return setup
