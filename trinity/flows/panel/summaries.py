"""The files whose diff reviewers are not asked to read: lockfiles, and generated or vendored code."""

from __future__ import annotations

import os
import posixpath
import tempfile
from collections.abc import Iterable, Sequence

from trinity import limits
from trinity.flows.panel import copies
from trinity.git.run import folders_above, listing
from trinity.git.store import EXECUTABLE, Difference, Store
from trinity.patterns import lazy

LOCKFILE, GENERATED, VENDORED = "a lockfile", "marked as generated", "marked as vendored"
_LOCKFILES = frozenset(
    (
        *("package-lock.json", "npm-shrinkwrap.json", "yarn.lock", "pnpm-lock.yaml", "bun.lock", "bun.lockb"),
        *("deno.lock", "poetry.lock", "uv.lock", "pdm.lock", "Pipfile.lock", "pylock.toml", "pixi.lock"),
        *("conda-lock.yml", "Cargo.lock", "go.sum", "go.work.sum", "Gopkg.lock", "Gemfile.lock", "composer.lock"),
        *("Podfile.lock", "Package.resolved", "Cartfile.resolved", "pubspec.lock", "packages.lock.json"),
        *("paket.lock", "gradle.lockfile", "flake.lock", "renv.lock", "conan.lock", "Chart.lock"),
        *("MODULE.bazel.lock", ".terraform.lock.hcl", "mix.lock", "rebar.lock", "stack.yaml.lock"),
    )
)
_ATTRIBUTES = {"linguist-generated": GENERATED, "linguist-vendored": VENDORED}
# Go's convention, and the tag that other generators write, each as a comment in a file's first lines.
_MARK = lazy(rb"(?m)^[ \t]*(?://|#|/?\*+|--|<!--) ?(?:Code generated .{1,200} DO NOT EDIT\.|@generated\b)")
_MARKED_WITHIN = 1000  # bytes
_HOST = lazy(rb"://(?:[^/\s\"'@]{1,200}@)?([A-Za-z0-9][A-Za-z0-9.-]{0,100})")
MOST_HOSTS = 8


def kinds(store: Store, before: str, differences: Sequence[Difference]) -> dict[str, str]:
    """Why each such file is one. Only marks from before the change count."""
    said = _attributes(store, before, [each.new.path for each in differences])
    edited = [each for each in differences if each.old.is_file and each.new.is_file]
    starts = store.read_all([entry for each in edited for entry in each], limits.UNTRACKED_FILE_BYTES)
    marks = [bool(blob and _MARK.search(blob[:_MARKED_WITHIN])) for blob in starts]
    marked = {each for each, old, new in zip(edited, marks[::2], marks[1::2]) if old and new}

    def kind(difference: Difference) -> str | None:
        path = difference.new.path
        if path in said:
            return said[path]
        if posixpath.basename(path) in _LOCKFILES and difference.new.mode != EXECUTABLE:
            return LOCKFILE
        return GENERATED if difference in marked else None

    found = {each.new.path: kind(each) for each in differences}
    # The copy has files of instructions as they were, so their changes can be read only in the diff.
    return {path: why for path, why in found.items() if why and not copies.instructs(path)}


def _attributes(store: Store, tree: str, paths: Sequence[str]) -> dict[str, str | None]:
    """What the tree's .gitattributes say of each path. None is for one that they call hand-written."""
    files = store.entries(tree, (posixpath.join(each, ".gitattributes") for each in ("", *folders_above(paths))))
    if not files:
        return {}
    store.fetch_blobs(tree, files)
    with tempfile.TemporaryDirectory(dir=store.path) as folder:
        env = {"GIT_INDEX_FILE": os.path.join(folder, "index"), "GIT_ATTR_NOSYSTEM": "1"}
        rows = listing(f"{each.mode} {each.blob}\t{each.path}" for each in files)
        store.git("update-index", "-z", "--index-info", stdin=rows, env=env)
        command = ("-c", f"core.attributesFile={os.devnull}", "check-attr", "--cached", "-z", "--stdin", *_ATTRIBUTES)
        fields = iter(os.fsdecode(store.git(*command, stdin=listing(paths), env=env)).split("\0"))
    found: dict[str, str | None] = {}
    for path, name, value in zip(fields, fields, fields):
        if value in ("set", "true"):
            found[path] = found.get(path) or _ATTRIBUTES[name]
        elif value in ("unset", "false") and _ATTRIBUTES[name] == GENERATED:
            found.setdefault(path, None)
    return found


def summary(kind: str, patch: Iterable[bytes]) -> str:
    """How many lines changed, and for a lockfile, the hosts that only its new lines name."""
    added = removed = 0
    new, known = dict[bytes, None](), set[bytes]()
    in_hunks, mark = False, b""
    for piece in patch:
        if not mark:  # else it is the rest of a long line
            mark = piece[:1]
            in_hunks = in_hunks or mark == b"@"
            added += in_hunks and mark == b"+"
            removed += in_hunks and mark == b"-"
        if kind == LOCKFILE and in_hunks and b"://" in piece:
            (new if mark == b"+" else known).update(dict.fromkeys(_HOST.findall(piece)))
        mark = b"" if piece.endswith(b"\n") else mark
    hosts = [each.decode() for each in new if each not in known]
    more = f" and {len(hosts) - MOST_HOSTS} more" if hosts[MOST_HOSTS:] else ""
    named = f"; its new lines name {', '.join(hosts[:MOST_HOSTS])}{more}" if hosts else ""
    return f"{kind}, so only summarised: " + (f"+{added} -{removed} lines{named}" if in_hunks else "no line changed")
