"""Removing a worktree, after saving whatever would be lost."""

from __future__ import annotations

import os
from dataclasses import replace
from typing import NamedTuple

from trinity.changes import freeze, ignored
from trinity.changes.worktrees import lifecycle, saved
from trinity.changes.worktrees.records import WorktreeIndex, WorktreeRecord
from trinity.config import pointers
from trinity.errors import TrinityError
from trinity.git import repository, snapshot, worktree
from trinity.git.run import git, line
from trinity.text import one_line


class Removal(NamedTuple):
    removed: bool
    branch_deleted: bool
    saved_ref: str | None  # where work went that would have been lost
    saved_folder: str | None = None  # the same, for files that git ignores


def cleanup(
    index: WorktreeIndex,
    record: WorktreeRecord,
    force: bool = False,
    delete_branch: bool = False,
    dry_run: bool = False,
) -> Removal:
    """A `dry_run` makes the same refusals, and does nothing. The record goes last, so a second call finishes one."""
    root, path = record.repo_path, record.worktree_path
    existed = os.path.exists(path)
    if not (worktree.is_linked(root, path) if existed else os.path.lexists(os.path.join(root, ".git"))):
        if not force:
            raise TrinityError(f"{lifecycle.unlinked(record)} --force forgets the worktree, and keeps {path}.")
        if not dry_run:
            index.remove(record)
        return Removal(False, False, None)
    if (folder := worktree.git_folder(root, path)) and os.path.exists(os.path.join(folder, "locked")):
        raise TrinityError(f"{record.name} is locked. Run `git worktree unlock {path}` first.")
    head, tip = repository.head(path) if existed else None, worktree.tip(root, record.branch)
    at_risk = [*filter(None, [head if head != tip else None, tip if delete_branch else None])]
    unmerged = [
        each for each in at_risk if each != record.base_commit and not worktree.is_elsewhere(root, each, record.branch)
    ]
    dirty, applied = _uncommitted(record) if existed else (False, False)
    staged = existed and worktree.has_work_only_staged(path)
    dirty = dirty or staged
    if (dirty or unmerged) and not (force or applied):
        what = "uncommitted work" if dirty else "commits that are on no other branch"
        raise TrinityError(f"{record.name} has {what}. Apply it first, or use --force, which saves it to a ref.")
    if dry_run:
        return Removal(False, False, None)
    last = head or record.last_commit
    if dirty or unmerged:
        last = _commit_all(record, [*filter(None, (head, tip))], staged) if existed else unmerged[0]
        record = replace(record, saved_ref=worktree.keep(root, record.name, last))
    if existed:
        saved.save(index, record)
    index.save(replace(record, last_commit=last, delete_branch=delete_branch))
    worktree.remove(root, path, record.branch if delete_branch else None)
    pointers.forget_below(path)
    index.remove(record)
    return Removal(
        bool(existed or record.last_commit),
        bool(delete_branch and tip),
        record.saved_ref,
        saved.folder_of(index, record),
    )


def _commit_all(record: WorktreeRecord, parents: list[str], staged: bool) -> str:
    root, path = record.repo_path, record.worktree_path
    tree = snapshot.working_tree(path, None, repository.head(path), flagged_too=True).tree
    if staged:
        parents = [*parents, worktree.commit_tree(root, line(git(path, "write-tree")), parents, "What was staged")]
    return worktree.commit_tree(root, tree, parents, f"Saved from the worktree {record.name}")


def only_there(record: WorktreeRecord) -> str | None:
    """What the worktree holds that is not in its base, has not been applied, and cannot be installed again."""
    path, unapplied = record.worktree_path, "changes that have not been applied"
    if not os.path.exists(path):
        return None if worktree.tip(record.repo_path, record.branch) in (None, record.base_commit) else unapplied
    with lifecycle.contents(record) as (_, before, taken):
        if taken.omitted or taken.tree not in (before, record.applied_tree):
            return unapplied
    if worktree.has_work_only_staged(path):
        return "staged changes that its files lack"
    # An agent's output may lie in files that git ignores, and those are never applied.
    return next((f"{one_line(name, 80)}, which git ignores" for name in ignored.not_in(path, record.repo_path)), None)


def _uncommitted(record: WorktreeRecord) -> tuple[bool, bool]:
    """Whether the worktree has uncommitted work, and whether all that it holds has been applied."""
    with lifecycle.contents(record) as (store, before, taken):
        moved = (new.path for _, new in store.differences(before, taken.tree) if new.mode == repository.GITLINK)
        own = (path for path in moved if not repository.is_published(os.path.join(record.worktree_path, path)))
        for path, why in {**dict.fromkeys(own, "a commit that only this submodule has"), **taken.omitted}.items():
            raise TrinityError(f"{one_line(path)} in {record.name} cannot be saved: {why}. Move it out first.")
        committed = store.tree_of(repository.head(record.worktree_path))
        return freeze.without_our_files(store, committed, taken.tree) != committed, taken.tree == record.applied_tree
