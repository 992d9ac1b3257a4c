"""watch, usage and prune."""

import fcntl
import os
import subprocess
from contextlib import closing
from pathlib import Path

import pytest

from trinity.bus.store import Bus
from trinity.model import RunResult, Status, Task, new_id

from repos import commit, reviewer
from support import on_terminal, until


def test_watch_groups_what_runs_and_shows_its_last_activity(user):
    commit(user.project, {"a": ""})
    agents = user.agents_file(
        "../agents.json", codex="print('正在编辑 [b]', flush=True); note('up', 1); hold()", claude_code={}
    )
    primary = user.json("orchestrate", "implement it", "--start", *agents)["primary_task"]
    user.finish("mock", "x")
    user.first("up")
    running, ended = user.json("watch")["tasks"]
    assert (running["group"], running["activity"], ended["group"]) == (
        f"gate {primary['id']}: running",
        "正在编辑 [b]",
        None,
    )
    shown = on_terminal(user, "watch", "--once")
    assert "正在编辑 [b]" in shown and "/30m" in shown and "completed" in shown


def test_watch_puts_waiting_work_before_the_many_tasks_that_have_ended_since(user):
    waiting = user.json("dispatch", "mock", "x")["id"]
    with closing(Bus(str(user.db))) as bus:
        for _ in range(70):
            last = bus.tasks.add(Task(new_id(), "user", "mock", None, "x", str(user.project)))
            bus.tasks.finish(last.id, RunResult(Status.CANCELLED))
    assert [task["id"] for task in user.json("watch")["tasks"][:2]] == [waiting, last.id]


def test_a_wait_shows_progress_on_a_terminal_and_none_in_a_pipe(user):
    user.agent("slow", "print('thinking', flush=True); note('up', 1); hold()")
    task = user.dispatch("slow", "x")
    user.first("up")
    assert "thinking" in until(
        lambda: "Last activity" in (shown := on_terminal(user, "wait", task["id"], "--timeout", "1")) and shown
    )
    assert user.run("wait", task["id"], "--timeout", "0.5", code=124).stderr == ""


def test_usage_keeps_unknown_apart_from_zero(user):
    spends = "emit(type='result', result='ok', total_cost_usd=0.25, usage={'input_tokens': 100, 'output_tokens': 10})"
    user.script("claude", f"sys.exit(1) if sys.stdin.read() == 'fail' else {spends}")
    user.run("zc", "--wait", "claude:a", "x", "claude_code", "x", "claude:c", "fail", "mock", "x", code=1)
    claude, mock = user.json("usage")
    assert [claude[key] for key in ("runs", "failures", "input_tokens", "cost_usd", "runs_with_cost")] == [
        3,
        1,
        200,
        0.5,
        2,
    ]
    assert (mock["input_tokens"], mock["cost_usd"]) == (None, None)
    shown = on_terminal(user, "usage")
    assert "≥$0.50" in shown and "unknown" in shown and user.json("usage", "--since", "0s") == []


@pytest.mark.slow
def test_prune_spares_running_work_unread_words_and_unapplied_worktrees(user):
    commit(user.project, {"a": ""})
    agents = user.agents_file("../agents.json", codex="open('new', 'w').write('x')", claude_code=reviewer())
    applied, waiting = (user.json("orchestrate", "implement it", "--worktree", *agents) for _ in range(2))
    user.run("worktree", "apply", applied["primary_task"]["id"])
    user.agent("slow", "hold()")
    old, running = user.finish("mock", "x"), user.dispatch("slow", "x")
    user.run("send", "codex", "unread")
    assert user.json("prune")["tasks"] == 0
    planned = user.json("prune", "--older-than", "0", "--dry-run")
    assert Path(old["output_file"]).exists() and Path(applied["worktree"]).exists()
    assert user.json("prune", "--older-than", "0") == {**planned, "dry_run": False}
    assert (planned["tasks"], len(planned["worktrees"]), len(planned["kept_worktrees"])) == (3, 1, 1)
    assert not Path(old["output_file"]).parent.exists() and not Path(applied["worktree"]).exists()
    assert list(user.view()) == ["slow"] and [each["message"] for each in user.json("inbox", "codex")] == ["unread"]
    (user.project / "new").unlink()
    assert user.json("worktree", "apply", waiting["primary_task"]["id"])["accepted"]
    user.release()
    user.wait(running, code=0)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("deed", "why"),
    [
        ("echo 1 > results.log", "results.log, which git ignores"),
        ('echo 1 > same.log && echo 1 > "$HOME/project/same.log"', None),
        ("echo staged > a && git add a && : > a", "staged changes"),
        ("git worktree lock .", "is locked"),
        (None, "still at work"),
        ("mkdir node_modules && echo 1 > node_modules/x", None),
    ],
)
def test_prune_keeps_an_applied_worktree_that_holds_or_awaits_more(user, deed, why):
    commit(user.project, {"a": "", ".gitignore": "*.log\nnode_modules\n"})
    agents = user.agents_file("../agents.json", codex="open('new', 'w').write('x')", claude_code=reviewer())
    gate = user.json("orchestrate", "implement it", "--worktree", *agents)
    user.run("worktree", "apply", gate["primary_task"]["id"])
    if deed:
        subprocess.run(deed, shell=True, check=True, cwd=gate["worktree"], env=user.env)
    else:
        user.run("dispatch", "mock", "x", "--cwd", gate["worktree"])
    planned = user.json("prune", "--older-than", "0", "--dry-run")
    assert user.json("prune", "--older-than", "0") == {**planned, "dry_run": False}
    assert [why in said for said in planned["kept_worktrees"].values()] == ([True] if why else [])
    assert Path(gate["worktree"]).exists() == bool(why)


def test_unpacked_copies_of_older_zipapps_do_not_pile_up(user):
    del user.env["SHIV_ROOT"]
    builds = [user.state / "app" / (digit * 16) for digit in "1234"]
    for age, build in enumerate(builds):
        (build / "site-packages/trinity").mkdir(parents=True)
        os.utime(build, (age, age))
    in_use = os.open(builds[0] / "site-packages", os.O_RDONLY)
    fcntl.flock(in_use, fcntl.LOCK_SH)
    user.run("--version")
    os.close(in_use)
    assert [build.exists() for build in builds] == [True, False, False, True]
