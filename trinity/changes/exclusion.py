"""`--exclude`: the files that the user leaves out of a review."""

from __future__ import annotations

import os
import posixpath
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from fnmatch import fnmatchcase

from trinity.errors import TrinityError
from trinity.text import one_line


def from_top(root: str, cwd: str, patterns: Sequence[str]) -> tuple[str, ...]:
    """Patterns that hold from any folder. One with a slash is a path from `cwd`, and a name is found at any depth."""
    found = []
    for pattern in patterns:
        if not pattern.strip("/ ") or not pattern.isprintable():
            raise TrinityError("--exclude needs a path or a pattern, as in docs/ or '*.snap'.")
        if "/" not in pattern.rstrip("/") and pattern.strip("./"):
            found.append(pattern.rstrip("/"))
            continue
        # As in .gitignore, a leading slash means the top, unless it starts the full path of a file here.
        inside = not os.path.isabs(pattern) or os.path.realpath(pattern).startswith(root + os.sep)
        full = os.path.realpath(pattern) if os.path.isabs(pattern) else os.path.join(cwd, pattern)
        path = os.path.relpath(full, root) if inside else posixpath.normpath(pattern.lstrip("/"))
        if path == "." or path.split("/")[0] == "..":
            raise TrinityError(f"--exclude {one_line(pattern)} must name something inside the repository.")
        found.append(path if "/" in path else f"/{path}")
    return tuple(dict.fromkeys(found))


def matching(paths: Iterable[str], patterns: Sequence[str]) -> dict[str, str]:
    """Each path that is excluded, or lies in a folder that is, with the first pattern that says so."""
    steps = {each: each.strip("/").split("/") if "/" in each else ["**", each] for each in patterns}
    found = ((path, next((each for each in steps if _matches(path, steps[each])), None)) for path in paths)
    return {path: pattern for path, pattern in found if pattern}


def _matches(path: str, steps: Sequence[str]) -> bool:
    names, reached = path.split("/"), {0}  # how many of the names the steps so far can cover
    for step in steps:
        if step == "**":
            reached = set(range(min(reached), len(names) + 1))
        else:  # a name such as `[id]` also stands for itself
            reached = {n + 1 for n in reached if names[n:] and (names[n] == step or fnmatchcase(names[n], step))}
        if not reached:
            return False
    return True


def notes(patterns: Sequence[str], excluded: Mapping[str, str]) -> tuple[str, ...]:
    counts = Counter(excluded.values())
    return tuple(
        f"{counts[each] or 'No'} changed file{'s are' if counts[each] > 1 else ' is'} left out by --exclude {each}"
        for each in patterns
    )
