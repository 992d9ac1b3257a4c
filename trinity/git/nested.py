"""Repositories inside a checkout. A tree holds at most their commit, never their files."""

from __future__ import annotations

import os

from trinity.git import repository
from trinity.git.run import GitError, git, names

GITLINK = "160000"


def uncommitted(folder: str) -> list[str]:
    """The files that differ from its last commit."""
    rows = names(git(folder, "status", "-z", "--porcelain", "--no-renames", "--untracked-files=all"))
    return [row[3:] for row in rows]


def is_published(folder: str) -> bool:
    """Whether a remote has the commit that it stands at. One that is not checked out holds nothing of its own."""
    if not os.path.lexists(os.path.join(folder, ".git")):
        return True
    try:
        return bool(
            git(folder, "for-each-ref", "--count=1", "--contains", repository.commit(folder, "HEAD"), "refs/remotes")
        )
    except GitError:
        return False
