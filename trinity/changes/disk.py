"""Reading a checkout's files byte for byte, and keeping copies of them."""

from __future__ import annotations

import fcntl
import hashlib
import io
import os
import re
import stat
import tempfile
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import islice
from typing import IO, NamedTuple, TypeVar

from trinity import files, limits
from trinity.changes import kinds, places
from trinity.config import jsonfile, paths
from trinity.git import status
from trinity.git.run import GitError, git
from trinity.git.status import Blob

PLAIN, EXECUTABLE, SYMLINK, FOLDER = "100644", "100755", "120000", "040000"
_CHUNK = 256 * 1024
_T = TypeVar("_T")


class File(NamedTuple):
    """One version of a file. None stands for the lack of one."""

    mode: str  # as git spells it
    blob: str | None = None  # the name of its copy, if one was kept
    permissions: int | None = None
    size: int = 0  # for a folder, the number of its files
    modified: int = 0
    changed: int = 0  # ctime, which no program can set back


def same(one: File | None, other: File | None) -> bool:
    if one is None or other is None:
        return one is other
    if one.blob and other.blob:
        return (one.mode, one.blob) == (other.mode, other.blob)
    return (one.mode, one.size, one.modified) == (other.mode, other.size, other.modified)


class Copies:
    """Files' contents, each once, under its id as a git blob. They borrow nothing from any repository."""

    def __init__(self) -> None:
        self._folder = places.folder("copies")

    @classmethod
    @contextmanager
    def opened(cls, alone: bool = False) -> Iterator[Copies]:
        """Unused copies are removed only by one who is `alone`, so a new one is safe until the block has ended."""
        copies = cls()
        for level in (paths.state_dir(), places.folder(), copies._folder):
            paths.private_dir(level)
        with jsonfile.flocked(copies._folder, fcntl.LOCK_EX if alone else fcntl.LOCK_SH):
            yield copies

    def path(self, blob: str) -> str:
        return os.path.join(self._folder, blob)

    def has(self, blob: str) -> bool:
        return os.path.exists(self.path(blob))

    def read(self, blob: str) -> bytes:
        with open(self.path(blob), "rb") as file:
            return file.read()

    def scratch(self) -> tempfile.TemporaryDirectory[str]:
        """A folder that `sweep` removes, should its user be killed."""
        return tempfile.TemporaryDirectory(dir=self._folder)

    def tried_twice(self, step: Callable[[], _T]) -> _T:
        """A `GitError` from this means a damaged repository, and not a full disk or a git that was killed.

        git does not always say that the disk is full, so a write of our own tells, and raises `OSError`.
        """
        with suppress(GitError):
            return step()
        self._check_room()
        try:
            return step()
        except GitError:
            self._check_room()
            raise

    def _check_room(self) -> None:
        with tempfile.TemporaryFile(dir=self._folder) as file:
            file.write(os.urandom(_CHUNK))

    def add(self, source: IO[bytes], size: int) -> str:
        """The next `size` bytes of `source`."""
        start, blob = source.tell(), _digest(source, size)
        if not self.has(blob):
            source.seek(start)
            descriptor, aside = tempfile.mkstemp(dir=self._folder)
            try:
                with open(descriptor, "wb") as copy:
                    blob = _digest(source, size, copy)  # again, as it may be being written
                os.replace(aside, self.path(blob))
            except BaseException:
                os.unlink(aside)
                raise
        return blob

    def add_bytes(self, data: bytes) -> str:
        return self.add(io.BytesIO(data), len(data))

    def add_blobs(self, root: str, ids: Iterable[str], env: Mapping[str, str]) -> None:
        """Copy a repository's objects. Each is then found under its id there."""
        if not (missing := sorted({each for each in ids if not self.has(each)})):
            return
        with tempfile.TemporaryFile(dir=self._folder) as batch:
            asked = "\n".join(missing).encode()
            git(root, "cat-file", "--batch", stdin=asked, env={**env, **status.STREAMING}, into=batch)
            batch.seek(0)
            for each in missing:
                if (blob := self.add(batch, int(batch.readline().split()[2]))) != each:  # a SHA-256 repository's
                    with suppress(FileExistsError):
                        os.link(self.path(blob), self.path(each))
                batch.readline()

    def add_checked_out(self, root: str, entries: Mapping[str, Blob], env: Mapping[str, str]) -> dict[str, File]:
        """Copy files of a tree as they would lie in `root`, after its filters."""
        if not entries:
            return {}
        with self.scratch() as scratch:
            disk = Disk(os.path.join(scratch, "files"))
            status.check_out(root, entries, disk.root, env)
            found = ((path, disk.keep(path, self)) for path in entries)
            return {path: File(entries[path].mode, file.blob, size=file.size) for path, file in found if file}

    def sweep(self, records: Iterable[str], dry_run: bool) -> int:
        """Remove the copies that none of these files names, and return their size."""
        needed: set[str] = set()
        for record in records:
            with suppress(FileNotFoundError), open(record, encoding="ascii") as file:
                needed.update(re.findall(r'"([0-9a-f]{40,64})"', file.read()))
        freed = 0
        for entry in list(os.scandir(self._folder)):
            if entry.name not in needed:
                freed += entry.stat().st_size
                if not dry_run:
                    files.delete(entry.path)
        return freed


