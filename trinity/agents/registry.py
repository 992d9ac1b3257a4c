"""Every provider that a project can use: the stock ones, then the user's, then the project's own."""

from __future__ import annotations

import json
import os
import re
from dataclasses import replace

from trinity import paths, trust
from trinity.agents import claims, cli_string, known, stock
from trinity.agents.provider import Lack, Obstacle, Provider, Source, Style
from trinity.config import Config
from trinity.errors import TrinityError
from trinity.model import Access
from trinity.settings import Setting
from trinity.text import one_line
from trinity.trust import Claim

NAME = r"\w[\w.-]{0,63}"


class Registry:
    def __init__(self, config: Config) -> None:
        self.config = config

    def names(self) -> list[str]:
        declared = [name for file in (self.config.user, self.config.local) for name in _declared(file)]
        orphans = [name for name in self._agent_files() if not stock.provider(name)]
        return list(dict.fromkeys([*stock.NAMES, *declared, *orphans]))

    def all(self) -> list[Provider]:
        return [provider for provider in map(self.find, self.names()) if provider]

    def usable(self) -> list[Provider]:
        return [provider for provider in self.all() if not provider.obstacle]

    def find(self, name: str) -> Provider | None:
        """The provider of that name, usable or not."""
        provider = stock.provider(name)
        for source, file in ((Source.USER, self.config.user), (Source.PROJECT, self.config.local)):
            entry = file.get("providers").get(name)
            if entry.given:
                provider = _apply(name, source, entry, provider)
        if provider is None:
            if not self.agent_file(name):
                return None
            provider = Provider(name, Source.USER)
        return replace(provider, obstacle=self._obstacle(provider))

    def require(self, name: str) -> Provider:
        """The provider of that name, or the reason why it cannot run."""
        provider = self.find(name)
        if provider is None:
            raise self.unknown(name)
        if provider.obstacle:
            raise TrinityError(f"Provider {name} is not usable: {provider.obstacle.message}")
        return provider

    def unknown(self, name: str) -> TrinityError:
        import difflib

        usable = [provider.name for provider in self.usable()]
        message = f"Unknown provider: {one_line(name, 60)}. Usable: {', '.join(usable)}."
        if near := difflib.get_close_matches(name[:64], [*self.names(), *stock.ALIASES]):
            message += f" Did you mean {' or '.join(near)}?"
        if usable == [stock.MOCK]:
            message += " No providers registered. Install an agent CLI, or run `trinity providers add`."
        return TrinityError(message)

    def access(self, provider: Provider) -> Access:
        """The level that a provider runs at when none is asked for."""
        if provider.access:
            return provider.access
        if doubted := trust.untrusted(self.config.project, claims.of_defaults(self.config)):
            raise TrinityError(f"Refused: {_distrust(doubted).message}")
        return self.config.access or Access.EDIT

    def claims(self) -> list[Claim]:
        """Everything in this project that `trinity trust` records."""
        found = claims.of_defaults(self.config)
        for name in _declared(self.config.local):
            found += claims.of_provider(self.config, name)
        for cli in known.CLIS.values():
            found += claims.of_cli(self.config.project, cli)
        return found

    def agent_file(self, name: str) -> str | None:
        candidates = (paths.agent_file(folder, name) for folder in (self.config.project, paths.home()))
        return next(filter(os.path.isfile, candidates), None) if re.fullmatch(NAME, name) else None

    def _agent_files(self) -> list[str]:
        folders = (os.path.dirname(paths.agent_file(top, "")) for top in (paths.home(), self.config.project))
        files = sorted(file for folder in folders if os.path.isdir(folder) for file in os.listdir(folder))
        return [found[1] for file in files if (found := re.fullmatch(f"trinity-({NAME})\\.md", file))]

    def _obstacle(self, provider: Provider) -> Obstacle | None:
        name, project = provider.name, self.config.project
        add = f"Run `trinity providers add {name} --cli CMD`."
        if not provider.argv:
            return Obstacle(Lack.CONFIG, f"missing config (no providers.{name}.cli in trinity.json). {add}")
        if doubted := trust.untrusted(project, claims.of_provider(self.config, name)):
            return _distrust(doubted)
        if provider.source is not Source.STOCK and not self.agent_file(name):
            return Obstacle(Lack.AGENT_FILE, f"missing agent file ~/.claude/agents/trinity-{name}.md. {add}")
        if provider.style is Style.MOCK:
            return None
        if not executable(provider, project):
            step = "Install it, or put it on PATH."
            return Obstacle(Lack.EXECUTABLE, f"{one_line(provider.argv[0])} was not found. {step}")
        cli = provider.cli
        obeyed = claims.of_cli(project, cli) if cli and not cli.skips_project_files else []
        doubted = trust.untrusted(project, obeyed)
        return _distrust(doubted) if doubted else provider.obstacle


def executable(provider: Provider, project: str) -> str | None:
    import shutil  # slow to load, and the mock does not need it

    program = provider.argv[0]
    program = os.path.join(project, program) if os.sep in program else program
    return shutil.which(program, path=provider.env.get("PATH"))


def _declared(file: Setting) -> list[str]:
    return [name for name, entry in file.get("providers").items() if entry.given]


def _distrust(doubted: list[Claim]) -> Obstacle:
    shown = "; ".join(
        f"{claim.name} = {one_line(json.dumps(claim.value, ensure_ascii=False), 300)}"
        for claim in doubted[:3]
    )
    step = "Read it with `trinity trust --show`, and if you want it, run `trinity trust`."
    return Obstacle(Lack.TRUST, f"this project is not trusted to set {cli_string.masked(shown)}. {step}")


def _apply(name: str, source: Source, entry: Setting, below: Provider | None) -> Provider:
    """An entry with a `cli` replaces the provider below it. One without only adjusts it."""
    provider = below or Provider(name, source)
    if entry.get("cli").given:
        provider = _from_cli(name, source, entry.get("cli"))
    env = dict(provider.env)
    for variable, value in entry.get("env").items():
        if not re.fullmatch(r"[^=\0]+", variable):
            raise value.wrong("is not the name of a variable")
        env[variable] = cli_string.expand(value.text())
    resume_arg, resumes = entry.get("resume_arg"), entry.get("supports_resume")
    return replace(
        provider,
        env=env,
        keep_env=provider.keep_env + entry.get("keep_env").texts(),
        timeout=entry.get("timeout").seconds() or provider.timeout,
        access=entry.get("access").choice(Access) or provider.access,
        resumes=resumes.flag() if resumes.given else provider.resumes,
        resume_args=tuple(resume_arg.text().split()) if resume_arg.given else provider.resume_args,
    )


def _from_cli(name: str, source: Source, cli: Setting) -> Provider:
    try:
        env, argv = cli_string.split(cli.text())
    except ValueError as error:
        raise cli.wrong(f"cannot be split into words: {str(error).lower()}") from None
    if not argv:
        raise cli.expected("a command")
    provider = Provider(name, source, cli_string.masked(cli.text()), argv, env=env)
    wrapper = known.wrapper(argv[0])
    if wrapper and not os.path.exists(argv[0]) and (same := stock.provider(wrapper)):
        # The trinity skill has been removed. The stock provider does what its script did.
        argv = (same.argv[0], *argv[1:])
        return replace(
            same, name=name, source=source, shown=provider.shown, argv=argv, env={**same.env, **env}
        )
    if wrapper and wrapper in stock.GATEWAYS and isinstance(key := stock.gateway_key(wrapper), Obstacle):
        return replace(provider, obstacle=key)
    return provider
