"""What reviewers are told beside the diff: the project's guidelines, the commit messages, and what is not shown."""

from __future__ import annotations

import posixpath

from trinity import limits
from trinity.changes.freeze import FROM_START
from trinity.errors import TrinityError
from trinity.flows.panel.directory import ReviewSubject
from trinity.flows.panel.excerpt import MOST_PARTS, Excerpt
from trinity.git.run import git, names
from trinity.git.store import Entry, Store
from trinity.review import prompt
from trinity.review.masking import Masks, as_text
from trinity.text import one_line

GUIDELINES = "REVIEW.md"
GUIDELINE_CHARACTERS = 50_000
MOST_COMMITS = 100
MESSAGE_CHARACTERS = 30_000  # of all the commits together
_SYMLINK = "120000"


def check_size(shown: Excerpt) -> None:
    if shown.too_large:
        raise TrinityError(
            f"The change is too large to review: it needs over {MOST_PARTS} parts of {shown.part_bytes:,} bytes. "
            "Narrow it with --scope or --exclude, or raise review.max_diff_bytes."
        )


def change(shown: Excerpt, as_before: list[str]) -> prompt.ShownChange:
    summarised = set(shown.summarised)
    lines = [(each.path in summarised, f"{one_line(each.path)}: {each.reason}") for each in shown.left_out]
    return prompt.ShownChange(
        shown.parts,
        summaries=[line for is_summary, line in lines if is_summary],
        left_out=[line for is_summary, line in lines if not is_summary],
        as_before=as_before,
    )


def sections(store: Store | None, subject: ReviewSubject) -> list[str]:
    frozen, found = subject.frozen, []
    if not (store and frozen):
        return []
    if text := _guidelines(store, frozen.before):
        found.append(prompt.guidelines(_masked(text, GUIDELINE_CHARACTERS)))
    if frozen.base_oid and frozen.head_oid and frozen.base_oid != frozen.head_oid:
        messages = _messages(subject.root, store, frozen.base_oid, frozen.head_oid)
        share = MESSAGE_CHARACTERS // max(1, len(messages))
        kept = [_masked(each, share) for each in messages[:MOST_COMMITS]]
        found += [prompt.commit_messages(kept[::-1], more=len(messages) > MOST_COMMITS)] if any(kept) else []
    return found


def _masked(text: str, most: int) -> str:
    """Masked before it is cut, since half a key is no longer known as one."""
    text = Masks().keys(text).strip()
    return text if len(text) <= most else f"{text[:most]}\n[The rest is cut.]"


def _guidelines(store: Store, before: str) -> str:
    entry = _entry(store, before, GUIDELINES)
    if entry and entry.mode == _SYMLINK:
        target = posixpath.normpath(store.read(entry).decode(errors="replace"))
        entry = None if target.startswith(("/", "..")) else _entry(store, before, target)
    if not entry or entry.mode == _SYMLINK:
        return ""
    store.fetch_blobs(before, [entry])
    (data,) = store.read_all([entry], limits.UNTRACKED_FILE_BYTES)
    return (as_text(data or b"") or b"").decode("utf-8-sig", "replace").replace("\r\n", "\n").strip()


def _entry(store: Store, tree: str, path: str) -> Entry | None:
    rows = (row.partition("\t")[0].split() for row in names(store.git("ls-tree", "-z", tree, "--", path)))
    return next((Entry(path, mode, blob) for mode, kind, blob in rows if kind == "blob"), None)


def _messages(root: str, store: Store, base: str, head: str) -> list[str]:
    """The newest first, and one more than is shown if there are that many."""
    span = [head] if base == FROM_START else [head, f"^{base}"]
    options = (f"--max-count={MOST_COMMITS + 1}", "--encoding=UTF-8", "--format=%B%x00")
    listed = git(root, "rev-list", *options, *span, "--", env=store.as_objects).decode(errors="replace")
    # Each starts with a line that names the commit.
    return [each.lstrip("\n").partition("\n")[2] for each in listed.split("\0")[:-1]]
