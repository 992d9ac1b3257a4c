"""Telling quickly whether any instance has a worktree. Most have none, and their calls then load no code for git."""

from __future__ import annotations

import os
from contextlib import suppress

from trinity.config import paths
from trinity.config.paths import INSTANCE_MARK
from trinity.model import CHECK, Task


def any_worktree() -> bool:
    with suppress(OSError):
        return any(INSTANCE_MARK in name for name in os.listdir(os.path.join(paths.state_dir(), "worktrees", "_index")))
    return False


def may_need_placing(task: Task) -> bool:
    return (
        not task.step.flow_id
        and task.target_agent != CHECK
        and bool(task.turn.instance or INSTANCE_MARK in task.cwd)
        and any_worktree()
    )
