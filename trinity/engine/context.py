"""The bus and the settings that one command works with. Each is opened when first needed."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property

from trinity.config import paths
from trinity.hints import TYPE_CHECKING

# `mcp serve` starts without the bus, and `tasks` runs without the agents, so each is imported where it is opened.
if TYPE_CHECKING:
    from trinity.agents.provider import Provider
    from trinity.agents.registry import Registry
    from trinity.bus.store import Bus
    from trinity.model import Flow, Task, Trigger


class Context(ABC):
    """The engine cannot import flows or zc, so it calls abstract methods, which `trinity.app.App` implements."""

    def __init__(self, db: str | None = None, agents: str | None = None, routes: str | None = None) -> None:
        self.db = paths.database(db)
        self.agents = paths.absolute(agents) if agents else None
        self.routes = paths.absolute(routes) if routes else None
        self.roots: Sequence[str] = ()  # if given, these replace the usual allowed roots
        self._lender: Context | None = None  # the context that opened the bus, if this one borrows it

    @abstractmethod
    def advance_flow(self, flow_id: str, trigger: Trigger) -> None:
        """Take the flow's steps that are due."""

    @abstractmethod
    def instances_changed(self, folder: str) -> None:
        """A turn of one of this folder's zc instances has been started, or has ended."""

    @abstractmethod
    def placed(self, task: Task, provider: Provider | None) -> tuple[Task, Provider | None]:
        """A task that is about to start, in the worktree of its zc instance if that has one."""

    @abstractmethod
    def tell_user(self) -> None:
        """Run the user's `notify` command for any top-level work that has ended since it last ran."""

    def for_flow(self, flow: Flow) -> Context:
        """A context with the project and files of the command that began `flow`. It borrows this one's bus."""
        context = type(self)(self.bus.opener, flow.agents, flow.routes)
        context.project, context._lender = flow.project, self
        return context

    def fresh(self) -> Context:
        """The same files, opened anew: for another thread, or to see changes."""
        return type(self)(self.db, self.agents, self.routes)

    def at(self, cwd: str | None) -> Context:
        """A context with the same files, for the project that holds `cwd`. It borrows this one's bus."""
        folder = paths.allowed_cwd(cwd or self.project, self.roots)
        if folder == self.project:
            return self
        other = self.fresh()
        other.project, other.roots, other._lender = folder, self.roots, self
        other.agents = self.agents or self._agents_for(folder)
        return other

    def _agents_for(self, folder: str) -> str | None:
        """The caller's own agents file, if it is trusted and the project at `folder` has none."""
        from trinity.agents import entries
        from trinity.config import project, trust

        ours = project.find(self.project)
        if entries.nearest_file(project.find(folder)) or trust.untrusted(entries.agents_file(ours, None).claims()):
            return None
        return entries.nearest_file(ours)

    @cached_property
    def project(self) -> str:
        """The folder that this work is for. Its config is that of the whole repository around it."""
        return paths.start_dir()

    @cached_property
    def bus(self) -> Bus:
        from trinity.bus.store import Bus

        return self._lender.bus if self._lender else Bus(self.db)

    @cached_property
    def registry(self) -> Registry:
        return self.registry_of(self.project)

    def registry_of(self, project: str) -> Registry:
        from trinity.agents.registry import Registry
        from trinity.config import trinity_json

        return Registry(trinity_json.load(project), self.agents)

    def __enter__(self) -> Context:
        return self

    def __exit__(self, *_: object) -> None:
        if "bus" in self.__dict__ and not self._lender:
            self.bus.close()
