"""How far a cancel reaches, whichever process hears of it first."""

import json
import os
import signal
from pathlib import Path

import pytest
from mcp_support import Stdio, meta

from repos import changed_project, commit, reviewer
from support import above, alive, pipeline, until


@pytest.mark.zipapp
def test_cancelling_a_task_cancels_its_descendants(user):
    user.agent("nest", "subprocess.run([*TRINITY, 'zc', 'nest', 'x']); note('up', 1); hold()")
    top, other = user.dispatch("nest", "x"), user.dispatch("mock", "x")
    until(lambda: len(user.noted("up")) == 3)
    user.wait(other, code=0)
    user.run("cancel", top["id"])
    assert user.sql("SELECT status FROM tasks WHERE target_agent = 'nest'") == [("cancelled",)] * 3


@pytest.mark.parametrize("code", [0, 1])
@pytest.mark.zipapp
def test_an_agent_that_exits_because_its_child_was_cancelled_is_cancelled_too(user, code):
    user.agent("child", "note('child'); hold()")
    user.agent(
        "parent",
        f"""
        note("pid", os.getpid())
        subprocess.run([*TRINITY, "zc", "--wait", "child", "x"], capture_output=True)
        print("so far")
        sys.exit({code})
        """,
    )
    task = user.dispatch("parent", "x")
    user.first("child")
    supervisor = above(user.first("pid"))["supervisor"]
    os.kill(supervisor, signal.SIGSTOP)  # so that the child's hears of the cancel first
    cancel = user.start("cancel", task["id"])
    until(lambda: not alive(user.first("pid")))
    os.kill(supervisor, signal.SIGCONT)
    ended = json.loads(cancel.communicate()[0])
    assert (ended["status"], ended["failure"], ended["result"]) == ("cancelled", None, "so far")
    assert Path(ended["output_file"] + ".rc").read_text() == "1\n"


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["gate", "panel", "pipeline"])
@pytest.mark.zipapp
def test_cancelling_an_agent_ends_the_flow_that_it_began(user, kind):
    changed_project(user)
    user.agent("quick", reviewer())
    user.agent("slow", reviewer(before="note('pid', os.getpid()); hold()"))
    command = {
        "gate": ["orchestrate", "x", "--agent", "slow", "--reviewers", "quick", "--verify", "true"],
        "panel": ["review"],
        "pipeline": ["orchestrate", "x", *pipeline(user, slow="{task}")],
    }[kind]
    task = user.dispatch(
        "--timeout",
        "90",
        "parent",
        "x",
        *user.agents_file("../a.json", parent=f"subprocess.run([*TRINITY, *{command!r}])"),
    )
    slow = user.first("pid")
    if kind == "panel":
        until(lambda: user.sql("SELECT 1 FROM tasks WHERE target_agent = 'quick' AND status = 'completed'"))
    assert user.json("cancel", task["id"])["status"] == "cancelled" and not alive(slow)
    result = "inconclusive" if kind == "panel" else "failed"
    assert user.sql("SELECT result, stopped FROM flows") == [(result, "it was cancelled")]
    assert user.status(task)["status"] == "cancelled"


@pytest.mark.zipapp
def test_a_flow_that_stops_by_itself_cancels_what_its_steps_dispatched(user):
    user.agent("child", "note('child', os.getpid()); hold()")
    user.agent("waiter", "subprocess.run([*TRINITY, 'zc', '--wait', 'child', 'x'])")
    user.agent("wordy", "hold('child'); print('x' * 900_000)")
    user.agent("flooded", "pass")
    steps = pipeline(user, waiter="{task}", wordy="{task}", flooded="{steps.wordy.result}" * 10)
    user.run("orchestrate", "x", *steps, code=1)
    until(lambda: user.sql("SELECT status FROM tasks WHERE target_agent = 'child'") == [("cancelled",)])
    assert not alive(user.first("child"))


@pytest.mark.zipapp
def test_a_stale_session_gets_no_second_start_after_a_cancel(user):
    user.script("claude", "note('pid', os.getpid()); hold(); sys.exit('No conversation found with session ID: s')")
    user.run("session", "write", user.project, "claude", "s-1234abcd", "")
    task = user.dispatch("claude", "x")
    agent = user.first("pid")
    supervisor = above(agent)["supervisor"]
    os.kill(supervisor, signal.SIGSTOP)
    cancel = user.start("cancel", task["id"])
    until(lambda: user.sql("SELECT 1 FROM tasks WHERE cancel_requested_at IS NOT NULL"))
    user.release()
    until(lambda: not alive(agent))
    os.kill(supervisor, signal.SIGCONT)
    ended = json.loads(cancel.communicate()[0])
    assert (ended["status"], ended["warnings"], user.noted("pid")) == ("cancelled", [], [agent])
    assert "No conversation found" in user.run("logs", task["id"]).stdout


@pytest.mark.slow
def test_a_review_whose_mcp_handle_is_cancelled_does_not_pass(user):
    changed_project(user)
    user.agent("quick", reviewer())
    user.agent("slow", reviewer(before="hold()"))
    server, extension = Stdio(user, revision=None), meta(tasks=True)
    handle = server.result("review", _meta=extension, wait=True)["taskId"]

    def ask(method):
        return server.ask(f"tasks/{method}", taskId=handle, _meta=extension)["result"]

    until(lambda: user.sql("SELECT 1 FROM tasks WHERE status = 'completed'"))
    ask("cancel")
    until(lambda: ask("get")["status"] != "working")
    assert ask("get")["status"] == "cancelled" and user.sql("SELECT result FROM flows") == [("inconclusive",)]


def test_cancelling_a_first_reviewer_that_has_ended_cancels_its_panel(user):
    changed_project(user)
    user.agent("quick", reviewer())
    user.agent("slow", reviewer(before="note('began'); hold()"))
    review = user.start("review", "--providers", "quick,slow", fork=True)
    user.first("began")
    ((first,),) = until(lambda: user.sql("SELECT id FROM tasks WHERE status = 'completed'"))
    user.run("cancel", first)
    assert user.sql("SELECT status FROM tasks WHERE target_agent = 'slow'") == [("cancelled",)]
    assert review.wait() != 0


def test_a_candidate_that_was_accepted_before_the_cancel_still_wins(user):
    commit(user.project, {"Makefile": "test:\n\ttrue\n"})
    user.agent("judge", reviewer())
    user.agent("quick", "open('new.txt', 'w').write('x')")
    user.agent("slow", "hold()")
    server, extension = Stdio(user, revision=None), meta(tasks=True)
    begun = server.result("orchestrate", _meta=extension, task="x", best_of=["quick", "slow"], reviewers=["judge"])
    until(lambda: user.sql("SELECT 1 FROM tasks WHERE accepted_at IS NOT NULL"))
    handle = {"taskId": begun["taskId"], "_meta": extension}
    server.ask("tasks/cancel", **handle)
    until(lambda: server.ask("tasks/get", **handle)["result"]["status"] != "working")
    assert server.ask("tasks/get", **handle)["result"]["result"]["structuredContent"]["winner"]
