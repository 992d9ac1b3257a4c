"""Where an agent works, and what it has changed there."""

from __future__ import annotations

import hashlib
import os
import re
from collections.abc import Collection
from dataclasses import dataclass, replace

from trinity.changes import freeze, ignored, kinds
from trinity.changes.freeze import FrozenChange, LeftOut
from trinity.checks import detect
from trinity.config import jsonfile
from trinity.errors import TrinityError
from trinity.flows.context import FlowContext
from trinity.git import repository, snapshot
from trinity.git.store import ABSENT, Store
from trinity.sensitive import is_code

IGNORED = "new, and ignored by git, so the change must not need it unless a build makes it"
_HIDES_WORK = (snapshot.NESTED, snapshot.SUBMODULE, snapshot.FLAGGED)
# A comment, or an agent CLI listing its own folder.
_HARMLESS_EXCLUDE = re.compile(r"#|$|(\*\*)?/?\.(claude|codex|gemini|qwen|opencode|factory)(/|$)")


def config_digest(path: str) -> str:
    """Of a config's settings. Git may ignore the file, so no tree can tell of a change to it."""
    try:
        settings = {key: value for key, value in jsonfile.load(path).items() if key != "sessions"}
    except (TrinityError, OSError):
        return ""
    return hashlib.sha256(ascii(settings).encode()).hexdigest()


@dataclass(frozen=True)
class Unaccepted:
    """Work that an earlier gate did not accept, and that is judged as part of this one's change."""

    task_id: str
    paths: tuple[str, ...]
    tree: str | None  # the checkout with it. None if the task is the same, so that it may be the whole of the work


