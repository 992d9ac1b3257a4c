"""Freezing a folder's files as a tree, without touching its index."""

from __future__ import annotations

import os
import shutil
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import NamedTuple

from trinity import limits, temporary
from trinity.git import repository, status
from trinity.git.provided import Provided
from trinity.git.run import GitError, git, line, listing, names, setting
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
        listed = run("ls-files", "-z", "-v", "--cached", "--others", "--exclude-standard")
        flagged, others = _flagged(root, listed), status.tagged(listed, status.UNTRACKED)
        if flagged and setting(root, "core.ignoreStat"):  # then it is git that has flagged them, not the user
            _update(run, flagged, "--no-assume-unchanged")
            flagged = _flagged(root, run("ls-files", "-z", "-v"))
        if flagged_too:
            for option in ("--no-assume-unchanged", "--no-skip-worktree"):
                _update(run, flagged, option)
        provided = Provided(root)
        untracked = [path for path in others if not provided.covers(path)]
        options = ("-z", "--cached", "--name-only", "--no-renames", "--diff-filter=A")
        added = names(run("diff-index", *options, base or line(run("mktree"))))
        omitted = {path.rstrip("/"): NESTED for path in untracked if path.endswith("/")}
        omitted.update((path, FLAGGED) for path in flagged if not flagged_too)
        fresh = [path for path in untracked if not path.endswith("/")]
        omitted.update((path, why) for path in (*added, *fresh) if (why := omit(path)) is not None)
        fresh = [path for path in fresh if path not in omitted]
        if len(fresh) > limits.UNTRACKED_FILES:
            raise GitError(f"{root} has over {limits.UNTRACKED_FILES} untracked files. Have git ignore some of them.")
        unwanted = [path for path in added if path in omitted or provided.covers(path)]
        _update(run, unwanted, "--force-remove")
        if run("ls-files", "-z") if unwanted else listed.count(b"\0") > len(others):
            run("add", "--update")
        _update(run, fresh, "--add", "--remove", "--replace")
        omitted.update(dict.fromkeys(_changed_submodules(root, run), SUBMODULE))
        return Snapshot(line(run("write-tree")), omitted)


def staged(root: str, store: Store) -> str:
    with _private_index(root, store, repository.index(root)) as run:
        if run("ls-files", "--unmerged"):
            raise GitError("The index has unresolved conflicts. Resolve them first.")
        return line(run("write-tree"))


@contextmanager
def _private_index(root: str, store: Store | None, source: str | None = None) -> Iterator[Callable[..., bytes]]:
    with temporary.folder(store.path if store else None) as folder:
        env = {"GIT_INDEX_FILE": os.path.join(folder, "index"), **status.STREAMING}
        env.update(store.as_objects if store else {})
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


def _update(run: Callable[..., bytes], paths: Sequence[str], *options: str) -> None:
    if paths:
        run("update-index", *options, "-z", "--stdin", stdin=listing(paths))


def _flagged(root: str, listed: bytes) -> list[str]:
    # One that is flagged and absent lies outside a sparse checkout, and has not been deleted.
    return [path for path in status.tagged(listed, status.FLAGGED) if os.path.lexists(os.path.join(root, path))]


def _changed_submodules(root: str, run: Callable[..., bytes]) -> list[str]:
    """Those with changes of their own. Nothing else can differ from the index, so git looks only if there is one."""
    if f"\0{repository.GITLINK} ".encode() not in b"\0" + run("ls-files", "-z", "--stage"):
        return []
    differing = names(run("diff-files", "-z", "--name-only", "--ignore-submodules=none"))
    return [path for path in differing if os.path.isdir(os.path.join(root, path))]
