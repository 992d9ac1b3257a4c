"""The dependencies that a change has added. They are installed in its author's worktree, and not in the checkout."""

from __future__ import annotations

import os

from trinity import files
from trinity.bus.store import Bus
from trinity.changes.worktrees import supplies, venvs
from trinity.changes.worktrees.copying import Copier
from trinity.flows.gate.workspace import Workspace
from trinity.flows.landing.record import TASK_TRAILER
from trinity.git import ignoring, repository
from trinity.git.provided import Provided
from trinity.git.run import git
from trinity.git.store import Store
from trinity.patterns import lazy

_DECLARING = lazy(rf"{venvs.PROJECT_FILE.pattern}|package(-lock)?\.json|pnpm-lock\.yaml|go\.mod|Cargo\.toml|\w+\.lock")


def place_of(store: Store, workspace: Workspace, after: str) -> str | None:
    """The worktree, if the change that was made there has edited a file that declares dependencies."""
    if not (workspace.in_worktree and os.path.isdir(store.path)):
        return None
    return workspace.root if _declaring(store, workspace.before, after) else None


def place_on_branch(bus: Bus, store: Store, before: str, root: str, tip: str) -> str | None:
    """If the branch has gained dependencies since the tree `before`, the worktree of the change that last did so."""
    if not (paths := _declaring(store, before, store.tree_of(tip))):
        return None
    options = ("-1", "--no-show-signature", f"--format=%(trailers:key={TASK_TRAILER},valueonly)")
    found = git(root, "log", *options, tip, "--", *paths[:100])
    task_id = found.decode(errors="replace").strip()
    if not (bus.tasks.exists(task_id) and bus.owns(task := bus.tasks.peek(task_id)) and os.path.isdir(task.cwd)):
        return None
    return place if (place := repository.top(task.cwd)) != root else None


def _declaring(store: Store, old: str, new: str) -> list[str]:
    paths = (each.new.path for each in store.differences(old, new))
    return [path for path in paths if _DECLARING.fullmatch(os.path.basename(path))]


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
