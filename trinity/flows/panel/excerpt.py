"""As much of a diff as fits in a prompt, file by whole file, with an account of the rest."""

from __future__ import annotations

import tempfile
from collections.abc import Iterator
from typing import BinaryIO

from trinity.flows.panel.freeze import Frozen, LeftOut
from trinity.flows.panel.legible import BINARY, legible
from trinity.git.store import ABSENT, Store
from trinity.records import NamedTuple


class Excerpt(NamedTuple):
    diff: str
    changed: tuple[str, ...]
    deleted: tuple[str, ...]
    left_out: tuple[LeftOut, ...]
    trees: Frozen | None = None  # between which the diff was taken


def excerpt(store: Store, frozen: Frozen, most: int) -> Excerpt:
    frozen = legible(store, frozen)
    differences = store.differences(frozen.before, frozen.after, frozen.path, renames=True)
    shown, left_out = bytearray(), list(frozen.left_out)
    binary = {each.path for each in left_out if each.reason == BINARY}
    with tempfile.TemporaryFile(dir=store.path) as patch:
        store.write_patch(frozen.before, frozen.after, patch, frozen.path)
        patch.seek(0)
        sections = _sections(patch, most)
        for difference in differences:
            path, section = difference.new.path, next(sections)
            if len(shown) + len(section) > most:
                left_out.append(LeftOut(path, "the diff is larger than review.max_diff_bytes", unread=True))
                continue
            shown += section
            if b"\nBinary files " in section and difference.new.mode != ABSENT and path not in binary:
                left_out.append(LeftOut(path, "git gives no diff of it", unread=True))
    deleted = (old.path for old, new in differences if new.mode == ABSENT or old.path != new.path)
    changed = tuple(each.new.path for each in differences)
    return Excerpt(shown.decode(errors="replace"), changed, tuple(deleted), tuple(left_out), frozen)


def _sections(patch: BinaryIO, most: int) -> Iterator[bytes]:
    """Each file's part of a patch. Of one that is over `most` bytes, only enough to tell that."""
    header, section, at_line_start = b"", bytearray(), True
    while piece := patch.readline(65536):
        # A file that changes its type has the same header twice.
        if at_line_start and piece.startswith(b"diff --git ") and piece != header:
            if header:
                yield bytes(section)
            header, section = piece, bytearray()
        if len(section) <= most:
            section += piece
        at_line_start = piece.endswith(b"\n")
    yield bytes(section)
