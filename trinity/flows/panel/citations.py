"""Looking cited places up in the reviewed files, and keeping what was found for when those are gone."""

from __future__ import annotations

import itertools
import json
import os
import posixpath
from collections.abc import Iterable
from functools import cached_property

from trinity import files, limits
from trinity.config.settings import Setting
from trinity.review.places import Citation, CitationState, Place

CONTEXT_LINES = 3
MOST_LINES = 30
LINE_WIDTH = 300
MOST_FOLDERS = 50_000


def look_up(places: Iterable[Place], source: str, absent: frozenset[str]) -> dict[Place, Citation]:
    """`absent` holds the names and folders that are real, although `source` may lack them."""
    tree = _Tree(source, frozenset(path.rstrip("/") for path in absent))
    found: dict[Place, Citation] = {}
    for path, same_file in itertools.groupby(sorted(set(places)), lambda place: place.path):
        names = tree.matches(path)
        lines = tree.lines(names[0]) if names and len(names) == 1 else None
        for place in same_file:
            if names and lines is not None:
                found[place] = _excerpt(place, names[0], lines)
            else:
                found[place] = Citation(place, CitationState.NO_FILE if names == [] else CitationState.UNCHECKED)
    return found


def _excerpt(place: Place, file: str, lines: list[str]) -> Citation:
    if place.line > len(lines):
        return Citation(place, CitationState.NO_LINE, file)
    if not place.line:
        return Citation(place, CitationState.FOUND, file)
    first = max(1, place.line - CONTEXT_LINES)
    code = lines[first - 1 : min(place.end + CONTEXT_LINES, first - 1 + MOST_LINES)]
    shown = (line if len(line) <= LINE_WIDTH else line[:LINE_WIDTH] + "…" for line in code)
    return Citation(place, CitationState.FOUND, file, first, tuple(shown))


class _Tree:
    def __init__(self, root: str, absent: frozenset[str]) -> None:
        self._root, self._absent = root, absent

    def matches(self, cited: str) -> list[str] | None:
        """The files that a reviewer may have meant, or None if this tree cannot tell."""
        parts = posixpath.normpath(cited).split("/")
        if parts[0] in ("..", "~"):
            return None
        if not parts[0]:  # a full path, which may start in the reviewer's own copy
            tails = ("/".join(parts[n:]) for n in range(1, len(parts)))
            return next(([tail] for tail in tails if self._has(tail)), None)
        # A diff puts a/ or b/ before a path.
        paths = ["/".join(parts), *(["/".join(parts[1:])] if parts[0] in ("a", "b") and parts[1:] else [])]
        if exact := [path for path in paths if self._has(path)]:
            return exact[:1]
        if self._by_name is None:
            return None
        return [path for path in self._by_name.get(parts[-1], []) if path.endswith(f"/{paths[-1]}")]

    def lines(self, path: str) -> list[str] | None:
        """None for what is not there to be read, or is not text."""
        if ".git" in path.split("/") or path in self._absent:
            return None
        try:
            text = files.read_within(self._root, path, limits.INPUT_BYTES)
        except OSError:
            return None
        if "\0" in text:
            return None
        return text.replace("\r\n", "\n").removesuffix("\n").split("\n") if text else []

    def _has(self, path: str) -> bool:
        """Whether the path is there, or leads into what is absent or behind a symlink."""
        hidden = (step in self._absent or os.path.islink(os.path.join(self._root, step)) for step in _steps(path))
        return any(hidden) or os.path.lexists(os.path.join(self._root, path))

    @cached_property
    def _by_name(self) -> dict[str, list[str]] | None:
        """Every path under its last part, unless the tree is too large to list."""
        paths = set(self._absent)
        for count, (folder, folders, names) in enumerate(os.walk(self._root)):
            if count > MOST_FOLDERS:
                return None
            folders[:] = [name for name in folders if name != ".git"]
            inside = os.path.relpath(folder, self._root)
            paths.update(f"{inside}/{name}" for name in names)
        index: dict[str, list[str]] = {}
        for path in paths:
            index.setdefault(posixpath.basename(path), []).append(path)
        return index


def _steps(path: str) -> Iterable[str]:
    return itertools.accumulate(path.split("/"), posixpath.join)


def dump(citations: Iterable[Citation]) -> str:
    entries = {
        str(each.place): {"state": each.state.value, "file": each.file, "first": each.first, "code": each.code}
        for each in citations
    }
    return json.dumps(entries, ensure_ascii=False) + "\n"


def load(places: Iterable[Place], saved: Setting) -> dict[Place, Citation]:
    """What `dump` kept of these places."""
    return {place: _loaded(place, entry) for place in places if (entry := saved.get(str(place))).given}


def _loaded(place: Place, entry: Setting) -> Citation:
    file = entry.get("file")
    return Citation(
        place,
        entry.get("state").choice(CitationState) or CitationState.UNCHECKED,
        file.text() if file.given else None,
        int(entry.get("first").number("a line number", 0, 10**9)),
        entry.get("code").texts(),
    )
