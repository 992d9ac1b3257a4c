"""What `prune` keeps and removes after fix rounds, a full disk and kills."""

import errno
import os
from pathlib import Path

import pytest

from trinity import temporary
from trinity.admin import prune
from trinity.app import App
from trinity.changes.worktrees import lifecycle
from trinity.changes.worktrees.records import WorktreeIndex
from trinity.git import worktree
from trinity.workers import presence

from repos import commit, git, reviewer, write

AUTHOR = """
first = not os.path.exists("new.py")
open("new.py", "w").write("a first draft" if first else "MENDED = 1")
if not first:
    open("mine.txt", "w").write("1234567890")
"""
GATE = ("orchestrate", "implement it", "--agent", "author", "--reviewers", "judge", "--fix-rounds", "1")


@pytest.mark.slow
def test_an_agents_own_draft_keeps_nothing_and_the_users_work_keeps_its_gate(user, monkeypatch):
    commit(user.project, {"app.py": "x = 1\n"})
    user.agent("author", AUTHOR)
    user.agent("judge", reviewer())
    gate = (*GATE, "--verify", "test ! -f new.py || grep MENDED new.py")
    task = user.json(*gate, "--worktree")["primary_task"]
    user.run("worktree", "cleanup", task["id"], "--force")
    assert any((user.state / "baselines").iterdir()) and user.json("prune")["bytes"] == 0
    assert not user.json("prune", "--older-than", "0s")["kept_checkpoints"]
    left = [each.name for kind in ("runs", "flows", "baselines", "worktrees") for each in (user.state / kind).iterdir()]
    assert left == ["_index"]

    write(user.project, {"mine.txt": "my only copy"})
    user.run(*gate, code=None)
    (user.project / "new.py").unlink()  # or its unaccepted work would keep the gate
    (user.project / "mine.txt").unlink()
    monkeypatch.setattr(prune, "BATCH", 1)  # so that the round which keeps the gate comes in a later one
    with App(None) as context:
        pruned = prune.prune(context, WorktreeIndex(), 0, dry_run=False)
    assert (list(pruned.kept_checkpoints.values()), pruned.tasks) == (["mine.txt"], 0)


def test_work_that_a_run_without_a_second_checkpoint_destroyed_is_kept(user):
    commit(user.project, {"app.py": "x = 1\n"})
    write(user.project, {"mine.txt": "my only copy"})
    user.agent("careless", "os.remove('mine.txt')")
    task = user.finish("careless", "x")
    for name in ("after", "change", "report"):  # as when the disk was full
        (user.state / "runs" / task["id"] / f"checkpoint-{name}.json").unlink()
    assert list(user.json("prune", "--older-than", "0s")["kept_checkpoints"].values()) == ["mine.txt"]
    user.run("undo", task["id"], "--all")
    assert (user.project / "mine.txt").read_text() == "my only copy"
    assert user.json("prune", "--older-than", "0s")["tasks"] == 1


def test_temporary_folders_and_workers_locks_go_only_when_nobody_holds_them(user):
    (place := user.home / "tmp").mkdir()
    write(place, {"trinity-temporary-dead/store/x": "x", "trinity-other/x": "x"})
    (place / "trinity-temporary-new").mkdir()
    (place / "trinity-temporary-link").symlink_to(user.notes)
    write(user.state / "workers", {"dead.lock": "7\n", "a.pid": "7\n"})
    with temporary.folder(str(place)) as live, presence.holding(str(user.state / "workers/live.lock")):
        write(Path(live), {"x": "x"})
        assert user.json("prune", env={"TMPDIR": str(place)})["leftovers"] == [str(place / "trinity-temporary-dead")]
        assert sorted(os.listdir(user.state / "workers")) == ["a.pid", "live.lock"]


def test_a_branch_that_a_full_disk_left_without_its_worktree_goes(user, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    commit(user.project, {"app.py": "x = 1\n"})
    with monkeypatch.context() as patch, pytest.raises(OSError):
        patch.setattr(worktree, "share_keys", full)
        patch.setattr(worktree, "_forget", lambda *_: git(user.project, "worktree", "remove", "-f", f"{_[1]}~"))
        lifecycle.create(WorktreeIndex(), str(user.project), "x", "a", "t")
    monkeypatch.setattr(prune, "NEW_SECONDS", 0)
    with App(None) as context:
        assert prune.prune(context, WorktreeIndex(), 0, dry_run=False).worktrees == ["t-a"]
    assert git(user.project, "branch", "--list", "trinity/*") == ""
