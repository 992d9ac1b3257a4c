"""Making git trees of saved copies, to merge them or to print their difference."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import BinaryIO

from trinity.changes.change import Change
from trinity.changes.disk import Copies, File
from trinity.git import status
from trinity.git.run import git, line
from trinity.git.status import Blob
from trinity.git.store import Store

# Above a tree's own .gitattributes and the user's config, so that they choose no filter and no merge driver.
_ATTRIBUTES = "* merge !diff !filter !ident -text !eol !working-tree-encoding\n"
_DIFF = ("diff-tree", "-r", "--no-ext-diff", "--no-textconv", "--no-color")
_CONFIG = "[merge]\ndirectoryRenames = false\nrenames = true\n[core]\nignoreCase = false\nsparseCheckout = false\n"


class Scratch:
    """A repository that holds only the files in question."""

    def __init__(self, root: str, copies: Copies) -> None:
        self.root, self._copies = root, copies

    def tree(self, files: Mapping[str, File | None]) -> str:
        entries = {path: Blob(file.mode, file.blob) for path, file in files.items() if file and file.blob}
        ids = status.write_blobs(self.root, (self._copies.path(each.id) for each in entries.values()), {})
        with suppress(FileNotFoundError):
            os.unlink(os.path.join(self.root, ".git", "index"))
        rows = status.index_rows({path: Blob(each.mode, blob) for (path, each), blob in zip(entries.items(), ids)})
        git(self.root, "update-index", "-z", "--index-info", stdin=rows)
        return line(git(self.root, "write-tree"))


@contextmanager
def repository(copies: Copies) -> Iterator[Scratch]:
    with copies.scratch() as root:
        _init(root, "sha1")
        yield Scratch(root, copies)


@contextmanager
def over(store: Store) -> Iterator[str]:
    """An empty checkout that merges as `repository` does. Run git there with `store.as_objects`."""
    with tempfile.TemporaryDirectory(dir=store.path) as root:
        _init(root, line(store.git("rev-parse", "--show-object-format")))
        yield root


def _init(root: str, hashing: str) -> None:
    git(root, "init", "--quiet", "--template=", f"--object-format={hashing}")
    os.mkdir(os.path.join(root, ".git", "info"))
    for name, text in (("info/attributes", _ATTRIBUTES), ("config", _CONFIG)):
        with open(os.path.join(root, ".git", name), "a", encoding="ascii") as file:
            file.write(text)


def write_patch(change: Change, copies: Copies, into: BinaryIO, stat: bool = False) -> list[str]:
    """Files that git ignores are not in it. Returns the other paths that are not, for want of a copy."""
    edits = [each for each in change.edits if not each.ignored]
    shown = [each for each in edits if each.kept and each.reversed.kept]
    with repository(copies) as scratch:
        trees = scratch.tree({e.path: e.old for e in shown}), scratch.tree({e.path: e.new for e in shown})
        form = ("--stat=100",) if stat else ("-p", "--binary", "--src-prefix=a/", "--dst-prefix=b/")
        git(scratch.root, *_DIFF, "-M", *form, *trees, into=into)
    return [each.path for each in edits if not (each.kept and each.reversed.kept)]
