"""Queued tasks sleep, and a wait sleeps, without anything being missed."""

import os
import signal
import threading
from pathlib import Path

import pytest

from trinity.app import App
from trinity.bus.store import Bus
from trinity.engine import tasks
from trinity.model import Flow, FlowKind, FlowResult, FlowStep, RunResult, Status, Task
from trinity.runner import admission, line, linux, liveness, processes

from support import above, until


def queued(folder, name):
    (folder / name).mkdir()
    return Task(name, "user", "a", None, "x", "/", output_file=str(folder / name / "a.out"))


def test_a_sleeper_is_woken_by_a_write_or_by_the_one_ahead_leaving_and_only_in_its_own_line(tmp_path):
    all_three = first, second, other = [queued(tmp_path, name) for name in ("first", "second", "other")]
    head, behind, apart = line.LinePlace(first, 1), line.LinePlace(second, 1), line.LinePlace(other, 2)
    assert [place.join(all_three) for place in (head, behind, apart)] == [False, True, False]
    apart.wake(all_three)
    assert not behind.sleep(0)
    head.wake(all_three)
    assert behind.sleep(0)
    assert behind.join(all_three) and not behind.sleep(0)

    # A slow recovery must not keep the others asleep.
    admission._without_holding_up(head, lambda: behind.sleep(None))
    assert not behind.join(all_three)
    for place in (behind, apart):
        place.leave()
    assert list(tmp_path.glob("*/*")) == []


@pytest.mark.skipif(not linux.available(), reason="only there does a supervisor sleep as a shell")
def test_sleepers_keep_their_order_and_environment_through_a_cancel_and_the_death_of_those_ahead(user):
    user.configure(defaults={"max_parallel": 1})
    user.agent("a", "note('pid', os.getpid()); hold(); note('ran', [sys.argv[-1][:4], dict(os.environ)])")
    odd = {"not.a-name": "s3cret\n'", "line": "mine", "OLDPWD": "/elsewhere", "IFS": ":"}
    user.dispatch("a:0", "run")
    running = above(user.first("pid"))["supervisor"]
    prompts = ("head", "next", "drop", "last" + "x" * 100_000)
    head, _, dropped, last = waiting = [user.dispatch(f"a:{text[:4]}", text, env=odd) for text in prompts]

    def supervisor(task):
        table = processes.table().values()
        return next((each.pid for each in table if each.variable("TRINITY_SUPERVISES") == task["id"]), "self")

    until(lambda: all(Path(f"/proc/{supervisor(task)}/comm").read_text() == "sh\n" for task in waiting[1:]))
    assert not any(b"s3cret" in path.read_bytes() for path in user.state.rglob("*") if path.is_file())
    assert user.json("cancel", dropped["id"])["status"] == "cancelled"

    for pid in (supervisor(head), running):
        os.kill(pid, signal.SIGKILL)
    until(lambda: len(user.noted("pid")) == 2)  # with nobody reading the bus
    user.release()
    assert user.wait(last)["status"] == "completed"
    assert [name for name, _ in user.noted("ran")] == ["next", "last"]
    assert all(odd.items() <= env.items() and "SHLVL" not in env for _, env in user.noted("ran"))
    assert user.status(head)["failure"] == "lost"
    assert [path for path in user.state.rglob("*") if path.is_fifo() or path.is_symlink()] == []


@pytest.mark.parametrize("supervised", [True, False])
def test_a_wait_looks_again_only_when_the_lock_is_released_or_the_bus_changes(tmp_path, monkeypatch, supervised):
    monkeypatch.setenv("TRINITY_HOME", str(tmp_path))
    monkeypatch.setattr(tasks, "LOOK_SECONDS", 3600)
    task, looks, has_ended = queued(tmp_path, "t"), [], tasks.has_ended
    monkeypatch.setattr(tasks, "has_ended", lambda *args: looks.append(has_ended(*args)) or looks[-1])
    lock = liveness.hold(task.output_file)

    def end():
        until(lambda: looks)
        other = Bus(app.db)
        other.tasks.finish(task.id, RunResult(Status.CANCELLED))
        other.close()
        os.close(lock)

    with App(str(tmp_path / "bus.db")) as app:
        app.bus.tasks.add(task if supervised else task._replace(output_file=None))
        (ender := threading.Thread(target=end)).start()
        assert tasks.wait_for(app, [task.id], 60) == []
    ender.join()
    assert looks == [False, True]


@pytest.mark.parametrize("released_at_once", [True, False])
def test_a_wait_sees_a_supervisor_exit_after_its_flow_has_ended(tmp_path, monkeypatch, released_at_once):
    monkeypatch.setenv("TRINITY_HOME", str(tmp_path))
    monkeypatch.setattr(tasks, "LOOK_SECONDS", 3600)
    flow = Flow("f", FlowKind.PANEL, "/", str(tmp_path / "f"))
    task = queued(tmp_path, "t")._replace(step=FlowStep(flow.id, stands_for_flow=True))
    lock, looks, has_ended, until_news = liveness.hold(task.output_file), [], tasks.has_ended, tasks._until_news

    def look(*args):
        looks.append(has_ended(*args))
        if released_at_once and not looks[-1]:
            os.close(lock)
        return looks[-1]

    def sleep(bus, locks, *args):
        assert locks == [liveness.lock_file(task.output_file)]  # the bus will not change again
        if not released_at_once:
            os.close(lock)
        return until_news(bus, locks, *args)

    monkeypatch.setattr(tasks, "has_ended", look)
    monkeypatch.setattr(tasks, "_until_news", sleep)
    with App(str(tmp_path / "bus.db")) as app:
        app.bus.flows.add(flow)
        app.bus.tasks.add(task)
        app.bus.tasks.finish(task.id, RunResult(Status.CANCELLED))
        app.bus.flows.save(flow, "{}", FlowResult.PASSED)
        assert tasks.wait_for(app, [task.id], 60) == []
    assert looks == [False, True]
