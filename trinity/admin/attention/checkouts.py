"""What git and the records of `undo` and `worktree apply` say has become of a change."""

from __future__ import annotations

import os
import time
from collections.abc import Collection

from trinity.changes import checkpoint, runs, undoing
from trinity.flows.landing.record import TASK_TRAILER
from trinity.git import repository
from trinity.git.run import git, line, names
from trinity.model import Task, age

# Leaves out the commits of `land`. Each has only its own change, whatever else the files hold.
_BY_HAND = ("--no-show-signature", "--invert-grep", f"--grep=^{TASK_TRAILER}: ")


def merged_since(name: str, ended_at: str) -> undoing.Merged:
    """What has been applied or undone under `name`, if the last of that came after the work's end."""
    path = undoing.record(name)
    # A file's time may lag the clock by a tick.
    is_later = os.path.exists(path) and time.time() - os.path.getmtime(path) <= age(ended_at) + 0.02
    return undoing.merged(name) if is_later else undoing.Merged()


class Checkouts:
    """It asks git about each checkout once."""

    def __init__(self) -> None:
        self._heads: dict[str, str | None] = {}
        self._uncommitted: dict[str, set[str]] = {}

    def head(self, root: str) -> str | None:
        if root not in self._heads:
            self._heads[root] = repository.head(root)
        return self._heads[root]

    def last_by_hand(self, root: str) -> str | None:
        head = self.head(root)
        return head and line(git(root, "log", "-1", "--format=%H", *_BY_HAND, head, "--"))

    def still_open(self, root: str, paths: Collection[str], first: str | None, last: str | None) -> set[str]:
        """Those of a change's `paths` that the user has neither committed nor put back.

        `first` and `last` are the commits that were checked out when the work began, and when it ended.
        """
        head = self.head(root)
        if head == last != first:  # the agent has committed, and the user has not moved on from that
            return set(paths)
        if root not in self._uncommitted:
            self._uncommitted[root] = set(repository.uncommitted(root))
        left = self._uncommitted[root] & set(paths)
        if left and head and head != last:  # a file may have been committed, and edited again
            span = f"{last}...{head}" if last else head
            left -= set(
                names(git(root, "log", "-z", "--name-only", "--no-renames", "--format=", *_BY_HAND, span, "--"))
            )
        return left

    def has_left(self, task: Task) -> bool:
        """Whether a run's edits have been undone, applied from its worktree, committed or put back."""
        if undoing.merged(task.id).undone:
            return True
        folder = os.path.dirname(task.output_file or "")
        first, last = (checkpoint.load(os.path.join(folder, name)) for name in (runs.BEFORE, runs.AFTER))
        if not (first and last):
            return False
        if task.turn.project and merged_since(os.path.basename(last.root), task.times.finished_at or "").applied:
            return True
        paths = {each.path for each in task.run.changes or ()} - set(last.ignored)
        heads = first.heads.get(""), last.heads.get("")
        # A file that is clean now, and was then, has not been dealt with by anyone.
        if not (paths & last.files.keys() or heads[0] != heads[1]):
            return False
        return not self.still_open(last.root, paths, *heads)
