"""Whether a task's supervisor is alive: it holds a lock, which the kernel drops when it dies."""

from __future__ import annotations

import fcntl
import os

from trinity import paths


def lock_file(output_file: str) -> str:
    return os.path.join(os.path.dirname(output_file), "lock")


def hold(output_file: str) -> int:
    """Create a run's folder and take its lock, before the bus names it. A child may inherit the lock."""
    folder = os.path.dirname(output_file)
    for level in (paths.state_dir(), os.path.dirname(folder), folder):
        paths.private_dir(level)
    try:
        descriptor = os.open(lock_file(output_file), os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600)
    except OSError as error:
        raise paths.unwritable(folder, error.strerror) from None
    fcntl.flock(descriptor, fcntl.LOCK_EX)
    return descriptor


def held(output_file: str) -> bool:
    return is_locked(lock_file(output_file))


def is_locked(path: str) -> bool:
    try:
        descriptor = os.open(path, os.O_RDONLY)
    except (FileNotFoundError, NotADirectoryError):
        return False
    try:
        # Shared, so that two readers do not take each other for the supervisor.
        fcntl.flock(descriptor, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except BlockingIOError:
        return True
    finally:
        os.close(descriptor)
    return False
