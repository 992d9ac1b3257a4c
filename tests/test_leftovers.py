"""`prune` finds what killed processes have left, and nothing else."""

import os
from pathlib import Path

import pytest

from trinity.runner import files, liveness

from repos import commit, reviewer, write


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
    abandoned, in_use = (files.output_file(name, "a") for name in ("abandoned", "in-use"))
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


def test_the_work_of_another_bus_stays(user):
    other = ("--db", user.home / "other.db")
    task = user.json(*GATE, "--no-run", *other)["primary_task"]
    user.run("worker", "author", "--once", *other)
    assert user.json("prune", "--older-than", "0")["leftovers"] == []
    user.run("worker", "judge", "--once", *other)
    user.run("wait", task["id"], *other)
    assert user.json("worktree", "apply", task["id"], *other)["accepted"]


def test_an_ended_gate_loses_its_copies_and_once_its_tasks_are_gone_its_folder(user):
    task = user.json(*GATE)["primary_task"]
    (flow,) = map(Path, left(user, "flows"))
    write(flow, {"copies-1/shared/app.py": "x"})
    assert str(flow / "copies-1") in user.json("prune")["leftovers"] and not (flow / "copies-1").exists()
    assert user.json("worktree", "apply", task["id"])["accepted"]
    user.sql("DELETE FROM tasks")  # as far as an interrupted prune may get
    assert user.json("prune")["flows"] == 1 and not flow.exists() and user.sql("SELECT * FROM flows") == []
