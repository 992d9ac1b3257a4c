"""The index of managed worktrees: one JSON file for each."""

from __future__ import annotations

import os
import re
from contextlib import suppress
from dataclasses import asdict, dataclass, fields

from trinity.config import jsonfile, paths
from trinity.errors import ConfigError, NotFoundError, TrinityError
from trinity.text import one_line


@dataclass(frozen=True)
class WorktreeRecord:
    task_id: str
    agent_id: str
    prompt: str
    repo_path: str
    worktree_path: str
    branch: str
    base_ref: str
    base_commit: str
    created_at: str
    dirty_at_create: bool = False
    applied_tree: str | None = None  # what the worktree held when it was brought into the checkout
    last_commit: str | None = None  # has all of its files, from when a cleanup began to remove it
    saved_ref: str | None = None  # where that cleanup put work that would have been lost
    delete_branch: bool = False  # whether that cleanup was to
    folder: str | None = None  # the one from which zc made it
    instance: str | None = None  # of that folder, whose turns run in it
    gate_id: str | None = None  # the primary task of the last gate that was given it
    applied_commit: str | None = None  # of an instance: has what was last applied, until git collects it
    moved_at: str | None = None  # when its base last became the commit that landed its work

    @property
    def cwd(self) -> str:
        """Its counterpart of the folder from which zc made it."""
        folder = self.folder or self.repo_path
        below = os.path.relpath(folder, self.repo_path) if paths.within(folder, self.repo_path) else "."
        return os.path.normpath(os.path.join(self.worktree_path, below))

    @property
    def primary_id(self) -> str:
        """The task that stands for its gate, if it has one."""
        return self.gate_id or self.task_id

    @property
    def half_removed(self) -> bool:
        return bool(self.last_commit) and not os.path.lexists(self.worktree_path)

    @property
    def name(self) -> str:
        return f"{self.task_id}-{self.agent_id}"


def safe(text: str) -> str:
    """An id that can be part of a path and of a branch's name."""
    name = re.sub(r"\.{2,}", ".", re.sub(r"[^A-Za-z0-9_.-]+", "-", text))[:80].strip(".-")
    return name.removesuffix(".lock") or "x"


class WorktreeIndex:
    def __init__(self, root: str | None = None) -> None:
        self.root = os.path.realpath(paths.absolute(root) if root else os.path.join(paths.state_dir(), "worktrees"))

    def file(self, name: str) -> str:
        return os.path.join(self.root, "_index", f"{name}.json")

    def save(self, record: WorktreeRecord) -> None:
        with jsonfile.locked(self.file(record.name)):
            jsonfile.replace(self.file(record.name), asdict(record), 0o600)

    def add(self, record: WorktreeRecord) -> None:
        with jsonfile.locked(self.file(record.name)):
            if os.path.lexists(record.worktree_path) or os.path.exists(self.file(record.name)):
                step = "Clean it up, or give another --task-id."
                raise TrinityError(f"The worktree {record.name} already exists. {step}")
            jsonfile.replace(self.file(record.name), asdict(record), 0o600)

    def remove(self, record: WorktreeRecord) -> None:
        with suppress(FileNotFoundError):
            os.unlink(self.file(record.name))

    def get(self, name: str) -> WorktreeRecord | None:
        return _read(self.file(name))

    def all(self, part: str = "") -> list[WorktreeRecord]:
        """Those whose name has `part` in it, oldest first."""
        folder = os.path.dirname(self.file(""))
        names = sorted(os.listdir(folder)) if os.path.isdir(folder) else []
        found = (_read(os.path.join(folder, name)) for name in names if name.endswith(".json") and part in name)
        return sorted(filter(None, found), key=lambda record: record.created_at)

    def find(self, ref: str) -> WorktreeRecord:
        """By its task's id, its path, or a unique part of its name."""
        records, path = self.all(), os.path.realpath(paths.absolute(ref))
        exact = [
            each
            for each in records
            if ref in (each.task_id, each.gate_id, each.name) or os.path.realpath(each.worktree_path) == path
        ]
        found = exact or [each for each in records if ref in each.name]
        if not ref or not found:
            raise NotFoundError(f"No worktree matches {one_line(ref, 80)}. `trinity worktree list` shows them.")
        if len(found) > 1:
            raise NotFoundError(f"{one_line(ref, 80)} is ambiguous: {', '.join(each.name for each in found[:5])}.")
        return found[0]


def _read(path: str) -> WorktreeRecord | None:
    data = jsonfile.load(path)
    try:
        known = {each.name: data[each.name] for each in fields(WorktreeRecord) if each.name in data}
        return WorktreeRecord(**known) if data else None  # type: ignore[arg-type]
    except TypeError:
        raise ConfigError(f"{path} is not a whole worktree record. Mend or remove it.") from None
