"""Checkouts with uncommitted work, and runs in them that need no agent's process."""

import os
import stat
import subprocess
from contextlib import contextmanager
from types import SimpleNamespace

from trinity.changes import runs
from trinity.git.run import IDENTITY

from repos import commit, git, write

LINES = "".join(f"line {n}\n" for n in range(1, 13))


def with_uncommitted_work(folder):
    """Edited, staged, staged and edited again, deleted, new and ignored files."""
    names = ("edited.txt", "staged.txt", "both.txt", "deleted.txt", "clean.txt")
    commit(
        folder, {**{name: f"{name}\n{LINES}" for name in names}, ".gitignore": ".env\ndata/\n*.csv\nnode_modules/\n"}
    )
    write(folder, {"staged.txt": "all mine\n", "both.txt": "first draft\n"})
    git(folder, "add", "-A")
    write(folder, {"edited.txt": f"edited.txt\n{LINES}my line\n", "both.txt": "second draft\n"})
    write(folder, {"new/notes.txt": "my notes\n", ".env": "KEY=hunter2hunter2\n", "data/rows.txt": "1,2\n"})
    (folder / ".env").chmod(0o600)
    (folder / "deleted.txt").unlink()


def files_of(folder):
    """Every file's bytes and permissions, and every symlink's target, outside git's folder and Trinity's."""
    found = {}
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if name not in (".git", ".claude", ".trinity")]
        for path in (os.path.join(parent, name) for name in (*names, *folders) if name != ".git"):
            if os.path.islink(path):
                found[os.path.relpath(path, folder)] = os.readlink(path)
            elif os.path.isfile(path):
                with open(path, "rb") as file:
                    found[os.path.relpath(path, folder)] = file.read(), stat.S_IMODE(os.stat(path).st_mode)
    return found


def state_of(folder):
    return files_of(folder), git(folder, "ls-files", "--stage")


def shell(folder, script):
    env = {**IDENTITY, "HOME": "/nonexistent", "PATH": "/usr/bin:/bin:/usr/local/bin:/opt/homebrew/bin"}
    subprocess.run(["sh", "-ec", script], cwd=folder, env=env, check=True, capture_output=True)


@contextmanager
def run_in(user, root=None, **ending):
    """The block is the agent. Afterwards the run has its `changes`, `warnings` and `change`."""
    run = SimpleNamespace(id=os.urandom(6).hex())
    run.folder = str(user.state / "runs" / run.id)
    os.makedirs(run.folder)
    runs.begin(str(root or user.project), run.folder, [str(user.state)], lambda _: True)
    yield run
    changes, warnings = runs.end(run.folder, [str(user.state)], **ending)
    run.changes, run.warnings, run.change = dict(changes), " ".join(warnings), runs.change_of([run.folder])
