"""Adding, relinking and removing linked worktrees.

Files are written and deleted in a folder beside the worktree, so that its own path holds all of it or nothing.
"""

from __future__ import annotations

import fcntl
import os
import time
from contextlib import AbstractContextManager, suppress

from trinity import files, temporary
from trinity.config import jsonfile
from trinity.config.project import named_in
from trinity.git import repository
from trinity.git.run import IDENTITY, GitError, git, line, names
from trinity.git.status import STREAMING
from trinity.patterns import lazy

# What git itself, or Git LFS, keeps in a git folder.
_GITS_OWN = lazy(
    r"[A-Z_]+|config.*|index.*|sharedindex.*|.*\.(lock|pid|log)|(rebase|fsmonitor)-.*|objects|refs|reftable|packed-refs"
    r"|logs|hooks|info|worktrees|modules|branches|remotes|description|shallow|rr-cache|sequencer|commondir|gitdir"
    r"|locked|lost-found|lfs"
)
_ON_EVERY_CORE = ("-c", "checkout.workers=0")  # git starts workers only for 100 files or more
_LARGE_INDEX_BYTES = 400_000  # about 5,000 files


class BranchExistsError(GitError):
    """The branch for a new worktree was there before."""


def _locked(root: str) -> AbstractContextManager[None]:
    """git's list of worktrees is not safe to change from two processes at once."""
    return jsonfile.flocked(repository.path_of(root, "objects"), fcntl.LOCK_EX)


def _aside(path: str) -> str:
    return f"{path}~"


def add(root: str, path: str, branch: str, commit: str) -> None:
    with _locked(root):
        if tip(root, branch):
            raise BranchExistsError(f"The branch {branch} already exists. Delete it, or give another --task-id.")
        try:
            # From a commit, never a remote's branch, so that git has no tracking to write into its config.
            options = ("--quiet", "--no-checkout", "--no-track", "-b", branch)
            git(root, "worktree", "add", *options, "--", _aside(path), commit, env=IDENTITY)
            share_keys(root, _aside(path))
            git(_aside(path), *_ON_EVERY_CORE, "reset", "--quiet", "--hard", "--no-recurse-submodules", env=IDENTITY)
            git(root, "worktree", "move", "--", _aside(path), path)
        except BaseException:
            with suppress(GitError, OSError):
                _forget(root, path, branch)
            files.delete(_aside(path))
            raise


def settle(path: str) -> None:
    """Spare every later look at a large worktree from reading its files. Nothing may have written to them since `add`.

    git reads again each file from the second in which its index was written, since an edit in that second would not
    show in the file's time. So the index is given the next second, once that has come.
    """
    index = repository.path_of(path, "index")
    with suppress(OSError):
        if (written := os.stat(index)).st_size >= _LARGE_INDEX_BYTES:
            time.sleep(min(1, max(0, int(written.st_mtime) + 1.02 - time.time())))
            os.utime(index)


def remove(root: str, path: str, branch: str | None) -> None:
    """Whatever is in it. The caller has made sure that nothing is lost. If it is interrupted, it can be run again."""
    if os.path.lexists(path):
        if not is_linked(root, path):
            raise GitError(f"{path} is not a worktree of {root}, so it stays.")
        files.delete(_aside(path))
        os.rename(path, _aside(path))
    with _locked(root):
        _forget(root, path, branch)
    files.delete(_aside(path))  # which may take long, so no other work waits for it
    if os.path.lexists(_aside(path)):
        raise GitError(f"Some files in {_aside(path)} cannot be deleted. Delete them, then clean up again.")


def _forget(root: str, path: str, branch: str | None) -> None:
    # Not `git worktree prune`, which would also forget the user's own worktrees on a disk that is not mounted.
    for each in (path, _aside(path)):
        if folder := git_folder(root, each):
            files.delete(folder)
    if branch and tip(root, branch):
        git(root, "branch", "-D", "--", branch)


def git_folder(root: str, path: str) -> str | None:
    """Where the repository of `root` keeps the HEAD and the index of its worktree at `path`."""
    if not os.path.lexists(os.path.join(root, ".git")):
        return None
    wanted = os.path.join(os.path.realpath(path), ".git")
    listed = files.children(repository.path_of(root, "worktrees"))
    return next((os.path.realpath(each) for each in listed if named_in(os.path.join(each, "gitdir")) == wanted), None)


