"""Reading and replacing files within one folder, never through a symlink."""

from __future__ import annotations

import errno
import os
import stat
from contextlib import ExitStack, suppress

_NO_LINK = os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK  # non-blocking, so that a FIFO cannot hang us


def read(folder: str, path: str, limit: int) -> str:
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


def replace(folder: str, name: str, text: str) -> None:
    """Write beside the file, then rename: a reader sees the old one or the new, and a symlink is not followed."""
    path, aside = os.path.join(folder, name), os.path.join(folder, f".{name}.{os.urandom(6).hex()}")
    try:
        with open(aside, "x", encoding="utf-8", errors="replace") as file:
            file.write(text)
        os.replace(aside, path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, path) from None
    finally:
        with suppress(OSError):
            os.unlink(aside)
