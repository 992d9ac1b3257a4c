"""Answering an agent's request for permission, from the task's access level and its allowed commands."""

from __future__ import annotations

import os
import shlex
from collections.abc import Callable
from dataclasses import dataclass

from trinity.agents.allowing import permits
from trinity.agents.clis.event import Event
from trinity.model import Access

EDITS = ("edit", "delete", "move")
_LOOKS = ("read", "search", "think")
_PATH_KEYS = ("path", "file_path", "filePath", "filepath", "fileName", "source", "destination", "new_path", "newPath")


@dataclass(frozen=True)
class AcpCall:
    kind: str = ""
    title: str = ""
    command: str = ""  # as its input gives it
    paths: tuple[str, ...] = ()

    def updated(self, update: Event) -> AcpCall:
        """An update holds only the fields that have changed."""
        given, command = update["rawInput"], update["rawInput"]["command"]
        named = [each["path"].text for key in ("locations", "content") for each in update[key].children]
        paths = dict.fromkeys([*self.paths, *named, *(given[key].text for key in _PATH_KEYS)])
        line = shlex.join(each.text for each in command.children) if command.children else command.text
        kind, title = update["kind"].text or self.kind, update["title"].text or self.title
        return AcpCall(kind, title, line or self.command, tuple(filter(None, paths)))

    @property
    def command_line(self) -> str:
        """gemini gives the command only as the title."""
        return (self.command or self.title) if self.kind == "execute" else ""


@dataclass(frozen=True)
class Rights:
    access: Access
    allow: tuple[str, ...]
    cwd: str
    resolve: Callable[[str], str] = os.path.normpath  # follows the links in a path

    def permit(self, call: AcpCall) -> bool:
        if self.access is Access.FULL or call.kind in _LOOKS:
            return True
        if self.access is Access.READ:
            return False
        if call.kind in EDITS:
            return bool(call.paths) and all(map(self._is_editable, call.paths))
        return permits(self.allow, call.command_line)

    def _is_editable(self, path: str) -> bool:
        """A file in `.git` can make git run commands."""
        if "\0" in path or path.startswith("~"):
            return False
        try:
            parts = os.path.relpath(self.resolve(os.path.join(self.cwd, path)), self.resolve(self.cwd)).split(os.sep)
        except ValueError:  # no file can have that name
            return False
        return parts[0] != os.pardir and ".git" not in map(str.lower, parts)
