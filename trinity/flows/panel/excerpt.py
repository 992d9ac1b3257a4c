"""The diff that reviewers are shown: with secrets masked, in parts, and with a list of what it lacks."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import BinaryIO, NamedTuple

from trinity import limits, sensitive
from trinity.changes import exclusion
from trinity.changes.freeze import FrozenChange, LeftOut
from trinity.flows.panel import summaries
from trinity.git.repository import GITLINK
from trinity.git.store import ABSENT, EXECUTABLE, Difference, Entry, Store
from trinity.review.masking import Masks, as_text, hidden_commands, is_harmless, is_program
from trinity.review.splitting import FileDiff, Part, split

MOST_PARTS = 32
MASKED = "only its secrets, which are shown as <masked:N>"
_CONVERTED = "only its encoding: it is shown as UTF-8, with ␀ for a NUL"
_HIDES_COMMAND = "its values are masked, and a new one may be a command"
_BINARY = "binary"
_TOO_LARGE = f"over {limits.UNTRACKED_FILE_BYTES // limits.MB} MB"
_NOT_FETCHED = "kept in Git LFS, and not here: `git lfs fetch` gets it"


class Excerpt(NamedTuple):
    parts: Sequence[Part] = ()
    changed: tuple[str, ...] = ()
    deleted: tuple[str, ...] = ()
    left_out: tuple[LeftOut, ...] = ()
    trees: FrozenChange | None = None  # between which the diff was taken
    summarised: tuple[str, ...] = ()  # those of `left_out` that are lockfiles, generated or vendored
    excluded: tuple[str, ...] = ()  # those of `left_out` that the user has excluded
    notes: tuple[str, ...] = ()
    part_bytes: int = 0
    too_large: bool = False  # the parts lack some of the diff, and no review may start

    @property
    def diff(self) -> str:
        return "".join(each.diff for each in self.parts)


def excerpt(store: Store, frozen: FrozenChange, most: int, exclude: Sequence[str] = ()) -> Excerpt:
    """`most` is the size of a part, and `exclude` has patterns as `exclusion.from_top` gives them."""
    every = store.differences(frozen.before, frozen.after)
    store.fetch(frozen.before, frozen.after)
    covered = [each for each in every if frozen.covers(each.new.path)]
    paths = [*(new.path for _, new in covered), *(each.path for each in frozen.left_out)]
    excluded = exclusion.matching(paths, exclude)
    marked = summaries.kinds(store, frozen.before, covered)
    given, to_read = set(frozen.left_out), tuple(new.path for _, new in covered if new.path not in excluded)
    try:
        frozen = _readable(store, frozen, every, {*to_read} - marked.keys(), max(most, limits.DIFF_BYTES) * MOST_PARTS)
    except _GrowthError:
        return Excerpt([Part((), "[The change is too large to show.]\n")], to_read, part_bytes=most, too_large=True)
    differences = store.differences(frozen.before, frozen.after, frozen.path, renames=True)
    # A file that was moved is read unless it was marked in both places.
    shown = [each for each in differences if each.new.path not in excluded]
    kinds = {new.path: marked[new.path] for old, new in shown if old.path in marked and new.path in marked}
    left_out: dict[str, list[LeftOut]] = {}
    for each in frozen.left_out:
        left_out.setdefault(each.path, []).append(each)
    files, room = [], most * MOST_PARTS
    with tempfile.TemporaryFile(dir=store.path) as patch:
        store.write_patch(frozen.before, frozen.after, patch, frozen.path)
        patch.seek(0)
        for (_, new), lines in zip(differences, _sections(patch)):
            path, listed = new.path, left_out.get(new.path, [])
            if path in kinds:
                # Nobody was to read it, so it does not stop a pass that it is binary or large.
                hidden = "".join(f"; {each.reason}" for each in listed if each not in given)
                summary = LeftOut(path, summaries.summary(kinds[path], lines) + hidden)
                left_out[path] = [summary, *(each for each in listed if each in given)]
            elif path not in excluded:
                section = _up_to(lines, room)
                files.append(FileDiff(path, section))
                if (room := room - len(section)) < 0:
                    break
                binary = any(each.reason == _BINARY for each in listed)
                if b"\nBinary files " in section and new.mode != ABSENT and not binary:
                    left_out[path] = [*listed, LeftOut(path, "git gives no diff of it", unread=True)]
    left_out.update({path: [LeftOut(path, f"excluded by --exclude {by}")] for path, by in excluded.items()})
    parts = split(files, most, MOST_PARTS)
    return Excerpt(
        parts=parts,
        changed=tuple(each.new.path for each in shown),
        deleted=tuple(old.path for old, new in differences if new.mode == ABSENT or old.path != new.path),
        left_out=tuple(each for listed in left_out.values() for each in listed),
        trees=frozen,
        summarised=tuple(kinds),
        excluded=tuple(excluded),
        notes=exclusion.notes(exclude, excluded),
        part_bytes=most,
        too_large=room < 0 or len(parts) > MOST_PARTS,
    )


def _sections(patch: BinaryIO) -> Iterator[Iterator[bytes]]:
    """Each file's lines of a patch. A long line comes in several pieces."""
    header, at_line_start = b"", True

    def header_of(piece: bytes) -> bytes:
        nonlocal header, at_line_start
        # A file that changes its type has the same header twice.
        if at_line_start and piece.startswith(b"diff --git "):
            header = piece
        at_line_start = piece.endswith(b"\n")
        return header

    return (lines for _, lines in groupby(iter(lambda: patch.readline(65536), b""), header_of))


def _up_to(pieces: Iterator[bytes], most: int) -> bytes:
    """The pieces joined, or if they come to over `most` bytes, only enough to tell that."""
    joined = bytearray()
    for piece in pieces:
        joined += piece
        if len(joined) > most:
            break
    return bytes(joined)


class _Version(NamedTuple):
    """What reviewers get in place of a file."""

    data: bytes | None  # None leaves it as it is
    reason: str | None = None  # why that is less than the file
    hidden: bool = False  # none of it is shown
    program: bool = False
    commands: frozenset[str] = frozenset()  # what is masked, although it may be run


class _GrowthError(Exception):
    """The change adds more text than a review can hold, so masking the rest of it would be wasted."""


def _readable(
    store: Store, frozen: FrozenChange, differences: Sequence[Difference], to_read: Collection[str], room: int
) -> FrozenChange:
    """The change with each file as reviewers get it. A patch between these trees must never be applied.

    The files `to_read` may come to `room` more bytes of text than all the old ones.
    """
    olds, news = ([each for each in side if each.is_file] for side in zip(*differences)) if differences else ([], [])
    kept = {each.blob for each in news}
    masks, lacking = Masks(), dict[Entry, _Version]()

    def replacements(entries: list[Entry]) -> Iterator[tuple[Entry, bytes]]:
        nonlocal room
        for entry, blob in zip(entries, store.read_all(entries, limits.UNTRACKED_FILE_BYTES)):
            # git gives no diff if the old side is binary, though the new side may be text.
            version = _version(store, entry, blob, masks, needs_text=entry.blob not in kept)
            size = 0 if version.hidden else len(version.data or blob or b"")
            room += size if entries is olds else -size * (entry.path in to_read)
            if room < 0:
                raise _GrowthError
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
