"""Workers."""

import os
import select
import signal
import sqlite3
import sys
from contextlib import closing

import pytest

from trinity import TrinityBus

from support import alive, until

SLOW = "note('pids', os.getpid()); hold(); print('done')"


def start_worker(user, *args):
    worker = user.start("worker", *args)
    assert "Waiting for tasks" in worker.stderr.readline()
    return worker


def statuses(user):
    return [status for (status,) in user.sql("SELECT status FROM tasks ORDER BY created_at")]


def test_many_workers_run_each_task_exactly_once(user):
    agents = user.agents_file(a={"command": ["sh", "-c", "echo {task_id} >> ran"]})
    bus = TrinityBus()
    ids = [bus.submit_task("user", "a", "x")["id"] for _ in range(200)]
    workers = [user.start("worker", "a", "--concurrency", 1 + n % 2, *agents) for n in range(6)]
    until(lambda: set(statuses(user)) == {"completed"}, 90)
    assert sorted((user.project / "ran").read_text().split()) == sorted(ids)
    for worker in workers:
        assert "Waiting for tasks" in worker.stderr.readline()
        worker.terminate()
        assert "Waiting:" not in worker.communicate(timeout=30)[1] and worker.returncode == 0


def test_a_worker_takes_its_own_agents_tasks_oldest_first_under_any_of_its_names(user):
    user.script("claude", "print('ok')")
    ids = [user.json("dispatch", name, "x")["id"] for name in ("claude_code", "mock", "claude")]
    assert [(user.json("worker", "claude", "--once") or {}).get("id") for _ in range(3)] == [ids[0], ids[2], None]


def test_term_lets_current_tasks_finish_and_takes_no_more(user):
    agents = user.agents_file(a=SLOW)
    worker = start_worker(user, "a", "--concurrency", "2", *agents)
    # The worker's presence is enough: the caller need not have its agents file.
    assert not any("notice" in user.json("dispatch", "a", "x") for _ in range(3))
    until(lambda: len(user.noted("pids")) == 2)
    worker.terminate()
    assert "Stopping" in worker.stderr.readline()
    user.release()
    assert worker.wait(timeout=30) == 0
    assert statuses(user) == ["completed", "completed", "queued"]
    assert "No worker" in user.json("dispatch", "a", "x")["notice"]


def test_a_second_term_cancels(user):
    agents = user.agents_file(a=SLOW)
    worker = start_worker(user, "a", *agents)
    user.run("dispatch", "a", "x")
    pid = user.first("pids")
    worker.terminate()
    worker.stderr.readline()
    worker.terminate()
    assert worker.wait(timeout=30) == 0 and statuses(user) == ["cancelled"] and not alive(pid)


def test_a_killed_worker_leaves_no_agent_and_a_true_status(user):
    agents = user.agents_file(a=SLOW)
    worker = start_worker(user, "a", *agents)
    task = user.json("dispatch", "a", "x")
    pid = user.first("pids")
    worker.kill()
    until(lambda: not alive(pid))
    assert user.wait(task)["failure"] == "lost"


@pytest.mark.skipif(sys.platform != "linux", reason="it looks into the guard's pipe through /proc")
def test_a_task_that_is_lost_as_it_is_handed_over_does_not_start_later(user, any_system):
    worker = start_worker(user, "a", *user.agents_file(a="note('guards', os.getppid())"))
    user.wait(user.json("dispatch", "a", "x"))
    guard = user.first("guards")
    os.kill(guard, signal.SIGSTOP)
    task = user.json("dispatch", "a", "y")
    with open(f"/proc/{guard}/fd/0", "rb") as jobs:
        assert select.select([jobs], [], [], 30)[0]
    worker.kill()
    assert user.wait(task)["failure"] == "lost"
    assert not alive(guard) and user.noted("guards") == [guard]


