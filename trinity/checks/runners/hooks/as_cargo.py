"""Stands in for `cargo test`: has it name every test and go on past a failing target, and keeps what it prints."""

from __future__ import annotations

import json
import os
import subprocess
import sys
import tempfile
import threading
from contextlib import suppress
from itertools import takewhile
from typing import IO

from .journal import FOLDER, leave_children_alone

TAKE_A_VALUE = ("--color", "--config", "-C", "-Z")


def main(program: str, *args: str) -> int:
    own = list(takewhile(lambda word: word != "--", args))
    words = (n for n, word in enumerate(own) if word[:1] not in "+-" and not (n and own[n - 1] in TAKE_A_VALUE))
    at = next(words, None)
    if at is None or own[at] not in ("test", "t") or {"--no-run", "--list", "--help", "-h"} & set(args):
        return subprocess.call([program, *args], close_fds=False)
    leave_children_alone()
    folder = tempfile.mkdtemp(prefix="cargo-", dir=FOLDER)
    with open(os.path.join(folder, "about"), "w", encoding="utf-8") as file:
        json.dump({"cwd": os.getcwd(), "metadata": _metadata(program, own)}, file)
    more = [] if "--no-fail-fast" in own else ["--no-fail-fast"]
    command = [program, *args[: at + 1], *more, *args[at + 1 :]]
    command = [word for word in command if word not in ("-q", "--quiet")]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, close_fds=False) as cargo:
        streams = (("stdout", cargo.stdout, sys.stdout.buffer), ("stderr", cargo.stderr, sys.stderr.buffer))
        copies = [threading.Thread(target=_copy, args=(folder, *each), daemon=True) for each in streams]
        for copy in copies:
            copy.start()
        cargo.wait()
        for copy in copies:
            copy.join(2)  # a process that a test has left behind may hold the pipe open
    return cargo.returncode


def _metadata(program: str, args: list[str]) -> str:
    """Cargo's description of the workspace, which gives the file of each target."""
    toolchain = [word for word in args[:1] if word.startswith("+")]
    manifest = [word for n, word in enumerate(args) if "--manifest-path" in (word.partition("=")[0], args[n - 1])]
    command = [program, *toolchain, "metadata", "--no-deps", "--offline", "--format-version=1", *manifest]
    return subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace").stdout


def _copy(folder: str, name: str, source: IO[bytes], shown: IO[bytes]) -> None:
    with source, open(os.path.join(folder, name), "wb", buffering=0) as kept, suppress(BrokenPipeError):
        for chunk in iter(lambda: os.read(source.fileno(), 65536), b""):
            kept.write(chunk)
            shown.write(chunk)
            shown.flush()
