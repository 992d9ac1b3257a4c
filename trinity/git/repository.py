"""Asking a repository about its folders and commits."""

from __future__ import annotations

import os

from trinity.config import paths, project
from trinity.git.run import GitError, git, line, names
from trinity.text import one_line

GITLINK = "160000"  # the mode of a submodule in a tree


def top(folder: str) -> str | None:
    """The top of the checkout that `folder` lies in. A repository of dotfiles does not claim all of home."""
    found = project.find(folder)
    home = os.path.realpath(paths.home())
    if not found.git_dir or (found.folder.startswith(home + os.sep) and not found.top.startswith(home + os.sep)):
        return None
    # git is asked too, since it may refuse the repository, or have its files elsewhere by `core.worktree`.
    return os.path.realpath(line(git(folder, "rev-parse", "--show-toplevel")))


def path_of(root: str, name: str) -> str:
    """Where one of git's own files is, such as `index`. In a linked worktree that is not `.git`."""
    own = os.path.join(root, ".git")
    if os.path.isfile(os.path.join(own, "HEAD")) and not os.path.lexists(os.path.join(own, "commondir")):
        return os.path.join(own, name)
    return os.path.join(root, line(git(root, "rev-parse", "--git-path", name)))


def index(root: str) -> str:
    """The index that is about to be committed. For `git commit -a`, git gives its hooks one of their own."""
    own, given = path_of(root, "index"), os.environ.get("GIT_INDEX_FILE")
    if not given:
        return own
    given = os.path.join(root, given)
    folder = os.path.realpath(os.path.dirname(given))
    if os.path.exists(os.path.join(folder, "HEAD")):  # a git folder, which may be another repository's
        return given if folder == os.path.realpath(os.path.dirname(own)) else own
    return given if os.path.exists(given) and top(paths.start_dir()) == root else own


def find(root: str, ref: str) -> str | None:
    """The commit that `ref` names, if any. An error of git is raised, not taken for none."""
    try:
        return line(git(root, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{ref}^{{commit}}"))
    except GitError as error:
        if error.code == 1:
            return None
        raise


def commit(root: str, ref: str) -> str:
    if found := find(root, ref):
        return found
    raise GitError(f"{one_line(ref, 80)} names no commit in {root}. Check it, or fetch it first.")


def head(root: str) -> str | None:
    """None before the first commit."""
    return find(root, "HEAD")


def uncommitted(folder: str) -> list[str]:
    """The files that differ from its last commit."""
    rows = names(git(folder, "status", "-z", "--porcelain", "--no-renames", "--untracked-files=all"))
    return [row[3:] for row in rows]


def is_published(folder: str) -> bool:
    """Whether a remote has this submodule's commit. True if it is not checked out, as it then holds no work."""
    if not os.path.lexists(os.path.join(folder, ".git")):
        return True
    try:
        return bool(git(folder, "for-each-ref", "--count=1", "--contains", commit(folder, "HEAD"), "refs/remotes"))
    except GitError:
        return False
