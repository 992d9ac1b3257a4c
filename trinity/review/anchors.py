"""Finding cited code again in a later version of its file."""

from __future__ import annotations

import hashlib
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from trinity.review.findings import Place
from trinity.review.merge import NEAR_LINES

CONTEXT_LINES = 2
# A longer citation stands for its whole file, which keeps the search linear.
MOST_LINES = 200


@dataclass(frozen=True)
class Anchor:
    """Cited code, by digests. Where a file has those lines several times, the rest says which were meant."""

    place: Place
    code: str
    first_line: int = 0  # its checksum, to find candidates quickly
    context: str = ""
    copy: int = 0
    copies: int = 1
    near: tuple[int, ...] = ()  # the checksums of the lines beside it when it was raised


class FileVersion:
    def __init__(self, blob: str, data: bytes | None) -> None:
        """`blob` is git's id of it, empty if there is no such file. `data` is None if it was not read."""
        self.blob, self._data = blob, data or b""

    @cached_property
    def _lines(self) -> list[bytes]:
        return [line.rstrip() for line in self._data.removesuffix(b"\n").split(b"\n")] if self._data else []

    @cached_property
    def _by_checksum(self) -> dict[int, list[int]]:
        index: dict[int, list[int]] = {}
        for position, line in enumerate(self._lines):
            index.setdefault(zlib.crc32(line), []).append(position)
        return index

    def anchor(self, place: Place) -> Anchor:
        end = min(place.end, len(self._lines))
        if not 0 < place.line <= end < place.line + MOST_LINES:
            return Anchor(place, self.blob, copies=0)
        start, count = place.line - 1, end - place.line + 1
        code, first_line = digest(self._lines[start:end]), zlib.crc32(self._lines[start])
        starts = self._starts_of(code, first_line, count)
        cited = Place(place.path, place.line, end)
        near = tuple(self._beside(cited).values())
        return Anchor(cited, code, first_line, self._context(start, count), starts.index(start), len(starts), near)

    def find(self, anchor: Anchor) -> Anchor | None:
        """The anchor at the lines to which its code has moved, or None if that code has changed."""
        if not anchor.copies:
            return anchor if anchor.code == self.blob else None
        count = anchor.place.end - anchor.place.line + 1
        starts = self._starts_of(anchor.code, anchor.first_line, count)
        meant = [start for start in starts if self._context(start, count) == anchor.context]
        if len(meant) != 1 and len(starts) == anchor.copies:
            meant = [starts[anchor.copy]]
        if len(meant) != 1:
            return None
        return replace(self.anchor(replace(anchor.place, line=meant[0] + 1, end=meant[0] + count)), near=anchor.near)

    def newly_beside(self, anchor: Anchor) -> list[Place]:
        """The lines beside an anchor of this version that were not there when it was raised."""
        beside = self._beside(anchor.place) if anchor.copies else {}
        return [Place(anchor.place.path, n, n) for n, checksum in beside.items() if checksum not in anchor.near]

    def _beside(self, place: Place) -> dict[int, int]:
        numbers = (*range(place.line - NEAR_LINES, place.line), *range(place.end + 1, place.end + NEAR_LINES + 1))
        return {n: zlib.crc32(self._lines[n - 1]) for n in numbers if 0 < n <= len(self._lines)}

    def _starts_of(self, code: str, first_line: int, count: int) -> list[int]:
        return [n for n in self._by_checksum.get(first_line, ()) if digest(self._lines[n : n + count]) == code]

    def _context(self, start: int, count: int) -> str:
        above, below = self._lines[max(0, start - CONTEXT_LINES) : start], start + count
        return digest([*above, b"\0", *self._lines[below : below + CONTEXT_LINES]])


def digest(lines: Sequence[bytes]) -> str:
    return hashlib.sha256(b"\n".join(lines)).hexdigest()[:16]
