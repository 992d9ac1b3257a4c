"""A private repository for frozen trees. It can read the user's objects, and never writes to the user's."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import lru_cache
from typing import BinaryIO, NamedTuple

from trinity import temporary
from trinity.git import partial, repository, status
from trinity.git.run import GitError, git, line, listing, names, setting
from trinity.patterns import lazy

# These override a tree's own .gitattributes, so that those can neither hide a file's text nor run a filter.
_ATTRIBUTES = "* !diff !filter !ident !text !eol !working-tree-encoding\n"
_DIFF = ("diff-tree", "-r", "--no-ext-diff", "--no-textconv", "--no-color", "--ignore-submodules=none")
_ALTERNATES = "objects/info/alternates"
_CLONE = "partial-clone"  # a link to the checkout, if that may lack objects
_LFS_POINTER = lazy(
    rb"version https://(?:git-lfs|hawser)\.github\.com/spec/v1\r?\n"
    rb"(?:ext-.*\n)*oid sha256:([0-9a-f]{64})\r?\nsize \d+\s*"
)
_REMEMBERED_BYTES = 1 << 20  # of the files that were read last
ABSENT = "000000"
EXECUTABLE = "100755"


class Entry(NamedTuple):
    """A file of a tree. With the mode `ABSENT`, the lack of one."""

    path: str
    mode: str
    blob: str

    @property
    def is_file(self) -> bool:
        """Whether it has a blob, as a file or a symlink does."""
        return self.mode[:3] in ("100", "120")


class Difference(NamedTuple):
    old: Entry
    new: Entry


class Store:
    def __init__(self, path: str) -> None:
        self.path = path
        # Objects never change, so git is not asked the same thing again and again.
        self._answer = lru_cache(8)(self.git)
        self._listed = lru_cache(2)(self._list)
        self._small: dict[str, bytes] = {}

    @classmethod
    def create(cls, path: str, root: str | None) -> Store:
        """`root` is the checkout whose objects it may read."""
        hashing = line(git(root, "rev-parse", "--show-object-format")) if root else "sha1"
        objects = repository.path_of(root, "objects") if root else None
        init(path, path, hashing, objects)
        if root and objects and partial.is_partial(objects):
            os.symlink(root, os.path.join(path, _CLONE))
        return cls(path)

    def borrow_from(self, root: str) -> None:
        """Read objects from `root` from now on, since the checkout has been moved or cloned again."""
        with open(os.path.join(self.path, _ALTERNATES), "wb") as file:
            file.write(os.fsencode(f"{repository.path_of(root, 'objects')}\n"))
        if os.path.islink(link := os.path.join(self.path, _CLONE)):
            os.unlink(link)
            os.symlink(root, link)

    def copy_from(self, other: Store, trees: Iterable[str]) -> None:
        """Take `other`'s own objects of `trees`. They are streamed, as git cannot move a pack to another disk."""
        descriptor, pack = tempfile.mkstemp(".pack", "pack-", os.path.join(self.path, "objects/pack"))
        with open(descriptor, "wb") as file:
            other._pack(trees, "--stdout", into=file)
        self.git("index-pack", pack)

    def copy_to(self, root: str, tree: str) -> None:
        """Give the repository of `root` what it lacks of `tree`."""
        git(root, "unpack-objects", "-q", stdin=self._pack([tree], "--stdout", "--window=0", "--missing=allow-any"))

    @classmethod
    @contextmanager
    def temporary(cls, root: str | None) -> Iterator[Store]:
        with temporary.folder() as folder:
            yield cls.create(os.path.join(folder, "store"), root)

    @property
    def as_objects(self) -> dict[str, str]:
        """The environment in which git, run in the user's checkout, writes its objects here."""
        return {"GIT_OBJECT_DIRECTORY": os.path.join(self.path, "objects")}

    @property
    def borrowed_from(self) -> str:
        """The git folder whose objects it may read."""
        return os.path.dirname(self.lender or self.as_objects["GIT_OBJECT_DIRECTORY"])

    def lfs_file(self, blob: bytes) -> str | None:
        """Where Git LFS keeps the file that `blob` points to, once it is fetched. None if `blob` is no pointer."""
        if len(blob) > 1024 or not (found := _LFS_POINTER.fullmatch(blob)):
            return None
        name = found[1].decode()
        return os.path.join(self.borrowed_from, "lfs", "objects", name[:2], name[2:4], name)

    @property
    def is_partial(self) -> bool:
        return self._clone() is not None

    @property
    def lender(self) -> str:
        """The folder of the objects that it may read, if any."""
        with open(os.path.join(self.path, _ALTERNATES), "rb") as file:
            return line(file.read())

    def _clone(self) -> partial.Clone | None:
        with suppress(FileNotFoundError):
            return partial.Clone(os.readlink(os.path.join(self.path, _CLONE)), self.as_objects)
        return None

    def fetch(self, before: str, after: str) -> None:
        """Get what a partial clone lacks of the files that differ."""
        if clone := self._clone():
            blobs = {entry.blob for each in self.differences(before, after) for entry in each}
            clone.fetch(blobs & clone.missing(before, after))

    def fetch_blobs(self, tree: str, entries: Iterable[Entry]) -> None:
        if clone := self._clone():
            clone.fetch({entry.blob for entry in entries} & clone.missing(tree))

    def at_hand(self, tree: str) -> list[Entry]:
        """The files of `tree`, less those that a partial clone has left out of its sparse checkout."""
        clone = self._clone()
        missing = clone.missing(tree) if clone else set()
        if clone and missing and not setting(clone.root, "core.sparseCheckout"):
            clone.fetch(missing)
            missing = set()
        return [entry for entry in self.entries(tree) if entry.blob not in missing]

    def git(
        self, *args: str, stdin: bytes = b"", env: Mapping[str, str] | None = None, into: BinaryIO | None = None
    ) -> bytes:
        return git(self.path, *args, stdin=stdin, env={"GIT_DIR": self.path, **(env or {})}, into=into)

    def tree_of(self, commit: str | None) -> str:
        if commit and (clone := self._clone()):
            clone.fetch(clone.missing(commit, blobs=False))
        return line(self._answer("rev-parse", f"{commit}^{{tree}}") if commit else self._answer("mktree"))

    def paths(self, tree: str) -> list[str]:
        return list(self._listed(tree))

    def entries(self, tree: str, paths: Iterable[str] | None = None) -> list[Entry]:
        """All its files, or those of `paths` that it has."""
        listed = self._listed(tree)
        found = listed if paths is None else filter(listed.__contains__, dict.fromkeys(paths))
        return [Entry(path, listed[path][:6], listed[path].rpartition(" ")[2]) for path in found]

    def _list(self, tree: str) -> dict[str, str]:
        rows = (row.partition("\t") for row in names(self.git("ls-tree", "-r", "-z", tree)))
        return {path: facts for facts, _, path in rows}

    def differences(
        self, before: str, after: str, scope: Sequence[str] | None = None, renames: bool = False
    ) -> list[Difference]:
        if before == after:
            return []
        if renames:
            self.fetch(before, after)
        output = self._answer(*_DIFF, "-z", "--raw", "-M" if renames else "--no-renames", *_range(before, after, scope))
        fields, found = iter(os.fsdecode(output).split("\0")[:-1]), []
        for header in fields:
            old_mode, new_mode, old_blob, new_blob, status = header[1:].split()
            old_path = next(fields)
            new_path = next(fields) if status[0] in "RC" else old_path
            found.append(Difference(Entry(old_path, old_mode, old_blob), Entry(new_path, new_mode, new_blob)))
        return found

    def write_patch(
        self, before: str, after: str, into: BinaryIO, scope: Sequence[str] | None = None, binary: bool = False
    ) -> None:
        """One section for each of `differences(renames=True)`, in the same order."""
        options = ("-p", "-M", "--src-prefix=a/", "--dst-prefix=b/", *(("--binary", "--full-index") if binary else ()))
        self.fetch(before, after)
        self.git(*_DIFF, *options, *_range(before, after, scope), into=into)

    def stat(self, before: str, after: str) -> str:
        self.fetch(before, after)
        return self.git(*_DIFF, "-M", "--stat=100", before, after).decode(errors="replace").rstrip()

    def lines_changed(self, before: str, after: str) -> int:
        self.fetch(before, after)
        rows = self.git(*_DIFF, "-M", "--numstat", before, after).splitlines()
        return sum(int(count) if count.isdigit() else 1 for row in rows for count in row.split(b"\t")[:2])

    def read(self, entry: Entry) -> bytes:
        if entry.is_file and (clone := self._clone()):  # where git fetches a blob that it lacks
            return git(clone.root, "cat-file", "blob", entry.blob, env=clone.env)
        return self.git("cat-file", "blob", entry.blob) if entry.is_file else b""

    def sizes(self, entries: Sequence[Entry]) -> list[int]:
        blobs = {entry.blob for entry in entries if entry.is_file}
        found = status.sizes(self.path, blobs, {"GIT_DIR": self.path})
        if lost := blobs - found.keys():
            raise GitError(f"The repository lacks the object {min(lost)}. Check it with `git fsck`.")
        return [found.get(entry.blob, 0) for entry in entries]

    def read_all(self, files: Sequence[Entry], most: int) -> Iterator[bytes | None]:
        """Each file in turn, through one git process. None for one of over `most` bytes."""
        if all(each.blob in self._small for each in files):
            yield from (data if len(data) <= most else None for data in [self._small[each.blob] for each in files])
            return
        # git maps all of a loose object into memory even to tell its size.
        folders = (self.lender, self.as_objects["GIT_OBJECT_DIRECTORY"])
        large = {each for each in files if any(_loose_bytes(folder, each.blob) > most for folder in folders if folder)}
        asked = iter(self.sizes([each for each in files if each not in large]))
        sizes = [most + 1 if each in large else next(asked) for each in files]
        with tempfile.TemporaryFile(dir=self.path) as blobs:
            small = "".join(f"{entry.blob}\n" for entry, size in zip(files, sizes) if entry.is_file and size <= most)
            self.git("cat-file", "--batch=", "--buffer", stdin=small.encode(), into=blobs)
            blobs.seek(0)
            remember = sum(sizes) <= _REMEMBERED_BYTES
            self._small = {}
            for entry, size in zip(files, sizes):
                if size > most:
                    yield None
                    continue
                blobs.readline()
                data = blobs.read(size)
                blobs.readline()
                if remember:
                    self._small[entry.blob] = data
                yield data

    def write_all(self, files: Iterable[tuple[Entry, bytes]]) -> list[Entry]:
        """The entries with these contents, through one git process."""
        entries: list[Entry] = []
        with tempfile.TemporaryDirectory(dir=self.path) as folder:
            for entry, data in files:
                with open(os.path.join(folder, str(len(entries))), "wb") as file:
                    file.write(data)
                entries.append(entry)
            listed = "".join(f"{os.path.basename(folder)}/{n}\n" for n in range(len(entries))).encode()
            ids = self.git("hash-object", "-w", "--no-filters", "--stdin-paths", stdin=listed) if listed else b""
        return [entry._replace(blob=blob) for entry, blob in zip(entries, ids.decode().split())]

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
            return line(self.git("write-tree", "--missing-ok", env=env))

    def pack_own(self, trees: Iterable[str], name: str) -> None:
        """Write the objects of `trees` that the user's repository lacks as a pack whose path starts with `name`."""
        self._pack(trees, "--window=0", "--missing=allow-any", name)

    def _pack(self, trees: Iterable[str], *options: str, into: BinaryIO | None = None) -> bytes:
        wanted = "".join(f"{tree}\n" for tree in trees).encode()
        if self.lender and not self.is_partial:
            with suppress(GitError):  # the lender has all of its HEAD, if there is one, so git need not look that up
                head = ("rev-parse", "--verify", "HEAD^{tree}")
                wanted += b"^" + git(self.path, *head, env={"GIT_DIR": self.borrowed_from})
        command = ("-c", "core.fsync=none", "pack-objects", "--revs", "--local", "--quiet")  # no copy outlasts a crash
        return self.git(*command, *options, stdin=wanted, into=into)


def _loose_bytes(objects: str, blob: str) -> int:
    with suppress(FileNotFoundError):
        return os.path.getsize(os.path.join(objects, blob[:2], blob[2:]))
    return 0


def _range(before: str, after: str, scope: Sequence[str] | None) -> tuple[str, ...]:
    return (before, after, "--", *([scope] if isinstance(scope, str) else scope)) if scope else (before, after)


def init(folder: str, git_dir: str, hashing: str, borrowed: str | None) -> None:
    os.makedirs(folder, mode=0o700, exist_ok=folder != git_dir)
    bare = ["--bare"] if folder == git_dir else []
    git(folder, "init", "--quiet", "--template=", f"--object-format={hashing}", *bare)
    if borrowed and "\n" in borrowed:
        raise GitError(f"git cannot borrow objects from {borrowed!r}. Take the line break out of that path.")
    for name, text in (("info/attributes", _ATTRIBUTES), (_ALTERNATES, f"{borrowed or ''}\n")):
        os.makedirs(os.path.dirname(os.path.join(git_dir, name)), exist_ok=True)
        with open(os.path.join(git_dir, name), "wb") as file:
            file.write(os.fsencode(text))
