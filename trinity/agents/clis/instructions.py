"""A project's instructions, for a CLI whose switch against the project's settings drops them too."""

from __future__ import annotations

import os
import re
from contextlib import suppress

from trinity.agents.clis import project_files

# qwen takes them as one argument, and Linux refuses one of 128 KiB.
_MOST_BYTES = 100_000


def files(cwd: str, *names: str) -> list[str]:
    """The files with these names and those that they import with `@path`, outermost first."""
    found: list[str] = []
    for folder in reversed(list(project_files.folders(cwd))):
        waiting = [os.path.join(folder, name) for name in names]
        inside = os.path.join(os.path.realpath(folder), "")
        while waiting:
            path = os.path.realpath(waiting.pop(0))
            # A link or an import must not send the model a file from outside the project.
            if path.startswith(inside) and os.path.isfile(path) and path not in found:
                found.append(path)
                imports = re.findall(r"(?<!\S)@([\w./-]+\.md)\b", _read(path))
                waiting += [os.path.join(os.path.dirname(path), name) for name in imports]
    return found


def text(cwd: str, *names: str) -> str:
    whole = "\n\n".join(f"Project instructions, from {path}:\n\n{_read(path)}" for path in files(cwd, *names))
    return whole.encode(errors="replace")[:_MOST_BYTES].decode(errors="ignore").replace("\0", "")


def _read(path: str) -> str:
    with suppress(OSError), open(path, encoding="utf-8", errors="replace") as file:
        return file.read(_MOST_BYTES)
    return ""
