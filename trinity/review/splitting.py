"""Splitting a large diff into parts, with related files together."""

from __future__ import annotations

import posixpath
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from trinity.patterns import lazy

_HUNK = lazy(rb"@@ -(\d+)(?:,\d+)? \+(\d+)(?:,\d+)? @@")
_HUNK_BYTES = 70  # room for a hunk's header
_GOES_ON = b"\n\\ This line goes on in the next piece\n"
_TEST_MARK = lazy(r"^(?:test|spec)[_-]|[_.-](?:test|spec)s?$|(?<=[a-z0-9])(?:Tests?|Spec)$")


class FileDiff(NamedTuple):
    path: str
    patch: bytes


class Part(NamedTuple):
    paths: tuple[str, ...]
    diff: str


def split(files: Sequence[FileDiff], most: int, most_parts: int) -> list[Part]:
    """Parts of up to `most` bytes. A folder stays whole if it fits, then a file with its tests, then a file."""
    if sum(len(each.patch) for each in files) <= most:
        return [_part(files)]
    places = _places([each.path for each in files])
    ordered = sorted(files, key=lambda each: places[each.path])
    whole, tight = (_packed(_units(ordered, places, most, together), most) for together in (most, most // 4))
    # Every part is paid for, so large folders are not kept whole at any price.
    return [_part(each) for each in (whole if len(whole) <= min(len(tight) * 5 / 4, most_parts) else tight)]


def _packed(units: Iterable[list[FileDiff]], most: int) -> list[list[FileDiff]]:
    """Each group goes into the first part that has room for it."""
    parts: list[list[FileDiff]] = []
    room: list[int] = []
    for unit in units:
        size = sum(len(each.patch) for each in unit)
        index = next((n for n, left in enumerate(room) if size <= left), len(room))
        if index == len(room):
            parts.append([])
            room.append(most)
        parts[index] += unit
        room[index] -= size
    return parts


def _part(files: Sequence[FileDiff]) -> Part:
    paths = tuple(dict.fromkeys(each.path for each in files))
    return Part(paths, b"".join(each.patch for each in files).decode(errors="replace"))


def _places(paths: Sequence[str]) -> dict[str, tuple[str, ...]]:
    """Where each file is sorted: by its folders, its name without a suffix, and its path. A test goes by its code."""
    own = {path: (*path.split("/")[:-1], posixpath.splitext(posixpath.basename(path))[0]) for path in paths}
    code = dict.fromkeys(place for place in own.values() if not _TEST_MARK.search(place[-1]))
    # Code is known by its name, or where that is common, by the end of its path.
    ends = [(place[-length:], place) for place in code for length in {1, min(2, len(place)), len(place)}]
    counts = Counter(end for end, _ in ends)
    known = {end: place for end, place in ends if counts[end] == 1}

    def place_of(path: str) -> tuple[str, ...]:
        if own[path] in code:
            return own[path]
        tested = (*own[path][:-1], _TEST_MARK.sub("", own[path][-1]))
        return next((known[end] for end in (tested, tested[-2:], tested[-1:]) if end in known), own[path])

    return {path: (*place_of(path), path) for path in paths}


def _units(
    files: list[FileDiff], places: dict[str, tuple[str, ...]], most: int, together: int
) -> Iterator[list[FileDiff]]:
    """The largest groups of up to `together` bytes, in their order. Only a file of over `most` is cut."""
    waiting = [(files, 0)]
    while waiting:
        group, depth = waiting.pop()
        if sum(len(each.patch) for each in group) <= (together if group[1:] else most):
            yield group
        elif len(group) == 1:
            yield from ([FileDiff(group[0].path, piece)] for piece in _pieces(group[0].patch, most))
        else:
            steps = ((places[each.path][depth : depth + 1], each) for each in group)
            inner = [[each for _, each in same] for _, same in groupby(steps, lambda pair: pair[0])]
            waiting += [(each, depth + 1) for each in reversed(inner)]


def _pieces(patch: bytes, most: int) -> Iterator[bytes]:
    """One file's diff in pieces. Each has the file's header, and hunks with their true line numbers."""
    header, mark, hunks = patch.partition(b"\n@@ ")
    if not mark:
        yield patch
        return
    header += b"\n"
    room = max(most - len(header), most // 2)
    done, hunk, size = bytearray(), list[bytes](), _HUNK_BYTES
    old = new = 0  # the numbers of the hunk's first line

    def close_hunk() -> None:
        nonlocal old, new
        olds, news = (sum(line[:1] in marks for line in hunk) for marks in ((b" ", b"-"), (b" ", b"+")))
        if hunk:
            done.extend(b"@@ -%d,%d +%d,%d @@\n" % (old, olds, new, news) + b"".join(hunk))
        # A line that goes on keeps its number.
        kind = hunk[-1][:1] if hunk and hunk[-1].endswith(_GOES_ON) else b""
        old, new = old + olds - (kind in (b" ", b"-")), new + news - (kind in (b" ", b"+"))
        hunk.clear()

    for line in _lines(b"@@ " + hunks, room - 2 * _HUNK_BYTES):
        if found := _HUNK.match(line):
            close_hunk()
            old, new, size = int(found[1]), int(found[2]), len(done) + _HUNK_BYTES
            continue
        if size + len(line) > room or (hunk and hunk[-1].endswith(_GOES_ON)):
            close_hunk()
            yield header + done
            done.clear()
            size = _HUNK_BYTES
        hunk.append(line)
        size += len(line)
    close_hunk()
    yield header + done


def _lines(text: bytes, most: int) -> Iterator[bytes]:
    """The lines of hunks. One of over `most` bytes is cut, between characters."""
    for line in text.removesuffix(b"\n").split(b"\n"):
        kind, start = line[:1], 1
        while len(line) - start > most:
            end = start + most
            end -= next((back for back in range(4) if line[end - back] & 0xC0 != 0x80), 0)
            yield kind + line[start:end] + _GOES_ON
            start = end
        yield kind + line[start:] + b"\n"
