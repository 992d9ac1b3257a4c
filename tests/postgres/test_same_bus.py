"""The tests of the bus, unchanged, on PostgreSQL; then what only this seam does."""

from contextlib import closing, suppress
from datetime import datetime, timedelta

import pytest
from bus.test_bus import *  # noqa: F403
from task_rows import task

from trinity import model
from trinity.bus.database import Topic
from trinity.bus.queue import TaskFilter
from trinity.bus.store import Bus
from trinity.errors import OutageError, StorageError


@pytest.fixture
def new_database(server):
    return lambda: server.url(server.new_database())


def test_a_claim_passes_over_a_locked_row_and_waits_for_no_writer(bus):
    for name in "ab":
        bus.tasks.add(task(name))
    with closing(Bus(bus.opener)) as other, bus.transaction(), other.transaction(exclusive=False):
        assert [each.queue.next(TaskFilter(["mock"]), lock=True) for each in (bus, other)] == ["a", "b"]


def test_a_new_task_wakes_a_listener(bus):
    bus.pause(Topic.WORK, 0, 0)
    assert not bus.pause(Topic.WORK, 0, 0)
    with closing(Bus(bus.opener)) as other:
        other.tasks.add(task())
    assert bus.pause(Topic.WORK, 0, 60) and bus.queue.next(TaskFilter(["mock"])) == "aaaa"


def test_an_error_that_is_caught_still_fails_its_transaction(bus):
    with pytest.raises(StorageError, match="duplicate"), bus.transaction():
        bus.tasks.add(task())
        with suppress(StorageError):
            bus.tasks.add(task())
    assert bus.tasks.newest(5) == []


@pytest.mark.parametrize("arrives", [True, False])
def test_a_commit_whose_reply_is_lost_is_looked_up(bus, monkeypatch, arrives):
    connection = bus.tasks._db._connection
    send = connection.script

    def script(sql):
        if not sql.endswith("COMMIT"):
            return send(sql)
        if arrives:
            send(sql)
        connection.close()
        raise OutageError("cut")

    monkeypatch.setattr(connection, "script", script)
    try:
        told = bool(bus.tasks.add(task()))
    except OutageError:
        told = False
    assert told == bus.tasks.exists("aaaa") == arrives


def test_times_and_ages_go_by_the_servers_clock(user, new_database, monkeypatch):
    class Fast(datetime):
        @classmethod
        def now(cls, zone):
            return datetime.now(zone) + timedelta(days=10)

    monkeypatch.setattr(model, "datetime", Fast)
    monkeypatch.setattr(model, "_skew", timedelta())
    with closing(Bus(new_database())) as bus:
        added = bus.tasks.add(task(output_file="/out"))
        assert not bus.leases.expired(added.id) and added.owner.lease_until > model.now()
    created = datetime.fromisoformat(added.times.created_at)
    assert (abs(created - datetime.now(created.tzinfo)).days, model.age(added.times.created_at) // 86400) == (0, 0)
