"""Creating, inspecting and removing worktrees."""

from __future__ import annotations

import hashlib
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from trinity import paths, trust
from trinity.agents import claims, known
from trinity.bus.store import Bus
from trinity.errors import TrinityError
from trinity.flows import ignored
from trinity.flows.panel import freeze
from trinity.flows.worktrees.records import Index, Record, safe
from trinity.git import nested, repository, snapshot, worktree
from trinity.git.run import git, line, names
from trinity.git.store import Store
from trinity.model import now
from trinity.records import NamedTuple
from trinity.text import one_line


class Diff(NamedTuple):
    base: str
    stat: str
    status: str
    untracked_files: list[str]
    ignored_files: list[str]  # that the checkout lacks. They are not in the patch
    patch: str | None


class Removal(NamedTuple):
    removed: bool
    branch_deleted: bool
    saved_ref: str | None  # where work went that would have been lost
    saved_folder: str | None = None  # the same, for files that git ignores


def checkout_of(folder: str) -> str:
    root = repository.top(os.path.realpath(paths.absolute(folder))) if os.path.isdir(paths.absolute(folder)) else None
    if root is None:
        raise TrinityError(f"{folder} is not in a git repository, and a worktree needs one. Run `git init` there.")
    return root


def create(index: Index, root: str, prompt: str, agent: str, task_id: str, base: str = "HEAD") -> Record:
    task_id, agent = safe(task_id), safe(agent)
    digest = hashlib.sha1(os.fsencode(root), usedforsecurity=False).hexdigest()[:8]
    path = os.path.join(index.root, f"{safe(os.path.basename(root))}-{digest}", f"{task_id}-{agent}")
    if os.path.lexists(path) or os.path.exists(index.file(f"{task_id}-{agent}")):
        raise TrinityError(f"The worktree {task_id}-{agent} already exists. Clean it up, or give another --task-id.")
    commit = _first_commit(root) if base == "HEAD" and not repository.head(root) else repository.commit(root, base)
    dirty = bool(worktree.status(root))
    record = Record(task_id, agent, prompt, root, path, f"trinity/{task_id}/{agent}", base, commit, now(), dirty)
    for folder in (paths.state_dir(), index.root):
        paths.private_dir(folder)
    worktree.add(root, path, record.branch, commit)
    try:
        index.save(record)
        _extend_trust(root, path)
    except BaseException:
        discard(index, record)
        raise
    return record


def _first_commit(root: str) -> str:
    """A repository without commits has only its files to start from."""
    tree = snapshot.working_tree(root, None, None, freeze.omission(root, paths.database())).tree
    return worktree.commit_tree(root, tree, [], "The files before the first commit")


def _extend_trust(root: str, path: str) -> None:
    """What the user trusts in the checkout is trusted in its worktree, as long as it is the same."""
    found = [claim for cli in map(known.load, known.NAMES) for claim in claims.of_cli(path, cli)]
    originals = [claim._replace(file=os.path.join(root, os.path.relpath(claim.file, path))) for claim in found]
    doubted = trust.untrusted(originals)
    if same := [claim for claim, original in zip(found, originals) if original not in doubted]:
        trust.record(same)


def discard(index: Index, record: Record) -> None:
    """Undo `create`, before any work has been done there."""
    worktree.remove(record.repo_path, record.worktree_path, record.branch)
    with suppress(FileNotFoundError):
        os.unlink(index.file(record.name))


@contextmanager
def contents(record: Record, base: str | None = None) -> Iterator[tuple[Store, str, snapshot.Snapshot]]:
    """The tree of the worktree's base, and all that it holds now: committed or not, tracked or not."""
    path = record.worktree_path
    if not os.path.exists(os.path.join(path, ".git")):
        raise TrinityError(f"The worktree {path} is gone. Run `trinity worktree cleanup {record.name}`.")
    commit = repository.commit(path, base) if base else record.base_commit
    with Store.temporary(path) as store:
        before = store.tree_of(commit)
        taken = snapshot.working_tree(path, store, commit, lambda each: "" if freeze.is_noise(each) else None, True)
        omitted = {
            name: why for name, why in taken.omitted.items() if why and _holds_work(os.path.join(path, name), why)
        }
        yield store, before, snapshot.Snapshot(freeze.without_our_files(store, before, taken.tree), omitted)


def _holds_work(folder: str, why: str) -> bool:
    return why != snapshot.SUBMODULE or not all(map(freeze.is_noise, nested.uncommitted(folder)))


