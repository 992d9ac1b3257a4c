"""Deciding what is under review, and freezing it so that the user can go on editing."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from trinity import limits, paths, sensitive
from trinity.errors import TrinityError
from trinity.flows.durable.codec import stored
from trinity.git import commits, repository, snapshot
from trinity.git.store import ABSENT, Difference, Entry, Store

_OURS = re.compile(
    r"(^|/)(\.claude/(trinity-zc\.json|\.trinity[\w-]*\.json\.tmp)$|\.trinity/reviews/|proof-[0-9a-f]{12}\.(json|md|html)$)"
)
# What running a project's tests leaves behind, in a project that forgot to have git ignore it.
_CACHES = re.compile(r"(^|/)((__pycache__|\.(pytest|mypy|ruff)_cache|\.hypothesis)/|\.coverage$|\.DS_Store$)")
_CONFIG = re.compile(r"(^|/)\.claude/trinity\.json$")
_SILENTLY = ""
_WITHHELD = "may hold a secret"


@dataclass(frozen=True)
class Selection:
    """What the user asked to have reviewed. With nothing set, it is the working tree."""

    staged: bool = False
    base: str | None = None
    head: str | None = None
    pr: int | None = None
    scope: str | None = None

    def __post_init__(self) -> None:
        if sum((self.staged, self.base is not None, self.pr is not None)) > 1:
            raise TrinityError("Choose one of --staged, --base and --pr.")
        if self.head is not None and self.base is None:
            raise TrinityError("--head needs --base, to say what it is compared with.")

    @property
    def mode(self) -> str:
        return (
            "pr" if self.pr else "base-head" if self.base is not None else "staged" if self.staged else "working-tree"
        )


@stored
@dataclass(frozen=True)
class LeftOut:
    path: str
    reason: str
    unread: bool = False  # it is part of the change, so no review without it can pass


@stored
@dataclass(frozen=True)
class Frozen:
    """A change, as two trees in a store."""

    before: str
    after: str
    left_out: tuple[LeftOut, ...] = ()
    path: str | None = None  # to which the diff is limited
    head_oid: str | None = None
    pr_url: str | None = None


def check_top(root: str | None, only: Sequence[str] = ()) -> None:
    """A change is the whole repository's, so roots that someone has set must hold all of that."""
    if root and (only or os.environ.get("TRINITY_LITE_ALLOWED_ROOTS")):
        paths.allowed_cwd(root, only)


def freeze(root: str, store: Store, selection: Selection, cwd: str, db: str) -> Frozen:
    if selection.pr or selection.base is not None:
        if selection.pr:
            span = commits.pull_request(root, store, selection.pr)
        else:
            span = commits.between(root, store, selection.base or "", selection.head or "HEAD")
        frozen = Frozen(store.tree_of(span.base), store.tree_of(span.head), head_oid=span.head, pr_url=span.url)
    else:
        base = repository.head(root)
        before = store.tree_of(base)
        frozen = _staged(root, store, before) if selection.staged else working_tree(root, store, base, before, db)
    return _scoped(frozen, store, root, cwd, selection.scope) if selection.scope else frozen


def working_tree(root: str, store: Store, base: str | None, before: str, db: str) -> Frozen:
    """The files as they are now, less Trinity's own, and less any secret that the commit `base` lacks."""
    taken = snapshot.working_tree(root, store, base, omission(root, db))
    left_out = (
        LeftOut(path, why, why not in (snapshot.NESTED, snapshot.FLAGGED) and sensitive.is_code(path))
        for path, why in sorted(taken.omitted.items())
        if why != _SILENTLY
    )
    return Frozen(before, without_our_files(store, before, taken.tree), tuple(left_out))


def _staged(root: str, store: Store, before: str) -> Frozen:
    after = without_our_files(store, before, snapshot.staged(root, store))
    added = [each for each in store.differences(before, after) if each.old.mode == ABSENT]
    secret = [
        each
        for each in added
        if sensitive.has_secret_name(each.new.path)
        or sensitive.holds_key(store.read(each.new).decode(errors="replace"))
    ]
    left_out = tuple(LeftOut(new.path, f"staged, and {_WITHHELD}", sensitive.is_code(new.path)) for _, new in secret)
    return Frozen(before, store.amended(after, (each.old for each in secret)), left_out)


def omission(root: str, db: str) -> Callable[[str], str | None]:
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
                if os.fstat(file.fileno()).st_size > limits.UNTRACKED_FILE_BYTES:
                    return f"untracked, and over {limits.UNTRACKED_FILE_BYTES // limits.MB} MB"
                return _WITHHELD if sensitive.holds_key(file.read().decode(errors="replace")) else None
        except OSError:
            return "unreadable"

    return why


def is_noise(path: str) -> bool:
    return bool(_OURS.search(path) or _CACHES.search(path))


def without_our_files(store: Store, before: str, after: str) -> str:
    """`after`, with what Trinity itself keeps in a project put back as it is in `before`."""
    return store.amended(after, filter(None, (_neutral(store, each) for each in store.differences(before, after))))


def _neutral(store: Store, difference: Difference) -> Entry | None:
    old, new = difference
    if _OURS.search(new.path):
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


def _scoped(frozen: Frozen, store: Store, root: str, cwd: str, scope: str) -> Frozen:
    """A scope that names a path limits the diff. Any other is only a label."""
    path = os.path.relpath(os.path.join(cwd, scope), root)
    if path == "." or path.split(os.sep)[0] == ".." or "\0" in path:
        return frozen
    if not os.path.lexists(os.path.join(root, path)) and not store.differences(frozen.before, frozen.after, path):
        return frozen
    return replace(frozen, path=path, left_out=_within(frozen.left_out, path))


def _within(left_out: Sequence[LeftOut], path: str) -> tuple[LeftOut, ...]:
    return tuple(each for each in left_out if f"{each.path}/".startswith(f"{path}/"))
