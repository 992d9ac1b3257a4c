"""Repositories that read another's objects and write nothing to it: scratch copies, and a worktree's submodules."""

from __future__ import annotations

import os
import re
import shutil
from collections.abc import Iterable, Sequence
from contextlib import suppress

from trinity import files
from trinity.git import repository, worktree
from trinity.git.run import IDENTITY, GitError, git, line, names
from trinity.patterns import lazy

# What decides how files are checked out and which are ignored, and what build tools ask for.
_SETTINGS = lazy(
    r"core\.(autocrlf|eol|symlinks|attributesfile|excludesfile)|(filter|lfs|user)\..*|remote\..*\.(url|fetch)"
)


class Borrower:
    """The repository in `git_dir`, whose files are in `folder`."""

    def __init__(self, folder: str, git_dir: str) -> None:
        self.folder, self.git_dir = folder, git_dir

    def git(self, *args: str, stdin: bytes = b"") -> bytes:
        env = {**IDENTITY, "GIT_DIR": self.git_dir, "GIT_WORK_TREE": self.folder}
        return git(self.folder, *args, stdin=stdin, env=env)

    def borrow(self, lenders: Sequence[str]) -> None:
        """Make the repository if it is not there, and have it read the objects of these git folders."""
        os.makedirs(self.folder, exist_ok=True)
        if not os.path.exists(os.path.join(self.git_dir, "HEAD")):
            hashing = line(git(lenders[0], "rev-parse", "--show-object-format", env={"GIT_DIR": lenders[0]}))
            os.makedirs(os.path.join(self.git_dir, "info"), exist_ok=True)
            options = ("--quiet", "--bare", "--template=", f"--object-format={hashing}")
            git(self.git_dir, "init", *options, env={"GIT_DEFAULT_REF_FORMAT": "files"})
            git(self.git_dir, "config", "--file", "config", "core.bare", "false")
        with open(os.path.join(self.git_dir, "objects/info/alternates"), "wb") as file:
            file.writelines(os.fsencode(f"{each}/objects\n") for each in lenders)

    def imitate(self, root: str) -> None:
        """Take over the refs of the checkout `root`, and its way of checking files out."""
        lender = _common_folder(root)
        for name in ("shallow", "info/attributes", "info/exclude"):
            with suppress(FileNotFoundError):
                shutil.copyfile(os.path.join(lender, name), os.path.join(self.git_dir, name))
        for row in names(git(root, "config", "-z", "--local", "--includes", "--list")):
            key, has_value, value = row.partition("\n")
            if _SETTINGS.fullmatch(key):
                self.git("config", "--", key, value if has_value else "true")
        kinds = ("refs/heads", "refs/tags", "refs/remotes")
        refs = git(root, "for-each-ref", "--format=%(objectname) %(refname)", *kinds)
        with open(os.path.join(self.git_dir, "packed-refs"), "wb") as file:  # far quicker than a file for each
            file.write(refs)
        worktree.share_keys(root, self.git_dir)

    def check_out(self, tree: str, head: str | None, keep: Iterable[str] = ()) -> None:
        """Leave only the files of `tree`, and the paths in `keep`. A file that is right already is not written."""
        if head:
            self.git("update-ref", "--no-deref", "HEAD", head)
        if os.path.exists(index := os.path.join(self.git_dir, "index")):
            changed = names(self.git("diff-index", "-z", "--cached", "--name-only", tree))
            if any(os.path.basename(name) == ".gitattributes" for name in changed):
                os.unlink(index)  # the same blob may now be checked out in another way
        self.git("read-tree", "--reset", "-u", "--no-recurse-submodules", tree)
        patterns = (re.sub(r"([^\w/])", r"\\\1", name.rstrip("/")) for name in keep)
        self.git("clean", "-ffdxq", *(f"--exclude=/{pattern}" for pattern in patterns))

    def with_submodules(self, root: str) -> list[str]:
        """Check out each submodule whose commit `root` has, at any depth. Returns the path of every file."""
        found = []
        for path, mode, commit in self._index():
            found.append(path)
            if mode == repository.GITLINK and _has(origin := os.path.join(root, path), commit):
                inner = self._submodule(path, origin)
                inner.imitate(origin)
                try:
                    inner.check_out(commit, commit)
                except GitError:  # a partial clone may have the commit and lack its files
                    files.delete(inner.folder)
                    os.mkdir(inner.folder)
                    continue
                inner._link()  # last, since git overlooks a submodule's files until then
                found += (f"{path}/{name}" for name in inner.with_submodules(origin))
        return found

    def relink_submodules(self, root: str) -> None:
        """Join the submodules to the project in its new place, and leave their files as they are."""
        for path, mode, commit in self._index():
            origin, link = os.path.join(root, path), os.path.join(self.folder, path, ".git")
            if mode != repository.GITLINK or not os.path.isfile(link):
                continue
            if not _has(origin, commit):
                files.delete(link)  # git refuses to read a checkout with a link that leads nowhere
                continue
            inner = self._submodule(path, origin)
            inner._link()
            if not repository.head(inner.folder):
                inner.imitate(origin)
                inner.git("update-ref", "--no-deref", "HEAD", commit)
                inner.git("read-tree", commit)
            inner.relink_submodules(origin)

    def files(self) -> list[str]:
        return [path for path, _, _ in self._index()]

    def _index(self) -> list[tuple[str, str, str]]:
        rows = (row.split("\t", 1) for row in names(self.git("ls-files", "-z", "--stage")))
        return [(path, facts[:6], facts.split()[1]) for facts, path in rows]

    def _submodule(self, path: str, origin: str) -> Borrower:
        inner = Borrower(os.path.join(self.folder, path), os.path.join(self.git_dir, "modules", path))
        inner.borrow([_common_folder(origin)])
        return inner

    def _link(self) -> None:
        files.delete(link := os.path.join(self.folder, ".git"))
        with open(link, "wb") as file:
            file.write(os.fsencode(f"gitdir: {self.git_dir}\n"))


def of_worktree(folder: str) -> Borrower:
    return Borrower(folder, line(git(folder, "rev-parse", "--absolute-git-dir")))


def _common_folder(root: str) -> str:
    return os.path.realpath(os.path.dirname(repository.path_of(root, "objects")))


def _has(submodule: str, commit: str) -> bool:
    with suppress(GitError):
        return os.path.lexists(os.path.join(submodule, ".git")) and bool(repository.find(submodule, commit))
    return False