def _digest(source: IO[bytes], size: int, copy: IO[bytes] | None = None) -> str:
    digest = hashlib.sha1(b"blob %d\0" % size, usedforsecurity=False)
    while size > 0 and (chunk := source.read(min(size, _CHUNK))):
        size -= len(chunk)
        digest.update(chunk)
        if copy:
            copy.write(chunk)
    return digest.hexdigest()


class Disk:
    """A checkout's files by their exact names: never through a symlink, nor by another case of a name."""

    def __init__(self, root: str) -> None:
        self.root = root
        self._listed: dict[str, frozenset[str]] = {}

    def entries(self, path: str) -> frozenset[str]:
        """The names in a folder, or none if it is not one."""
        if path not in self._listed:
            facts = self.facts(path) if path else None
            found = []
            if not path or (facts and stat.S_ISDIR(facts.st_mode)):
                with suppress(FileNotFoundError):
                    found = os.listdir(os.path.join(self.root, path))
            self._listed[path] = frozenset(found)
        return self._listed[path]

    def facts(self, path: str) -> os.stat_result | None:
        parent, _, name = path.rpartition("/")
        names = self.entries(parent)
        # macOS may list an accented letter as two characters, where git has one.
        if name in names or unicodedata.normalize("NFD", name) in names:
            with suppress(FileNotFoundError, NotADirectoryError):
                return os.lstat(os.path.join(self.root, path))
        return None

    def is_folder(self, path: str) -> bool:
        facts = self.facts(path)
        return bool(facts and stat.S_ISDIR(facts.st_mode))

    def look(self, path: str) -> File | None:
        """A file or a symlink without its content, or, if `path` ends in a slash, a folder."""
        if path.endswith("/"):
            return File(FOLDER, size=self._count(path)) if self.is_folder(path[:-1]) else None
        facts = self.facts(path)
        if facts is None or not (stat.S_ISREG(facts.st_mode) or stat.S_ISLNK(facts.st_mode)):
            return None
        mode = SYMLINK if stat.S_ISLNK(facts.st_mode) else EXECUTABLE if facts.st_mode & stat.S_IXUSR else PLAIN
        return File(mode, None, stat.S_IMODE(facts.st_mode), facts.st_size, facts.st_mtime_ns, facts.st_ctime_ns)

    def _count(self, folder: str) -> int:
        """The files below a folder, up to a limit. Of dependencies and builds it matters only that they are there."""
        below = () if kinds.is_replaceable(folder) else os.walk(os.path.join(self.root, folder))
        return sum(1 for _ in islice((name for _, _, names in below for name in names), limits.COUNTED_FILES))

    def keep(self, path: str, copies: Copies) -> File | None:
        """`look`, and keep a copy."""
        file, full = self.look(path), os.path.join(self.root, path)
        if file is None:
            return None
        try:
            if file.mode == SYMLINK:
                return file._replace(blob=copies.add_bytes(os.readlink(os.fsencode(full))))
            descriptor = os.open(full, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK)
        except FileNotFoundError:
            return None
        with open(descriptor, "rb") as source:
            return file._replace(blob=copies.add(source, file.size))

    def holds(self, path: str, wanted: File | None) -> bool:
        """Whether that version is there."""
        file, full = self.look(path), os.path.join(self.root, path)
        if file and wanted and file.mode == wanted.mode:
            with io.BytesIO(os.readlink(os.fsencode(full))) if file.mode == SYMLINK else open(full, "rb") as source:
                return _digest(source, file.size) == wanted.blob
        return file is wanted

    def walk(self, path: str) -> Iterator[str]:
        """All but the folders below a folder."""
        for name in self.entries(path):
            yield from self.walk(f"{path}/{name}") if self.is_folder(f"{path}/{name}") else [f"{path}/{name}"]
