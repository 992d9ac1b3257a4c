"""What a checkpoint costs, in large repositories with a small change."""

import os
import subprocess
import sys
import time
from functools import partial
from unittest import mock

from measure import compare, medians, report, seconds

from trinity.changes import runs

from repos import commit, git, write

# Prints the peak memory, in KB, of the largest process that a command leaves behind it. Linux only.
PEAK = "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL); print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"


def repository(user, files):
    commit(user.project)
    git(user.project, "config", "gc.auto", "0")
    commit(user.project, {f"p{n // 50}/m{n}.py": f"value = {n}\n" * 20 for n in range(files)})
    git(user.project, "gc", "-q")
    time.sleep(1)  # git reads again any file that is as new as its index
    git(user.project, "update-index", "--really-refresh", "--force-write-index")
    write(user.project, {"p0/m0.py": "mine = 1\n", "notes.txt": "mine\n"})


def disk_kilobytes(folder):
    return sum(path.lstat().st_blocks for path in folder.rglob("*")) / 2


def checkpoints(user, side):
    """Time the one before a run (0) or the one after it (1), in this process as in a supervisor."""
    folder = user.state / "runs" / os.urandom(6).hex()
    folder.mkdir(parents=True)
    with mock.patch.dict(os.environ, user.env, clear=True):
        began = time.perf_counter()
        runs.begin(str(user.project), str(folder), [], lambda _: True)
        between = time.perf_counter()
        write(user.project, {"p0/m1.py": f"{folder.name}\n"})
        assert len(runs.end(str(folder), []).changes) == 1
        ended = time.perf_counter()
    write(user.project, {"p0/m1.py": "value = 1\n" * 20})
    return (between - began, ended - between)[side]


def run(new_user):
    for files in (5_000, 50_000):
        user, plain = new_user(), new_user()
        repository(user, files)
        checkpoints(user, 0)
        report(f"Disk for a run's two checkpoints, {files:,} files", disk_kilobytes(user.state), 100, " KB")
        status = partial(seconds, ["git", "--no-optional-locks", "status"], user)
        first, second, floor = medians(*(partial(checkpoints, user, n) for n in (0, 1)), status, rounds=11)
        compare(f"The checkpoint before a run, {files:,} files", first, floor, 3, "`git status`")
        compare(f"The checkpoint after it, {files:,} files", second, floor, 3, "`git status`")

        def settle(both=(user, plain)):
            for each in both:
                each.run("zc", "wait")

        sides = (partial(seconds, each.command("zc", "mock", "x"), each) for each in (user, plain))
        compare(
            f"`zc` until it returns, {files:,} files", *medians(*sides, rounds=15, between=settle), 1.1, "outside git"
        )

    user = new_user()
    commit(user.project, {"tracked.bin": os.urandom(1024) * 150 * 1024, "edited.bin": os.urandom(1024) * 90 * 1024})
    write(user.project, {"new.bin": os.urandom(1024) * 150 * 1024})
    user.declare("a", "sh -c 'echo >> tracked.bin; echo >> edited.bin' a")
    user.run("dispatch", "a", "x")
    command = [sys.executable, "-c", PEAK, *user.command("worker", "a", "--once")]
    peak = int(subprocess.check_output(command, env=user.env, cwd=user.project))
    report("Peak memory of a run's largest process, beside files of 150 MB", peak / 1024, 50, " MB")
