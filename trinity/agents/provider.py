"""A provider: how to run one agent, and any obstacle that keeps it from running."""

from __future__ import annotations

import re
from collections.abc import Mapping
from enum import Enum

from trinity.agents import known
from trinity.hints import TYPE_CHECKING, NamedTuple
from trinity.model import Access, Terms, identity
from trinity.text import one_line

if TYPE_CHECKING:
    from trinity.agents.clis.contract import Allows, Cli, Meter

# Neither starts with a dash, or has a character that would end it in a CLI's setting.
MODEL = r"\w[\w.:/@+\[\]-]{0,199}"
EFFORT = r"\w[\w-]{0,31}"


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
    ACP = "acp"  # through Trinity's client of that protocol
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


def agent_of(name: str) -> str:
    """An agent's own name, given any of its aliases, with or without @MODEL."""
    return identity(name.partition("@")[0] or name)


def same_agent(one: str, other: str) -> bool:
    return agent_of(one) == agent_of(other)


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
    model: str | None = None  # its default
    effort: str | None = None
    review_model: str | None = None  # for a review of its own work
    allow: tuple[str, ...] = ()
    other_vendor: bool = False  # it is claude on another vendor's model
    named_model: str | None = None  # if its name is AGENT@MODEL

    def __repr__(self) -> str:
        return f"Provider({self.name!r})"  # its variables and arguments may hold keys

    @property
    def agent(self) -> str:
        """Its name without a model."""
        return self.name.removesuffix(f"@{self.named_model}") if self.named_model else self.name

    @property
    def allows(self) -> Allows:
        from trinity.agents.clis.contract import Allows  # commands that run no agent do not need it

        return self.events.allows if self.events else Allows.ANYWAY if self.style is Style.MOCK else Allows.NOTHING

    @property
    def meter(self) -> Meter:
        from trinity.agents.clis.contract import Meter

        meter = self.events.meter if self.events else Meter()
        # claude knows only Anthropic's prices.
        return meter._replace(dollars=False) if self.other_vendor else meter

    @property
    def cli(self) -> Cli | None:
        """The known CLI whose flags Trinity sets and whose events it reads."""
        return self.known_program if self.style is Style.CLI else None

    @property
    def known_program(self) -> Cli | None:
        """The known CLI that it runs, even by an agents file's command, to which Trinity adds no flags."""
        return known.recognise(self.argv)[0] if self.argv and self.style not in (Style.FIXED, Style.MOCK) else None

    @property
    def events(self) -> Cli | None:
        """What reads its output, and says which terms it takes."""
        return known.load("acp") if self.style is Style.ACP else self.cli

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

    def cannot_honour(self, terms: Terms) -> str | None:
        """Which of these terms it would ignore or get wrong, and the next step."""
        if self.style is Style.FIXED:
            return None
        return (
            self._bad_model(terms.model)
            or self._bad_effort(terms.effort)
            or self._bad_allow(terms)
            or self._bad_budget(terms)
        )

    def takes(self, placeholder: str) -> bool:
        """Whether Trinity has a way to give it a `{model}`, or an `{effort}`."""
        in_template = self.style is Style.TEMPLATE and any(placeholder in word for word in self.argv)
        return in_template or self.style is Style.MOCK or bool(self.events)

    def _bad_model(self, model: str | None) -> str | None:
        if model is None:
            return None
        if not re.fullmatch(MODEL, model):
            return f"{one_line(model, 60)!r} is not the name of a model. Give it as {self.agent}'s CLI spells it."
        if self.cli and self.cli.names_provider and "/" not in model:
            return f"{self.agent} names a model as PROVIDER/MODEL, not {model}. Add its provider."
        if not self.takes("{model}"):
            return f"Trinity does not know {self.agent}'s flag for a model. Put the model in its command."
        return None

    def _bad_effort(self, effort: str | None) -> str | None:
        levels = self.events.efforts if self.events else EFFORT if self.takes("{effort}") else ""
        if effort is None or re.fullmatch(levels or "(?!)", effort):
            return None
        if not levels:
            return f"{self.agent} has no setting for effort that Trinity can use. Leave out --effort."
        choice = "one word" if levels == EFFORT else f"one of {levels.replace('|', ', ')}"
        return f"{self.agent} has no effort {one_line(effort, 40)!r}. Give {choice}."

    def _bad_allow(self, terms: Terms) -> str | None:
        if not terms.allow:
            return None
        from trinity.agents import allowing  # few tasks need it

        if len(terms.allow) > allowing.MOST:
            return f"{len(terms.allow)} allowed commands are over the limit of {allowing.MOST}. Allow fewer."
        if problem := next(filter(None, map(allowing.problem, terms.allow)), None):
            return f"{problem}."
        if self.allows is self.allows.NOTHING and terms.access is not Access.FULL:
            return f"Trinity cannot allow {self.agent} single commands. Leave out --allow, or use another agent."
        return None

    def _bad_budget(self, terms: Terms) -> str | None:
        if terms.budget and terms.budget.usd and not self.meter.dollars:
            step = "Give it in tokens, as in --budget 200k" if self.meter.tokens else "Use another agent"
            return f"{self.agent} reports no dollars, so it cannot keep to a budget in dollars. {step}."
        if terms.budget and terms.budget.tokens and not (self.meter.tokens or self.style is Style.MOCK):
            return f"{self.agent} reports no usage, so it cannot keep to a budget. Use another agent."
        return None
