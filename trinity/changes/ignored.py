"""Files that git ignores. Most can be made again, but an agent's work may lie among them."""

from __future__ import annotations

import filecmp
import os
import re
from collections.abc import Collection, Iterable, Iterator
from itertools import islice

from trinity import limits, sensitive
from trinity.changes import kinds
from trinity.config import paths
from trinity.git import snapshot
from trinity.git.provided import Provided
from trinity.patterns import lazy

_HIDDEN_FOLDER = lazy(r"(^|/)\.[^/]+/")


def not_installed(root: str, listed: Iterable[str] | None = None) -> list[str]:
    """The ignored files, and folders with their slash, that are neither caches nor dependencies.

    `listed` is what `snapshot.ignored` gives, if the caller has that.
    """
    listed = snapshot.ignored(root) if listed is None else listed
    provided = Provided(root)
    copied = (name for name in provided.files if os.path.lexists(os.path.join(root, name)))
    return _outermost(root, (name for name in (*listed, *copied) if not provided.is_spare(name)))


def _outermost(root: str, names: Iterable[str]) -> list[str]:
    entries: list[str] = []
    for name in sorted(names):
        # git may list a folder, and then what is in it.
        if not (_is_replaceable(root, name) or (entries and paths.within(name, entries[-1]))):
            entries.append(name)
    return entries


def among(names: Iterable[str], entries: Collection[str]) -> list[str]:
    """Those of `names` that are one of the ignored `entries`, or lie in one."""
    known = set(entries)
    return [name for name in names if any(name[: end.end()] in known for end in re.finditer("/|$", name))]


def hand_made(root: str, entries: Iterable[str]) -> list[str]:
    """The files of the ignored `entries`, outside caches, dependencies and folders too full to be anyone's writing."""
    return [name for entry in _outermost(root, entries) for name in _few_files(root, entry) or ()]


def not_in(root: str, other: str) -> list[str]:
    """What `root` ignores and `other` does not have just the same."""
    return [entry for entry in not_installed(root) if not all_copied(root, other, entry)]


def only_in(root: str, other: str) -> list[str]:
    """`not_in`, less the bulk that a build has made."""
    return [
        entry
        for entry in not_installed(root)
        if not (kinds.is_built(entry) and _few_files(root, entry) is None) and not all_copied(root, other, entry)
    ]


def all_copied(root: str, other: str, entry: str = "./") -> bool:
    """Whether `other` has each file of `entry` just the same, but for caches, dependencies and untouched copies."""
    provided = Provided(root)
    own = (name for name in _files(root, entry) if not provided.is_spare(name))
    return all(_same(os.path.join(root, name), os.path.join(other, name)) for name in own)


def source(root: str, listed: Iterable[str] | None = None) -> list[str]:
    """The ignored source files, outside hidden folders and those too full to be anyone's writing."""
    entries = (entry for entry in not_installed(root, listed) if not _HIDDEN_FOLDER.search(entry))
    files = (name for entry in entries for name in _few_files(root, entry) or ())
    return [name for name in files if sensitive.is_code(name) and not _HIDDEN_FOLDER.search(name)]


def _few_files(root: str, entry: str) -> list[str] | None:
    files = list(islice(_files(root, entry), limits.IGNORED_FILES + 1))
    return files if len(files) <= limits.IGNORED_FILES else None


def _is_replaceable(root: str, name: str) -> bool:
    is_cargos = name.endswith("/") and os.path.exists(os.path.join(root, name, ".rustc_info.json"))
    return kinds.is_noise(name) or kinds.is_installed(name) or is_cargos


def _files(root: str, entry: str) -> Iterator[str]:
    if not entry.endswith("/"):
        yield entry
        return
    try:
        with os.scandir(os.path.join(root, entry)) as children:
            for child in children:
                name = entry + child.name + "/" * child.is_dir(follow_symlinks=False)
                if not _is_replaceable(root, name):
                    yield from _files(root, name)
    except OSError:
        yield entry  # a folder that cannot be read may hold anything


def _same(one: str, other: str) -> bool:
    try:
        # A symlink that leads to `one` is no copy of it.
        if not os.path.islink(one) and os.path.realpath(other) == os.path.realpath(one):
            return False
        return filecmp.cmp(one, other, shallow=False)
    except OSError:
        return False
