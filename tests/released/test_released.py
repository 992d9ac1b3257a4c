"""All that a release has stored opens whole. Only commands are used, so that the source may take any shape."""

import json
import re
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from released import archive

HERE = Path(__file__).parent
RELEASES = sorted(path.parent.name for path in HERE.glob("*/names.json"))


@pytest.fixture(params=RELEASES)
def ids(request, user):
    """Gives `user` the home that was recorded, and returns the id of each piece of work by its name."""
    archive.restore(HERE / request.param, user.home)
    shutil.copytree(HERE / "bin", user.bin, dirs_exist_ok=True)
    return json.loads((HERE / request.param / "names.json").read_text())


def waited(user, ids, *names, code=None):
    tasks = user.json("wait", *(ids[name] for name in names), "--timeout", "90", code=code)["tasks"]
    return [next(task for task in tasks if task["id"] == ids[name]) for name in names]


def everything(user):
    return {task["id"]: task for task in user.json("tasks", "--limit", "500")}


def test_the_first_recording_holds_every_stored_name_of_its_release():
    states = (HERE / "b5c0085/bus.sql").read_text("utf-8")
    classes = """Access Checks Command Contest Finding Frozen Gate LeftOut Lineup Member Plan Progress Review Round
        Seat Site Sitting Skipped Stage Work"""
    assert set(re.findall(r'"@": "(\w+)"', states)) == set(classes.split())
    values = {
        "Access": "read edit full",
        "Work": "pending failed unchanged done",
        "Review": "not_required pending inconclusive fix pass",
        "Checks": "pending rewritten broken failed passed",
    }
    expected = {(name, value) for name, words in values.items() for value in words.split()}
    assert set(re.findall(r'"@": "(\w+)", "value": "(\w+)"', states)) == expected


def test_tasks_keep_their_outcome_their_output_and_their_conversation(user, ids):
    stored = user.sql("SELECT id, status, source_agent, target_agent, cwd, created_at, finished_at FROM tasks")
    tasks = everything(user)
    assert len(tasks) == len(stored)
    for row in (row for row in stored if row[-1]):
        names = ("id", "status", "source_agent", "target_agent", "cwd", "created_at", "finished_at")
        assert tuple(tasks[row[0]][name] for name in names) == row
    failures = {"failed": "error", "killed": "lost", **{name: name for name in ("auth", "quota", "timeout", "lost")}}
    assert {name: tasks[ids[name]]["failure"] for name in failures} == failures
    assert tasks[ids["retried"]]["retry_of"] == ids["failed"] and tasks[ids["child"]]["spawned_by"] == ids["parent"]
    assert "begun" in tasks[ids["killed"]]["result"] and tasks[ids["worked"]]["result"] == "<for a worker>"
    turn = user.json("status", ids["completed"])
    assert (turn["prompt"], turn["result"], turn["usage"]["cost_usd"]) == ("你好, remember this", "fresh", 0.25)
    assert "it broke" in user.run("logs", ids["failed"]).stdout
    assert user.json("worker", "queued", "--once")["result"] == "<for a worker>"
    assert "an unread message" in [each["message"] for each in user.json("inbox", "writer")]
    assert user.run("session", "read", user.project, "claude:talk").stdout.strip() == turn["session_id"]
    assert user.finish("claude:talk", "and now?")["result"] == "resumed"


def test_trust_holds_until_the_file_changes(user, ids):
    def trusted():
        return [each["trusted"] for each in user.json("trust", "--show")["settings"]]

    assert trusted() == [True]
    user.project_config.write_text(user.project_config.read_text().replace("make test", "true"))
    assert trusted() == [False]


def test_ended_flows_keep_their_verdicts_and_their_evidence(user, ids):
    waited(user, ids, "gate in place", "gate with a fix round", "best-of", "pipeline", code=0)
    refused = waited(user, ids, "failed check", "broken check", code=1)
    assert [task["gate_status"] for task in refused] == ["verification_failed"] * 2
    waited(user, ids, "inconclusive review", code=3)
    waited(user, ids, "panel", code=1)
    (folder,) = (user.project / ".trinity/reviews").iterdir()
    (folder / "synthesis.md").unlink()
    assert user.json("synthesize", folder, code=1)["verdict"] == "NEEDS_FIXES"
    assert "Not mended" in (folder / "synthesis.md").read_text()
    for name, facts in {
        "gate with a fix round": ["+# mended", "Not mended", "make test"],
        "gate in place": ["+x = 2", "lenient"],
        "best-of": ["+x = 2", "lenient"],
    }.items():
        proof = Path(user.json("proof", ids[name], "--format", "all", "--out", user.home / "out")["files"]["md"])
        assert [fact for fact in facts if fact not in proof.read_text()] == []