@dataclass(frozen=True)
class Workspace:
    root: str
    cwd: str
    base: str | None  # the commit that was checked out
    checkout: str | None = None  # if `root` is a worktree of it
    before: str = ""  # the tree when the agent started, less any leftover
    earlier_edits: tuple[str, ...] = ()  # the user's, which were uncommitted then
    withheld: tuple[str, ...] = ()  # a stamp of each file that no tree holds, as it was then
    ignored: tuple[str, ...] = ()  # what git ignored then
    check_files: tuple[tuple[str, str], ...] = ()  # the path and blob of each file that a check has left
    known_source: tuple[str, ...] = ()  # the names of ignored files that the user, a set-up or a check has written
    excluded: str | None = None  # what `excludes` gave then
    configs: tuple[tuple[str, str], ...] = ()  # the path and `config_digest` of each of the project's files then
    unaccepted: Unaccepted | None = None
    left_behind: tuple[str, ...] = ()  # the checkout's uncommitted files, which a worktree does not have

    @property
    def in_worktree(self) -> bool:
        return self.checkout is not None

    def store(self, ctx: FlowContext) -> Store:
        return Store(ctx.path("store"))

    def opened(self, ctx: FlowContext) -> Workspace:
        """Note how things stand, so that the agent is judged on its own work alone."""
        store = self.store(ctx)
        now = freeze.working_tree(self.root, store, self.base, store.tree_of(self.base), ctx.context.db)
        edits = tuple(each.new.path for each in store.differences(now.before, now.after)) if self.base else ()
        stamps = tuple(self._stamp(each.path) for each in now.left_out)
        workspace = self._knowing(self.root)._knowing(self.checkout)
        workspace = replace(workspace, ignored=tuple(snapshot.ignored(self.root)), excluded=self.excludes())
        return replace(workspace, before=now.after, earlier_edits=edits, withheld=stamps)

    def forgetting(self, paths: Collection[str]) -> Workspace:
        """As if these files, which no tree holds, had not been there when the agent started."""
        stamps = set(map(self._stamp, paths))
        withheld = tuple(each for each in self.withheld if each not in stamps)
        return replace(self, withheld=withheld, ignored=tuple(path for path in self.ignored if path not in paths))

    def changed_configs(self) -> tuple[tuple[str, str], ...]:
        return tuple((path, now) for path, then in self.configs if (now := config_digest(path)) != then)

    def head(self) -> str | None:
        return repository.head(self.root) if self._is_repository else None

    def excludes(self) -> str | None:
        """The rules of `.git/info/exclude`. A file that is listed there is in no diff."""
        if not self._is_repository:
            return None
        rows = (detect.text_of(*os.path.split(repository.path_of(self.root, "info/exclude"))) or "").splitlines()
        return repr([row for row in rows if not _HARMLESS_EXCLUDE.match(row)])

    @property
    def _is_repository(self) -> bool:
        return os.path.lexists(os.path.join(self.root, ".git"))

    def _knowing(self, root: str | None) -> Workspace:
        found = map(os.path.basename, ignored.source(root) if root else ())
        return replace(self, known_source=tuple(sorted({*self.known_source, *found})))

    def freeze(self, ctx: FlowContext) -> FrozenChange:
        """All that has changed since, whether or not the agent committed it."""
        store = self.store(ctx)
        now = freeze.working_tree(self.root, store, self.base, self.before, ctx.context.db)
        check_files, withheld = set(self.check_files), set(self.withheld)
        changes = store.differences(self.before, now.after) if check_files else []
        after = store.amended(now.after, (old for old, new in changes if (new.path, new.blob) in check_files))
        # Of what no tree holds, only what the agent has touched is part of its change.
        touched = [each for each in now.left_out if self._stamp(each.path) not in withheld | {""}]
        left_out = [replace(each, unread=True) if each.reason in _HIDES_WORK else each for each in touched]
        left_out += [
            LeftOut(new.path, "a commit that only this submodule has", unread=True)
            for _, new in store.differences(self.before, after)
            if new.mode == repository.GITLINK and not repository.is_published(os.path.join(self.root, new.path))
        ]
        fresh = set(snapshot.ignored(self.root)) - set(self.ignored)
        left_out += [LeftOut(path, IGNORED) for path in sorted(fresh)[:50] if not kinds.is_noise(path)]
        return FrozenChange(self.before, after, tuple(left_out))

    def undone(self, ctx: FlowContext, after: str) -> tuple[str, ...]:
        """The files whose uncommitted edits, the user's, are gone."""
        store = self.store(ctx)
        still = (
            {new.path for _, new in store.differences(store.tree_of(self.base), after)} if self.earlier_edits else ()
        )
        return tuple(path for path in self.earlier_edits if path not in still)

    def after_checks(self, ctx: FlowContext, checked: str) -> tuple[Workspace, list[str]]:
        """Note what the checks have left lying about, and name any other file of the tree `checked` that changed."""
        store = self.store(ctx)
        changes = store.differences(checked, self.freeze(ctx).after)
        untracked = {
            new.path for old, new in store.differences(store.tree_of(self.base), self.before) if old.mode == ABSENT
        }
        agents = {new.path for _, new in store.differences(self.before, checked)}
        # Without a commit to go by, an untracked file may be the project's source.
        spare = untracked - agents if self.base else set()
        check_files = [
            new for old, new in changes if old.mode == ABSENT or (new.path in spare and not is_code(new.path))
        ]
        workspace = replace(self, check_files=self.check_files + tuple((each.path, each.blob) for each in check_files))
        return workspace._knowing(self.root), [new.path for _, new in changes if new not in check_files]

    def _stamp(self, path: str) -> str:
        """Something that changes when the file does, or any file of the repository at `path`."""
        full = os.path.join(self.root, path)
        if not os.path.lexists(full):
            return path
        if os.path.islink(full) or not os.path.isdir(full):
            facts = os.lstat(full)
            return f"{path} {facts.st_size} {facts.st_mtime_ns}"
        inner = [
            self._stamp(os.path.join(path, each)) for each in repository.uncommitted(full) if not kinds.is_noise(each)
        ]
        if not inner and os.path.isfile(os.path.join(full, ".git")):
            return ""  # a submodule with nothing but caches in it is as good as clean
        return f"{path} {repository.head(full)} {hashlib.sha256(repr(inner).encode()).hexdigest()}"
