"""Deciding what is under review, and freezing it so that the user can go on editing."""

from __future__ import annotations

import json
import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from trinity import limits, sensitive
from trinity.changes.kinds import is_noise, is_ours
from trinity.config import paths
from trinity.errors import TrinityError
from trinity.git import commits, repository, snapshot
from trinity.git.store import ABSENT, Difference, Entry, Store
from trinity.patterns import lazy
from trinity.review.masking import as_text, hidden_commands, is_harmless, is_program

FROM_START = ":start"  # as a base, the empty tree from before the first commit
_CONFIG = lazy(r"(^|/)\.claude/trinity\.json$")
_SILENTLY = ""
_WITHHELD = "may hold a secret"
# A commit of the working tree would not hold these, so they are no part of the change.
_NEVER_COMMITTED = (snapshot.NESTED, snapshot.SUBMODULE, snapshot.FLAGGED)


@dataclass(frozen=True)
class Selection:
    """What the user asked to have reviewed. With nothing set, it is the working tree."""

    staged: bool = False
    base: str | None = None
    head: str | None = None
    pr: int | None = None
    scope: str | Sequence[str] | None = None
    exclude: tuple[str, ...] = ()  # patterns, as the user gave them

    def __post_init__(self) -> None:
        if sum((self.staged, self.base is not None, self.pr is not None)) > 1:
            raise TrinityError("Choose one of --staged, --base and --pr.")
        if self.head is not None and self.base is None:
            raise TrinityError("--head needs --base, to say what it is compared with.")

    @property
    def scopes(self) -> tuple[str, ...]:
        return tuple(filter(None, [self.scope] if isinstance(self.scope, str) else self.scope or ()))

    @property
    def label(self) -> str:
        return ", ".join(self.scopes) or "."

    @property
    def mode(self) -> str:
        if self.pr:
            return "pr"
        return "base-head" if self.base is not None else "staged" if self.staged else "working-tree"


@dataclass(frozen=True)
class LeftOut:
    path: str
    reason: str
    unread: bool = False  # it is part of the change, so no review without it can pass


@dataclass(frozen=True)
class FrozenChange:
    """A change, as two trees in a store."""

    before: str
    after: str
    left_out: tuple[LeftOut, ...] = ()
    path: tuple[str, ...] | None = None  # the files and folders to which the diff is limited
    head_oid: str | None = None
    pr_url: str | None = None
    notes: tuple[str, ...] = ()
    base_oid: str | None = None  # the change holds the commits from this one to `head_oid`

    def covers(self, path: str) -> bool:
        return not self.path or any(paths.within(path, each) for each in self.path)


def check_top(root: str | None, only: Sequence[str] = ()) -> None:
    """A review reads the whole repository, so allowed roots that have been set must include its top."""
    if root and (only or os.environ.get("TRINITY_LITE_ALLOWED_ROOTS")):
        paths.allowed_cwd(root, only)


def freeze(root: str, store: Store, selection: Selection, cwd: str, db: str) -> FrozenChange:
    if selection.pr or selection.base is not None:
        frozen = _committed(root, store, selection)
    else:
        base = repository.head(root)
        before = store.tree_of(base)
        frozen = _staged(root, store, before) if selection.staged else working_tree(root, store, base, before, db)
    return _scoped(frozen, store, root, cwd, selection.scopes)


def _committed(root: str, store: Store, selection: Selection) -> FrozenChange:
    base, head, notes = selection.base or "", selection.head or "HEAD", []
    if base == FROM_START:
        head = repository.commit(root, head)
        return FrozenChange(store.tree_of(None), store.tree_of(head), head_oid=head, base_oid=FROM_START)
    if not selection.pr and (upstream := commits.upstream_ahead(root, store, base, head)):
        notes.append(f"{base} is behind {upstream}, so only the commits since {upstream} were reviewed")
        base = f"refs/remotes/{upstream}"
    span = commits.pull_request(root, store, selection.pr) if selection.pr else commits.between(root, store, base, head)
    before, after = store.tree_of(span.base), store.tree_of(span.head)
    return FrozenChange(before, after, head_oid=span.head, pr_url=span.url, notes=tuple(notes), base_oid=span.base)


def working_tree(root: str, store: Store, base: str | None, before: str, db: str) -> FrozenChange:
    """The files as they are now, less Trinity's own, and less the files of secrets that the commit `base` lacks."""
    omit = omission(root, db)

    def why(path: str) -> str | None:
        reason = omit(path)
        return None if reason == _WITHHELD and _can_be_masked(path, _text(_start_of(root, path))) else reason

    taken = snapshot.working_tree(root, store, base, why)
    left_out = (_left_out(root, path, reason) for path, reason in sorted(taken.omitted.items()) if reason != _SILENTLY)
    return FrozenChange(before, without_our_files(store, before, taken.tree), tuple(left_out))


