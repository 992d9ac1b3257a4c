"""The bus of a command that only reads. A host runs these unasked, so no option may make one write a file."""

from __future__ import annotations

import os

from trinity.config import paths


def bus(named: str | None) -> str | None:
    """`--db`, unless opening that would make a bus there. One in the state folder, as empty, then stands in."""
    if not named or paths.is_url(named):
        return named
    path = os.path.realpath(paths.database(named))
    has_content = os.path.exists(path) and (not os.path.isfile(path) or os.path.getsize(path))
    in_use = os.path.exists(f"{path}-shm") or path == os.path.realpath(paths.own_database())
    return named if has_content or in_use else os.path.join(paths.state_dir(), "empty.db")
