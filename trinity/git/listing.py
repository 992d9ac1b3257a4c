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


def may_be_tracked(path: str) -> bool:
    """False only if the file is in no repository, or git says that it tracks no such name in any case."""
    top = folder = os.path.realpath(os.path.dirname(path))
    while not os.path.lexists(os.path.join(top, ".git")):
        if top == os.path.dirname(top):
            return False
        top = os.path.dirname(top)
    name = os.path.relpath(os.path.join(folder, os.path.basename(path)), top)
    try:
        return bool(git(top, "ls-files", "-z", "--", f":(icase,literal){name}", env={"GIT_LITERAL_PATHSPECS": "0"}))
    except GitError:
        return True
