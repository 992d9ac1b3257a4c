"""The project that holds a folder: its git repository, or the folder alone if it is in none.

Every command needs this, so it is read from git's own files (see gitrepository-layout), and git is not started.
"""

from __future__ import annotations

import os

from trinity.hints import NamedTuple


class Project(NamedTuple):
    folder: str  # the one that was asked about, without symlinks
    top: str  # of the checkout that holds it
    git_dir: str | None = None  # the one that all of the repository's checkouts share

    @property
    def identity(self) -> str:
        """The same from every folder of every checkout."""
        return self.git_dir or self.top

    @property
    def main(self) -> str:
        """The top of the main checkout. Where git does not record one, as in a bare repository, it is this one."""
        parent, name = os.path.split(self.git_dir or "")
        return parent if name == ".git" else self.top

    @property
    def index_file(self) -> str:
        """The file in which git lists what this checkout tracks."""
        entry = os.path.join(self.top, ".git")
        return os.path.join(named_in(entry, "gitdir: ") or entry, "index")

    @property
    def folders(self) -> list[str]:
        """Where its settings may be, the nearest last: from the top down, in the main checkout and then in this one."""
        steps = os.path.relpath(self.folder, self.top).split(os.sep) if self.folder != self.top else []
        tops = dict.fromkeys((self.main, self.top))
        return list(dict.fromkeys(os.path.join(top, *steps[:n]) for top in tops for n in range(len(steps) + 1)))

    def in_every_checkout(self, folder: str) -> list[str]:
        """One of `folders`, as each of the repository's checkouts has it, this one first."""
        listed = os.path.join(self.git_dir or "", "worktrees")
        names = sorted(os.listdir(listed)) if self.git_dir and os.path.isdir(listed) else []
        linked = [os.path.dirname(entry) for name in names if (entry := named_in(os.path.join(listed, name, "gitdir")))]
        below = os.path.relpath(self.in_this_checkout(folder), self.top)
        return [os.path.normpath(os.path.join(top, below)) for top in dict.fromkeys((self.top, self.main, *linked))]

    def in_this_checkout(self, folder: str) -> str:
        """One of `folders`, as this checkout has it."""
        inside = os.path.commonpath((folder, self.top)) == self.top
        return folder if inside else os.path.normpath(os.path.join(self.top, os.path.relpath(folder, self.main)))


def find(folder: str) -> Project:
    top = folder = os.path.realpath(folder)
    while not (git_dir := _git_dir(top)):
        if top == os.path.dirname(top):
            return Project(folder, folder)
        top = os.path.dirname(top)
    return Project(folder, top, git_dir)


def _git_dir(top: str) -> str | None:
    entry = os.path.join(top, ".git")
    if not os.path.exists(entry):
        return None
    own = named_in(entry, "gitdir: ") or entry
    if not os.path.lexists(os.path.join(own, "HEAD")):
        return None
    # Any archive can hold a `.git` file that names a trusted repository. Git links back only to a true worktree.
    if named_in(os.path.join(own, "gitdir")) == entry and os.path.basename(os.path.dirname(own)) == "worktrees":
        return os.path.dirname(os.path.dirname(own))
    return entry


def named_in(path: str, prefix: str = "") -> str | None:
    """The path that one of git's one-line files holds."""
    if not os.path.isfile(path):
        return None
    try:
        with open(path, "rb") as file:
            text = os.fsdecode(file.read(8192)).rstrip("\r\n")
    except OSError:
        return None
    if not text.startswith(prefix) or "\0" in text:
        return None
    return os.path.realpath(os.path.join(os.path.dirname(path), text.removeprefix(prefix)))
