"""A patch as part of a page, with notes under the lines that they are about."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from trinity.review import page
from trinity.review.findings import Place
from trinity.review.hunks import DiffLine, LineKind, NumberedDiff
from trinity.review.page import Markup, join, soft, tag

MOST_LINES = 10_000  # past these, a page shows only the lines around its notes
OPEN_LINES = 300  # a longer file without notes starts folded
LINE_WIDTH = 1000
_AROUND = 5
_CLASSES = {LineKind.HUNK: "hunk", LineKind.KEPT: "", LineKind.ADDED: "added", LineKind.REMOVED: "removed"}


class LineNote(NamedTuple):
    place: Place  # line 0 puts it at the top of the file
    content: Markup


def html(files: Sequence[NumberedDiff], notes: Sequence[LineNote] = ()) -> Markup:
    by_path: dict[str, list[LineNote]] = {}
    for note in notes:
        by_path.setdefault(note.place.path, []).append(note)
    parts, room = [], MOST_LINES
    for file in files:
        whole = len(file.lines) <= room
        room -= len(file.lines) * whole
        parts.append(_file(file, by_path.get(file.path, []), whole))
    return join(*parts)


def _file(file: NumberedDiff, notes: Sequence[LineNote], whole: bool) -> Markup:
    added, removed = (sum(line.kind is kind for line in file.lines) for kind in (LineKind.ADDED, LineKind.REMOVED))
    summary = tag(
        "summary",
        tag("code", file.path),
        tag("span", f" +{added}", class_="mark good") if added else "",
        tag("span", f" \u2212{removed}", class_="mark bad") if removed else "",
        " ",
        soft(" · ".join([*file.facts, *[page.counted(len(notes), "finding")] * bool(notes)])),
    )
    rest = "" if whole else tag("p", soft("The diff is too long for this page to show all of this file."))
    is_open = notes or (whole and len(file.lines) <= OPEN_LINES)
    return tag("details", summary, *_rows(file, notes, whole), rest, class_="card diff", open="open" if is_open else "")


def _rows(file: NumberedDiff, notes: Sequence[LineNote], whole: bool) -> Iterator[Markup]:
    under: dict[int, list[Markup]] = {}
    for place, content in notes:
        under.setdefault(place.end, []).append(content)
    cited = {n for place, _ in notes if place.line for n in range(place.line, place.end + 1)}
    ends = (n for n, line in enumerate(file.lines) if line.new and line.new in under)
    near = {n + step for n in ends for step in range(-_AROUND, _AROUND + 1)}
    yield from under.pop(0, ())
    for n, line in enumerate(file.lines):
        if whole or n in near:
            yield _row(line, line.new in cited)
            yield from under.get(line.new, ())


def _row(line: DiffLine, cited: bool) -> Markup:
    text = line.text if len(line.text) <= LINE_WIDTH else line.text[:LINE_WIDTH] + "…"
    text = text if line.kind is LineKind.HUNK else line.kind.value + text
    numbers = (tag("i", str(number or "")) for number in (line.old, line.new))
    return tag("div", *numbers, tag("span", text), class_=f"row {_CLASSES[line.kind]}{' cited' * cited}".strip())
