"""The copies that ended reviews have left, for later ones to bring up to date.

A review takes one by moving it into its own folder, so no two share it, and a killed review leaves none half done here.
"""

from __future__ import annotations

import hashlib
import os
import time
from contextlib import suppress

from trinity import files, limits
from trinity.config import paths
from trinity.errors import TrinityError
from trinity.flows import trash
from trinity.git.copying import ReviewCopy
from trinity.git.store import Store
from trinity.model import Flow, new_id

_FILES = "files"


def _folder() -> str:
    return os.path.join(paths.state_dir(), "copies")


def _key(store: Store) -> str:
    return hashlib.sha256(os.fsencode(store.borrowed_from)).hexdigest()[:16]


def _newest_first() -> list[str]:
    return files.children(_folder())[::-1]


def take(store: Store, copy: ReviewCopy) -> None:
    """Move one of this repository's, if there is one, to where `copy` is to be."""
    key = _key(store)
    for spare in (each for each in _newest_first() if each.endswith(key)):
        with suppress(OSError):  # another review, or `prune`, was quicker
            os.rename(spare, copy.notes)
            os.rename(os.path.join(copy.notes, _FILES), copy.folder)
            return
        files.delete(copy.notes)


def keep(flow: Flow, store: Store, folder: str) -> None:
    """Keep the sealed copies in `folder`, in which nobody works any more. The oldest make room."""
    for copy in map(ReviewCopy, files.children(folder)):
        if copy.is_sealed:
            with suppress(OSError, TrinityError):  # it only saves time
                name = f"{time.time_ns():020}-{new_id()}-{_key(store)}"
                os.rename(copy.folder, os.path.join(copy.notes, _FILES))
                os.rename(copy.notes, os.path.join(paths.private_dir(_folder()), name))
    for spare in _newest_first()[limits.SPARE_COPIES :]:
        trash.put(flow, spare)


def delete_all(through: str) -> None:
    """Each is moved to the folder `through` first, since a review may be about to take it."""
    for spare in _newest_first():
        with suppress(OSError):
            os.rename(spare, aside := os.path.join(through, os.path.basename(spare)))
            files.delete(aside)
