"""Reading a git patch into files and numbered lines, and finding a finding's place among them."""

from __future__ import annotations

import codecs
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from enum import Enum
from typing import NamedTuple

from trinity.patterns import lazy
from trinity.review.findings import MergedFinding, Place

_HUNK = lazy(r"@@ -(\d+)(?:,\d+)? \+(\d+)(?:,\d+)? @@")
_FACTS = {
    "new file": "added",
    "deleted file": "deleted",
    "Binary files": "binary",
    "GIT binary": "binary",
    "new mode": "mode changed",
}


class LineKind(str, Enum):
    HUNK = "@"
    KEPT = " "
    ADDED = "+"
    REMOVED = "-"


class DiffLine(NamedTuple):
    kind: LineKind
    old: int  # 0 where that side has no such line
    new: int
    text: str


@dataclass
class NumberedDiff:
    path: str
    facts: list[str] = field(default_factory=list)  # such as "added"
    lines: list[DiffLine] = field(default_factory=list)


# For each file, the lines of its new side that a diff shows, each with the number of its hunk.
ShownLines = Mapping[str, Mapping[int, int]]


def parse(patch: str) -> list[NumberedDiff]:
    """A file that is in several sections, as one that was split into parts, is given once."""
    found: dict[str, NumberedDiff] = {}
    for section in re.split(r"(?:^|\n)diff --git ", patch)[1:]:
        head, mark, hunks = section.partition("\n@@ ")
        names, *rows = head.split("\n")
        # Unless the file was renamed, its name is there twice.
        file = NumberedDiff(_unquoted(names[len(names) // 2 + 1 :]).removeprefix("b/"), lines=numbered(mark + hunks))
        for row in rows:
            file.facts += [fact for start, fact in _FACTS.items() if row.startswith(start)]
            if row.startswith("rename from "):
                file.facts.append(f"renamed from {_unquoted(row.removeprefix('rename from '))}")
            elif row.startswith("rename to "):
                file.path = _unquoted(row.removeprefix("rename to "))
        if (first := found.setdefault(file.path, file)) is not file:
            first.lines += file.lines
            first.facts += [fact for fact in file.facts if fact not in first.facts]
    return sorted(found.values(), key=lambda file: file.path)


def _unquoted(name: str) -> str:
    """git puts an unusual name in quotes, with the escapes of C."""
    if not name.startswith('"'):
        return name
    return (
        codecs.decode(name[1:-1].encode(), "unicode_escape", "replace")
        .encode("latin-1", "replace")
        .decode(errors="replace")
    )


def numbered(hunks: str) -> list[DiffLine]:
    lines, old, new = [], 0, 0
    for row in hunks.split("\n"):
        if starts := _HUNK.match(row):
            old, new = int(starts[1]), int(starts[2])
            lines.append(DiffLine(LineKind.HUNK, 0, 0, row))
        elif row.startswith((" ", "+", "-")):
            before, after = row[0] != "+", row[0] != "-"
            lines.append(DiffLine(LineKind(row[0]), old * before, new * after, row[1:]))
            old, new = old + before, new + after
    return lines


def shown_lines(files: Iterable[NumberedDiff]) -> ShownLines:
    shown: dict[str, dict[int, int]] = {}
    for file in files:
        hunk, lines = 0, shown.setdefault(file.path, {})
        for line in file.lines:
            hunk += line.kind is LineKind.HUNK
            if line.new:
                lines[line.new] = hunk
    return shown


def place_in(shown: ShownLines, finding: MergedFinding) -> Place | None:
    """The first lines that the finding cites and the diff shows, within one hunk."""
    return next(_places(shown, finding), None)


def _places(shown: ShownLines, finding: MergedFinding) -> Iterator[Place]:
    for place in (each.where for each in finding.citations if not each.fault):
        lines = shown.get(place.path, {})
        cited = range(place.line, place.end + 1)
        # A reviewer may cite a billion lines.
        both = [n for n in cited if n in lines] if len(cited) < len(lines) else [n for n in lines if n in cited]
        if both:
            yield Place(place.path, both[0], max(n for n in both if lines[n] == lines[both[0]]))