def _left_out(root: str, path: str, reason: str) -> LeftOut:
    if reason in _NEVER_COMMITTED:
        return LeftOut(path, reason)
    start = _start_of(root, path)
    if reason == _WITHHELD and (len(start) > limits.MB or any(hidden_commands(path, _text(start)))):
        return LeftOut(path, f"{reason}, and a command too: have git ignore it if it is private", unread=True)
    # Its mode is no guide, since on some disks every file is executable.
    return LeftOut(path, reason, unread=not is_harmless(path, is_program(start)))


def _start_of(root: str, path: str) -> bytes:
    if os.path.isfile(full := os.path.join(root, path)):
        with suppress(OSError), open(full, "rb") as file:
            return file.read(limits.MB + 1)
    return b""


def _text(data: bytes) -> str:
    return (as_text(data) or b"").decode("latin-1")


def _can_be_masked(path: str, text: str) -> bool:
    """Whether a file with a secret's name is in a format that says which of its values are secret."""
    return bool(text) and (os.path.basename(path) == ".npmrc" or sensitive.is_playbook(path, text))


def _staged(root: str, store: Store, before: str) -> FrozenChange:
    """A new file that mixes secrets with settings is left out, as no mask can tell the two apart."""
    after = without_our_files(store, before, snapshot.staged(root, store))
    added = (each for each in store.differences(before, after) if each.old.mode == ABSENT)
    named = (
        each for each in added if sensitive.has_secret_name(each.new.path) and not is_harmless(each.new.path, False)
    )
    mixed = [old for old, new in named if not _can_be_masked(new.path, _text(store.read(new)))]
    left_out = tuple(LeftOut(each.path, f"staged, and {_WITHHELD}", unread=True) for each in mixed)
    return FrozenChange(before, store.amended(after, mixed), left_out)


def omission(root: str, db: str) -> Callable[[str], str | None]:
    """A function that gives the reason to keep a new file out of a snapshot, or None to take it."""
    state, bus = os.path.realpath(paths.state_dir()), os.path.realpath(db)

    def why(path: str) -> str | None:
        full = os.path.join(root, path)
        # A worktree lies inside the state folder, and its files are not ours.
        in_state = full.startswith(state + os.sep) and not root.startswith(state + os.sep)
        if is_noise(path) or in_state or full in (bus, f"{bus}-wal", f"{bus}-shm"):
            return _SILENTLY
        if sensitive.has_secret_name(path):
            return _WITHHELD
        if os.path.islink(full) or not os.path.isfile(full):
            return None
        try:
            with open(full, "rb") as file:
                large = os.fstat(file.fileno()).st_size > limits.UNTRACKED_FILE_BYTES
        except OSError:
            return "unreadable"
        return f"untracked, and over {limits.UNTRACKED_FILE_BYTES // limits.MB} MB" if large else None

    return why


def without_our_files(store: Store, before: str, after: str) -> str:
    """`after`, with what Trinity itself keeps in a project put back as it is in `before`."""
    entries = (_without_our_part(store, each) for each in store.differences(before, after))
    return store.amended(after, filter(None, entries))


def _without_our_part(store: Store, difference: Difference) -> Entry | None:
    old, new = difference
    if is_ours(new.path):
        return old
    if not _CONFIG.search(new.path) or new.mode == ABSENT:
        return None
    # The project's config is the user's, but its `sessions` are ours.
    with suppress(ValueError, AttributeError, TypeError, RecursionError):
        was, now = (json.loads(store.read(entry) or "{}") for entry in difference)
        had_sessions = now.pop("sessions", None) is not None
        was.pop("sessions", None)
        if was == now:
            return old
        if had_sessions:
            return new._replace(blob=store.write((json.dumps(now, indent=2) + "\n").encode()))
    return None


def _scoped(frozen: FrozenChange, store: Store, root: str, cwd: str, scopes: Sequence[str]) -> FrozenChange:
    """Scopes that all name paths limit the diff. Any other is only a label, and stands for the whole change."""
    named = tuple(os.path.relpath(os.path.join(cwd, scope), root) for scope in scopes)
    for path in named:
        if path == "." or path.split(os.sep)[0] == ".." or "\0" in path:
            return frozen
        if not os.path.lexists(os.path.join(root, path)) and not store.differences(frozen.before, frozen.after, [path]):
            return frozen
    scoped = replace(frozen, path=named or None)
    return replace(scoped, left_out=tuple(each for each in frozen.left_out if scoped.covers(each.path)))
