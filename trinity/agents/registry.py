"""Every agent that a project can use: stock, then the user's, then the project's, then an agents file's."""

from __future__ import annotations

import json
import os
import re

from trinity.agents import claims, cli_string, entries, known, stock
from trinity.agents.provider import Obstacle, ObstacleKind, Provider, Source, Style, Traits
from trinity.config import paths, trust
from trinity.config.settings import Setting
from trinity.config.trinity_json import Config
from trinity.config.trust import Claim
from trinity.errors import TrinityError
from trinity.model import ALIASES, Access, Terms, identity, names_of
from trinity.text import one_line

NAME = r"\w[\w.-]{0,63}"
# Names that can send tasks and get messages, but run nothing.
PEOPLE = ("user", "mcp", "doctor", "trinity")


class Registry:
    def __init__(self, config: Config, agents_path: str | None = None) -> None:
        self.config = config
        self._in_project = True
        self.agents = entries.agents_file(config.project, agents_path)

    def elsewhere(self) -> Registry:
        """A copy for work in another folder, where a CLI would not obey this project's settings files."""
        import copy  # few calls get here, and it is slow to load

        other = copy.copy(self)
        other._in_project = False
        return other

    def names(self) -> list[str]:
        declared = [name for file in self._files() for name in _declared(file)]
        only_in_files = [name for name in self._agent_files() if not stock.provider(name)]
        return list(dict.fromkeys([*stock.NAMES, *declared, *only_in_files, *self.agents.providers]))

    def all(self) -> list[Provider]:
        return [provider for provider in map(self.find, self.names()) if provider]

    def usable(self) -> list[Provider]:
        return [provider for provider in self.all() if not provider.obstacle]

    def routable(self) -> list[Provider]:
        """What routing chooses from: an agents file whole, else the real agents that are usable."""
        if self.agents.providers:
            return [provider for provider in map(self.find, self.agents.providers) if provider]
        names = ["claude_code" if name == "claude" else name for name in self.names()]
        found = filter(None, map(self.find, dict.fromkeys(names)))
        real = (each for each in found if not each.obstacle and each.style is not Style.MOCK)
        return [each for each in real if not each.refusal(each.access or Access.EDIT)]

    def find(self, name: str) -> Provider | None:
        """The provider of that name, usable or not. The name may be AGENT@MODEL."""
        if found := self._named(name):
            return found
        agent, at, model = name.partition("@")
        if not at or not (found := self._named(agent)):
            return None
        refusal = found.cannot_honour(Terms(model=model))
        obstacle = found.obstacle or (Obstacle(ObstacleKind.CONFIG, refusal) if refusal else None)
        return found._replace(name=name, named_model=model, obstacle=obstacle)

    def without_model(self, name: str) -> str:
        """AGENT, from AGENT@MODEL. An agents file may have a name that merely looks like that."""
        found = self.find(name) if "@" in name else None
        return found.agent if found else name

    def _named(self, name: str) -> Provider | None:
        provider = self.agents.providers.get(self.origin(name)) or self._declared_provider(name)
        if provider is None:
            if not self.agent_file(name):
                return None
            provider = Provider(name, Source.USER)
        program, *args = provider.argv or ("",)
        # A task may run in another folder, where the same relative path is another program.
        if os.sep in program and "{" not in program:
            own = self.folder_of(name)
            folders = [own] if own else self.config.project.folders[::-1]
            located = [os.path.join(folder, program) for folder in folders]
            provider = provider._replace(argv=(next(filter(os.path.exists, located), located[0]), *args))
        return provider._replace(name=name, obstacle=self._obstacle(provider))

    def folder_of(self, name: str) -> str | None:
        """The folder of the project's file that gives this agent its command, if one does."""
        name = self.origin(name)
        if name in self.agents.providers:
            return self.agents.folder
        found = self._entries(name)
        return next((folder for folder, entry in found.items() if entry.get("cli").given), None)

    def _files(self) -> list[Setting]:
        return [self.config.user, *self.config.files.values()]

    def _entries(self, name: str) -> dict[str, Setting]:
        """The project's entries for a provider, by folder. One with a `cli` replaces those above it."""
        found: dict[str, Setting] = {}
        for folder, file in self.config.files.items():
            entry = file.get("providers").get(name)
            if entry.get("cli").given:
                found.clear()
            if entry.given:
                found[folder] = entry
        return found

    def _claims_of(self, name: str) -> list[Claim]:
        name = self.origin(name)
        return [claim for folder in self._entries(name) for claim in claims.of_provider(self.config.only(folder), name)]

    def _declared_provider(self, name: str) -> Provider | None:
        name = self.origin(name)
        provider = stock.provider(name)
        if (entry := self.config.user.get("providers").get(name)).given:
            provider = entries.apply(name, Source.USER, entry, provider)
        for entry in self._entries(name).values():
            provider = entries.apply(name, Source.PROJECT, entry, provider)
        if provider and provider.traits == Traits():
            return provider._replace(traits=stock.TRAITS.get(identity(name), Traits()))
        return provider

    def origin(self, name: str) -> str:
        """The name under which a provider is defined: an alias with no entry follows whichever name has one."""
        names = (name, *names_of(name))
        listed = (each for each in names if each in self.agents.providers)
        declared = (each for each in names if any(file.get("providers").get(each).given for file in self._files()))
        return next(listed, None) or next(declared, None) or identity(name)

    def aliases(self, name: str) -> list[str]:
        """Every name under which a task is meant for this agent. A task has its model apart from that name."""
        name = self.without_model(name)
        return [name, *(each for each in names_of(name) if each != name and self.origin(each) == self.origin(name))]

    def require(self, name: str) -> Provider:
        """The provider of that name, or the reason why it cannot run."""
        provider = self.find(name)
        if provider is None:
            raise self.unknown(name)
        if obstacle := provider.obstacle:
            raise TrinityError(f"Provider {name} is not usable: {obstacle.message}", obstacle.private)
        return provider

    def nearest(self, name: str) -> list[str]:
        import difflib  # slow to load, and only a mistyped name needs it

        return difflib.get_close_matches(
            name.partition("@")[0][:64].lower(), list({*self.names(), *ALIASES}), cutoff=0.7
        )

    def unknown(self, name: str, what: str = "provider") -> TrinityError:
        usable = [provider.name for provider in self.usable()]
        message = f"Unknown {what}: {one_line(name, 60)}. Usable: {', '.join(usable)}."
        if near := self.nearest(name):
            message += f" Did you mean {' or '.join(near)}?"
        if usable == [stock.MOCK]:
            message += " No providers registered. Install an agent CLI, or run `trinity providers add NAME --cli CMD`."
        return TrinityError(message)

    def access(self, provider: Provider) -> Access:
        """The level that a provider runs at when none is asked for."""
        if provider.access:
            return provider.access
        files = self.config.files
        if folders := [folder for folder in files if "access" in dict(files[folder].get("defaults").items())]:
            self._require_trust(claims.of_defaults(self.config.only(folders[-1])))
        return self.config.access or Access.EDIT

    def allowed(self, provider: Provider) -> tuple[str, ...]:
        """The commands that the config allows this provider under `edit`."""
        if provider.allows is provider.allows.NOTHING:
            return provider.allow
        for_all = (entries.commands(self.guarded_setting(*keys)) for keys in claims.ALLOW_SETTINGS)
        return (*provider.allow, *(command for commands in for_all for command in commands))

    def guarded_setting(self, *keys: str) -> Setting:
        """One of the `GUARDED_SETTINGS`, unless it comes from a project that is not trusted with it."""
        self._require_trust(claims.of_setting(self.config, *keys))
        return self.config.setting(*keys)[0]

    def claims(self) -> list[Claim]:
        """Everything in this project that `trinity trust` records."""
        found = self.agents.claims()
        for config in map(self.config.only, self.config.files):
            found += claims.of_defaults(config)
            for keys in claims.GUARDED_SETTINGS:
                found += claims.of_setting(config, *keys)
            for name in _declared(config.local):
                found += claims.of_provider(config, name)
        for cli in map(known.load, known.NAMES):
            found += [claim for claim in claims.of_cli(self.config.project.folder, cli) if claim not in found]
        return found

    def _require_trust(self, needed: list[Claim]) -> None:
        if obstacle := self._trust_obstacle(needed):
            raise TrinityError(f"Refused: {obstacle.message}", obstacle.private)

    def _trust_obstacle(self, needed: list[Claim]) -> Obstacle | None:
        untrusted = trust.untrusted(needed)[:3]
        if not untrusted:
            return None
        names = ", ".join(claim.name for claim in untrusted)
        values = "; ".join(one_line(json.dumps(claim.value, ensure_ascii=False), 300) for claim in untrusted)
        step = "Read it with `trinity trust --show`, and if you want it, run `trinity trust`."
        private = f"It is: {cli_string.masked(values)}"
        return Obstacle(ObstacleKind.TRUST, f"this project is not trusted to set {names}. {step}", private)

    def agent_file(self, name: str) -> str | None:
        candidates = (
            paths.agent_file(folder, name) for folder in (*reversed(self.config.project.folders), paths.home())
        )
        return next(filter(os.path.isfile, candidates), None) if re.fullmatch(NAME, name) else None

    def _agent_files(self) -> list[str]:
        folders = (os.path.dirname(paths.agent_file(top, "")) for top in (paths.home(), *self.config.project.folders))
        files = sorted(file for folder in folders if os.path.isdir(folder) for file in os.listdir(folder))
        return [found[1] for file in files if (found := re.fullmatch(f"trinity-({NAME})\\.md", file))]

    def _obstacle(self, provider: Provider) -> Obstacle | None:
        name, project = provider.name, self.config.project.folder
        add = f"Run `trinity providers add {name} --cli CMD`."
        listed = provider.source is Source.AGENTS_FILE
        if not provider.argv:
            return Obstacle(ObstacleKind.CONFIG, f"missing config (no providers.{name}.cli in trinity.json). {add}")
        if obstacle := self._trust_obstacle(self.agents.claims(name) if listed else self._claims_of(name)):
            return obstacle
        declared = provider.source in (Source.USER, Source.PROJECT)
        if declared and provider.style is not Style.ACP and not self.agent_file(name):
            return Obstacle(ObstacleKind.AGENT_FILE, f"missing agent file ~/.claude/agents/trinity-{name}.md. {add}")
        if provider.style is Style.MOCK or (listed and "{" in provider.argv[0]):
            return None
        if not executable(provider, project):
            program, step = one_line(provider.argv[0]), "Install it, or put it on PATH."
            if provider.cli:
                return Obstacle(ObstacleKind.EXECUTABLE, f"{provider.cli.name} was not found. {step}")
            return Obstacle(ObstacleKind.EXECUTABLE, f"its program was not found. {step}", f"It is: {program}")
        cli = provider.known_program
        obeyed = claims.of_cli(project, cli) if cli and self._in_project and not provider.skips_project_files else []
        return self._trust_obstacle(obeyed) or provider.obstacle


def executable(provider: Provider, project: str) -> str | None:
    import shutil  # slow to load, and the mock does not need it

    program = provider.argv[0]
    program = os.path.join(project, program) if os.sep in program else program
    return shutil.which(program, path=provider.env.get("PATH"))


def _declared(file: Setting) -> list[str]:
    return [name for name, entry in file.get("providers").items() if entry.given]
