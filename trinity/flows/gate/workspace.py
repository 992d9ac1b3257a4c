"""Where an agent works, and what it has changed there."""

from __future__ import annotations

import hashlib
import os
import re
import time
from collections.abc import Collection, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import lru_cache

from trinity.changes import freeze, ignored, kinds
from trinity.changes.freeze import FrozenChange, LeftOut
from trinity.changes.worktrees import dependencies, supplies
from trinity.checks import detect
from trinity.checks.layout import steers_tests
from trinity.config import jsonfile
from trinity.errors import TrinityError
from trinity.flows.context import FlowContext
from trinity.git import repository, snapshot
from trinity.git.store import ABSENT, Store
from trinity.patterns import lazy
from trinity.sensitive import is_code

IGNORED = "new, and ignored by git, so the change must not need it unless a build makes it"
WAS_IGNORED = "git ignored it before the task, and no longer does"
_WAS_IGNORED_AND_EDITED = "changed during the task, and git ignored it before, so it may be private"
_HIDES_WORK = (snapshot.NESTED, snapshot.SUBMODULE, snapshot.FLAGGED)
# Lines of `.git/info/exclude` that hide no work: comments, and an agent CLI's own folder.
_HARMLESS_EXCLUDE = lazy(r"#|$|(\*\*)?/?\.(claude|codex|gemini|qwen|opencode|factory)(/|$)")
# A step uses its store in many places, and the store remembers what git has told it.
_store = lru_cache(1)(Store)


def config_digest(path: str) -> str:
    """A digest of a config's settings. Git may ignore the file, so no tree would show a change to it."""
    try:
        settings = {key: value for key, value in jsonfile.load(path).items() if key != "sessions"}
    except (TrinityError, OSError):
        return ""
    return hashlib.sha256(ascii(settings).encode()).hexdigest()


def _parents(paths: Collection[str]) -> set[str]:
    return {path[: slash.end()] for path in paths for slash in re.finditer("/(?=.)", path)}


@dataclass(frozen=True)
class Unaccepted:
    """Work that an earlier gate did not accept, and that is judged as part of this one's change."""

    task_id: str
    paths: tuple[str, ...]
    tree: str | None  # the checkout with that work. None if the task is the same, and the agent need add nothing


