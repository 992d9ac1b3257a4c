"""Which files of a folder would be published."""

from __future__ import annotations

import os

from trinity.git.run import GitError, git, names


def published(folder: str) -> list[str] | None:
    """The tracked files, and the others that are not ignored. None where git has no say over `folder`."""
    try:
        listed = names(git(folder, "ls-files", "-z", "--cached", "--others", "--exclude-standard"))
    except GitError:
        return None
    # Nothing listed may mean that the folder itself is ignored, as a build's output is.
    return list(dict.fromkeys(listed)) or None


def is_tracked(path: str) -> bool:
    try:
        return bool(git(os.path.dirname(path), "ls-files", "-z", "--", os.path.basename(path)))
    except GitError:
        return False
