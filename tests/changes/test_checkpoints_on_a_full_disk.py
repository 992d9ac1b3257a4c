"""A run's checkpoints, when the disk has no room for them."""

import errno
import os

import pytest

from trinity.app import App
from trinity.changes import checkpoint
from trinity.errors import TrinityError
from trinity.runner import checkpoints

from repos import commit, write


def test_no_agent_starts_without_room_and_its_end_waits_for_room(user, monkeypatch):
    commit(user.project, {"app.py": "x = 1\n"})
    write(user.project, {"mine.txt": "my only copy"})
    task_id, save, refusals = user.finish("mock", "x")["id"], checkpoint.save, [1]

    def full(*args):
        if refusals and refusals.pop():
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        save(*args)

    monkeypatch.setattr(checkpoint, "save", full)
    with App(None) as context:
        bus, provider = context.bus, context.registry.require("mock")
        task = bus.tasks.get(task_id)
        first, second = (task._replace(output_file=str(user.home / name / "x.out")) for name in ("first", "second"))
        for each in (first, second):
            os.mkdir(os.path.dirname(each.output_file))
        with pytest.raises(TrinityError, match="no room for a checkpoint"):
            checkpoints.before(bus, first, provider)
        assert checkpoints.before(bus, second, provider) == ()
        (user.project / "mine.txt").unlink()
        refusals.append(1)
        changes, _ = checkpoints.after(bus, second)
    assert [tuple(each) for each in changes] == [("mine.txt", "deleted")] and not refusals