def test_worktrees_can_be_read_applied_and_pruned(user, ids):
    records = {each["task_id"]: each for each in user.json("worktree", "list")}
    assert all(each["exists"] for each in records.values()) and records["by-hand"]["prompt"] == "by hand"
    accepted = ids["gate with a fix round"]
    assert "+x = 2\n+# mended\n" in user.json("worktree", "diff", accepted)["patch"]
    assert user.json("worktree", "apply", accepted)["accepted"]
    assert (user.project / "app.py").read_text() == "x = 1\nx = 2\n# mended\n"
    assert user.json("worktree", "cleanup", "by-hand", "--delete-branch")["branch_deleted"]
    # The clock of this machine may be behind that of the recording.
    for table, column in (("tasks", "created_at"), ("tasks", "finished_at"), ("tasks", "gate_updated_at"), ("flows", "finished_at")):  # fmt: skip
        user.sql(f"UPDATE {table} SET {column} = '2001' || substr({column}, 5)")
    pruned = user.json("prune")
    # The user's edit that an agent undid is in a patch or, since there are checkpoints, in one of those.
    kept = [Path(each).read_text() for each in pruned["kept_patches"]]
    kept += [user.run("diff", Path(each).name, "--all").stdout for each in pruned["kept_checkpoints"]]
    assert pruned["tasks"] > 10 and any("-x = 2" in each for each in kept)
    left = everything(user)
    assert ids["completed"] not in left and {ids["queued"], ids["best-of"], ids["gate awaiting its fix"]} <= set(left)
    assert "+x = 2" in user.json("worktree", "diff", ids["best-of"])["patch"]


def test_work_that_was_killed_half_way_ends(user, ids):
    gates = waited(user, ids, "gate killed in its set-up", "gate killed in its check", code=1)
    assert [task["gate_status"] for task in gates] == ["primary_failed", "verification_failed"]
    waited(user, ids, "pipeline killed", code=1)
    heard, lost = waited(user, ids, "panel killed", "panel's killed reviewer", code=3)
    assert (heard["status"], lost["failure"]) == ("completed", "lost")
    (folder,) = (user.home / "set-up/.trinity/reviews").iterdir()
    assert json.loads((folder / "synthesis.json").read_text())["verdict"] == "INCONCLUSIVE"


@pytest.mark.parametrize(
    ("name", "workers", "last_line"),
    [
        ("gate awaiting its author", "at-work at-work-judge", "# mended"),
        ("gate awaiting its review", "at-review-judge", "x = 2"),
        ("gate awaiting its fix", "at-fix at-fix-judge", "# mended"),
        ("best-of awaiting one", "second rivals-judge rivals-judge", "x = 2"),
    ],
)
def test_a_gate_that_awaits_workers_is_finished_by_them(user, ids, name, workers, last_line):
    for agent in workers.split():
        assert user.json("worker", agent, "--once")["status"] == "completed"
    (task,) = waited(user, ids, name, code=0)
    assert (task["gate_status"], task["acceptance_status"]) == ("review_passed", "accepted")
    assert any(each["name"] == "make test" and each["ok"] for each in json.loads(task["verification_json"])["checks"])
    assert (Path(task["cwd"]) / "app.py").read_text().splitlines()[-1] == last_line


def test_a_pipeline_that_awaits_a_worker_is_finished_by_it(user, ids):
    step = user.json("worker", "step-two", "--once")
    assert (step["result"], step["access"]) == ("<<go>>", "full")
    waited(user, ids, "pipeline awaiting a step", code=0)


def test_a_migrated_bus_has_the_schema_of_a_new_one(user, ids):
    def schema(path):
        user.run("tasks", "--db", path)
        with closing(sqlite3.connect(path)) as bus:
            return bus.execute("PRAGMA user_version").fetchall(), {*bus.execute("SELECT name, sql FROM sqlite_master")}

    assert schema(user.db) == schema(user.home / "new.db")