@pytest.mark.slow
@pytest.mark.zipapp
def test_bad_tasks_a_busy_bus_and_a_broken_config_do_not_end_a_worker(user):
    agents = user.agents_file(a="exec(sys.stdin.read())")
    (user.project / "gone").mkdir()
    user.run("dispatch", "a", "pass", "--cwd", "gone", *agents)
    (user.project / "gone").rmdir()
    for code in ("sys.exit(9)", "os.kill(os.getppid(), 9); time.sleep(300)", SLOW):
        user.run("dispatch", "a", code, *agents)
    worker = start_worker(user, "a", *agents)
    pid = user.first("pids")
    with closing(sqlite3.connect(user.db)) as blocker:
        blocker.execute("BEGIN IMMEDIATE")
        user.release()
        until(lambda: not alive(pid))
    saved = agents[1].read_text()
    agents[1].write_text("{")
    until(lambda: "invalid JSON" in worker.stderr.readline())
    agents[1].write_text(saved)
    user.wait(user.json("dispatch", "a", "pass"), code=0)
    failures = [failure for (failure,) in user.sql("SELECT failure FROM tasks ORDER BY created_at")]
    assert failures == ["launch", "error", "lost", None, None]


def test_a_worker_that_takes_no_tasks_is_not_counted_on(user):
    agents = user.agents_file(a="exec(sys.stdin.read())")
    theirs = user.project / "theirs.json"
    theirs.write_text(agents[1].read_text())
    worker = start_worker(user, "a", "--agents", theirs)

    def notice(taking):
        until(lambda: user.sql("SELECT taking FROM workers") == [(taking,)])
        done = user.run("dispatch", "a", "pass", *agents)
        return done.stdout + done.stderr

    theirs.write_text("{")
    assert "cannot use its config" in notice(taking=False)
    assert "taking no tasks" in user.run("doctor", *agents).stdout
    theirs.write_text(agents[1].read_text())
    assert "the task waits" not in notice(taking=True)
    user.run("dispatch", "a", SLOW, *agents)
    user.first("pids")
    worker.terminate()
    assert "is stopping" in notice(taking=False)
    user.release()
    assert worker.wait() == 0


@pytest.mark.zipapp
def test_a_daemon_holds_its_pid_file(user):
    path = user.home / ".trinity/workers/mock.pid"
    path.parent.mkdir(parents=True)
    path.write_text("1\n")  # left by a worker that died; the number is now a stranger's
    worker = start_worker(user, "mock", "--daemon")
    assert int(path.read_text()) == worker.pid
    assert str(worker.pid) in user.run("worker", "mock", "--daemon", code=1).stdout
    worker.send_signal(signal.SIGINT)
    assert worker.wait(timeout=30) == 0 and not path.exists()


def test_a_pid_file_never_overwrites_another_file(user):
    (user.project / "notes.txt").write_text("mine")
    assert "not a pid file" in user.refused("worker", "mock", "--daemon", "--pid-file", "notes.txt")
    assert (user.project / "notes.txt").read_text() == "mine"


def test_a_projects_own_agent_takes_only_that_projects_tasks(user):
    user.agents_file("agents.local.json", claude_code={})
    (user.home / "other").mkdir()
    user.run("dispatch", "claude_code", "theirs", cwd=user.home / "other")
    user.run("dispatch", "claude", "ours")
    assert [(user.json("worker", "claude_code", "--once") or {}).get("prompt") for _ in range(2)] == ["ours", None]


def test_a_worker_passes_over_tasks_outside_its_roots(user):
    (inside := user.project / "inside").mkdir()
    outside = user.json("dispatch", "mock", "first")
    wanted = user.json("dispatch", "mock", "second", "--cwd", inside)
    user.env["TRINITY_LITE_ALLOWED_ROOTS"] = str(inside)
    done = user.run("worker", "mock", "--once")
    assert wanted["id"] in done.stdout and f"Passing over tasks in {user.project}:" in done.stderr
    assert user.json("status", outside["id"])["status"] == "queued"
