"""Splits a change into its test side and its code side, so that either can be run without the other."""

from __future__ import annotations

import posixpath
from collections.abc import Sequence
from dataclasses import dataclass

from trinity.checks import mixed
from trinity.checks.layout import Layout
from trinity.checks.named import Named
from trinity.git.store import ABSENT, Difference, Entry, Store
from trinity.patterns import lazy
from trinity.sensitive import is_code

_MOST_BYTES = 4_000_000  # of a file whose parts are told apart
_MOST_READERS = 2000  # test files that are searched for the names of data files
_DATA = lazy(r"(?<!package)(?<!-lock)(?<!config)(?<!requirements)\.(jsonl?|[ct]sv|txt|out|in|ans|dat|xml|ya?ml)$")
_PACKAGE_LISTS = lazy(r'(?m)"workspaces"\s*:[^\]]*|^\s*(?:default|(?:default-)?members|exclude)\s*=[^\]]*')


@dataclass(frozen=True)
class Sides:
    test_paths: tuple[str, ...]  # the changed files that are, or hold, tests or what defines the checks
    old_tests: str  # the tree of the new code, with those as they were before
    new_tests: str  # the tree of the old code, with those as they are now
    by_name: bool  # which tests there are may have changed in a way that cannot be put back, as inside a source file


def split(store: Store, before: str, after: str, commands: Sequence[tuple[str, str]]) -> Sides:
    """`commands` are each check's shell text and its folder, relative to the top."""
    store.fetch(before, after)
    changes = store.differences(before, after)
    old_side = _TestSide(store, before, commands)
    added = {old.path for old, _ in changes if old.mode == ABSENT}
    added_tests = set(filter(_TestSide(store, after, commands).has, added)) if added else set()
    whole, others = [], []
    data = old_side.data_among([change.old.path for change in changes])
    for change in changes:
        # Only the old tree judges its own files, so that a change cannot have code taken for a test.
        path = change.old.path
        if old_side.has(path) or path in data or path in added_tests:
            whole.append(change)
        elif mixed.may_hold_tests(path):
            others.append(change)

    paths, by_name = [], any(_chooses_packages(store, change) for change in changes)
    old_entries, new_entries = [], []
    old_texts: list[tuple[Entry, bytes]] = []
    new_texts: list[tuple[Entry, bytes]] = []
    contents = store.read_all([entry for change in others for entry in change if entry.is_file], _MOST_BYTES)
    for change in others:
        old, new = (_text(next(contents)) if entry.is_file else "" for entry in change)
        parts = mixed.divide(change.old.path, old, new, old_side.named.words)
        by_name |= parts.by_name
        if parts.whole or (parts.old_tests is not None and _has_symlink(change)):
            whole.append(change)
        elif parts != mixed.Division():
            paths.append(change.old.path)
            if parts.old_tests == old:
                old_entries.append(change.old)
            elif parts.old_tests is not None:
                old_texts.append((change.new, parts.old_tests.encode(errors="surrogateescape")))
            if parts.new_tests == new:
                new_entries.append(change.new)
            elif parts.new_tests is not None:
                new_texts.append((change.old, parts.new_tests.encode(errors="surrogateescape")))
    return Sides(
        tuple(sorted([*paths, *(change.old.path for change in whole)])),
        store.amended(after, [*(change.old for change in whole), *old_entries, *store.write_all(old_texts)]),
        store.amended(before, [*(change.new for change in whole), *new_entries, *store.write_all(new_texts)]),
        by_name,
    )


class _TestSide:
    """The files of one tree that belong to the test side as a whole."""

    def __init__(self, store: Store, tree: str, commands: Sequence[tuple[str, str]]) -> None:
        self._store, self._tree, self._paths = store, tree, dict.fromkeys(store.paths(tree))
        self.layout = Layout(self._paths)
        self.named = Named(self._paths, lambda path: _text(store.read(*store.entries(tree, [path]))))
        for text, folder in commands:
            self.named.add_check(text, posixpath.normpath(folder))

    def has(self, path: str) -> bool:
        return self.layout.is_test(path) or self.named.has(path)

    def data_among(self, changed: Sequence[str]) -> set[str]:
        """The data files that a test or a check's script names: by name, or by their folder and their suffix."""
        data = [path for path in changed if path in self._paths and _DATA.search(path) and not self.has(path)]
        if not data:
            return set()
        readers = self._store.entries(self._tree, (path for path in self._paths if is_code(path) and self.has(path)))
        found = set()
        for text in map(
            _text, self._store.read_all([each for each in readers if each.is_file][:_MOST_READERS], _MOST_BYTES)
        ):
            for path in data:
                (folder, name), suffix = posixpath.split(path), posixpath.splitext(path)[1]
                if name in text or (folder and f"{folder}/*" in text and suffix in text):
                    found.add(path)
        return found


def _chooses_packages(store: Store, change: Difference) -> bool:
    """Whether it may change which packages a runner builds and tests."""
    name = posixpath.basename(change.new.path)
    if name in ("package.json", "Cargo.toml") and change.old.is_file and change.new.is_file:
        old, new = (_PACKAGE_LISTS.findall(_text(store.read(entry))) for entry in change)
        return old != new
    return name in ("go.work", "pnpm-workspace.yaml") or (name == "go.mod" and not change.old.is_file)


def _has_symlink(change: Difference) -> bool:
    return any(entry.mode.startswith("120") for entry in change)


def _text(data: bytes | None) -> str:
    return (data or b"").decode("utf-8-sig", "surrogateescape").replace("\r\n", "\n")
