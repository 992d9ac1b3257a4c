"""The bus, and whose turn it is on it."""

import itertools
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from trinity.bus import schema
from trinity.bus.store import Bus
from trinity.errors import NotFoundError, StorageError
from trinity.model import NEXT, Access, Conversation, Failure, Outcome, Status, Task, Usage
from trinity.runner.slots import may_start

from support import ROOT


@pytest.fixture
def bus(tmp_path):
    with closing(Bus(str(tmp_path / "bus.db"))) as bus:
        yield bus


def task(task_id="aaaa", **fields):
    return Task(task_id, "user", "mock", None, "prompt", "/")._replace(**fields)


def test_a_task_comes_back_as_it_went_in(bus):
    added = bus.tasks.add(task(prompt="'); DROP TABLE tasks; --\0中", access=Access.READ, capped=True, timeout=1.5))
    assert bus.tasks.get("aaaa") == added
    outcome = Outcome(Status.FAILED, Failure.QUOTA, "e", "r", 1, "s", Usage(1, 2, None, 0.5), None, ("w",))
    bus.tasks.finish("aaaa", outcome)
    assert Outcome(*(getattr(bus.tasks.get("aaaa"), name) for name in Outcome._fields)) == outcome


@pytest.mark.parametrize(("before", "after"), itertools.product(Status, list(Status)[1:]))
def test_only_the_tables_changes_are_made_and_each_leaves_an_event(bus, before, after):
    bus.tasks.add(task(status=before, output_file="/out"))
    changed = bus.tasks.start("aaaa") if after is Status.RUNNING else bus.tasks.finish("aaaa", Outcome(after))
    assert changed == (after in NEXT[before])
    assert bus.tasks.get("aaaa").status is (after if changed else before)
    assert [event.kind for event in bus.tasks.events("aaaa")][1:] == ([after.value] if changed else [])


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


def test_no_read_scans_or_sorts_the_history(bus):
    connection = bus.tasks._db._connection
    bus.tasks.add(task())
    statements = []
    connection.set_trace_callback(statements.append)
    reads = bus.tasks
    reads.newest(5), reads.newest(5, "a"), reads.supervised(), reads.last_run("a"), reads.session_usage("s")
    reads.resolve("a"), reads.events("a"), reads.family("a"), bus.instances.tasks("/")
    connection.set_trace_callback(None)
    plans = [row[3] for sql in statements for row in connection.execute(f"EXPLAIN QUERY PLAN {sql}")]
    assert len(statements) >= 10 and not [step for step in plans if "SCAN" in step and "INDEX" not in step]


def test_many_processes_may_create_one_bus_at_once(tmp_path):
    code = (
        "import sys; from trinity.bus.store import Bus; from trinity.model import Task, new_id; print(flush=True);"
        "sys.stdin.read();"
        "[Bus(f'{sys.argv[1]}/{n}.db').tasks.add(Task(new_id(), 'a', 'b', None, 'p', '/')) for n in range(10)]"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    racers = [subprocess.Popen([sys.executable, "-c", code, tmp_path], cwd=ROOT, **pipes) for _ in range(12)]
    for racer in racers:
        racer.stdout.readline()
        racer.stdout.close()
    for racer in racers:
        racer.stdin.close()
    assert [racer.wait(timeout=100) for racer in racers] == [0] * 12
    for n in range(10):
        with closing(sqlite3.connect(tmp_path / f"{n}.db")) as connection:
            assert connection.execute("SELECT count(*) FROM tasks").fetchone() == (12,)
            assert connection.execute("PRAGMA journal_mode").fetchone() == ("wal",)


def test_a_later_migration_applies_whole_or_not_at_all(bus, monkeypatch):
    bus.tasks.add(task())
    released = schema.MIGRATIONS
    monkeypatch.setattr(schema, "MIGRATIONS", (*released, ("ALTER TABLE tasks ADD extra TEXT", "nonsense")))
    with pytest.raises(StorageError):
        Bus(bus.location)
    monkeypatch.setattr(schema, "MIGRATIONS", (*released, ("ALTER TABLE tasks ADD extra TEXT",)))
    with closing(Bus(bus.location)) as upgraded:
        assert upgraded.tasks.get("aaaa").prompt == "prompt"
    monkeypatch.undo()
    with pytest.raises(StorageError, match="newer Trinity"):
        Bus(bus.location)


def startable(cap, *tasks):
    tasks = [each._replace(capped=True) for each in tasks]
    return [each.id for each in tasks if may_start(each.id, tasks, cap)]


def test_slots_go_to_the_oldest():
    assert startable(3, task("a", status=Status.RUNNING), task("b"), task("c"), task("d")) == ["b", "c"]


def test_a_turn_that_waits_for_its_instance_holds_up_nobody_else():
    turn = {"instance": "glm", "conversation": Conversation.RESUME}
    assert startable(2, task("a", status=Status.RUNNING, **turn), task("b", **turn), task("c")) == ["c"]


def test_a_child_takes_its_parents_slot_and_a_stranger_does_not():
    children = [task(name, spawned_by="a", depth=1) for name in "cd"]
    assert startable(1, task("a", status=Status.RUNNING), task("b"), *children) == ["c"]
