"""git's filters: letting them work in a linked worktree, and finding a file that Git LFS keeps."""

from __future__ import annotations

import os
import re

from trinity.git import repository
from trinity.git.run import git, names

# What git itself, or Git LFS, keeps in a git folder.
_GITS_OWN = re.compile(
    r"[A-Z_]+|config.*|index.*|sharedindex.*|.*\.(lock|pid|log)|(rebase|fsmonitor)-.*|objects|refs|reftable|packed-refs"
    r"|logs|hooks|info|worktrees|modules|branches|remotes|description|shallow|rr-cache|sequencer|commondir|gitdir"
    r"|locked|lost-found|lfs"
)
_LFS_POINTER = re.compile(
    rb"version https://(?:git-lfs|hawser)\.github\.com/spec/v1\r?\n"
    rb"(?:ext-.*\n)*oid sha256:([0-9a-f]{64})\r?\nsize \d+\s*"
)


def share_keys(root: str, worktree: str) -> None:
    """A filter such as git-crypt looks for its key in the git folder, and a worktree has one of its own."""
    if not any(key.startswith("filter.") for key in names(git(root, "config", "-z", "--list", "--name-only"))):
        return
    ours, theirs = (os.path.dirname(repository.path_of(each, "HEAD")) for each in (root, worktree))
    for name in os.listdir(ours):
        if not _GITS_OWN.fullmatch(name) and not os.path.lexists(os.path.join(theirs, name)):
            os.symlink(os.path.join(ours, name), os.path.join(theirs, name))


def content_file(git_dir: str, blob: bytes) -> str | None:
    """Where the file that `blob` points to is kept once it has been fetched. None if `blob` is no pointer."""
    found = _LFS_POINTER.fullmatch(blob) if len(blob) <= 1024 else None
    name = found[1].decode() if found else None
    return os.path.join(git_dir, "lfs", "objects", name[:2], name[2:4], name) if name else None
