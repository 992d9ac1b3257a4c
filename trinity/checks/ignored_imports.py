"""New source that a change imports and git ignores. No reviewer has read it, and `apply` would leave it behind.

It is not put into the diff instead, since most ignored source is generated or private.
"""

from __future__ import annotations

import os
import re
from collections.abc import Collection
from contextlib import suppress

from trinity.changes import ignored, kinds
from trinity.git.store import Store
from trinity.patterns import lazy

_IMPORTS = lazy(
    r"^(import|from|use|(pub )?mod|source|\.|# *include|require\w*|include\w*) |\b(require|import)\(|\bfrom ['\"]"
)
_GENERATED = lazy(rb"(?i)generated|do not edit")
_PACKAGE_FILES = ("__init__", "index", "mod")


def imported(root: str, store: Store, patch_file: str, after: str, known: Collection[str]) -> list[str]:
    """The ignored files that the patch imports. `known` names those that are not the agent's."""
    if not (words := _imported_words(patch_file)):
        return []
    needed = [name for name in ignored.source(root) if os.path.basename(name) not in known and _module(name) in words]
    if not needed:
        return []
    suffixes: dict[str, set[str]] = {}
    for stem, suffix in map(_parts, store.paths(after)):
        suffixes.setdefault(stem, set()).add(suffix)
    return sorted(name for name in needed if not _is_generated(root, name, suffixes))


def _imported_words(patch_file: str) -> set[str]:
    with open(patch_file, "rb") as patch:
        added = (row[1:500].decode(errors="replace").strip() for row in patch if row.startswith(b"+"))
        return {word for row in filter(_IMPORTS.search, added) for word in re.findall(r"[\w-]+", row)}


def _parts(name: str) -> tuple[str, str]:
    stem, _, suffix = os.path.basename(name).partition(".")
    return stem, suffix


def _module(name: str) -> str:
    stem = _parts(name)[0]
    return os.path.basename(os.path.dirname(name)) if stem in _PACKAGE_FILES else stem


def _is_generated(root: str, name: str, suffixes: dict[str, set[str]]) -> bool:
    """Compiled from its namesake, as a.js is from a.ts; copied or bundled by a build; or marked as such."""
    stem, suffix = _parts(name)
    namesakes = suffixes.get(stem, set())
    if namesakes - {suffix} or (kinds.is_built(name) and (namesakes or suffix.endswith(("js", "ts")))):
        return True
    if os.path.isfile(path := os.path.join(root, name)):
        with suppress(OSError), open(path, "rb") as file:
            return bool(_GENERATED.search(file.read(500)))
    return False
