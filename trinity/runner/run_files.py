"""A run's output files: where they are, reading parts of them, and completing them when the run ends."""

from __future__ import annotations

import os
import re
from contextlib import suppress

from trinity import limits
from trinity.config import paths
from trinity.model import Failure, RunResult, Status

# Once a run has ended, its output file is stdout, this line, then stderr.
SENTINEL = b"\n%%TRINITY-RAW-STDERR-BOUNDARY-9c3d2a1f7e%%\n"
CHUNK = 256 * 1024


def output_file(task_id: str, name: str) -> str:
    stem = re.sub(r"[^\w.-]", "-", name).encode()[:100].decode(errors="ignore")
    return os.path.join(paths.state_dir(), "runs", task_id, f"{stem}.out")


def stderr_file(output: str) -> str:
    return output + ".err"


def size(path: str) -> int | None:
    try:
        return os.path.getsize(path)
    except OSError:
        return None


def read(path: str, start: int, length: int) -> bytes:
    try:
        with open(path, "rb", buffering=0) as file:
            return os.pread(file.fileno(), min(length, max(0, os.fstat(file.fileno()).st_size - start)), start)
    except FileNotFoundError:
        return b""


def write(path: str, data: bytes) -> None:
    with open(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "wb") as file:
        file.write(data)


def cut(path: str, length: int) -> None:
    """Create the file, or cut it to that length."""
    with open(os.open(path, os.O_WRONLY | os.O_CREAT, 0o600), "wb") as file:
        file.truncate(length)


def end_line(path: str) -> int:
    """Complete the file's last line, and return its size."""
    if tail(path, 1) not in (b"", b"\n"):
        with open(path, "ab") as file:
            file.write(b"\n")
    return size(path) or 0


def tail(path: str, length: int, start: int = 0) -> bytes:
    return read(path, max(start, (size(path) or 0) - length), length)


def ends(path: str, start: int = 0) -> tuple[bytes, int]:
    """As much of a file's head and tail as the bus keeps, and how many bytes lie between them."""
    between = (size(path) or 0) - start - limits.RESULT_BYTES
    if between <= 0:
        return read(path, start, limits.RESULT_BYTES), 0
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
    with open(os.open(output, os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600), "wb") as file:
        file.write(SENTINEL)
        with suppress(FileNotFoundError), open(stderr_file(output), "rb") as errors:
            while chunk := errors.read(CHUNK):
                file.write(chunk)
    write(output + ".rc", b"%d\n" % shell_code(result))
