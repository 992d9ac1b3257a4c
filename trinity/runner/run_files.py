"""A run's output files: where they are, reading parts of them, and completing them when the run ends."""

from __future__ import annotations

import os
import re

from trinity import limits
from trinity.config import paths
from trinity.model import Failure, RunResult, Status

# Once a run has ended, its output file is stdout, this line, then stderr.
SENTINEL = b"\n%%TRINITY-RAW-STDERR-BOUNDARY-9c3d2a1f7e%%\n"
CHUNK = 256 * 1024


def output_file(task_id: str, name: str) -> str:
    stem = re.sub(r"[^\w.-]", "-", name).encode()[:100].decode(errors="ignore")
    return f"{paths.state_dir()}/runs/{task_id}/{stem}.out"


def stderr_file(output: str) -> str:
    return output + ".err"


def size(path: str) -> int | None:
    try:
        return os.path.getsize(path)
    except OSError:
        return None


# These use descriptors: a file object costs four more system calls, and a run opens a dozen.
def read(path: str, start: int, length: int) -> bytes:
    try:
        descriptor = os.open(path, os.O_RDONLY)
    except FileNotFoundError:
        return b""
    try:
        return os.pread(descriptor, min(length, max(0, os.fstat(descriptor).st_size - start)), start)
    finally:
        os.close(descriptor)


def write(path: str, data: bytes, mode: int = os.O_TRUNC) -> None:
    descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | mode, 0o600)
    try:
        while data:
            data = data[os.write(descriptor, data) :]
    finally:
        os.close(descriptor)


def append(path: str, data: bytes) -> None:
    write(path, data, os.O_APPEND)


def cut(path: str, length: int) -> None:
    """Create the file, or cut it to that length."""
    write(path, b"", 0 if length else os.O_TRUNC)
    if length:
        os.truncate(path, length)


def end_line(path: str) -> int:
    """Complete the file's last line, and return its size."""
    if tail(path, 1) not in (b"", b"\n"):
        append(path, b"\n")
    return size(path) or 0


def tail(path: str, length: int, start: int = 0) -> bytes:
    end = size(path) or 0
    return read(path, max(start, end - length), length) if end > start else b""


def ends(path: str, start: int = 0) -> tuple[bytes, int]:
    """As much of a file's head and tail as the bus keeps, and how many bytes lie between them."""
    between = (size(path) or 0) - start - limits.RESULT_BYTES
    if between <= 0:
        return (read(path, start, limits.RESULT_BYTES) if between > -limits.RESULT_BYTES else b""), 0
    return read(path, start, limits.RESULT_BYTES // 2) + tail(path, limits.RESULT_BYTES // 2), between


def shell_code(result: RunResult) -> int:
    """The number in the `.rc` file: as a shell would give it, and 0 only for a completed run."""
    if result.status is Status.COMPLETED:
        return 0
    code = {Failure.TIMEOUT: 124, Failure.LAUNCH: 127}.get(result.failure or Failure.ERROR)
    code = code or result.returncode or 1
    return code if code > 0 else 128 - code


def seal(output: str, result: RunResult) -> None:
    """Append the sentinel and stderr, then write `.rc`, whose presence says that the output is whole."""
    append(output, SENTINEL)
    for start in range(0, size(stderr_file(output)) or 0, CHUNK):
        append(output, read(stderr_file(output), start, CHUNK))
    write(output + ".rc", b"%d\n" % shell_code(result))
