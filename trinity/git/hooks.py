"""Where git looks for a repository's hooks, and what a push is about to send."""

from __future__ import annotations

import os
from typing import NamedTuple

from trinity.git import repository
from trinity.git.run import git, line


class Unpushed(NamedTuple):
    """Commits that no remote has yet."""

    base: str | None  # None if they start at a root commit
    head: str


def folder(root: str) -> str:
    # `rev-parse --git-path` would give the value by which we switch hooks off, which is the last of these.
    values = git(root, "config", "-z", "--type=path", "--get-all", "core.hooksPath").split(b"\0")[:-2]
    return os.path.join(root, os.fsdecode(values[-1]) or os.sep) if values else default_folder(root)


def default_folder(root: str) -> str:
    return os.path.join(root, line(git(root, "rev-parse", "--git-common-dir")), "hooks")


def outgoing(root: str, pushed: str, replaced: str | None) -> Unpushed | None:
    """What is new when `pushed` takes the place of the remote's `replaced`. Either may name nothing here."""
    head = repository.find(root, pushed)
    if head is None:
        return None
    known = filter(None, [replaced and repository.find(root, replaced)])
    rows = git(root, "rev-list", "--boundary", head, "--not", "--remotes", *known, "--").decode().split()
    if not rows:
        return None
    # After a merge there are several. The change since any one of them holds all that is new.
    bases = [row[1:] for row in rows if row.startswith("-")]
    nearest = min(bases, key=lambda base: int(git(root, "rev-list", "--count", f"{base}..{head}", "--")), default=None)
    return Unpushed(nearest, head)
