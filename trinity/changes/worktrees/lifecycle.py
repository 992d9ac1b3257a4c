"""Creating worktrees, and reading what they hold."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager

from trinity.bus.store import Bus
from trinity.changes import freeze, kinds
from trinity.changes.worktrees import dependencies, start
from trinity.changes.worktrees.records import WorktreeIndex, WorktreeRecord, safe
from trinity.config import paths
from trinity.errors import TrinityError
from trinity.git import repository, snapshot, worktree
from trinity.git.store import Store
from trinity.model import now


def checkout_of(folder: str) -> str:
    root = repository.top(os.path.realpath(paths.absolute(folder))) if os.path.isdir(paths.absolute(folder)) else None
    if root is None:
        raise TrinityError(f"{folder} is not in a git repository, and a worktree needs one. Run `git init` there.")
    return root


def create(
    index: WorktreeIndex,
    root: str,
    prompt: str,
    agent: str,
    task_id: str,
    base: str = "HEAD",
    folder: str | None = None,
) -> WorktreeRecord:
    task_id, agent = safe(task_id), safe(agent)
    digest = hashlib.sha1(os.fsencode(root), usedforsecurity=False).hexdigest()[:8]
    path = os.path.join(index.root, f"{safe(os.path.basename(root))}-{digest}", f"{task_id}-{agent}")
    commit = _first_commit(root) if base == "HEAD" and not repository.head(root) else repository.commit(root, base)
    dirty = bool(worktree.status(root))
    record = WorktreeRecord(
        task_id, agent, prompt, root, path, f"trinity/{task_id}/{agent}", base, commit, now(), dirty, folder=folder
    )
    for level in (paths.state_dir(), index.root):
        paths.private_dir(level)
    index.add(record)  # first, so that whatever a kill leaves can be found
    try:
        worktree.add(root, path, record.branch, commit)
    except BaseException as error:
        # If the new branch could not be deleted, as on a full disk, the record lets `prune` find it.
        if isinstance(error, worktree.BranchExistsError) or not worktree.tip(root, record.branch):
            index.remove(record)
        raise
    try:
        dependencies.provide(root, path)
        worktree.settle(path)
    except BaseException:
        discard(index, record)
        raise
    return record


def _first_commit(root: str) -> str:
    """A repository without commits has only its files to start from."""
    tree = snapshot.working_tree(root, None, None, freeze.omission(root, paths.database())).tree
    return worktree.commit_tree(root, tree, [], "The files before the first commit")


def discard(index: WorktreeIndex, record: WorktreeRecord) -> None:
    """Undo `create`, before any work has been done there."""
    worktree.remove(record.repo_path, record.worktree_path, record.branch)
    index.remove(record)


@contextmanager
def contents(record: WorktreeRecord, base: str | None = None) -> Iterator[tuple[Store, str, snapshot.Snapshot]]:
    """The tree of the worktree's base, and all that it holds now: committed or not, tracked or not."""
    path = record.worktree_path
    check_there(record)
    commit = repository.commit(path, base) if base else record.base_commit
    with Store.temporary(path) as store:
        before = store.tree_of(commit)
        taken = snapshot.working_tree(path, store, commit, lambda each: "" if kinds.is_noise(each) else None, True)
        omitted = {
            name: why for name, why in taken.omitted.items() if why and _holds_work(os.path.join(path, name), why)
        }
        tree = freeze.without_our_files(store, before, taken.tree)
        if record.folder and (set_up := start.load(path).set_up):
            tree = store.amended(
                tree, (old for old, new in store.differences(before, tree) if (new.path, new.blob) in set_up)
            )
        yield store, before, snapshot.Snapshot(tree, omitted)


def check_there(record: WorktreeRecord) -> None:
    path = record.worktree_path
    if not os.path.exists(path):
        raise TrinityError(f"The worktree {path} is gone. Run `trinity worktree cleanup {record.name}`.")
    if not worktree.is_linked(record.repo_path, path):
        raise TrinityError(unlinked(record))


def unlinked(record: WorktreeRecord) -> str:
    return (
        f"The repository of {record.name} is gone from {record.repo_path}. Run `trinity worktree diff {record.name}` "
        f"in the project's new folder, or in a clone that has the commit {record.base_commit[:12]}."
    )


def _holds_work(folder: str, why: str) -> bool:
    return why != snapshot.SUBMODULE or not all(map(kinds.is_noise, repository.uncommitted(folder)))


def check_idle(bus: Bus, record: WorktreeRecord) -> None:
    unfinished = (*bus.tasks.supervised(), *bus.tasks.unclaimed(1, f"{record.worktree_path}/"))
    check_no_gate(bus, record)
    if busy := [task.id for task in unfinished if paths.within(task.cwd, record.worktree_path)]:
        raise _busy(busy[-1], record)


def check_no_gate(bus: Bus, record: WorktreeRecord) -> None:
    task_id = record.primary_id
    if bus.tasks.exists(task_id) and not bus.flows.finished(bus.tasks.peek(task_id).step.flow_id or ""):
        raise _busy(task_id, record)


def _busy(task_id: str, record: WorktreeRecord) -> TrinityError:
    return TrinityError(f"Task {task_id} is still at work in {record.name}. Wait for it, or cancel it.")
