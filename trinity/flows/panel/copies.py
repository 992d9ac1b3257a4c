"""The disposable copies in which reviewers work."""

from __future__ import annotations

import os
import shutil

from trinity import limits
from trinity.agents import known
from trinity.agents.clis import project_files
from trinity.errors import TrinityError
from trinity.flows.panel import instructions
from trinity.flows.panel.freeze import Frozen, LeftOut
from trinity.git.store import Store

SET_ASIDE = ".trinity-disabled"
AS_BEFORE = "agents take instructions from it, so the copy has it as it was before the change"
# What the bus and the reviewers' output need once the copies are made.
_SPARE_BYTES = 2 * limits.MB


def make(store: Store, frozen: Frozen, folders: list[str]) -> list[LeftOut]:
    """Check the change out in each folder. Returns the files that are not there as the change has them."""
    earlier = instructions.as_before(store, frozen.before, frozen.after)
    tree = store.amended(frozen.after, earlier)
    files = store.at_hand(tree)
    block = os.statvfs(store.path).f_frsize
    needed = sum(-(-size // block) * block for size in store.sizes(files)) * len(folders) + _SPARE_BYTES
    if needed > (free := shutil.disk_usage(store.path).free):
        raise TrinityError(
            f"No space for the review's copy: it needs {needed / limits.MB:.1f} MB, and the state folder's disk has "
            f"{free / limits.MB:.1f} MB free. Make room, or set TRINITY_HOME to a folder on a larger disk."
        )
    moved: set[str] = set()
    for folder in folders:
        store.check_out(frozen.before, tree, files, folder)
        moved |= _set_settings_aside(os.path.realpath(folder))
    return [
        *(LeftOut(each.path, AS_BEFORE) for each in earlier if each.path not in moved),
        *(LeftOut(path, f"an agent's settings, moved to {SET_ASIDE}/ in the copy") for path in sorted(moved)),
    ]


def _set_settings_aside(folder: str) -> set[str]:
    """Move the files from which an agent CLI would run hooks or servers."""
    obeyed = {
        os.path.relpath(path, folder)
        for cli in map(known.load, known.NAMES)
        for described in (cli.project_files, cli.committed_files, {".codex/*": ()})
        for path, _, _ in project_files.obeyed(folder, described)
        if path.startswith(folder + os.sep)
    }
    for path in obeyed:
        os.renames(os.path.join(folder, path), os.path.join(folder, SET_ASIDE, path))
    return obeyed
