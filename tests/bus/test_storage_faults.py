"""A bus that cannot be written for a while, as on a full disk. The fault campaign fills a real one."""

import os
import signal
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

import pytest

from trinity.runner import processes
from trinity.runner.journal import Cause, Ending, Journal
from trinity.runner.output import Output
from trinity.runner.sessions import _gave_up_at_once

from support import above, alive, until, write_json

HOLDS = "note('pid', os.getpid()); hold(); print('the answer')"


@contextmanager
def refusing(user, writes):
    user.sql(f"CREATE TRIGGER no_room BEFORE {writes} BEGIN SELECT RAISE(ABORT, 'database or disk is full'); END")
    try:
        yield
    finally:
        user.sql("DROP TRIGGER no_room")


def has_met_trouble(task):
    return Path(task["output_file"]).with_name("supervisor.log").read_text()


@pytest.mark.parametrize("writes", ["UPDATE ON tasks", "INSERT ON tasks"], ids=["its end", "the next step"])
def test_a_supervisor_waits_to_record(user, writes):
    user.agent("slow", HOLDS)
    steps = [{"id": name, "agent": name, "task_type": "testing", "prompt_template": "x"} for name in ("slow", "mock")]
    pipeline = write_json(user.project / "p.json", {"name": "p", "steps": steps})
    first = user.status({"id": user.json("orchestrate", "x", "--pipeline", pipeline, "--start")["steps"][0]["task_id"]})
    user.first("pid")
    with refusing(user, writes):
        user.release()
        until(lambda: has_met_trouble(first))
    assert user.wait(first, code=0)["result"] == "the answer"


def test_a_supervisor_waits_to_start_its_task(user):
    user.agent("slow", HOLDS)
    _, second = user.json("zc", "slow", "a", "slow", "b")["tasks"]
    user.first("pid")
    with refusing(user, "UPDATE OF started_at ON tasks"):
        user.release()
        until(lambda: has_met_trouble(second))
    user.wait(second, code=0)


@pytest.mark.zipapp
def test_a_wait_that_cannot_record_a_lost_run_goes_on_waiting(user):
    user.agent("slow", HOLDS)
    task = user.dispatch("slow", "x")
    supervisor = processes.find(processes.find(user.first("pid")).parent).parent
    with refusing(user, "UPDATE ON tasks"):
        os.kill(supervisor, signal.SIGKILL)
        until(lambda: not alive(supervisor))
        user.run("wait", task["id"], "--timeout", "0.1", code=124)
    assert user.wait(task, code=1)["failure"] == "lost"


def test_a_result_that_cannot_be_marked_as_shown_is_still_a_result(user):
    user.run("tasks")
    with refusing(user, "UPDATE ON turns"):
        assert user.finish("mock", "x")["status"] == "completed"


@pytest.mark.parametrize(("cli", "starts"), [("claude", 1), ("droid", 2)])
def test_a_resumed_run_whose_output_is_missing_is_not_run_again(user, cli, starts):
    """Except by the one CLI for which silence means a stale session."""
    user.script(cli, "note('runs'); sys.exit(1)")
    user.run("session", "write", user.project, cli, "00000000-0000-4000-8000-000000000000", "")
    user.finish(cli, "x", code=1)
    assert len(user.noted("runs")) == starts


def test_no_resumed_run_is_run_again_on_a_full_disk(tmp_path, monkeypatch):
    ending = Ending(Cause.EXITED, 1)
    (tmp_path / "out").touch()
    attempt = SimpleNamespace(journal=Journal("droid", ending=ending), output=Output(str(tmp_path / "out"), "droid"))
    assert _gave_up_at_once(attempt)
    monkeypatch.setattr(os, "statvfs", lambda _: SimpleNamespace(f_bavail=1, f_frsize=4096))
    assert not _gave_up_at_once(attempt)


@pytest.mark.parametrize("content", [b"", b"\n", b"x" * 50_000], ids=["emptied", "one byte", "overwritten"])
@pytest.mark.zipapp
def test_a_bus_that_is_destroyed_during_a_run_is_an_error_that_nobody_waits_out(user, content):
    user.agent("slow", HOLDS)
    waiter = user.start("zc", "--wait", "slow", "x")
    supervisor = above(user.first("pid"))["supervisor"]
    ((output_file,),) = user.sql("SELECT output_file FROM tasks")
    user.sql("PRAGMA wal_checkpoint(TRUNCATE)")
    user.db.write_bytes(content)
    assert "Move the file away" in user.refused("tasks")
    user.release()
    assert waiter.wait(30) == 2 and "Move the file away" in waiter.stderr.read()
    until(lambda: not alive(supervisor))
    assert "the answer" in Path(output_file).read_text()
    user.db.rename(user.home / "damaged")
    assert user.json("tasks") == []


@pytest.mark.zipapp
def test_a_bus_that_is_moved_away_during_a_run_makes_way_for_a_new_one(user):
    user.agent("slow", HOLDS)
    user.dispatch("slow", "x")
    supervisor = above(user.first("pid"))["supervisor"]
    user.db.rename(user.home / "moved")
    task = user.finish("mock", "x")
    user.release()
    until(lambda: not alive(supervisor))
    assert [each["id"] for each in user.json("tasks")] == [task["id"]]
