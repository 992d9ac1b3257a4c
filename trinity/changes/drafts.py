"""Telling an agent's own earlier work from the user's. Both are uncommitted, so one run's checkpoints cannot."""

from __future__ import annotations

import os
from collections.abc import Sequence

from trinity.changes import change, runs
from trinity.changes.disk import File, same


def replaced(folders: Sequence[str]) -> set[str]:
    """The files in which the last of these runs replaced only what the earlier ones wrote. They are oldest first."""
    written: dict[tuple[str, str], File | None] = {}  # by checkout and path: versions with nothing of the user's
    found: set[str] = set()
    for folder in folders:
        found = set()
        if made := change.load(os.path.join(folder, runs.CHANGE)):
            for edit in made.own().edits:
                place = made.root, edit.path
                if place in written and same(written[place], edit.old):
                    found.add(edit.path)
                if edit.path in found or same(edit.old, edit.committed):
                    written[place] = edit.new
            found -= {each.path for each in made.staged if each.discarded}
    return found
