"""A change as reviewers may read it: secrets masked, Git LFS files as their text, and a note for what is too large."""

from __future__ import annotations

import os
from collections.abc import Iterator
from dataclasses import replace

from trinity import limits, sensitive
from trinity.flows.panel.freeze import Frozen, LeftOut
from trinity.git import lfs
from trinity.git.nested import GITLINK
from trinity.git.store import EXECUTABLE, Entry, Store
from trinity.records import NamedTuple
from trinity.review.harmless import is_harmless, is_program
from trinity.review.masking import Masks

MASKED = "only its secrets, which are shown as <masked:N>"
BINARY = "binary"
_TOO_LARGE = f"over {limits.UNTRACKED_FILE_BYTES // limits.MB} MB"
_NOT_FETCHED = "kept in Git LFS, and not here: `git lfs fetch` gets it"
# git takes a file for binary if it has a NUL this near its start.
_SNIFFED_BYTES = 8000


class _Version(NamedTuple):
    """What takes a file's place."""

    data: bytes | None  # None leaves it as it is
    reason: str | None = None  # why that is less than the file
    hidden: bool = False  # none of it is shown
    program: bool = False


def legible(store: Store, frozen: Frozen) -> Frozen:
    """Its trees are for reading only: a patch between them must never be applied."""
    differences = store.differences(frozen.before, frozen.after)
    olds, news = ([each for each in side if each.is_file] for side in zip(*differences)) if differences else ([], [])
    store.fetch(frozen.before, frozen.after)
    kept = {each.blob for each in news}
    masks, lacking = Masks(), dict[Entry, _Version]()

    def replacements(entries: list[Entry]) -> Iterator[tuple[Entry, bytes]]:
        for entry, blob in zip(entries, store.read_all(entries, limits.UNTRACKED_FILE_BYTES)):
            # git gives no diff if the old side is binary, though the new side may be text.
            version = _version(store, entry, blob, masks, as_text=entry.blob not in kept)
            if version.reason:
                lacking[entry] = version._replace(data=None)
            if version.data is not None:
                yield entry, version.data

    before = store.amended(frozen.before, store.write_all(replacements(olds)))
    after = store.amended(frozen.after, store.write_all(replacements(news)))
    moved = {(each.blob, _kind(each)) for each in olds}  # what was only renamed has nothing new to read
    found = []
    for _, new in differences:
        if new.mode == GITLINK:
            found.append(LeftOut(new.path, "a submodule, of which only the commit's id is shown"))
        elif version := lacking.get(new):
            program = version.program or new.mode == EXECUTABLE
            known = (new.blob, _kind(new)) in moved or is_harmless(new.path, program)
            found.append(LeftOut(new.path, version.reason or "", version.hidden and not known))
    listed = {each.path for each in frozen.left_out}
    found = [each for each in found if frozen.covers(each.path) and (each.unread or each.path not in listed)]
    return replace(frozen, before=before, after=after, left_out=(*frozen.left_out, *found))


def _kind(entry: Entry) -> str:
    return os.path.splitext(entry.path)[1]


def _version(store: Store, entry: Entry, blob: bytes | None, masks: Masks, as_text: bool) -> _Version:
    data = blob or b""

    def note(reason: str) -> _Version:
        text = f"[Not shown: {reason}. Its id is {entry.blob[:16]}.]\n"
        return _Version(text.encode(), reason, hidden=True, program=is_program(data))

    if blob is None:
        return note(_TOO_LARGE)
    if path := lfs.content_file(store.borrowed_from, blob):
        if not os.path.isfile(path):
            return note(_NOT_FETCHED)
        if os.path.getsize(path) > limits.UNTRACKED_FILE_BYTES:
            return note(_TOO_LARGE)
        with open(path, "rb") as file:
            data = file.read()
    if data.startswith(b"\0GITCRYPT\0"):
        return note("encrypted by git-crypt")
    text = data.decode("latin-1")  # in which any bytes come back as they were
    if b"\0" in data[:_SNIFFED_BYTES]:
        if sensitive.has_secret_name(entry.path) or sensitive.holds_key(text):
            return note("binary, and may hold a secret")
        return note(BINARY) if as_text else note(BINARY)._replace(data=None if data is blob else data)
    masked = masks.file(entry.path, text, entry.mode == EXECUTABLE)
    if masked != text:
        return _Version(masked.encode("latin-1"), MASKED)
    return _Version(None if data is blob else data)
