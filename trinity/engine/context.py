"""The bus and the settings that one command works with. Each is opened when first needed."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from trinity.bus.store import Bus
from trinity.config import paths
from trinity.model import Flow, Trigger

if TYPE_CHECKING:
    from trinity.agents.registry import Registry


class Context(ABC):
    """The engine knows nothing of flows or of zc, yet must move them on. `trinity.app.App` fills that in."""

    def __init__(self, db: str | None = None, agents: str | None = None, routes: str | None = None) -> None:
        self.db = paths.database(db)
        self.agents = paths.absolute(agents) if agents else None
        self.routes = paths.absolute(routes) if routes else None
        self.roots: Sequence[str] = ()  # in place of the usual allowed roots
        self._opener: Context | None = None  # whose bus this one uses

    @abstractmethod
    def advance_flow(self, flow_id: str, trigger: Trigger) -> None:
        """Take the flow's steps that are due."""

    @abstractmethod
    def instances_changed(self, folder: str) -> None:
        """A turn of one of this folder's zc instances has been started, or has ended."""

    def for_flow(self, flow: Flow) -> Context:
        """What the command that began `flow` worked with. The bus stays this context's to close."""
        context = type(self)(self.bus.opener, flow.agents, flow.routes)
        context.project, context._opener = flow.project, self
        return context

    def fresh(self) -> Context:
        """The same files, opened anew: for another thread, or to see changes."""
        return type(self)(self.db, self.agents, self.routes)

    def at(self, cwd: str | None) -> Context:
        """The same bus and files, for the project that holds `cwd`. The bus stays this context's to close."""
        folder = paths.allowed_cwd(cwd or self.project, self.roots)
        if folder == self.project:
            return self
        other = self.fresh()
        other.project, other.roots, other._opener = folder, self.roots, self
        other.agents = self.agents or self._agents_for(folder)
        return other

    def _agents_for(self, folder: str) -> str | None:
        """The caller's own agents file, once it is trusted, goes along to a project that has none."""
        from trinity.agents import agents_file
        from trinity.config import project, trust

        ours = project.find(self.project)
        if agents_file.nearest(project.find(folder)) or trust.untrusted(agents_file.load(ours, None).claims()):
            return None
        return agents_file.nearest(ours)

    @cached_property
    def project(self) -> str:
        """The folder that this work is for. Its config is that of the whole repository around it."""
        return paths.start_dir()

    @cached_property
    def bus(self) -> Bus:
        return self._opener.bus if self._opener else Bus(self.db)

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
        if "bus" in self.__dict__ and not self._opener:
            self.bus.close()
