"""Holding on to a repository's objects during a run, should its agent destroy commits and have git collect them.

They are hard links, which take no space and last only until the run's end.
"""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from trinity import limits
from trinity.git import repository, status


def hold(root: str, folder: str) -> None:
    objects = os.path.join(root, ".git", "objects")
    objects = objects if os.path.isdir(objects) else repository.path_of(root, "objects")
    with suppress(OSError):  # such as another file system
        os.makedirs(folder, 0o700)
        loose = list(islice(_loose(objects), limits.LOOSE_OBJECTS + 1))
        packs = [f"pack/{name}" for name in os.listdir(f"{objects}/pack") if name.endswith((".pack", ".idx"))]
        for name in (*packs, *loose) if len(loose) <= limits.LOOSE_OBJECTS else ():
            os.link(f"{objects}/{name}", f"{folder}/{name.replace('/', '+')}")  # making folders takes longer


def _loose(objects: str) -> Iterator[str]:
    for start in os.listdir(objects):
        if len(start) == 2:
            yield from (f"{start}/{rest}" for rest in os.listdir(f"{objects}/{start}"))


def environment(root: str, folder: str, repository_is_gone: bool) -> dict[str, str]:
    """That in which git, run in `root`, finds what `folder` holds."""
    os.makedirs(f"{folder}/refs", exist_ok=True)
    for name in os.listdir(folder):
        if "+" in name:
            os.renames(f"{folder}/{name}", f"{folder}/objects/{name.replace('+', '/')}")
    if not repository_is_gone:
        return {"GIT_ALTERNATE_OBJECT_DIRECTORIES": status.quoted(f"{folder}/objects")}
    with open(f"{folder}/HEAD", "w", encoding="ascii") as head:
        head.write("ref: refs/heads/none\n")
    return {"GIT_DIR": folder, "GIT_WORK_TREE": root}
