"""Adding and removing linked worktrees, and bringing a patch into a checkout."""

from __future__ import annotations

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from trinity import jsonfile
from trinity.git import repository
from trinity.git.run import IDENTITY, GitError, git, line


@contextmanager
def _alone(root: str) -> Iterator[None]:
    """git's list of worktrees is not safe to change from two processes at once."""
    with jsonfile.flocked(repository.path_of(root, "objects"), fcntl.LOCK_EX):
        yield


def add(root: str, path: str, branch: str, commit: str) -> None:
    with _alone(root):
        if tip(root, branch):
            raise GitError(f"The branch {branch} already exists. Delete it, or give another --task-id.")
        try:
            # From a commit, never a remote's branch, so that git has no tracking to write into its config.
            git(root, "worktree", "add", "--quiet", "--no-track", "-b", branch, "--", path, commit, env=IDENTITY)
        except GitError:
            with suppress(GitError):
                git(root, "branch", "-D", "--", branch)
            raise


def remove(root: str, path: str, branch: str | None) -> None:
    """Whatever is in it. The caller has made sure that nothing is lost."""
    with _alone(root):
        with suppress(*(() if os.path.exists(path) else (GitError,))):
            git(root, "worktree", "remove", "--force", "--", path)
        if branch:
            git(root, "branch", "-D", "--", branch)


def tip(root: str, branch: str) -> str | None:
    try:
        return repository.commit(root, f"refs/heads/{branch}")
    except GitError:
        return None


def is_elsewhere(root: str, commit: str, branch: str | None = None) -> bool:
    """Whether a ref other than `branch` holds `commit`."""
    holders = git(root, "for-each-ref", "--format=%(refname)", "--contains", commit).decode(errors="replace").split()
    return any(name != f"refs/heads/{branch}" for name in holders)


def commit_tree(root: str, tree: str, parents: list[str], message: str) -> str:
    options = (word for parent in dict.fromkeys(parents) for word in ("-p", parent))
    return line(git(root, "commit-tree", *options, "-m", message, tree, env=IDENTITY))


def keep(root: str, name: str, commit: str) -> str:
    """Give `commit` a ref, so that git never collects it."""
    ref = f"refs/trinity/saved/{name}-{commit[:8]}"
    git(root, "update-ref", ref, commit, env=IDENTITY)
    return ref


def status(path: str) -> str:
    return git(path, "status", "--porcelain", "--untracked-files=normal").decode(errors="replace").rstrip()


def has_work_only_staged(path: str) -> bool:
    """Whether the index has a version of some file that neither HEAD nor the working tree has."""
    return any(row[0] in "MARC" and row[1] in "MD" for row in status(path).splitlines())


def apply(root: str, patch_file: str, *options: str) -> None:
    """To the files only, not the index. git changes all of them or none."""
    with _alone(root):
        git(root, "apply", "--whitespace=nowarn", "--no-ignore-whitespace", *options, "--", patch_file)
