"""Making a worktree usable again after its project was moved or cloned afresh, or its cleanup was interrupted."""

from __future__ import annotations

import os
from contextlib import suppress
from dataclasses import replace

from trinity.bus.store import Bus
from trinity.changes.worktrees.records import WorktreeIndex, WorktreeRecord
from trinity.config import paths
from trinity.errors import NotFoundError
from trinity.git import borrowing, repository, worktree
from trinity.git.run import GitError
from trinity.git.store import Store


def reconnected(bus: Bus, index: WorktreeIndex, record: WorktreeRecord) -> WorktreeRecord:
    """`record`, joined to its project as it is now. As it was, if the project is neither there nor here."""
    path = record.worktree_path
    if worktree.is_linked(record.repo_path, path):
        return record
    root = _project(index, record)
    if root is None:
        return record
    if os.path.isdir(path) and not worktree.is_linked(root, path):
        worktree.link(root, path, record.branch, record.base_commit)
        borrowing.of_worktree(path).relink_submodules(root)
    if root != record.repo_path:
        _lend_objects(bus, record, root)
        folder = record.folder and os.path.normpath(os.path.join(root, os.path.relpath(record.cwd, path)))
        index.save(record := replace(record, repo_path=root, folder=folder))
    return record


def restored(index: WorktreeIndex, record: WorktreeRecord) -> WorktreeRecord:
    """`record`, with the files back that an interrupted cleanup had saved and begun to delete."""
    if record.half_removed:
        assert record.last_commit
        worktree.restore(record.repo_path, record.worktree_path, record.branch, record.base_commit, record.last_commit)
        index.save(record := replace(record, last_commit=None))
    return record


def _project(index: WorktreeIndex, record: WorktreeRecord) -> str | None:
    """The checkout that git still lists the worktree in, else one that has the commit that it began from."""
    candidates = [record.repo_path] if os.path.lexists(os.path.join(record.repo_path, ".git")) else []
    if not paths.within(here := os.path.realpath(paths.start_dir()), index.root):
        with suppress(GitError):
            candidates += filter(None, [repository.top(here)])
    for root in candidates:
        if worktree.git_folder(root, record.worktree_path):
            return root
    for root in candidates:
        with suppress(GitError):
            repository.commit(root, record.base_commit)
            return root
    return None


def _lend_objects(bus: Bus, record: WorktreeRecord, root: str) -> None:
    """The trees that its gate froze borrow objects from the project, by its path."""
    with suppress(NotFoundError):
        flow = bus.flows.get(bus.tasks.peek(record.primary_id).step.flow_id or "")
        if bus.owns(flow) and os.path.isdir(store := os.path.join(flow.folder, "store")):
            Store(store).borrow_from(root)