def diff(record: Record, base: str | None = None, stat_only: bool = False) -> Diff:
    with contents(record, base) as (store, before, taken), tempfile.TemporaryFile() as patch:
        if not stat_only:
            store.write_patch(before, taken.tree, patch, binary=True)
            patch.seek(0)
        return Diff(
            base or record.base_commit,
            store.stat(before, taken.tree),
            worktree.status(record.worktree_path),
            names(git(record.worktree_path, "ls-files", "-z", "--others", "--exclude-standard")),
            ignored.only_in(record.worktree_path, record.repo_path),
            None if stat_only else patch.read().decode(errors="surrogateescape"),
        )


def check_idle(bus: Bus, record: Record) -> None:
    unfinished = (*bus.tasks.supervised(), *bus.tasks.unclaimed(1, f"{record.worktree_path}/"))
    busy = [task.id for task in unfinished if paths.within(task.cwd, record.worktree_path)]
    if bus.tasks.exists(record.task_id) and not bus.flows.finished(bus.tasks.peek(record.task_id).flow_id or ""):
        busy.append(record.task_id)
    if busy:
        raise TrinityError(f"Task {busy[-1]} is still at work in {record.name}. Wait for it, or cancel it.")


def cleanup(
    index: Index, record: Record, force: bool = False, delete_branch: bool = False, dry_run: bool = False
) -> Removal:
    """A `dry_run` makes the same refusals, and does nothing."""
    root, path = record.repo_path, record.worktree_path
    if not os.path.lexists(os.path.join(root, ".git")):
        if not force:
            raise TrinityError(f"The repository {root} is gone. --force forgets the worktree, and keeps {path}.")
        if not dry_run:
            os.unlink(index.file(record.name))
        return Removal(False, False, None)
    existed, tip = os.path.exists(path), worktree.tip(root, record.branch)
    if existed and os.path.lexists(os.path.join(path, ".git")) and os.path.exists(repository.path_of(path, "locked")):
        raise TrinityError(f"{record.name} is locked. Run `git worktree unlock {path}` first.")
    head = repository.head(path) if existed else None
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
    saved = None
    if dirty or unmerged:
        last = unmerged[0] if unmerged else ""
        if existed:
            tree = snapshot.working_tree(path, None, head, flagged_too=True).tree
            parents = [*filter(None, (head, tip))]
            if staged:
                parents.append(worktree.commit_tree(root, line(git(path, "write-tree")), parents, "What was staged"))
            last = worktree.commit_tree(root, tree, parents, f"Saved from the worktree {record.name}")
        saved = worktree.keep(root, record.name, last)
    folder = _save_ignored(index, record) if existed else None
    worktree.remove(root, path, record.branch if delete_branch and tip else None)
    os.unlink(index.file(record.name))
    return Removal(existed, bool(delete_branch and tip), saved, folder)


def _save_ignored(index: Index, record: Record) -> str | None:
    """Moved, and not committed: they may be large, or secret."""
    entries = ignored.only_in(record.worktree_path, record.repo_path)
    if not entries:
        return None
    folder = tempfile.mkdtemp(prefix=f"{record.name}-", dir=paths.private_dir(os.path.join(index.root, "_saved")))
    for entry in (each.rstrip("/") for each in entries):
        paths.private_dir(os.path.dirname(os.path.join(folder, entry)))
        shutil.move(os.path.join(record.worktree_path, entry), os.path.join(folder, entry))
    return folder


def only_there(record: Record) -> str | None:
    """What the worktree holds that is not in its base, has not been applied, and cannot be installed again."""
    path, unapplied = record.worktree_path, "changes that have not been applied"
    if not os.path.exists(path):
        return None if worktree.tip(record.repo_path, record.branch) in (None, record.base_commit) else unapplied
    with contents(record) as (_, before, taken):
        if taken.omitted or taken.tree not in (before, record.applied_tree):
            return unapplied
    if worktree.has_work_only_staged(path):
        return "staged changes that its files lack"
    # An agent's output may lie in files that git ignores, and those are never applied.
    return next((f"{one_line(name, 80)}, which git ignores" for name in ignored.not_installed(path)), None)


def _uncommitted(record: Record) -> tuple[bool, bool]:
    """Whether the worktree has uncommitted work, and whether all that it holds has been applied."""
    with contents(record) as (store, before, taken):
        moved = (new.path for _, new in store.differences(before, taken.tree) if new.mode == nested.GITLINK)
        own = (path for path in moved if not nested.is_published(os.path.join(record.worktree_path, path)))
        for path, why in {**dict.fromkeys(own, "a commit that only this submodule has"), **taken.omitted}.items():
            raise TrinityError(f"{one_line(path)} in {record.name} cannot be saved: {why}. Move it out first.")
        committed = store.tree_of(repository.head(record.worktree_path))
        return freeze.without_our_files(store, committed, taken.tree) != committed, taken.tree == record.applied_tree