@dataclass(frozen=True)
class Workspace:
    root: str
    cwd: str
    base: str | None  # the commit that was checked out
    checkout: str | None = None  # the user's checkout, if `root` is a worktree of it
    before: str = ""  # the tree when the agent started, less any unaccepted work
    earlier_edits: tuple[str, ...] = ()  # the files in which the user had uncommitted edits then
    withheld: tuple[str, ...] = ()  # a stamp of each file that no tree holds, as it was then
    ignored: tuple[str, ...] = ()  # the files, and folders with their slash, that git ignored then
    opened_ns: int = 0  # when that was
    check_files: tuple[tuple[str, str], ...] = ()  # the path and blob of each file that a check has left
    known_source: tuple[str, ...] = ()  # the names of ignored files that the user, a set-up or a check has written
    excluded: str | None = None  # what `excludes` gave then
    configs: tuple[tuple[str, str], ...] = ()  # the path and `config_digest` of each of the project's files then
    unaccepted: Unaccepted | None = None
    left_behind: tuple[str, ...] = ()  # the checkout's uncommitted files, which a worktree does not have

    @property
    def in_worktree(self) -> bool:
        return self.checkout is not None

    @property
    def source(self) -> str:
        """The user's checkout."""
        return self.checkout or self.root

    def environment(self) -> dict[str, str]:
        """The variables with which commands in a worktree use its own code and dependencies."""
        return dependencies.environment(self.checkout, self.root, os.environ) if self.checkout else {}

    def store(self, ctx: FlowContext) -> Store:
        return _store(ctx.path("store"))

    def opened(self, ctx: FlowContext, now: FrozenChange | None = None) -> Workspace:
        """Note how things stand, so that the agent is judged on its own work alone.

        `now` is the working tree against the commit `base`, if the caller has just frozen that.
        """
        store = self.store(ctx)
        with self._ignored_meanwhile(ctx) as ignored_now:
            now = now or freeze.working_tree(self.root, store, self.base, store.tree_of(self.base), ctx.context.db)
        edits = tuple(each.new.path for each in store.differences(now.before, now.after)) if self.base else ()
        stamps = tuple(self._stamp(each.path) for each in now.left_out)
        listed = set(ignored_now.result())
        workspace = self._with_known_source(self.root, listed)
        if self.checkout:
            workspace = workspace._with_known_source(self.checkout, snapshot.ignored(self.checkout))
        # git also lists a folder that only holds ignored files, and then those. A new file there is not ignored.
        workspace = replace(workspace, ignored=tuple(sorted(listed - _parents(listed))), excluded=self.excludes())
        return replace(workspace, before=now.after, earlier_edits=edits, withheld=stamps, opened_ns=time.time_ns())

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

    def _with_known_source(self, root: str, listed: Collection[str]) -> Workspace:
        found = map(os.path.basename, ignored.source(root, listed) if self._is_repository else ())
        return replace(self, known_source=tuple(sorted({*self.known_source, *found})))

    @contextmanager
    def _ignored_meanwhile(self, ctx: FlowContext) -> Iterator[Future[list[str]]]:
        with ThreadPoolExecutor(1) as pool:
            yield pool.submit(snapshot.ignored, self.root, self.store(ctx))

    def once_ignored(self, paths: Collection[str]) -> dict[str, str]:
        """For each of `paths` that git ignored when the agent started, the entry of `ignored` that covers it."""
        entries = set(self.ignored)
        return {path: min(found) for path in paths if (found := entries & {path, f"{path}/", *_parents([path])})}

    def freeze(self, ctx: FlowContext) -> FrozenChange:
        """All that has changed since the agent started, whether or not it committed."""
        with self._ignored_meanwhile(ctx) as ignored_now:
            frozen = self._frozen(ctx)
        fresh = set(ignored_now.result()) - _parents(self.ignored)
        fresh -= {*self.once_ignored(fresh), *(path for path in fresh if path.startswith(supplies.OURS))}
        telling = sorted((not steers_tests(path), path) for path in fresh if not kinds.is_noise(path))
        return replace(frozen, left_out=(*frozen.left_out, *(LeftOut(path, IGNORED) for _, path in telling[:50])))

    def tree(self, ctx: FlowContext) -> str:
        """The `after` of `freeze`, which takes no search for ignored files."""
        return self._frozen(ctx).after

    def _frozen(self, ctx: FlowContext) -> FrozenChange:
        store = self.store(ctx)
        now = freeze.working_tree(self.root, store, self.base, self.before, ctx.context.db)
        check_files, withheld = set(self.check_files), set(self.withheld)
        changes = store.differences(self.before, now.after)
        added = [old.path for old, _ in changes if old.mode == ABSENT]
        # Of what no tree holds, only what the agent has touched is part of its change.
        touched = [each for each in now.left_out if self._stamp(each.path) not in withheld | {""}]
        # A changed ignore rule, or `git add -f`, must not show the user's ignored files to anyone.
        private = self.once_ignored([*added, *(each.path for each in touched)])
        restored = {new: old for old, new in changes if new.path in private or (new.path, new.blob) in check_files}
        left_out = [
            replace(each, unread=each.unread or each.reason in _HIDES_WORK)
            for each in touched
            if each.path not in private
        ]
        left_out += dict.fromkeys(self._left_out_as_private(path, entry) for path, entry in private.items())
        left_out += [
            LeftOut(new.path, "a commit that only this submodule has", unread=True)
            for _, new in changes
            if new.mode == repository.GITLINK
            and new not in restored
            and not repository.is_published(os.path.join(self.root, new.path))
        ]
        return FrozenChange(self.before, store.amended(now.after, restored.values()), tuple(left_out))

    def _left_out_as_private(self, path: str, entry: str) -> LeftOut:
        """Such a file stops the pass if it was written to. An agent can set a file's mtime, but not its ctime."""
        if os.lstat(os.path.join(self.root, path)).st_ctime_ns > self.opened_ns:
            return LeftOut(path, _WAS_IGNORED_AND_EDITED, unread=True)
        return LeftOut(entry, WAS_IGNORED)

    def undone(self, ctx: FlowContext, after: str) -> tuple[str, ...]:
        """The files whose uncommitted edits, the user's, are gone."""
        store = self.store(ctx)
        still = {new.path for _, new in store.differences(store.tree_of(self.base), after)}
        return tuple(path for path in self.earlier_edits if path not in still)

    def after_checks(self, ctx: FlowContext, checked: str) -> tuple[Workspace, list[str]]:
        """Note the files that the checks have added, and name any other file of the tree `checked` that changed."""
        store = self.store(ctx)
        with self._ignored_meanwhile(ctx) as ignored_now:
            changes = store.differences(checked, self.tree(ctx))
        workspace = self._with_known_source(self.root, ignored_now.result())
        if not changes:
            return workspace, []
        uncommitted = store.differences(store.tree_of(self.base), self.before)
        untracked = {new.path for old, new in uncommitted if old.mode == ABSENT}
        by_agent = {new.path for _, new in store.differences(self.before, checked)}
        # Without a commit to go by, an untracked file may be the project's source.
        spare = untracked - by_agent if self.base else set()
        check_files = [
            new for old, new in changes if old.mode == ABSENT or (new.path in spare and not is_code(new.path))
        ]
        noted = self.check_files + tuple((each.path, each.blob) for each in check_files)
        return replace(workspace, check_files=noted), [new.path for _, new in changes if new not in check_files]

    def _stamp(self, path: str) -> str:
        """Something that changes when the file does, or any file of the repository at `path`."""
        full = os.path.join(self.root, path)
        if not os.path.lexists(full):
            return path
        if os.path.islink(full) or not os.path.isdir(full):
            facts = os.lstat(full)
            return f"{path} {facts.st_size} {facts.st_mtime_ns}"
        edited = (each for each in repository.uncommitted(full) if not kinds.is_noise(each))
        inner = [self._stamp(os.path.join(path, each)) for each in edited]
        if not inner and os.path.isfile(os.path.join(full, ".git")):
            return ""  # a submodule with nothing but caches in it is as good as clean
        return f"{path} {repository.head(full)} {hashlib.sha256(repr(inner).encode()).hexdigest()}"
