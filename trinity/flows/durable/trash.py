"""Deleting a flow's folders without making its verdict wait.

A step only moves a folder into the state folder's `trash`. It is deleted once the step is committed, or by `prune`.
"""

from __future__ import annotations

import os
import shutil
from contextlib import suppress

from trinity.model import Flow, new_id


def put(flow: Flow, folder: str) -> None:
    try:
        os.makedirs(_trash(flow), mode=0o700, exist_ok=True)
        os.rename(folder, os.path.join(_trash(flow), f"{flow.id}-{new_id()}"))
    except OSError:  # on a full disk, even a rename may need room
        remove(folder)


def empty(flow: Flow) -> None:
    with suppress(OSError):
        for name in os.listdir(_trash(flow)):
            if name.startswith(f"{flow.id}-"):
                remove(os.path.join(_trash(flow), name))


def remove(folder: str) -> None:
    """At once, also where a reviewer or a build has left folders read-only."""
    for parent, names, _ in os.walk(folder):
        for name in names:
            with suppress(OSError):
                if not os.path.islink(path := os.path.join(parent, name)):
                    os.chmod(path, 0o700)
    shutil.rmtree(folder, ignore_errors=True)


def _trash(flow: Flow) -> str:
    return os.path.join(os.path.dirname(os.path.dirname(flow.folder)), "trash")
