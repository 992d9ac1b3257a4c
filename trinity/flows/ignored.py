"""Files that git ignores. Most can be made again, but an agent's work may lie among them."""

from __future__ import annotations

import filecmp
import os
import re
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from itertools import islice

from trinity import limits, sensitive
from trinity.flows.panel import freeze
from trinity.git import snapshot

_INSTALLED = re.compile(r"(^|/)(node_modules|\.?venv|\.tox|[^/]+\.egg-info)/")
_BUILT = re.compile(r"(^|/)(dist|build|target|coverage|htmlcov|\.(next|nuxt|gradle|cache|turbo))/")
_HIDDEN_FOLDER = re.compile(r"(^|/)\.[^/]+/")


def not_installed(root: str) -> list[str]:
    """The ignored files, and folders with their slash, that are neither caches nor dependencies."""
    entries = sorted(name for name in snapshot.ignored(root) if not (freeze.is_noise(name) or _INSTALLED.search(name)))
    # git may list a folder, and then what is in it.
    outer = {name for name in entries if name.endswith("/")}
    return [name for name in entries if not _below(name, outer)]


def only_in(root: str, other: str) -> list[str]:
    """What `root` ignores, no build has made, and `other` does not have just the same."""
    return [
        entry
        for entry in _not_built(root)
        if not all(_same(os.path.join(root, name), os.path.join(other, name)) for name in _files(root, entry))
    ]


def source(root: str) -> list[str]:
    """The ignored source files. A folder with too many files to be anyone's writing stands for them."""
    found: list[str] = []
    for entry in _not_built(root):
        if not _HIDDEN_FOLDER.search(entry):
            files = list(islice(_files(root, entry), limits.IGNORED_FILES + 1))
            code = (name for name in files if sensitive.is_code(name) and not _HIDDEN_FOLDER.search(name))
            found += [entry] if len(files) > limits.IGNORED_FILES else code
    return found


def written(root: str, known: Collection[str], since: float) -> list[str]:
    """The ignored source that is new, and may be shown. The time tells it from a user's file that has been moved."""
    known, sizes = set(known), {}
    for name in source(root):
        if not (name.endswith("/") or name in known or _below(name, known)):
            with suppress(OSError):
                if (facts := os.lstat(os.path.join(root, name))).st_mtime >= since:
                    sizes[name] = facts.st_size
    small = [name for name, size in sizes.items() if size <= limits.IGNORED_BYTES]
    if len(small) > limits.IGNORED_FILES or sum(sizes[name] for name in small) > limits.IGNORED_BYTES:
        return []
    return [name for name in small if _may_show(root, name)]


def _may_show(root: str, name: str) -> bool:
    """A secret is the other good reason to ignore source."""
    path = os.path.join(root, name)
    if os.path.isfile(path) and not os.path.islink(path) and not sensitive.has_secret_name(name):
        with suppress(OSError), open(path, encoding="utf-8", errors="replace") as file:
            return not sensitive.found_in(name, file.read())
    return False


def _not_built(root: str) -> Iterable[str]:
    return (entry for entry in not_installed(root) if not _BUILT.search(entry))


def _below(name: str, folders: Collection[str]) -> bool:
    return any(name[: slash.end()] in folders for slash in re.finditer("/(?=.)", name))


def _files(root: str, entry: str) -> Iterator[str]:
    if not entry.endswith("/"):
        yield entry
        return
    with suppress(OSError), os.scandir(os.path.join(root, entry)) as children:
        for child in children:
            name = entry + child.name + "/" * child.is_dir(follow_symlinks=False)
            if not (freeze.is_noise(name) or _INSTALLED.search(name)):
                yield from _files(root, name)


def _same(one: str, other: str) -> bool:
    try:
        return filecmp.cmp(one, other, shallow=False)
    except OSError:
        return False
