"""The diff that reviewers are shown: with secrets masked, as many whole files as fit, and a list of the rest."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from typing import BinaryIO, NamedTuple

from trinity import limits, sensitive
from trinity.changes.freeze import FrozenChange, LeftOut
from trinity.git.repository import GITLINK
from trinity.git.store import ABSENT, EXECUTABLE, Entry, Store
from trinity.review.masking import Masks, as_text, hidden_commands, is_harmless, is_program

MASKED = "only its secrets, which are shown as <masked:N>"
_CONVERTED = "only its encoding: it is shown as UTF-8, with ␀ for a NUL"
_HIDES_COMMAND = "its values are masked, and a new one may be a command"
_BINARY = "binary"
_TOO_LARGE = f"over {limits.UNTRACKED_FILE_BYTES // limits.MB} MB"
_NOT_FETCHED = "kept in Git LFS, and not here: `git lfs fetch` gets it"


class Excerpt(NamedTuple):
    diff: str
    changed: tuple[str, ...]
    deleted: tuple[str, ...]
    left_out: tuple[LeftOut, ...]
    trees: FrozenChange | None = None  # between which the diff was taken


def excerpt(store: Store, frozen: FrozenChange, most: int) -> Excerpt:
    frozen = _readable(store, frozen)
    differences = store.differences(frozen.before, frozen.after, frozen.path, renames=True)
    shown, left_out = bytearray(), list(frozen.left_out)
    binary = {each.path for each in left_out if each.reason == _BINARY}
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


class _Version(NamedTuple):
    """What reviewers get in place of a file."""

    data: bytes | None  # None leaves it as it is
    reason: str | None = None  # why that is less than the file
    hidden: bool = False  # none of it is shown
    program: bool = False
    commands: frozenset[str] = frozenset()  # what is masked, although it may be run


def _readable(store: Store, frozen: FrozenChange) -> FrozenChange:
    """The change with each file as reviewers get it. A patch between these trees must never be applied."""
    differences = store.differences(frozen.before, frozen.after)
    olds, news = ([each for each in side if each.is_file] for side in zip(*differences)) if differences else ([], [])
    store.fetch(frozen.before, frozen.after)
    kept = {each.blob for each in news}
    masks, lacking = Masks(), dict[Entry, _Version]()

    def replacements(entries: list[Entry]) -> Iterator[tuple[Entry, bytes]]:
        for entry, blob in zip(entries, store.read_all(entries, limits.UNTRACKED_FILE_BYTES)):
            # git gives no diff if the old side is binary, though the new side may be text.
            version = _version(store, entry, blob, masks, needs_text=entry.blob not in kept)
            if version.reason:
                lacking[entry] = version._replace(data=None)
            if version.data is not None:
                yield entry, version.data

    before = store.amended(frozen.before, store.write_all(replacements(olds)))
    after = store.amended(frozen.after, store.write_all(replacements(news)))
    moved = {(each.blob, _kind(each)) for each in olds}  # what was only renamed has nothing new to read
    found = []
    for old, new in differences:
        if new.mode == GITLINK:
            found.append(LeftOut(new.path, "a submodule, of which only the commit's id is shown"))
        elif version := lacking.get(new):
            renamed = (new.blob, _kind(new)) in moved
            harmless = renamed or is_harmless(new.path, version.program or new.mode == EXECUTABLE)
            if not renamed and version.commands - lacking.get(old, _Version(None)).commands:
                found.append(LeftOut(new.path, _HIDES_COMMAND, unread=True))
            else:
                found.append(LeftOut(new.path, version.reason or "", version.hidden and not harmless))
    listed = {each.path for each in frozen.left_out}
    found = [each for each in found if frozen.covers(each.path) and (each.unread or each.path not in listed)]
    return replace(frozen, before=before, after=after, left_out=(*frozen.left_out, *found))


def _kind(entry: Entry) -> str:
    return os.path.splitext(entry.path)[1]


def _version(store: Store, entry: Entry, blob: bytes | None, masks: Masks, needs_text: bool) -> _Version:
    data = blob or b""

    def note(reason: str) -> _Version:
        text = f"[Not shown: {reason}. Its id is {entry.blob[:16]}.]\n"
        return _Version(text.encode(), reason, hidden=True, program=is_program(data))

    if blob is None:
        return note(_TOO_LARGE)
    if path := store.lfs_file(blob):
        if not os.path.isfile(path):
            return note(_NOT_FETCHED)
        if os.path.getsize(path) > limits.UNTRACKED_FILE_BYTES:
            return note(_TOO_LARGE)
        with open(path, "rb") as file:
            data = file.read()
    if data.startswith(b"\0GITCRYPT\0"):
        return note("encrypted by git-crypt")
    converted = as_text(data)
    text = (converted or data).decode("latin-1")  # in which any bytes come back as they were
    if converted is None:
        if sensitive.has_secret_name(entry.path) or sensitive.holds_key(text):
            return note("binary, and may hold a secret")
        return note(_BINARY) if needs_text else note(_BINARY)._replace(data=None if data is blob else data)
    executable = entry.mode == EXECUTABLE
    if (masked := masks.file(entry.path, text, executable)) != text:
        return _Version(
            masked.encode("latin-1"), MASKED, commands=frozenset(hidden_commands(entry.path, text, executable))
        )
    return _Version(None if converted is blob else converted, None if converted is data else _CONVERTED)
