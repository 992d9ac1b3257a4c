"""Where an agent works, and what it has changed there."""

from __future__ import annotations

import os
from dataclasses import dataclass, replace

from trinity.flows.durable.codec import stored
from trinity.flows.durable.scene import Scene
from trinity.flows.panel import freeze
from trinity.flows.panel.freeze import Frozen
from trinity.git.store import ABSENT, Store


@stored
@dataclass(frozen=True)
class Site:
    root: str
    cwd: str
    base: str | None  # the commit that was checked out
    in_worktree: bool = False
    before: str = ""  # the tree when the agent started
    earlier_edits: tuple[str, ...] = ()  # the user's, which were uncommitted then
    withheld: tuple[str, ...] = ()  # a stamp of each file that no tree holds, as it was then
    litter: tuple[tuple[str, str], ...] = ()  # the path and blob of each file that a check has left

    def store(self, scene: Scene) -> Store:
        return Store(scene.path("store"))

    def opened(self, scene: Scene) -> Site:
        """Note how things stand, so that the agent is judged on its own work alone."""
        store = self.store(scene)
        now = freeze.working_tree(self.root, store, self.base, store.tree_of(self.base), scene.context.db)
        edits = tuple(each.new.path for each in store.differences(now.before, now.after)) if self.base else ()
        stamps = tuple(self._stamp(each.path) for each in now.left_out)
        return replace(self, before=now.after, earlier_edits=edits[:200], withheld=stamps)

    def freeze(self, scene: Scene) -> Frozen:
        """All that has changed since, whether or not the agent committed it."""
        store = self.store(scene)
        now = freeze.working_tree(self.root, store, self.base, self.before, scene.context.db)
        litter, withheld = set(self.litter), set(self.withheld)
        changes = store.differences(self.before, now.after) if litter else []
        after = store.amended(now.after, (old for old, new in changes if (new.path, new.blob) in litter))
        left_out = (
            replace(each, unread=each.unread or os.path.isdir(os.path.join(self.root, each.path)))
            for each in now.left_out
            if self._stamp(each.path) not in withheld
        )
        return Frozen(self.before, after, tuple(left_out))

    def after_checks(self, scene: Scene, checked: str) -> tuple[Site, list[str]]:
        """Note the files that the checks have added, and name any of the tree `checked` that have changed."""
        now = self.freeze(scene)
        changes = self.store(scene).differences(checked, now.after)
        litter = tuple((new.path, new.blob) for old, new in changes if old.mode == ABSENT)
        site = replace(self, litter=self.litter + litter)
        return site, [new.path for old, new in changes if old.mode != ABSENT]

    def _stamp(self, path: str) -> str:
        full = os.path.join(self.root, path)
        facts = os.lstat(full) if os.path.isfile(full) else None
        return f"{path} {facts.st_size} {facts.st_mtime_ns}" if facts else path
