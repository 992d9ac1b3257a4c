"""Reading and replacing JSON files that users, and other programs, also edit."""

from __future__ import annotations

import fcntl
import json
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager

from trinity import limits
from trinity.errors import ConfigError


def read_text(path: str) -> str | None:
    """The text of a settings file, or None when there is no such file."""
    try:
        # Non-blocking, so that a FIFO in a cloned repository cannot hang us.
        with open(os.open(path, os.O_RDONLY | os.O_NONBLOCK), "rb") as file:
            if not stat.S_ISREG(os.fstat(file.fileno()).st_mode):
                raise ConfigError(f"{path} is not a regular file. Replace it with one.")
            data = file.read(limits.INPUT_BYTES + 1)
        if len(data) > limits.INPUT_BYTES:
            raise ConfigError(f"{path} is over the limit of {limits.INPUT_BYTES // limits.MB} MB. Trim it.")
        return data.decode("utf-8-sig")
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise ConfigError(f"Cannot read {path}: {error.strerror}.") from None
    except UnicodeDecodeError as error:
        raise ConfigError(f"{path} is not UTF-8 (byte {error.start}). Save it as UTF-8.") from None


def parse(path: str, text: str) -> dict[str, object]:
    try:
        data = json.loads(text)
    except json.JSONDecodeError as error:
        where = f"line {error.lineno}, column {error.colno}"
        raise ConfigError(f"{path} is invalid JSON at {where}: {error.msg}. Mend it there.") from None
    except (RecursionError, ValueError):
        raise ConfigError(f"{path} is invalid JSON: a value is too deep or too long. Trim it.") from None
    if not isinstance(data, dict):
        raise ConfigError(f"{path} must hold a JSON object, written as {{...}}.")
    return data


def load(path: str) -> dict[str, object]:
    """The object in a file. An absent or blank file holds an empty one."""
    text = read_text(path)
    return parse(path, text) if text and text.strip() else {}


def replace(path: str, data: object, mode: int = 0o644, durable: bool = True) -> None:
    """Write `data` as the whole file, while the caller holds `locked(path)`. A file that exists keeps its mode."""
    from trinity import files  # commands that only read start quicker without it

    text = json.dumps(data, indent=2, ensure_ascii=False) + "\n"
    files.replace(path, text, mode, durable, aside=f".{os.path.basename(path)}.tmp")


@contextmanager
def flocked(path: str, how: int) -> Iterator[None]:
    """Hold a lock on a file or folder, if it exists."""
    # NFS gives an exclusive lock on a file only to a writer.
    writing = how == fcntl.LOCK_EX and os.path.isfile(path)
    try:
        descriptor = os.open(path, (os.O_RDWR if writing else os.O_RDONLY) | os.O_NONBLOCK)
    except (FileNotFoundError, NotADirectoryError):
        yield
        return
    try:
        fcntl.flock(descriptor, how)
        yield
    finally:
        os.close(descriptor)


@contextmanager
def locked(path: str) -> Iterator[None]:
    """Be the only writer of `path`. The folder carries the lock, since each write replaces the file."""
    folder = os.path.dirname(path)
    os.makedirs(folder, exist_ok=True)
    with flocked(folder, fcntl.LOCK_EX):
        yield


@contextmanager
def editing(path: str, mode: int = 0o644) -> Iterator[dict[str, object]]:
    """Change the object in a file, keeping its other keys, its mode and any symlink that leads to it."""
    real = os.path.realpath(path)
    # A link into the user's dotfiles is followed. One that a cloned repository aims at any other file is not.
    if os.path.islink(path) and not (os.path.basename(real) == os.path.basename(path) and os.path.exists(real)):
        raise ConfigError(f"{path} is a symlink to a file that is missing or has another name. Replace it.")
    path = real
    # Other tools that share these files lock the file itself.
    with locked(path), flocked(path, fcntl.LOCK_EX):
        data = load(path)
        yield data
        replace(path, data, mode)


def section(path: str, data: dict[str, object], key: str) -> dict[str, object]:
    """The object under `key`, added to `data` if it is absent."""
    if data.get(key) is None:
        data[key] = {}
    value = data[key]
    if not isinstance(value, dict):
        raise ConfigError(f"{path}: {key} must be an object, written as {{...}}.")
    return value
