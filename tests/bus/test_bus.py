"""The bus, and whose turn it is on it. `make test-postgres` runs these same tests on PostgreSQL."""

import itertools
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import timedelta

import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st
from task_rows import task

from trinity.bus import schema
from trinity.bus.queue import TaskFilter
from trinity.bus.store import Bus
from trinity.errors import NotFoundError, StorageError
from trinity.model import (
    NEXT,
    Access,
    Conversation,
    Failure,
    Flow,
    FlowKind,
    FlowResult,
    RunResult,
    Status,
    Task,
    Usage,
    moment,
    new_id,
)
from trinity.runner.admission import may_start

from support import ROOT


@pytest.fixture
def new_database(tmp_path):
    numbers = itertools.count()
    return lambda: str(tmp_path / f"{next(numbers)}.db")


@pytest.fixture
def bus(user, new_database):
    with closing(Bus(new_database())) as bus:
        yield bus


def test_a_task_comes_back_as_it_went_in(bus):
    added = bus.tasks.add(task(prompt="'); DROP TABLE tasks; --\0中", access=Access.READ, capped=True, timeout=1.5))
    assert bus.tasks.get("aaaa") == added
    outcome = RunResult(Status.FAILED, Failure.QUOTA, "e", "r", 1, "s", Usage(1, 2, None, 0.5), None, ("w",))
    bus.tasks.finish("aaaa", outcome)
    assert bus.tasks.get("aaaa").run == outcome


@pytest.mark.parametrize(("before", "after"), itertools.product(Status, list(Status)[1:]))
def test_only_the_tables_changes_are_made_and_each_leaves_an_event(bus, before, after):
    bus.tasks.add(task(status=before, output_file="/out"))
    changed = bus.tasks.start("aaaa") if after is Status.RUNNING else bus.tasks.finish("aaaa", RunResult(after))
    assert changed == (after in NEXT[before])
    assert bus.tasks.get("aaaa").status is (after if changed else before)
    events = bus.tasks._db.query("SELECT kind FROM events WHERE task_id = 'aaaa' ORDER BY id")
    assert events[1:] == ([(after.value,)] if changed else [])


def test_a_failed_transaction_leaves_nothing(bus):
    with pytest.raises(StorageError), bus.transaction():
        bus.tasks.add(task())
        bus.tasks.add(task())
    assert bus.tasks.newest(5) == [] and bus.tasks.revision() == 0


def test_the_schema_allows_one_running_turn_on_an_instance(bus):
    for name in "ab":
        bus.tasks.add(task(name, instance="glm", conversation=Conversation.RESUME, output_file="/out"))
    bus.tasks.start("a")
    with pytest.raises(StorageError):
        bus.tasks.start("b")


def test_an_id_may_be_any_unique_prefix(bus):
    for name in ("abc1", "abd2"):
        bus.tasks.add(task(name))
    assert bus.tasks.resolve("ABC") == "abc1"
    for prefix, said in (("ab", "ambiguous"), ("", "not found"), ("%", "not found")):
        with pytest.raises(NotFoundError, match=said):
            bus.tasks.resolve(prefix)


def test_many_processes_may_create_one_bus_at_once(user, new_database):
    names = [new_database() for _ in range(10)]
    code = (
        "import sys; from trinity.bus.store import Bus; from trinity.model import Task, new_id; print(flush=True);"
        "sys.stdin.read();"
        "[(bus := Bus(name), bus.tasks.add(Task(new_id(), 'a', 'b', None, 'p', '/')), bus.close()) for name in sys.argv[1:]]"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    racers = [subprocess.Popen([sys.executable, "-c", code, *names], cwd=ROOT, **pipes) for _ in range(12)]
    for racer in racers:
        racer.stdout.readline()
        racer.stdout.close()
    for racer in racers:
        racer.stdin.close()
    assert [racer.wait(timeout=100) for racer in racers] == [0] * 12
    for name in names:
        with closing(Bus(name)) as bus:
            assert len(bus.tasks.newest(20)) == 12


def test_a_later_migration_applies_whole_or_not_at_all(bus, monkeypatch):
    bus.tasks.add(task())
    released = schema.MIGRATIONS
    monkeypatch.setattr(schema, "MIGRATIONS", (*released, ("ALTER TABLE tasks ADD extra TEXT", "nonsense")))
    with pytest.raises(StorageError):
        Bus(bus.opener)
    monkeypatch.setattr(schema, "MIGRATIONS", (*released, ("ALTER TABLE tasks ADD extra TEXT",)))
    with closing(Bus(bus.opener)) as upgraded:
        assert upgraded.tasks.get("aaaa").prompt == "prompt"
    monkeypatch.setattr(schema, "MIGRATIONS", released)
    with pytest.raises(StorageError, match="newer Trinity"):
        Bus(bus.opener)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.text("\0\ufdd0\ufdd101?$'\\中") | st.text())
@example("\ufdd10\0\ufdd0\ufdd11")
def test_any_text_is_kept_as_it_is(bus, text):
    added = bus.tasks.add(task(new_id(), prompt=text))
    assert bus.tasks.get(added.id) == added


