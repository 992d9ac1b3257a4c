"""Asking a repository about its folders and commits."""

from __future__ import annotations

import os

from trinity import paths
from trinity.git.run import GitError, git, line
from trinity.text import one_line


def top(folder: str) -> str | None:
    """The top of the checkout that `folder` lies in. A repository of dotfiles does not claim all of home."""
    above = folder
    while not os.path.lexists(os.path.join(above, ".git")):
        above = os.path.dirname(above)
        if above in ("/", paths.home()):
            return None
    return os.path.realpath(line(git(folder, "rev-parse", "--show-toplevel")))


def path_of(root: str, name: str) -> str:
    """Where one of git's own files is, such as `index`. In a linked worktree that is not `.git`."""
    return os.path.join(root, line(git(root, "rev-parse", "--git-path", name)))


def commit(root: str, ref: str) -> str:
    try:
        return line(git(root, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{ref}^{{commit}}"))
    except GitError:
        raise GitError(f"{one_line(ref, 80)} names no commit in {root}. Check it, or fetch it first.") from None


def head(root: str) -> str | None:
    """None before the first commit."""
    try:
        return commit(root, "HEAD")
    except GitError:
        return None
