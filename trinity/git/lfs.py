"""The pointers that Git LFS commits in place of a file."""

from __future__ import annotations

import os
import re

POINTER_BYTES = 1024
_POINTER = re.compile(
    rb"version https://(?:git-lfs|hawser)\.github\.com/spec/v1\r?\n"
    rb"(?:ext-.*\n)*oid sha256:([0-9a-f]{64})\r?\nsize \d+\s*"
)


def content_file(git_dir: str, blob: bytes) -> str | None:
    """Where the file that `blob` points to is kept once it has been fetched. None if `blob` is no pointer."""
    found = _POINTER.fullmatch(blob) if len(blob) <= POINTER_BYTES else None
    name = found[1].decode() if found else None
    return os.path.join(git_dir, "lfs", "objects", name[:2], name[2:4], name) if name else None
