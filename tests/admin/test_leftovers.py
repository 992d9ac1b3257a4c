"""`prune` finds what killed processes have left, and nothing else."""

import fcntl
import os
import shutil
import signal
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from trinity.config import jsonfile
from trinity.runner import liveness, run_files

from repos import commit, git, reviewer, write
from support import until

pytestmark = pytest.mark.zipapp


@pytest.fixture(autouse=True)
def repo(user):
    commit(user.project, {"app.py": "x = 1\n"})
    user.agent("author", "open('app.py', 'a').write('x = 2')")
    user.agent("judge", reviewer())
    return user.project


GATE = ("orchestrate", "implement it", "--worktree", "--agent", "author", "--reviewers", "judge")


def left(user, *kinds):
    return sorted(str(path) for kind in kinds for path in (user.state / kind).glob("*"))


def test_the_trash_and_run_folders_in_which_nothing_began_go_whatever_their_age(user):
    elsewhere = user.finish("--db", user.home / "other.db", "mock", "x")
    abandoned, in_use = (run_files.output_file(name, "a") for name in ("abandoned", "in-use"))
    os.close(liveness.hold(abandoned))
    lock = liveness.hold(in_use)
    write(user.state / "trash", {"copy/locked/file": "12345"})
    (user.state / "trash/copy/locked").chmod(0o500)
    (user.state / "trash/link").symlink_to(user.project)
    planned = user.json("prune", "--dry-run")
    assert user.json("prune") == {**planned, "dry_run": False} and len(planned["leftovers"]) == 3
    os.close(lock)
    assert left(user, "runs", "trash") == sorted(map(os.path.dirname, (in_use, elsewhere["output_file"])))
    assert (user.project / "app.py").exists()


@pytest.mark.slow
def test_the_work_of_another_bus_stays(user):
    other = ("--db", user.home / "other.db")
    task = user.json(*GATE, "--no-run", *other)["primary_task"]
    user.run("worker", "author", "--once", *other)
    assert user.json("prune", "--older-than", "0")["leftovers"] == []
    user.run("worker", "judge", "--once", *other)
    user.run("wait", task["id"], *other)
    assert user.json("worktree", "apply", task["id"], *other)["accepted"]


@pytest.mark.slow
def test_an_ended_gate_loses_its_copies_and_once_its_tasks_are_gone_its_folder(user):
    task = user.json(*GATE)["primary_task"]
    (flow,) = map(Path, left(user, "flows"))
    write(flow, {"copies-1/shared/app.py": "x"})
    assert str(flow / "copies-1") in user.json("prune")["leftovers"] and not (flow / "copies-1").exists()
    assert user.json("worktree", "apply", task["id"])["accepted"]
    user.sql("DELETE FROM tasks")  # as far as an interrupted prune may get
    assert user.json("prune")["flows"] == 1 and not flow.exists() and user.sql("SELECT * FROM flows") == []


def paused(user, before, *args):
    """Trinity, stopped just before the git command that has these words."""
    wait = (
        f'case "$*" in *"{before}"*) : > "$HOME/notes/paused"; until [ -e "$HOME/notes/go" ]; do sleep 0.1; done; esac'
    )
    shim = user.script("shim/git", f'{wait}\nexec {shutil.which("git")} "$@"', interpreter="/bin/sh")
    caller = user.start(*args, env={"PATH": f"{shim.parent}:{user.bin}"}, start_new_session=True)
    until((user.notes / "paused").exists)
    return caller


def before_its_commit(user, made, *args):
    """Trinity, killed while it waits for the bus with everything else made."""
    user.run("tasks")
    with closing(sqlite3.connect(user.db)) as bus:
        bus.execute("BEGIN IMMEDIATE")
        caller = user.start(*args, start_new_session=True)
        until(made)
        kill(caller)


def kill(caller):
    os.killpg(caller.pid, signal.SIGKILL)
    caller.wait()


def assert_prune_leaves_nothing(user):
    assert user.json("prune", "--db", user.home / "other.db")["leftovers"] == []
    planned = user.json("prune", "--dry-run")
    assert user.json("prune") == {**planned, "dry_run": False} and planned["leftovers"]
    assert left(user, "flows", "preparing", "runs") == [] == [*user.state.glob("worktrees/*/*")]
    assert [*user.project.glob(".trinity/reviews/*"), *user.project.glob(".git/worktrees/*")] == []
    assert git(user.project, "branch") == "* main"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("before", "args"),
    [
        ("checkout-index", ("review", "--providers", "judge")),
        ("worktree add", GATE),
        ("worktree move", GATE),
        ("write-tree", GATE),
    ],
)
def test_what_a_caller_prepares_stays_until_it_is_killed(user, repo, before, args):
    write(repo, {"app.py": "x = 3\n"})
    caller = paused(user, before, *args)
    done = user.json("prune", "--older-than", "0")
    assert done["leftovers"] == done["worktrees"] == [] and left(user, "flows")
    kill(caller)
    assert_prune_leaves_nothing(user)


def test_the_folder_of_a_review_that_never_began_goes(user, repo):
    def made():
        return any('"review"' in Path(file).read_text() for file in left(user, "preparing"))

    write(repo, {"app.py": "x = 3\n"})
    before_its_commit(user, made, "review", "--providers", "judge")
    assert list(repo.glob(".trinity/reviews/*"))
    assert_prune_leaves_nothing(user)


def test_a_worktree_whose_gate_never_began_stays_if_someone_has_worked_there(user):
    kill(paused(user, "write-tree", *GATE))
    (record,) = user.json("worktree", "list")
    write(Path(record["worktree_path"]), {"mine.txt": "work"})
    (why,) = user.json("prune", "--older-than", "0")["kept_worktrees"].values()
    assert "not been applied" in why and Path(record["worktree_path"], "mine.txt").exists()


def test_the_files_of_a_land_go_once_it_has_died(user):
    killed, alive = (user.state / "landing" / name for name in ("killed", "alive"))
    for folder in (killed, alive):
        (folder / "files").mkdir(parents=True)
    with jsonfile.flocked(str(alive), fcntl.LOCK_EX):
        assert user.json("prune")["leftovers"] == [str(killed)] and alive.exists() and not killed.exists()


def test_a_list_whose_maker_died_before_its_first_line_goes(user):
    write(user.state / "preparing", {"empty": "", "half": '["bus", "/so', "alive": "", "others": '["bus", "/x"]\n'})
    with jsonfile.flocked(str(user.state / "preparing/alive"), fcntl.LOCK_EX):
        user.run("prune")
    assert sorted(os.listdir(user.state / "preparing")) == ["alive", "others"]
