"""An agents file: commands as lists of words, with what routing should know of them."""

from __future__ import annotations

import os
import re
import shlex
from collections.abc import Mapping
from enum import Enum
from itertools import takewhile
from typing import NamedTuple

from trinity.agents import cli_string, entries, stock
from trinity.agents.provider import Obstacle, ObstacleKind, Provider, Source, Style
from trinity.config import settings
from trinity.config.project import Project
from trinity.config.settings import Setting
from trinity.config.trust import Claim

LOCAL = "agents.local.json"
TIMEOUT_SECONDS = 1800


class Mode(str, Enum):
    MOCK = "mock"
    COMMAND = "command"


class AgentsFile(NamedTuple):
    providers: Mapping[str, Provider]
    found: Setting | None = None  # its agents, if it came with the project rather than being named
    folder: str | None = None  # where it was found

    def claims(self, only: str | None = None) -> list[Claim]:
        return [
            Claim(
                entry.file,
                entry.key,
                {key: entry.get(key).value for key in ("command", "env") if entry.get(key).given},
            )
            for name, entry in (self.found.items() if self.found else ())
            if only in (None, name) and entry.get("command").given
        ]


def nearest(project: Project) -> str | None:
    """The project's own agents file."""
    return next(filter(os.path.exists, (os.path.join(folder, LOCAL) for folder in reversed(project.folders))), None)


def load(project: Project, named: str | None) -> AgentsFile:
    path = named or nearest(project)
    if not path:
        return AgentsFile({})
    agents = settings.named_file(path).get("agents")
    if not agents.given:
        raise agents.expected("an object with an entry for each agent")
    providers = {name: _provider(name, entry) for name, entry in agents.items()}
    return AgentsFile(providers) if named else AgentsFile(providers, agents, os.path.dirname(path))


def _provider(name: str, entry: Setting) -> Provider:
    if not name.strip() or not name.isprintable() or len(name) > 128:
        raise entry.wrong("is no name for an agent: use 1 to 128 printable characters")
    command = entry.get("command")
    if entry.get("mode").choice(Mode) is Mode.COMMAND or command.given:
        if not isinstance(command.value, list) or not command.value:
            raise command.expected('a list of words, such as ["my-cli", "{prompt}"]')
        argv = (os.path.expanduser(command.texts()[0]), *command.texts()[1:])
        shown = cli_string.masked(shlex.join(command.texts()))
        env = entries.variables(entry)
        provider = Provider(name, Source.AGENTS_FILE, shown, argv, Style.TEMPLATE, env, keep_env=("*",))
        if _puts_prompt_in_script(argv):
            step = 'Pass it after the script, as in ["sh", "-c", "my-cli \\"$1\\"", "sh", "{prompt}"].'
            provider = provider._replace(
                obstacle=Obstacle(ObstacleKind.CONFIG, f"a shell would run its prompt as code. {step}")
            )
    else:
        if not entry.get("mode").given:
            _check_no_stray_command(entry)
        provider = stock.mock(name, Source.AGENTS_FILE)
    return provider._replace(timeout=entry.get("timeout").seconds(), traits=entries.traits(entry))


def _puts_prompt_in_script(argv: tuple[str, ...]) -> bool:
    shells = [n for n, word in enumerate(argv) if re.fullmatch("(ba|da|k|z|a)?sh", os.path.basename(word))]
    words = argv[shells[0] + 1 :] if shells else ()
    options = list(takewhile(lambda word: word.startswith(("-", "+")) or word == "pipefail", words))
    script = words[len(options) :][:1]
    return any(re.fullmatch("-[a-z]*c[a-z]*", word) for word in options) and "{prompt}" in "".join(script)


def _check_no_stray_command(entry: Setting) -> None:
    """A command under another key would leave a mock, which reports work that nobody did as completed."""
    for key, value in entry.items():
        if key in ("cli", "cmd") or (key not in ("roles", "capabilities") and "{prompt}" in str(value.value)):
            raise value.wrong('is not read. Put the command under "command", or set "mode" to "mock"')
