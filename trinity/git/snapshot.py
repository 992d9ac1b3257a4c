"""Freezing a folder's files as a tree, without touching its index."""

from __future__ import annotations

import os
import shutil
import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import NamedTuple

from trinity import limits
from trinity.git import repository
from trinity.git.provided import Provided
from trinity.git.run import GitError, git, line, listing, names, setting
from trinity.git.status import STREAMING
from trinity.git.store import Store

NESTED = "a repository of its own"
SUBMODULE = "uncommitted changes inside a submodule"
FLAGGED = "git is told to overlook edits to it"


class Snapshot(NamedTuple):
    tree: str
    omitted: Mapping[str, str]  # path: why it is not in the tree


def working_tree(
    root: str,
    store: Store | None,
    base: str | None,
    omit: Callable[[str], str | None] = lambda _: None,
    flagged_too: bool = False,
) -> Snapshot:
    """Every file that git does not ignore, less what a worktree was provided with.

    `omit` is asked about each one that the commit `base` lacks.
    Edits to a file flagged assume-unchanged or skip-worktree, which are often local credentials, are taken
    only with `flagged_too`. Without a `store`, the objects go into the repository itself.
    """
    with _private_index(root, store) as run:
        flagged = _flagged(root, run)
        if flagged and setting(root, "core.ignoreStat"):  # then it is git that has flagged them, not the user
            run("update-index", "--no-assume-unchanged", "-z", "--stdin", stdin=listing(flagged))
            flagged = _flagged(root, run)
        if flagged_too:
            for option in ("--no-assume-unchanged", "--no-skip-worktree") if flagged else ():
                run("update-index", option, "-z", "--stdin", stdin=listing(flagged))
        provided = Provided(root)
        others = names(run("ls-files", "-z", "--others", "--exclude-standard"))
        untracked = [path for path in others if not provided.covers(path)]
        empty = line(run("mktree"))
        added = names(
            run("diff-index", "-z", "--cached", "--name-only", "--no-renames", "--diff-filter=A", base or empty)
        )
        omitted = {path.rstrip("/"): NESTED for path in untracked if path.endswith("/")}
        omitted.update((path, FLAGGED) for path in flagged if not flagged_too)
        fresh = [path for path in untracked if not path.endswith("/")]
        omitted.update((path, why) for path in (*added, *fresh) if (why := omit(path)) is not None)
        fresh = [path for path in fresh if path not in omitted]
        if len(fresh) > limits.UNTRACKED_FILES:
            raise GitError(f"{root} has over {limits.UNTRACKED_FILES} untracked files. Have git ignore some of them.")
        unwanted = (path for path in added if path in omitted or provided.covers(path))
        run("update-index", "--force-remove", "-z", "--stdin", stdin=listing(unwanted))
        if run("ls-files", "-z"):
            run("add", "--update")
        run("update-index", "--add", "--remove", "--replace", "-z", "--stdin", stdin=listing(fresh))
        # All that can still differ is a submodule with changes of its own.
        for path in names(run("diff-files", "-z", "--name-only", "--ignore-submodules=none")):
            if os.path.isdir(os.path.join(root, path)):
                omitted[path] = SUBMODULE
        return Snapshot(line(run("write-tree")), omitted)


def staged(root: str, store: Store) -> str:
    with _private_index(root, store, repository.index(root)) as run:
        if run("ls-files", "--unmerged"):
            raise GitError("The index has unresolved conflicts. Resolve them first.")
        return line(run("write-tree"))


@contextmanager
def _private_index(root: str, store: Store | None, source: str | None = None) -> Iterator[Callable[..., bytes]]:
    with tempfile.TemporaryDirectory(prefix="trinity-", dir=store.path if store else None) as folder:
        env = {"GIT_INDEX_FILE": os.path.join(folder, "index"), **STREAMING, **(store.as_objects if store else {})}
        if store and not os.path.lexists(os.path.join(root, ".git")):  # a plain folder
            env.update(GIT_DIR=store.path, GIT_WORK_TREE=root)
        else:
            # A copy, with its time, so that git need not read again the files that have not changed.
            with suppress(FileNotFoundError):
                shutil.copy2(source or repository.path_of(root, "index"), env["GIT_INDEX_FILE"])

        def run(*args: str, stdin: bytes = b"") -> bytes:
            return git(root, *args, stdin=stdin, env=env)

        yield run


def ignored(root: str, store: Store | None = None) -> list[str]:
    """The files and whole folders that git ignores. For a plain folder, that takes a `store`."""
    env = {}
    if not os.path.lexists(os.path.join(root, ".git")):
        if not store:
            return []
        env = {"GIT_DIR": store.path, "GIT_WORK_TREE": root}
    return names(git(root, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory", env=env))


def matching(root: str, patterns: str) -> list[str]:
    """The untracked files that the file `patterns` names, in the syntax of `.gitignore`."""
    return names(git(root, "ls-files", "-z", "--others", "--ignored", f"--exclude-from={patterns}"))


def _flagged(root: str, run: Callable[..., bytes]) -> list[str]:
    # One that is flagged and absent lies outside a sparse checkout, and has not been deleted.
    rows = names(run("ls-files", "-z", "-v"))
    return [row[2:] for row in rows if row[0] in "Shs" and os.path.lexists(os.path.join(root, row[2:]))]
