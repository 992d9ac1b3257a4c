"""A branch of the user's: where it is checked out, what it holds, and moving it forward."""

from __future__ import annotations

import os
import re
from contextlib import suppress
from typing import NamedTuple

from trinity import files
from trinity.config.project import named_in
from trinity.git import repository
from trinity.git.run import GitError, as_user, git, line
from trinity.text import one_line

# A file in a checkout's git folder, and what is under way while it is there.
_UNDER_WAY = {
    "MERGE_HEAD": "a merge",
    "CHERRY_PICK_HEAD": "a cherry-pick",
    "REVERT_HEAD": "a revert",
    "sequencer": "a cherry-pick or a revert",
    "rebase-merge": "a rebase",
    "rebase-apply": "a rebase or `git am`",
}


class BranchMove(NamedTuple):
    branch: str
    old: str
    new: str
    reason: str  # for the reflog

    def make(self, root: str) -> None:
        """It fails unless the branch is still at `old`."""
        as_user(root, "update-ref", "-m", self.reason, f"refs/heads/{self.branch}", self.new, self.old, apart=True)

    def was_made(self, root: str) -> bool:
        return holds(root, self.branch, self.new)


def current(root: str) -> str | None:
    """None if HEAD is detached."""
    return line(git(root, "branch", "--show-current")) or None


def tip(root: str, branch: str) -> str | None:
    """Only a branch of exactly this name counts, so neither `main~1` nor a tag does."""
    with suppress(GitError):
        return line(git(root, "show-ref", "--verify", "--hash", f"refs/heads/{branch}"))
    return None


def holds(root: str, branch: str, commit: str) -> bool:
    with suppress(GitError):
        git(root, "merge-base", "--is-ancestor", commit, f"refs/heads/{branch}")
        return True
    return False


def common_folder(root: str) -> str:
    return os.path.realpath(os.path.join(root, line(git(root, "rev-parse", "--git-common-dir"))))


def checkout_with(root: str, branch: str) -> str | None:
    """The checkout that has the branch, if one does. It is an error if git is in the middle of work on it."""
    common = common_folder(root)
    for folder in (common, *files.children(os.path.join(common, "worktrees"))):
        for name in ("rebase-merge", "rebase-apply"):  # HEAD is detached meanwhile
            with suppress(OSError), open(os.path.join(folder, name, "head-name"), "rb") as file:
                if line(file.read()) == f"refs/heads/{branch}":
                    raise GitError(f"{one_line(branch)} is being rebased. Finish or abort that first.")
    found = root if current(root) == branch else _other_checkout(root, common, branch)
    if found and (what := under_way(found)):
        raise GitError(f"{found} is in the middle of {what}. Finish or abort that first.")
    return found


def _other_checkout(root: str, common: str, branch: str) -> str | None:
    main = line(git(root, "worktree", "list", "--porcelain").partition(b"\n")[0]).removeprefix("worktree ")
    links = (named_in(os.path.join(each, "gitdir")) for each in files.children(os.path.join(common, "worktrees")))
    folders = (main, *(os.path.dirname(link) for link in links if link))
    there = (each for each in folders if os.path.lexists(os.path.join(each, ".git")))
    return next((os.path.realpath(each) for each in there if _has(each, branch)), None)


def _has(folder: str, branch: str) -> bool:
    with suppress(GitError):  # another process is removing that worktree
        return current(folder) == branch
    return False


def under_way(root: str) -> str | None:
    folder = os.path.dirname(repository.path_of(root, "HEAD"))
    return next((what for name, what in _UNDER_WAY.items() if os.path.exists(os.path.join(folder, name))), None)


def commit_with_line(root: str, tip: str, text: str) -> str | None:
    """The newest commit up to `tip` that has this whole line below its subject."""
    pattern = "^" + re.sub(r"([.*\[\\^$])", r"\\\1", text) + "$"
    options = ("--max-count=1", "--format=%H%n%b", "--no-show-signature", "--basic-regexp", f"--grep={pattern}")
    commit, *body = git(root, "log", *options, tip, "--").decode(errors="replace").split("\n")
    return commit if text in body else None