def is_linked(root: str, path: str) -> bool:
    """Whether the repository and the worktree each name the other."""
    folder = git_folder(root, path)
    return folder is not None and named_in(os.path.join(path, ".git"), "gitdir: ") == folder


def link(root: str, path: str, branch: str, commit: str) -> None:
    """Make the files at `path` a worktree of `root`, as they are. A missing `branch` is made at `commit`."""
    if os.path.isdir(os.path.join(path, ".git")):
        raise GitError(f"{path} has become a repository of its own. Move its .git folder away first.")
    with _locked(root):
        folder = git_folder(root, path)
        if folder is None:
            _forget(root, path, None)
            files.delete(aside := _aside(path))
            if not tip(root, branch):
                git(root, "branch", "--no-track", "--", branch, commit, env=IDENTITY)
            git(root, "worktree", "add", "--quiet", "--no-checkout", "--", aside, branch, env=IDENTITY)
            git(aside, "reset", "--quiet", env=IDENTITY)
            folder = line(git(aside, "rev-parse", "--absolute-git-dir"))
            _write(os.path.join(folder, "gitdir"), os.path.join(path, ".git"))
            files.delete(aside)
        _write(os.path.join(path, ".git"), f"gitdir: {folder}")


def _write(file: str, text: str) -> None:
    files.delete(file)  # it may be a symlink
    with open(file, "wb") as opened:
        opened.write(os.fsencode(f"{text}\n"))


def restore(root: str, path: str, branch: str, commit: str, files: str) -> None:
    """Bring back a worktree that `remove` has begun on, with the files of the commit `files`."""
    remove(root, path, None)
    os.makedirs(aside := _aside(path))
    with temporary.folder() as scratch:
        env = {"GIT_INDEX_FILE": os.path.join(scratch, "index"), "GIT_WORK_TREE": aside}
        git(root, "read-tree", "--reset", "-u", files, env=env)
    os.rename(aside, path)
    link(root, path, branch, commit)


def tip(root: str, branch: str) -> str | None:
    try:
        return repository.commit(root, f"refs/heads/{branch}")
    except GitError:
        return None


def is_elsewhere(root: str, commit: str, branch: str | None = None) -> bool:
    """Whether a ref other than `branch` holds `commit`."""
    holders = git(root, "for-each-ref", "--format=%(refname)", "--contains", commit).decode(errors="replace").split()
    return any(name != f"refs/heads/{branch}" for name in holders)


def is_on_users_branch(root: str, commit: str) -> bool:
    """Whether a local branch that Trinity did not make holds `commit`."""
    holders = git(root, "for-each-ref", "--format=%(refname)", "--contains", commit, "refs/heads").split()
    return any(not name.startswith(b"refs/heads/trinity/") for name in holders)


def commit_tree(root: str, tree: str, parents: list[str], message: str) -> str:
    options = (word for parent in dict.fromkeys(parents) for word in ("-p", parent))
    return line(git(root, "commit-tree", *options, "-m", message, tree, env=IDENTITY))


def keep(root: str, name: str, commit: str) -> str:
    """Give `commit` a ref, so that git never collects it."""
    ref = f"refs/trinity/saved/{name}-{commit[:8]}"
    git(root, "update-ref", ref, commit, env=IDENTITY)
    return ref


def status(path: str) -> str:
    rows = git(path, "status", "--porcelain", "--untracked-files=normal", env=STREAMING)
    return rows.decode(errors="replace").rstrip()


def has_work_only_staged(path: str) -> bool:
    """Whether the index has a version of some file that neither HEAD nor the working tree has."""
    return any(row[0] in "MARC" and row[1] in "MD" for row in status(path).splitlines())


def share_keys(root: str, worktree: str) -> None:
    """A filter such as git-crypt looks for its key in the git folder, and a worktree has one of its own."""
    if not any(key.startswith("filter.") for key in names(git(root, "config", "-z", "--list", "--name-only"))):
        return
    ours, theirs = (os.path.dirname(repository.path_of(each, "HEAD")) for each in (root, worktree))
    for name in os.listdir(ours):
        if not _GITS_OWN.fullmatch(name) and not os.path.lexists(os.path.join(theirs, name)):
            os.symlink(os.path.join(ours, name), os.path.join(theirs, name))
