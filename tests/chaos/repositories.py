"""A job's repository, the user's uncommitted work in it, and what is found there later."""

import os
from typing import NamedTuple

from repos import commit, git, write

BODY = "".join(f"x{n} = {n}\n" for n in range(12))
MY_APP = f"# my uncommitted line\n{BODY}".encode()
STAGED = "my staged version"
MINE = {
    "mine.txt": b"my untracked \xc3\xa9\r\n",
    ".env": b"MINE=ignored\n",
    "staged.txt": b"my version after staging\n",
}


class Checkout(NamedTuple):
    files: dict  # bytes by name
    staged: str  # what the index has of staged.txt
    commits: list  # for each on main, oldest first: the lines of its work files, and of anything that is the user's


def make_template(folder, more_files=0):
    """Authors append to app.py, so every merge meets an edit of the user's in the same file."""
    write(folder, {f"lib/{n}.py": "" for n in range(more_files)})
    commit(folder, {"app.py": BODY, "staged.txt": "committed\n", ".gitignore": ".env\n"})
    for sample in (folder / ".git/hooks").glob("*"):
        sample.unlink()
    write(folder, {"staged.txt": STAGED})
    git(folder, "add", "staged.txt")
    write(folder, {**MINE, "app.py": MY_APP})


def files(folder):
    return {each.name: each.read_bytes() for each in folder.iterdir() if each.is_file()}


def look(folder):
    commits = {each: [] for each in git(folder, "rev-list", "--reverse", "main").split()}
    for line in git(folder, "grep", "-a", "-e", "^job-", "-e", "my ", "-e", "MINE", "-e", "^x0", *commits).splitlines():
        name, path, text = line.split(":", 2)
        if not text.startswith("x0"):  # it is only there so that git finds something
            commits[name].append((path, text))
    staged = git(folder, "ls-files", "staged.txt") and git(folder, "show", ":staged.txt")
    return Checkout(files(folder), staged, list(commits.values()))


def discard_work(folder):
    for each in folder.glob("*"):
        if each.suffix == ".work" or each.name in ("draft", "same.txt"):
            each.unlink()
    write(folder, {"app.py": MY_APP})


def traces(folder):
    """Trinity's worktrees, branches, locks and temporary files in a repository."""
    yield from (f"{folder.name}: {each}" for each in git(folder, "branch", "--list", "trinity/*").splitlines())
    yield from map(str, (folder / ".git/worktrees").glob("*"))
    for parent, folders, names in os.walk(folder):
        folders[:] = [each for each in folders if each not in (".trinity", ".claude", "objects", "refs", "logs")]
        yield from (
            os.path.join(parent, each) for each in names + folders if each.endswith(".lock") or "trinity" in each
        )
