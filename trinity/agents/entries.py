"""Reading a provider's entry in trinity.json, and in an agents file, whose commands are lists of words."""

from __future__ import annotations

import os
import re
import shlex
from collections.abc import Mapping
from enum import Enum
from itertools import takewhile

from trinity.agents import cli_string, known, stock
from trinity.agents.provider import EFFORT, MODEL, Obstacle, ObstacleKind, Provider, Source, Style, Traits
from trinity.config import settings
from trinity.config.project import Project
from trinity.config.settings import Setting
from trinity.config.trust import Claim
from trinity.hints import NamedTuple
from trinity.model import Access

LOCAL_FILE = "agents.local.json"
FILE_TIMEOUT_SECONDS = 1800  # the default deadline of an agents file's agents


class Mode(str, Enum):
    MOCK = "mock"
    COMMAND = "command"


class WireProtocol(str, Enum):
    ACP = "acp"


class AgentsFile(NamedTuple):
    providers: Mapping[str, Provider]
    found: Setting | None = None  # its agents, if it came with the project rather than being named
    folder: str | None = None  # where it was found

    def claims(self, only: str | None = None) -> list[Claim]:
        keys = ("command", "env", "protocol")
        return [
            Claim(entry.file, entry.key, {key: entry.get(key).value for key in keys if entry.get(key).given})
            for name, entry in (self.found.items() if self.found else ())
            if only in (None, name) and entry.get("command").given
        ]


def nearest_file(project: Project) -> str | None:
    """The project's own agents file."""
    return next(
        filter(os.path.exists, (os.path.join(folder, LOCAL_FILE) for folder in reversed(project.folders))), None
    )


def agents_file(project: Project, named: str | None) -> AgentsFile:
    path = named or nearest_file(project)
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
        env = _variables(entry)
        provider = Provider(name, Source.AGENTS_FILE, shown, argv, Style.TEMPLATE, env, keep_env=("*",))
        provider = _with_protocol(provider, entry)
        if _puts_prompt_in_script(argv):
            step = 'Pass it after the script, as in ["sh", "-c", "my-cli \\"$1\\"", "sh", "{prompt}"].'
            provider = provider._replace(
                obstacle=Obstacle(ObstacleKind.CONFIG, f"a shell would run its prompt as code. {step}")
            )
    else:
        if not entry.get("mode").given:
            _check_no_stray_command(entry)
        provider = stock.mock(name, Source.AGENTS_FILE)
    return _with_models(provider, entry)._replace(timeout=entry.get("timeout").seconds(), traits=_traits(entry))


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


def apply(name: str, source: Source, entry: Setting, below: Provider | None) -> Provider:
    """An entry with a `cli` replaces the provider `below`, from the stock or an earlier file. Others adjust it."""
    provider = below or Provider(name, source)
    if entry.get("cli").given:
        provider = _from_cli(name, source, entry.get("cli"))
    provider = _with_protocol(provider, entry)
    resume_arg, resumes = entry.get("resume_arg"), entry.get("supports_resume")
    return _with_models(provider, entry)._replace(
        env={**provider.env, **_variables(entry)},
        keep_env=provider.keep_env + entry.get("keep_env").texts(),
        timeout=entry.get("timeout").seconds() or provider.timeout,
        access=entry.get("access").choice(Access) or provider.access,
        resumes=resumes.flag() if resumes.given else provider.resumes,
        resume_args=tuple(resume_arg.text().split()) if resume_arg.given else provider.resume_args,
        allow=provider.allow + commands(entry.get("allow")),
        traits=provider.traits if _traits(entry) == Traits() else _traits(entry),
    )


def _with_protocol(provider: Provider, entry: Setting) -> Provider:
    return provider._replace(style=Style.ACP) if entry.get("protocol").choice(WireProtocol) else provider


def _with_models(provider: Provider, entry: Setting) -> Provider:
    """An unknown program's entry may have these keys as mere notes, so they count only where they can be used."""
    model, review_model, effort = (entry.get(key) for key in ("model", "review_model", "effort"))
    if (model.given or review_model.given) and provider.takes("{model}"):
        provider = provider._replace(
            model=_word(model, MODEL, "the name of a model") or provider.model,
            review_model=_word(review_model, MODEL, "the name of a model") or provider.review_model,
        )
    if effort.given and provider.takes("{effort}"):
        provider = provider._replace(effort=_word(effort, EFFORT, "one word"))
    return provider


def _word(setting: Setting, pattern: str, what: str) -> str | None:
    if setting.given and not re.fullmatch(pattern, setting.text()):
        raise setting.wrong(f"must be {what}")
    return setting.text() if setting.given else None


def commands(setting: Setting) -> tuple[str, ...]:
    """The value of an `allow`."""
    if not setting.given:
        return ()
    from trinity.agents import allowing  # few configs need it

    if problem := next(filter(None, map(allowing.problem, setting.texts())), None):
        raise setting.wrong(f"is wrong: {problem}")
    return tuple(command.strip() for command in setting.texts())


def _variables(entry: Setting) -> dict[str, str]:
    for variable, value in entry.get("env").items():
        if not re.fullmatch(r"[^=\0]+", variable):
            raise value.wrong("is not the name of a variable")
    return {variable: cli_string.expand(value.text()) for variable, value in entry.get("env").items()}


def _traits(entry: Setting) -> Traits:
    priority = entry.get("priority")
    return Traits(
        entry.get("roles").texts(),
        entry.get("capabilities").texts(),
        priority.number("a number", -1e9, 1e9) if priority.given else 0,
    )


def _from_cli(name: str, source: Source, cli: Setting) -> Provider:
    written = cli.text()
    try:
        env, argv = cli_string.split(written)
    except ValueError as error:
        raise cli.wrong(f"cannot be split into words: {str(error).lower()}") from None
    if not argv:
        raise cli.expected("a command")
    provider = Provider(name, source, cli_string.masked(written), argv, env=env)
    wrapper = known.wrapper(argv[0])
    if wrapper and not os.path.exists(argv[0]) and (same := stock.provider(wrapper)):
        # The trinity skill has been removed. The stock provider does what its script did.
        argv = (same.argv[0], *argv[1:])
        return same._replace(name=name, source=source, shown=provider.shown, argv=argv, env={**same.env, **env})
    if wrapper and wrapper in stock.GATEWAYS:
        key = stock.gateway_key(wrapper)
        env = {**stock.GATEWAYS[wrapper].aliases, **env}
        return provider._replace(env=env, obstacle=key if isinstance(key, Obstacle) else None, other_vendor=True)
    return provider
