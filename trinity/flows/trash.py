"""Deleting a flow's folders without making its verdict wait.

A step only moves a folder into the state folder's `trash`. It is deleted once the step is committed, or by `prune`.
"""

from __future__ import annotations

import os
from contextlib import suppress

from trinity import files
from trinity.model import Flow, new_id


def put(flow: Flow, folder: str) -> None:
    try:
        os.makedirs(_trash(flow), mode=0o700, exist_ok=True)
        os.rename(folder, os.path.join(_trash(flow), f"{flow.id}-{new_id()}"))
    except OSError:  # on a full disk, even a rename may need room
        files.delete(folder)


def empty(flow: Flow) -> None:
    with suppress(OSError):
        for name in os.listdir(_trash(flow)):
            if name.startswith(f"{flow.id}-"):
                files.delete(os.path.join(_trash(flow), name))


def _trash(flow: Flow) -> str:
    return os.path.join(os.path.dirname(os.path.dirname(flow.folder)), "trash")
