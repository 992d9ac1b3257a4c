"""A private repository for frozen trees. It can read the user's objects, and never writes to the user's."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import BinaryIO

from trinity.git import repository
from trinity.git.run import IDENTITY, GitError, git, line, listing, names
from trinity.records import NamedTuple

# Above whatever a tree's own .gitattributes say, so that they can neither hide a file's text nor run a filter.
_ATTRIBUTES = "* !diff !filter !ident !text !eol !working-tree-encoding\n"
_DIFF = ("diff-tree", "-r", "--no-ext-diff", "--no-textconv", "--no-color", "--ignore-submodules=none")
ABSENT = "000000"


class Entry(NamedTuple):
    """A file of a tree. With the mode `ABSENT`, the lack of one."""

    path: str
    mode: str
    blob: str


class Difference(NamedTuple):
    old: Entry
    new: Entry


class Store:
    def __init__(self, path: str) -> None:
        self.path = path

    @classmethod
    def create(cls, path: str, root: str | None) -> Store:
        """`root` is the checkout whose objects it may read."""
        hashing = line(git(root, "rev-parse", "--show-object-format")) if root else "sha1"
        _init(path, path, hashing, repository.path_of(root, "objects") if root else None)
        return cls(path)

    @classmethod
    @contextmanager
    def temporary(cls, root: str | None) -> Iterator[Store]:
        with tempfile.TemporaryDirectory(prefix="trinity-") as folder:
            yield cls.create(os.path.join(folder, "store"), root)

    @property
    def as_objects(self) -> dict[str, str]:
        """The environment in which git, run in the user's checkout, writes its objects here."""
        return {"GIT_OBJECT_DIRECTORY": os.path.join(self.path, "objects")}

    def git(
        self, *args: str, stdin: bytes = b"", env: Mapping[str, str] | None = None, into: BinaryIO | None = None
    ) -> bytes:
        return git(self.path, *args, stdin=stdin, env={"GIT_DIR": self.path, **(env or {})}, into=into)

    def tree_of(self, commit: str | None) -> str:
        return line(self.git("rev-parse", f"{commit}^{{tree}}") if commit else self.git("mktree"))

    def paths(self, tree: str) -> list[str]:
        return names(self.git("ls-tree", "-r", "-z", "--name-only", tree))

    def differences(self, before: str, after: str, scope: str | None = None, renames: bool = False) -> list[Difference]:
        output = self.git(*_DIFF, "-z", "--raw", "-M" if renames else "--no-renames", *_range(before, after, scope))
        fields, found = iter(os.fsdecode(output).split("\0")[:-1]), []
        for header in fields:
            old_mode, new_mode, old_blob, new_blob, status = header[1:].split()
            old_path = next(fields)
            new_path = next(fields) if status[0] in "RC" else old_path
            found.append(Difference(Entry(old_path, old_mode, old_blob), Entry(new_path, new_mode, new_blob)))
        return found

    def write_patch(
        self, before: str, after: str, into: BinaryIO, scope: str | None = None, binary: bool = False
    ) -> None:
        """One section for each of `differences(renames=True)`, in the same order."""
        options = ("-p", "-M", "--src-prefix=a/", "--dst-prefix=b/", *(("--binary", "--full-index") if binary else ()))
        self.git(*_DIFF, *options, *_range(before, after, scope), into=into)

    def stat(self, before: str, after: str) -> str:
        return self.git(*_DIFF, "-M", "--stat=100", before, after).decode(errors="replace").rstrip()

    def lines_changed(self, before: str, after: str) -> int:
        rows = self.git(*_DIFF, "-M", "--numstat", before, after).splitlines()
        return sum(int(count) if count.isdigit() else 1 for row in rows for count in row.split(b"\t")[:2])

    def read(self, entry: Entry) -> bytes:
        return self.git("cat-file", "blob", entry.blob) if entry.mode[:3] in ("100", "120") else b""

    def write(self, data: bytes) -> str:
        return line(self.git("hash-object", "-w", "--no-filters", "--stdin", stdin=data))

    def amended(self, tree: str, entries: Iterable[Entry]) -> str:
        rows = listing(f"{entry.mode} {entry.blob}\t{entry.path}" for entry in entries)
        if not rows:
            return tree
        with tempfile.TemporaryDirectory(dir=self.path) as folder:
            env = {"GIT_INDEX_FILE": os.path.join(folder, "index")}
            self.git("read-tree", tree, env=env)
            self.git("update-index", "-z", "--index-info", stdin=rows, env=env)
            return line(self.git("write-tree", env=env))

    def check_out(self, before: str, after: str, folder: str) -> None:
        """Make `folder` a repository of its own that holds `after`, as staged changes to `before`.

        Being one, it stops a `git checkout` inside it from finding a repository of the user's above it.
        """
        hashing = line(self.git("rev-parse", "--show-object-format"))
        _init(folder, os.path.join(folder, ".git"), hashing, os.path.join(self.path, "objects"))
        # A symlink becomes a file that names its target, so that nothing here leads out to the user's files.
        git(folder, "config", "core.symlinks", "false")
        commit = line(git(folder, "commit-tree", "-m", "Before the change", before, env=IDENTITY))
        git(folder, "update-ref", "HEAD", commit, env=IDENTITY)
        git(folder, "read-tree", after)
        git(folder, "checkout-index", "--all", "--force", "--index")


def _range(before: str, after: str, scope: str | None) -> tuple[str, ...]:
    return (before, after, "--", scope) if scope else (before, after)


def _init(folder: str, git_dir: str, hashing: str, borrowed: str | None) -> None:
    os.makedirs(folder, mode=0o700)
    git(
        folder,
        "init",
        "--quiet",
        "--template=",
        f"--object-format={hashing}",
        *(["--bare"] if folder == git_dir else []),
    )
    if borrowed and "\n" in borrowed:
        raise GitError(f"git cannot borrow objects from {borrowed!r}. Take the line break out of that path.")
    for name, text in (("info/attributes", _ATTRIBUTES), ("objects/info/alternates", f"{borrowed or ''}\n")):
        os.makedirs(os.path.dirname(os.path.join(git_dir, name)), exist_ok=True)
        with open(os.path.join(git_dir, name), "wb") as file:
            file.write(os.fsencode(text))
