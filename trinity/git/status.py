"""What differs from a checkout's last commit, and what its commits and its index hold."""

from __future__ import annotations

import os
import re
import tempfile
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import NamedTuple

from trinity.git.run import GitError, git, listing, names

# git reads a smaller file into memory whole.
STREAMING = {"GIT_CONFIG_PARAMETERS": "'core.bigFileThreshold=4m'"}
# The tags of `ls-files -v`.
FLAGGED, UNTRACKED = b"Shs", b"?"
_PATHS_PER_CALL = 500


class Blob(NamedTuple):
    """A file as a tree or the index has it."""

    mode: str
    id: str


class CheckoutStatus(NamedTuple):
    head: str | None  # None before the first commit
    branch: str | None
    tracked: list[str]  # those that differ from `head`, on disk or in the index
    staged: dict[str, Blob | None]
    only_staged: list[str]  # whose staged version is not the one on disk
    unmerged: list[str]
    untracked: list[str]  # a repository inside this one ends in a slash
    ignored: list[str]  # so does a folder that is ignored as a whole


def status(root: str) -> CheckoutStatus:
    options = ("--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--no-renames", "--ignore-submodules=all")
    found, headers = CheckoutStatus(None, None, [], {}, [], [], [], []), {}
    for row in names(git(root, "status", *options, "--untracked-files=all", "--ignored=matching", env=STREAMING)):
        kind, rest = row[0], row[2:]
        if kind == "#":
            name, _, headers[name] = rest.partition(" ")
        elif kind == "1":
            letters, _, _, mode, _, _, blob, path = rest.split(" ", 7)
            found.tracked.append(path)
            if letters[0] != ".":
                found.staged[path] = None if letters[0] == "D" else Blob(mode, blob)
                found.only_staged.extend([path] if letters[1] != "." else [])
        elif kind == "u":
            found.unmerged.append(rest.split(" ", 9)[9])
        else:
            (found.untracked if kind == "?" else found.ignored).append(rest)
    head, branch = headers["branch.oid"], headers["branch.head"]
    return found._replace(head=None if head == "(initial)" else head, branch=None if branch == "(detached)" else branch)


def overlooked(root: str) -> list[str]:
    """The files that may differ from their commit although `status` does not say so.

    They are flagged assume-unchanged or skip-worktree, or have a filter that may drop content, as nbstripout's does.
    """
    flagged = tagged(git(root, "ls-files", "-z", "-v"), FLAGGED)
    drivers = {key[7:-6] for key in _settings(root, r"^filter\.[a-zA-Z0-9_-]+\.clean$")} - {"lfs", "git-crypt"}
    specs, env = [f":(attr:filter={name})" for name in drivers], {"GIT_LITERAL_PATHSPECS": "0"}
    return [*flagged, *(names(git(root, "ls-files", "-z", "--", *specs, env=env)) if specs else ())]


def tagged(listed: bytes, tags: bytes) -> list[str]:
    """The paths that have one of `tags` in the output of `ls-files -z -v`."""
    return [*map(os.fsdecode, re.findall(rb"\0[%s] ([^\0]+)" % tags, b"\0" + listed))]


def submodules(root: str) -> list[str]:
    declared = os.path.isfile(os.path.join(root, ".gitmodules"))
    return list(_settings(root, r"^submodule\..*\.path$", "--file", ".gitmodules").values()) if declared else []


def _settings(root: str, pattern: str, *source: str) -> dict[str, str]:
    with suppress(GitError):  # there is none
        return dict(
            row.partition("\n")[::2] for row in names(git(root, "config", "-z", *source, "--get-regexp", pattern))
        )
    return {}


def committed(root: str, commit: str | None, paths: Iterable[str] | None, env: Mapping[str, str]) -> dict[str, Blob]:
    """Those of `paths` that are files of `commit`. For None, all its files."""
    wanted = None if paths is None else set(paths)
    if commit is None or wanted == set():
        return {}
    few = wanted if wanted and len(wanted) <= _PATHS_PER_CALL else ()
    rows = (row.split("\t", 1) for row in names(git(root, "ls-tree", "-r", "-z", commit, "--", *few, env=env)))
    found = {path: facts.split() for facts, path in rows if wanted is None or path in wanted}
    return {path: Blob(mode, blob) for path, (mode, kind, blob) in found.items() if kind == "blob"}


def changed_between(root: str, one: str | None, other: str | None, env: Mapping[str, str]) -> list[str]:
    if one is None or other is None:
        return list(committed(root, one or other, None, env))
    return names(git(root, "diff-tree", "-r", "-z", "--name-only", "--no-renames", one, other, env=env))


def renamed_since(root: str, commit: str) -> dict[str, str]:
    """The new path of each file of `commit` that the index has under another."""
    with suppress(GitError):  # the commit is gone
        rows = names(git(root, "diff-index", "--cached", "-z", "-M", "--name-status", "--diff-filter=R", commit, "--"))
        return dict(zip(rows[1::3], rows[2::3]))
    return {}


def sizes(root: str, ids: Iterable[str], env: Mapping[str, str]) -> dict[str, int]:
    """Of those objects that the repository has."""
    asked = "".join(f"{each}\n" for each in ids).encode()
    rows = git(root, "cat-file", "--batch-check", stdin=asked, env=env).decode().splitlines() if asked else []
    return {row.split()[0]: int(row.split()[2]) for row in rows if not row.endswith(" missing")}


def index_rows(entries: Mapping[str, Blob | None], id_length: int = 40) -> bytes:
    """The input of `update-index -z --index-info`."""
    return listing(f"{' '.join(blob or ('0', '0' * id_length))}\t{path}" for path, blob in entries.items())


def check_out(root: str, entries: Mapping[str, Blob], folder: str, env: Mapping[str, str]) -> None:
    """Write files into `folder` as git would write them into `root`: with its filters and line endings."""
    with tempfile.TemporaryDirectory(dir=os.path.dirname(folder)) as scratch:
        env = {**env, **STREAMING, "GIT_INDEX_FILE": os.path.join(scratch, "index")}
        git(root, "update-index", "-z", "--index-info", stdin=index_rows(entries), env=env)
        git(root, "checkout-index", "--all", "--force", f"--prefix={folder}/", env=env)


def write_blobs(root: str, files: Iterable[str], env: Mapping[str, str]) -> list[str]:
    """Store files byte for byte, and return their ids."""
    asked = b"".join(os.fsencode(quoted(path)) + b"\n" for path in files)
    options = ("-w", "--no-filters", "--stdin-paths")
    return git(root, "hash-object", *options, stdin=asked, env={**env, **STREAMING}).decode().split() if asked else []


def quoted(path: str) -> str:
    """A path where git takes a list of them, with a line break or a colon between."""
    return '"' + path.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n") + '"'


def indexed(root: str) -> dict[str, Blob | None]:
    """Every path of the index. One with a conflict has the mode 0, which no version equals."""
    rows = (row.split("\t", 1) for row in names(git(root, "ls-files", "-z", "--stage")))
    return {path: Blob(facts[:6] if facts[-1] == "0" else "0", facts[7:-2]) for facts, path in rows}
