"""How far a cancel reaches, whichever process hears of it first."""

import json
import os
import signal
from pathlib import Path

import pytest
from mcp_support import Stdio, meta

from repos import commit, reviewer, write
from support import above, alive, until, write_json


def changed_project(user):
    commit(user.project, {"app.py": "x = 1\n"})
    write(user.project, {"app.py": "x = 2\n"})


def pipeline(user, **templates):
    """Each step is run by the agent of its name, and needs the steps whose results it quotes."""
    steps = [
        {
            "id": name,
            "agent": name,
            "task_type": "t",
            "prompt_template": text,
            "needs": [each for each in templates if f"steps.{each}." in text],
        }
        for name, text in templates.items()
    ]
    return ["--pipeline", str(write_json(user.home / "p.json", {"name": "p", "steps": steps}))]


def test_cancelling_a_task_cancels_its_descendants(user):
    user.agent("nest", "subprocess.run([*TRINITY, 'zc', 'nest', 'x']); note('up', 1); hold()")
    top, other = user.dispatch("nest", "x"), user.dispatch("mock", "x")
    until(lambda: len(user.noted("up")) == 3)
    user.wait(other, code=0)
    user.run("cancel", top["id"])
    assert user.sql("SELECT status FROM tasks WHERE target_agent = 'nest'") == [("cancelled",)] * 3


@pytest.mark.parametrize("code", [0, 1])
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


@pytest.mark.parametrize("kind", ["gate", "panel", "pipeline"])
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


def test_a_flow_that_stops_by_itself_cancels_what_its_steps_dispatched(user):
    user.agent("child", "note('child', os.getpid()); hold()")
    user.agent("waiter", "subprocess.run([*TRINITY, 'zc', '--wait', 'child', 'x'])")
    user.agent("wordy", "hold('child'); print('x' * 900_000)")
    user.agent("flooded", "pass")
    steps = pipeline(user, waiter="{task}", wordy="{task}", flooded="{steps.wordy.result}" * 10)
    user.run("orchestrate", "x", *steps, code=1)
    until(lambda: user.sql("SELECT status FROM tasks WHERE target_agent = 'child'") == [("cancelled",)])
    assert not alive(user.first("child"))


def test_a_flow_whose_last_step_cannot_be_taken_stops_no_command(user):
    user.agent("a", "pass")
    (step,) = user.json("orchestrate", "x", "--no-run", *pipeline(user, a="{task}"))["steps"]
    user.sql("UPDATE flows SET state = 'damaged'")
    assert user.json("cancel", step["task_id"])["status"] == "cancelled"
    assert user.sql("SELECT result FROM flows") == [("failed",)] and len(user.json("tasks")) == 1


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
    assert json.loads(cancel.communicate()[0])["status"] == "cancelled" and user.noted("pid") == [agent]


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
