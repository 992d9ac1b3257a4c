"""The disposable copies in which reviewers work."""

from __future__ import annotations

import os
import shutil
from contextlib import suppress

from trinity.agents import known
from trinity.agents.clis import project_files
from trinity.flows.panel.freeze import Frozen, LeftOut
from trinity.git.store import Store

SET_ASIDE = ".trinity-disabled"


def make(store: Store, frozen: Frozen, folder: str) -> list[LeftOut]:
    """Check the change out, and move aside the files from which an agent CLI would run hooks or servers."""
    store.check_out(frozen.before, frozen.after, folder)
    folder = os.path.realpath(folder)
    obeyed = {
        os.path.relpath(path, folder)
        for cli in map(known.load, known.NAMES)
        for described in (cli.project_files, cli.committed_files, {".codex/*": ()})
        for path, _, _ in project_files.obeyed(folder, described)
        if path.startswith(folder + os.sep)
    }
    for path in obeyed:
        os.renames(os.path.join(folder, path), os.path.join(folder, SET_ASIDE, path))
    return [LeftOut(path, f"an agent's settings, moved to {SET_ASIDE}/ in the copy") for path in sorted(obeyed)]


def remove(folder: str) -> None:
    """Also where a reviewer or a build has left folders read-only."""
    for parent, names, _ in os.walk(folder):
        for name in names:
            with suppress(OSError):
                if not os.path.islink(path := os.path.join(parent, name)):
                    os.chmod(path, 0o700)
    shutil.rmtree(folder, ignore_errors=True)
