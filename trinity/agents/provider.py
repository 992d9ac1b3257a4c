"""A provider: how to run one agent, and any obstacle that keeps it from running."""

from __future__ import annotations

from collections.abc import Mapping
from enum import Enum
from typing import TYPE_CHECKING, NamedTuple

from trinity.agents import known
from trinity.model import Access

if TYPE_CHECKING:
    from trinity.agents.clis.contract import Cli


class Source(str, Enum):
    STOCK = "stock"
    USER = "user"
    PROJECT = "project"
    AGENTS_FILE = "agents_file"


class Style(Enum):
    """How an agent gets its prompt."""

    CLI = "cli"  # on stdin if the CLI is a known one, else as the last argument
    TEMPLATE = "template"  # at `{prompt}` in its command, else on stdin
    FIXED = "fixed"  # it gets none: the command is the task
    MOCK = "mock"


class ObstacleKind(str, Enum):
    CONFIG = "missing_config"
    AGENT_FILE = "missing_agent"
    EXECUTABLE = "not_installed"
    KEY = "missing_key"
    TRUST = "untrusted"


class Obstacle(NamedTuple):
    kind: ObstacleKind
    message: str  # the cause, then the next step
    private: str = ""  # see `TrinityError`

    @property
    def whole(self) -> str:
        return f"{self.message} {self.private}".strip()


class Traits(NamedTuple):
    """What routing knows of an agent."""

    roles: tuple[str, ...] = ()
    capabilities: tuple[str, ...] = ()
    priority: float = 0


class Provider(NamedTuple):
    name: str
    source: Source
    shown: str = ""  # the command as written, with secrets masked
    argv: tuple[str, ...] = ()
    style: Style = Style.CLI
    env: Mapping[str, str] = {}
    keep_env: tuple[str, ...] = ()
    drop_env: tuple[str, ...] = ()
    timeout: float | None = None
    access: Access | None = None
    resumes: bool = True
    resume_args: tuple[str, ...] = ()  # for a CLI that Trinity does not know
    traits: Traits = Traits()
    obstacle: Obstacle | None = None

    def __repr__(self) -> str:
        return f"Provider({self.name!r})"  # its variables and arguments may hold keys

    @property
    def cli(self) -> Cli | None:
        """The known CLI whose flags Trinity sets and whose events it reads."""
        return self.known_program if self.style is Style.CLI else None

    @property
    def known_program(self) -> Cli | None:
        """The known CLI that it runs, even by an agents file's command, to which Trinity adds no flags."""
        return known.recognise(self.argv)[0] if self.argv and self.style in (Style.CLI, Style.TEMPLATE) else None

    @property
    def skips_project_files(self) -> bool:
        return bool(self.cli and self.cli.skips_project_files)

    def refusal(self, access: Access) -> str | None:
        """Why it must not run at this level: it would really have more."""
        if access is Access.FULL or not self.argv or not known.always_full(self.argv):
            return None
        return (
            f"{self.name} runs any command unasked, so it cannot be held to {access.value} access. "
            "Use another agent, or allow that with --access full."
        )
