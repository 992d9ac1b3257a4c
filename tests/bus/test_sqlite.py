"""What holds only of a bus that is a file."""

from contextlib import closing

import pytest
from task_rows import task

from trinity.bus.store import Bus


@pytest.fixture
def bus(tmp_path):
    with closing(Bus(str(tmp_path / "bus.db"))) as bus:
        yield bus


def test_no_read_scans_or_sorts_the_history(bus):
    connection = bus.tasks._db._connection
    bus.tasks.add(task())
    statements = []
    connection.set_trace_callback(statements.append)
    reads = bus.tasks
    reads.newest(5), reads.newest(5, "a"), reads.supervised(), reads.last_run("a"), reads.session_usage("s")
    reads.resolve("a"), reads.of_flow("f"), reads.family("a"), bus.instances.tasks("/")
    connection.set_trace_callback(None)
    plans = [row[3] for sql in statements for row in connection.execute(f"EXPLAIN QUERY PLAN {sql}")]
    assert len(statements) >= 10 and not [step for step in plans if "SCAN" in step and "INDEX" not in step]


def test_readers_do_not_wait_for_writers(bus):
    assert bus.tasks._db.query("PRAGMA journal_mode") == [("wal",)]


def test_it_needs_no_key_and_no_lease(user):
    task = user.finish("mock", "x")
    assert task["host"] is None and not (user.state / "machine.key").exists()
    assert user.sql("SELECT lease_until, seal FROM tasks") == [(None, None)]