def test_a_late_result_changes_nothing(bus):
    bus.tasks.add(task(output_file="/out"))
    bus.tasks.start("aaaa")
    assert bus.tasks.finish("aaaa", RunResult(Status.FAILED, Failure.LOST))
    assert not bus.tasks.finish("aaaa", RunResult(Status.COMPLETED, result="late"))
    assert (bus.tasks.get("aaaa").run.failure, bus.tasks.get("aaaa").run.result) == (Failure.LOST, None)
    assert len(bus.messages.newest("user", True, 5)) == 1


def test_the_queue_gives_the_oldest_that_is_wanted(bus):
    for name, cwd in (("a", "/x"), ("b", "/xy"), ("c", "/y/z")):
        bus.tasks.add(task(name, cwd=cwd))
    wanted = TaskFilter(["other", "mock"])
    narrowed = ({}, {"not_ids": ("a",)}, {"folder": "/y"}, {"task_id": "b"}, {"folder": "/x", "not_ids": ("a",)})
    assert [bus.queue.next(wanted._replace(**each)) for each in narrowed] == ["a", "b", "c", "b", None]


def test_a_later_turn_never_overtakes_one_that_was_passed_over(bus):
    for name, instance in (("a", "glm"), ("b", "glm"), ("c", "glm:other")):
        bus.tasks.add(task(name, instance=instance, conversation=Conversation.RESUME))
    assert bus.queue.next(TaskFilter(["mock"], not_ids=("a",))) == "c"


def side_by_side(bus, work):
    def run(_):
        with closing(Bus(bus.opener)) as own:
            return work(own)

    with ThreadPoolExecutor(4) as pool:
        return sorted(each for found in pool.map(run, range(4)) for each in found)


def test_each_task_is_claimed_once(bus):
    ids = sorted(bus.tasks.add(task(new_id())).id for _ in range(60))

    def drain(own):
        claimed = []
        while True:
            with own.transaction(exclusive=False):
                if not (found := own.queue.next(TaskFilter(["mock"]), lock=True)):
                    return claimed
                claimed.append(own.tasks.claim(own.tasks.get(found)._replace(output_file="/out")).id)

    assert side_by_side(bus, drain) == ids


def test_a_transaction_excludes_the_others(bus):
    def count(own):
        seen = []
        for _ in range(15):
            with own.transaction():
                seen.append(len(own.tasks.newest(100)))
                own.tasks.add(task(new_id()))
        return seen

    assert side_by_side(bus, count) == list(range(60))


def test_a_finished_flow_stays_as_it_ended(bus):
    bus.flows.add(Flow("f", FlowKind.GATE, "/", "/f", checkout="/", caller_access=Access.READ, state="1"))
    (flow,) = bus.flows.between_steps()
    assert bus.owns(flow) and flow.caller_access is Access.READ and bus.flows.unfinished() == [flow]
    assert bus.flows.save(flow, "2", FlowResult.FAILED) and not bus.flows.save(flow, "3", FlowResult.PASSED)
    flow = bus.flows.get("f")
    assert bus.owns(flow) and (flow.state, flow.result) == ("2", FlowResult.FAILED)


def test_old_history_can_be_deleted(bus):
    for name in "ab":
        bus.tasks.add(task(name))
    bus.tasks.finish("a", RunResult(Status.CANCELLED))
    assert [each.id for each in bus.history.ended_before("9", None, 5)] == ["a"]
    bus.history.delete_tasks(["a"])
    assert bus.history.spent_messages("9", delete=True) == 1 and [each.id for each in bus.tasks.newest(5)] == ["b"]


def startable(cap, *tasks):
    tasks = [each._replace(terms=each.terms._replace(capped=True)) for each in tasks]
    return [each.id for each in tasks if may_start(each.id, tasks, cap)]


def test_slots_go_to_the_oldest():
    assert startable(3, task("a", status=Status.RUNNING), task("b"), task("c"), task("d")) == ["b", "c"]


def test_a_turn_that_waits_for_its_instance_holds_up_nobody_else():
    turn = {"instance": "glm", "conversation": Conversation.RESUME}
    assert startable(2, task("a", status=Status.RUNNING, **turn), task("b", **turn), task("c")) == ["c"]


def test_a_child_takes_its_parents_slot_and_a_stranger_does_not():
    children = [task(name, spawned_by="a", depth=1) for name in "cd"]
    assert startable(1, task("a", status=Status.RUNNING), task("b"), *children) == ["c"]


def test_an_end_that_is_recorded_late_keeps_its_own_time(bus):
    bus.tasks.add(Task("aaaa", "user", "a", None, "x", "/p/q"))
    assert [len(bus.tasks.unclaimed(5, below)) for below in ("", "/p/", "/p/q/", "/pq/")] == [1, 1, 1, 0]
    bus.tasks.finish("aaaa", RunResult(Status.CANCELLED), late=3600)
    task = bus.tasks.peek("aaaa")
    assert moment(task.times.heartbeat_at) - moment(task.times.finished_at) == timedelta(hours=1)
