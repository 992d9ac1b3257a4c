"""The list of what Trinity has put into a worktree. None of it is part of a change, even if git does not ignore it."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable
from contextlib import suppress

from trinity import files
from trinity.config import project

_LIST = "info/trinity-provided.json"


class Provided:
    def __init__(self, root: str) -> None:
        """Empty for any folder but a worktree of ours."""
        self.root = root
        self.stamps: dict[str, str] = {}  # by path. A folder of dependencies ends in a slash
        if os.path.isfile(os.path.join(root, ".git")):
            with suppress(OSError, ValueError), open(self._file, encoding="ascii") as file:
                self.stamps = json.load(file)
        self._folders = tuple(name for name in self.stamps if name.endswith("/"))

    @property
    def _file(self) -> str:
        return os.path.join(os.path.dirname(project.find(self.root).index_file), _LIST)

    @property
    def files(self) -> list[str]:
        return [name for name in self.stamps if not name.endswith("/")]

    def record(self, names: Iterable[str]) -> None:
        os.makedirs(os.path.dirname(self._file), exist_ok=True)
        files.replace(self._file, json.dumps({name: self._stamp(name) for name in names}))

    def covers(self, name: str) -> bool:
        return name in self.stamps or f"{name}/".startswith(self._folders)

    def is_spare(self, name: str) -> bool:
        """Whether it is a dependency, or a file that nobody has written to since it was copied."""
        return f"{name}/".startswith(self._folders) or (name in self.stamps and self.stamps[name] == self._stamp(name))

    def _stamp(self, name: str) -> str:
        with suppress(OSError):
            facts = os.lstat(os.path.join(self.root, name))
            return f"{facts.st_size} {facts.st_mtime_ns}"
        return ""
