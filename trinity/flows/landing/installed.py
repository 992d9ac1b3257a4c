"""The dependencies that a change has added. They are installed in its author's worktree, and not in the checkout."""

from __future__ import annotations

import os
import re

from trinity import files
from trinity.changes.worktrees import supplies, venvs
from trinity.changes.worktrees.copying import Copier
from trinity.flows.gate.workspace import Workspace
from trinity.git import ignoring
from trinity.git.provided import Provided
from trinity.git.store import Store

_DECLARING = re.compile(
    rf"{venvs.PROJECT_FILE.pattern}|package(-lock)?\.json|pnpm-lock\.yaml|go\.mod|Cargo\.toml|\w+\.lock"
)


def place_of(store: Store, workspace: Workspace, after: str) -> str | None:
    """The worktree, if the change that was made there has edited a file that declares dependencies."""
    if not (workspace.in_worktree and os.path.isdir(store.path)):
        return None
    names = (os.path.basename(new.path) for _, new in store.differences(workspace.before, after))
    return workspace.root if any(map(_DECLARING.fullmatch, names)) else None


def copy(place: str | None, folder: str) -> None:
    """Give the new worktree `folder` the dependencies that are installed in `place`, if that is still there."""
    if not (place and os.path.isdir(place)):
        return
    place, folder = os.path.realpath(place), os.path.realpath(folder)
    found = supplies.installed(place, folder, ignoring.published(folder) or [])
    for name in found:
        files.delete(os.path.join(folder, name))
    provided = Provided(folder)
    provided.record([*provided.stamps, *(f"{name}/" for name in found)])
    supplies.copy_folders(Copier({place: folder}), folder, found)
