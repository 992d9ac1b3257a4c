"""Moving a branch forward by one commit, together with the files and the index of the checkout that has it."""

from __future__ import annotations

import os
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from typing import NamedTuple, TypeVar

from trinity.changes import losses, merge, transaction
from trinity.changes.change import Change, Edit, Staged
from trinity.changes.disk import Copies, Disk, File
from trinity.errors import TrinityError
from trinity.git import branches, snapshot, status
from trinity.git.branches import BranchMove
from trinity.git.run import GitError, git, listing, names
from trinity.git.status import Blob, quoted
from trinity.git.store import ABSENT, Entry, Store

Result = TypeVar("Result")


class Present(NamedTuple):
    """A change that a checkout's files were given before it was committed."""

    root: str
    before: str
    after: str


def move(root: str, store: Store, step: BranchMove, present: Present | None, record: str, value: object) -> str | None:
    """All of it or nothing, with `value` saved in `record`. Returns the checkout that has the branch, if one does."""
    checkout = branches.checkout_with(root, step.branch)
    with transaction.alone_in(checkout or root) as copies:
        change, flags = Change(root, step.old), dict[str, str]()
        if checkout:
            flags = {row[2:]: row[0] for row in names(git(checkout, "ls-files", "-z", "-v")) if row[0] in "Shs"}
            present = present if present and present.root == checkout else None
            change = _Merging(checkout, store, copies, step, present).change(flags)
        if branches.checkout_with(root, step.branch) != checkout or branches.tip(root, step.branch) != step.old:
            raise TrinityError("the branch was moved or checked out meanwhile")

        def make() -> None:
            transaction.commit(change, copies, record, value, step)
            _tidy_index(change, flags)

        failure = _to_its_end(make)
    if failure:
        transaction.recover()
        if not step.was_made(root):
            raise TrinityError(failure)
    return checkout


class _Merging:
    """The user's uncommitted and staged edits, carried over to the new commit."""

    def __init__(self, root: str, store: Store, copies: Copies, step: BranchMove, present: Present | None) -> None:
        self.root, self.store, self.copies, self.present = root, store, copies, present
        self.head, self.old, self.new = step.old, store.tree_of(step.old), store.tree_of(step.new)
        # For each file that the checkout may have been given already, the old commit's version with the change.
        self.given: dict[str, Entry] = {}
        if present:
            tree, conflicts = merge.of_trees(store, present.before, self.old, present.after)
            self.given = {new.path: new for _, new in store.differences(self.old, tree) if new.path not in conflicts}

    def change(self, flags: dict[str, str]) -> Change:
        disk = Disk(self.root)
        sparse = {path for path, flag in flags.items() if flag in "Ss" and not disk.facts(path)}
        files = self._merged(lambda base: self._files(base, sparse), self._as_left(disk), "uncommitted work")
        index = snapshot.staged(self.root, self.store)
        tree = self._merged(lambda base: merge.of_trees(self.store, base, index, self.new), (), "staged work")
        if tree != self.new:
            self.store.copy_to(self.root, tree)
        entries = status.indexed(self.root)
        staged = (
            Staged(new.path, entries.get(new.path), None if new.mode == ABSENT else Blob(new.mode, new.blob))
            for _, new in self.store.differences(index, tree)
        )
        return files._replace(staged=tuple(staged))

    def _merged(self, attempt: Callable[[str], tuple[Result, list[str]]], have_it: Iterable[str], what: str) -> Result:
        """Where a file had the change and was edited over it, that is no conflict: the edit comes after the commit."""
        paths = set(have_it)
        while True:
            result, conflicts = attempt(self.store.amended(self.old, (self.given[path] for path in paths)))
            if not conflicts:
                return result
            if not (more := {path for path in conflicts if path in self.given} - paths):
                step = "Commit it, or stash it or move it away, and land again"
                raise TrinityError(f"it conflicts with your {what} in {losses.named(conflicts)}. {step}")
            paths |= more

    def _as_left(self, disk: Disk) -> list[str]:
        """The files that are exactly as they were accepted. To merge the change into those could make it twice."""
        if not self.present:
            return []
        entries = (new for _, new in self.store.differences(self.present.before, self.present.after))
        files = self._checked_out(each for each in entries if each.path in self.given)
        return [path for path, file in files.items() if disk.holds(path, file)]

    def _files(self, base: str, sparse: Collection[str]) -> merge.MergePlan:
        differences = [each for each in self.store.differences(base, self.new) if each.new.path not in sparse]
        old, new = (self._checked_out(each[side] for each in differences) for side in (0, 1))
        edits = tuple(Edit(path, old.get(path), new.get(path)) for path in sorted({*old, *new}))
        return merge.plan(Change(self.root, self.head, edits), self.copies)

    def _checked_out(self, entries: Iterable[Entry]) -> dict[str, File]:
        env = {"GIT_ALTERNATE_OBJECT_DIRECTORIES": quoted(os.path.join(self.store.path, "objects"))}
        blobs = {each.path: Blob(each.mode, each.blob) for each in entries if each.is_file}
        return self.copies.add_checked_out(self.root, blobs, env)


def _tidy_index(change: Change, flags: dict[str, str]) -> None:
    """A new entry lacks the flags of the one that it replaced, and its file's time."""
    with suppress(GitError):
        for option, letters in (("--skip-worktree", "Ss"), ("--assume-unchanged", "hs")):
            if paths := [each.path for each in change.staged if each.new and flags.get(each.path, "H") in letters]:
                git(change.root, "update-index", option, "-z", "--stdin", stdin=listing(paths), apart=True)
        if change.staged:
            git(change.root, "update-index", "-q", "--refresh", apart=True)


def _to_its_end(work: Callable[[], None]) -> str | None:
    """Do `work` in a process that goes on if this one is killed. Returns why it failed, if it did."""
    reading, writing = os.pipe()
    if not (pid := os.fork()):
        code = 1
        try:
            os.setsid()
            work()
            code = 0
        except Exception as error:
            os.write(writing, str(error).encode(errors="replace"))
        finally:
            os._exit(code)
    os.close(writing)
    with open(reading, "rb") as pipe:
        said = pipe.read().decode()
    return (said or "the process that was moving the branch was killed") if os.waitpid(pid, 0)[1] else None
