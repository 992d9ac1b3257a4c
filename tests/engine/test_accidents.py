"""What a run's files or state come to while it goes on must fake no result, and stop no other work."""

import json
import shutil

import pytest
from mcp_support import Stdio

from trinity.admin import prune
from trinity.app import App
from trinity.changes.worktrees.records import WorktreeIndex
from trinity.engine import tasks
from trinity.runner import liveness

from repos import changed_project, commit, reviewer
from support import CLAUDE, pipeline, until

UNFINISHED = "SELECT 1 FROM tasks WHERE finished_at IS NULL"


@pytest.mark.parametrize("finder", ["supervisor", "reader"])
def test_a_run_whose_output_is_removed_is_lost(user, finder):
    user.agent("a", "note('begun'); hold(); print('I could not do it')")
    task = user.dispatch("a", "x")
    user.first("begun")
    (user.state / "runs").rename(user.home / "trash")
    if finder == "supervisor":
        user.release()
        until(lambda: not user.sql(UNFINISHED))
    ended = user.wait(task, 1)
    assert ended["failure"] == "lost" and "was removed during the run" in ended["error"]


def test_a_resumed_turn_whose_output_is_removed_fails_by_its_exit_code(user):
    user.script("claude", CLAUDE)
    user.finish("claude", "x")
    user.script("claude", "note('begun'); hold(); sys.exit(7)")
    task = user.dispatch("claude", "y")
    user.first("begun")
    (user.state / "runs").rename(user.home / "trash")
    user.release()
    until(lambda: not user.sql(UNFINISHED))
    assert user.status(task)["error"].endswith("exit code 7") and len(user.noted("begun")) == 1


def test_no_step_runs_twice_when_the_flows_folder_is_removed(user):
    for name in "ab":
        user.agent(name, "note('begun'); hold()")
    user.agent("c", "note('c')")
    steps = pipeline(user, a="{task}", b="{task}", c="{steps.a.result}{steps.b.result}")
    first = user.json("orchestrate", "x", "--start", *steps)["steps"][0]
    until(lambda: len(user.noted("begun")) == 2)
    shutil.rmtree(user.state / "flows")
    user.release()
    user.run("wait", first["task_id"])
    assert len(user.noted("c")) == 1 and (user.state / "flows").stat().st_mode & 0o777 == 0o700


def test_a_removed_review_withholds_no_other_result(user):
    changed_project(user)
    user.agent("judge", reviewer())
    user.configure(presets={"p": {"providers": ["judge"]}})
    for task in user.json("zc", "p", "review this", "mock", "x")["tasks"]:
        user.wait(task, 0)
    shutil.rmtree(user.project / ".trinity")
    assert "has been removed" in user.run("zc", "result", "judge", code=3).stdout
    shown = user.json("zc", "wait", "judge", "mock", code=3)
    assert [task["status"] for task in shown["tasks"]] == ["completed"] * 2
    assert shown["review"]["verdict"] is None and "has been removed" in shown["review"]["error"]
    assert Stdio(user).result("status", task_id=shown["tasks"][0]["id"], wait=True)["isError"]


def test_a_review_whose_folder_is_removed_meanwhile_is_inconclusive(user):
    changed_project(user)
    user.agent("judge", reviewer(before="note('begun'); hold()"))
    review = user.start("review", "--json")
    user.first("begun")
    shutil.rmtree(user.project / ".trinity")
    user.release()
    assert "has been removed" in json.loads(review.communicate()[0])["error"] and review.returncode == 3


def test_a_flow_of_a_newer_build_is_left_for_that_build(user):
    user.agent("a", "pass")
    (step,) = user.json("orchestrate", "x", "--no-run", *pipeline(user, a="{task}"))["steps"]
    ((state,),) = user.sql("SELECT state FROM flows")
    user.sql("UPDATE flows SET state = ?", json.dumps({**json.loads(state), "novelty": 1}))
    assert user.json("worker", "a", "--once")["status"] == user.json("tasks")[0]["status"] == "completed"
    assert "A newer Trinity" in user.refused("wait", step["task_id"])
    assert "A newer Trinity" in user.run("doctor", code=1).stdout
    user.sql("UPDATE flows SET state = ?", state)
    user.run("wait", step["task_id"])


def test_a_gate_whose_state_is_damaged_is_blocked_and_stops_no_command(user):
    commit(user.project)
    user.agent("a", "pass")
    user.agent("judge", reviewer())
    options = ["--no-run", "--agent", "a", "--reviewers", "judge", "--verify", "true"]
    task = user.json("orchestrate", "x", *options)["primary_task"]
    user.sql("UPDATE flows SET state = 'damaged'")
    user.run("worker", "a", "--once")
    assert user.wait(task, 1)["acceptance_status"] == "blocked"
    assert "is damaged" in user.refused("proof", task["id"])
    user.finish("mock", "x")
    assert user.json("prune", "--older-than", "0s")["tasks"] == 1 and user.json("tasks")[0]["id"] == task["id"]


def test_another_users_run_stops_no_read(user, monkeypatch):
    user.agent("a", "note('begun'); hold()")
    user.finish("mock", "x")
    (step,) = user.json("orchestrate", "x", "--start", *pipeline(user, a="{task}"))["steps"]
    user.first("begun")

    def denied(path):  # permissions do not stop root, who may be running the tests
        raise PermissionError(path)

    monkeypatch.setattr(liveness, "is_locked", denied)
    with App() as context:
        assert [task.status.value for task in tasks.recent(context, 5)] == ["running", "completed"]
        assert prune.prune(context, WorktreeIndex(None), 0, dry_run=False).tasks == 0
        with pytest.raises(PermissionError):
            tasks.wait(context, [step["task_id"]], timeout=0)
