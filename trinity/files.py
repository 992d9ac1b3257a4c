"""Writing, reading, measuring and deleting files and folders, which another process may be changing too."""

from __future__ import annotations

import errno
import os
import stat
from contextlib import ExitStack, suppress

_NO_LINK = os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK  # non-blocking, so that a FIFO cannot hang us


def children(folder: str) -> list[str]:
    try:
        return [os.path.join(folder, name) for name in sorted(os.listdir(folder))]
    except (FileNotFoundError, NotADirectoryError):
        return []


def size(folder: str) -> int:
    total = 0
    for parent, _, names in os.walk(folder):
        for name in names:
            with suppress(OSError):
                total += os.lstat(os.path.join(parent, name)).st_size
    return total


def delete(path: str) -> None:
    """Delete as much as can be, even where a build has left folders read-only. No symlink is followed."""
    if os.path.islink(path) or not os.path.isdir(path):
        with suppress(OSError):
            os.unlink(path)
        return
    import shutil  # slow to load, and every command that writes a file loads this module

    _make_writable(path)
    for parent, names, _ in os.walk(path):
        for name in names:
            _make_writable(os.path.join(parent, name))
    shutil.rmtree(path, ignore_errors=True)


def _make_writable(folder: str) -> None:
    with suppress(OSError):
        if not os.path.islink(folder):
            os.chmod(folder, 0o700)


def read_within(folder: str, path: str, limit: int) -> str:
    """The text of the regular file at `path` under `folder`. The `strerror` of an OSError says why not."""
    *parents, name = path.split("/")
    if os.path.isabs(path) or ".." in (*parents, name):
        raise OSError(errno.EACCES, "It lies outside the directory", path)
    with ExitStack() as opened:
        descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
        opened.callback(os.close, descriptor)
        for part in filter(None, (*parents, name)):
            try:
                descriptor = os.open(part, _NO_LINK, dir_fd=descriptor)
            except OSError as error:
                if error.errno == errno.ELOOP:
                    raise OSError(errno.ELOOP, "It is reached through a symlink", path) from None
                raise
            opened.callback(os.close, descriptor)
        facts = os.fstat(descriptor)
        if not stat.S_ISREG(facts.st_mode):
            raise OSError(errno.EINVAL, "It is not a regular file", path)
        if facts.st_size > limit:
            raise OSError(errno.EFBIG, f"It is over the limit of {limit // 2**20} MB", path)
        with open(descriptor, "rb", closefd=False) as file:
            return file.read(facts.st_size).decode(errors="replace")


def replace(path: str, text: str, mode: int = 0o666, durable: bool = False, aside: str | None = None) -> None:
    """Write beside `path`, then rename. A reader or a crash sees the old file or the new, and no symlink is followed.

    A caller that holds a lock can name the file `aside`, so that kills leave at most one.
    """
    folder, name = os.path.split(path)
    aside = os.path.join(folder, aside or f".{name}.{os.urandom(6).hex()}")
    try:
        with suppress(FileNotFoundError):
            os.unlink(aside)
        descriptor = os.open(aside, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode)
        # A lone surrogate becomes \udXXX, which is also how JSON spells it.
        with open(descriptor, "w", encoding="utf-8", errors="backslashreplace") as file:
            file.write(text)
            file.flush()
            if os.path.isfile(path) and not os.path.islink(path):
                os.fchmod(descriptor, stat.S_IMODE(os.stat(path).st_mode))
            if durable:
                os.fsync(descriptor)
        os.replace(aside, path)
    except BaseException as error:
        with suppress(OSError):
            os.unlink(aside)
        if isinstance(error, OSError):
            error.filename, error.filename2 = path, None
        raise
