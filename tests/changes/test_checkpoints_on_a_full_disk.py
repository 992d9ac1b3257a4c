"""A run's checkpoints, when the disk has no room for them."""

import errno
import os

import pytest

from trinity.app import App
from trinity.changes import checkpoint, disk, runs
from trinity.errors import TrinityError
from trinity.git import status
from trinity.git.run import GitError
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


@pytest.mark.parametrize("step", ["check_out", "status"])
def test_a_git_that_fails_for_a_while_drops_no_new_file_from_the_change(user, monkeypatch, step):
    commit(user.project, {"app.py": "x = 1\n"})
    write(user.project, {"app.py": "mine\n"})
    folder, real, faults = user.home / "run", getattr(status, step), ["killed", "full"]
    folder.mkdir()
    runs.begin(str(user.project), str(folder), (), None)
    write(user.project, {"app.py": "the agent's\n", "new.py": "new\n"})

    def failing(*args):
        if faults and faults.pop():
            raise GitError("unable to write file app.py")  # git names no cause
        return real(*args)

    def no_room(**_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(status, step, failing)
    with monkeypatch.context() as full:
        full.setattr(disk.tempfile, "TemporaryFile", no_room)
        with pytest.raises(OSError, match=os.strerror(errno.ENOSPC)):
            runs.end(str(folder), ())
    changes, warnings = runs.end(str(folder), ())
    assert [each.path for each in changes] == ["app.py", "new.py"] and "git" not in str(warnings) and not faults
