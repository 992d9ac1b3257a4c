"""Managed worktrees."""

import json
import os
import shutil
import subprocess
import threading
import tracemalloc
from pathlib import Path

import pytest

from trinity import files
from trinity.changes.worktrees import diffing, lifecycle, removal
from trinity.changes.worktrees.records import WorktreeIndex
from trinity.git import worktree

from repos import commit, everything, git, reviewer, write
from support import on_terminal


@pytest.fixture
def tree(user):
    commit(user.project, {"a.txt": "one\n", "b.txt": "two\n"})
    return Path(user.json("worktree", "create", "a task", "--task-id", "t/1", "--agent", "my agent")["worktree_path"])


def test_create_list_diff_and_cleanup(user, tree):
    (record,) = user.json("worktree", "list", "--repo", ".")
    assert (record["branch"], record["exists"], tree.name) == ("trinity/t-1/my-agent", True, "t-1-my-agent")
    assert "already exists" in user.refused("worktree", "create", "x", "--task-id", "t/1", "--agent", "my agent")
    commit(tree, {"a.txt": "committed\n"})
    write(tree, {"new.bin": b"\0\1\2", "latin.txt": b"caf\xe9\n"})
    diff = user.json("worktree", "diff", "my-agent")
    assert diff["untracked_files"] == ["latin.txt", "new.bin"] and "3 files changed" in diff["stat"]
    assert user.json("worktree", "diff", tree, "--stat-only")["patch"] is None
    subprocess.run(["git", "apply"], input=diff["patch"].encode(errors="surrogateescape"), check=True)
    assert all(
        (user.project / name).read_bytes() == (tree / name).read_bytes() for name in ("a.txt", "new.bin", "latin.txt")
    )


def test_a_clean_worktree_is_removed_and_its_branch_stays(user, tree):
    commit(tree, {"a.txt": "committed\n"})
    assert "on no other branch" in user.refused("worktree", "cleanup", "t-1", "--delete-branch")
    done = user.json("worktree", "cleanup", "t-1")
    assert (done["removed"], done["branch_deleted"], done["saved_ref"]) == (True, False, None)
    assert (
        git(user.project, "show", "trinity/t-1/my-agent:a.txt") == "committed" and user.json("worktree", "list") == []
    )


def test_work_that_is_only_staged_is_refused_and_with_force_saved_too(user, tree):
    write(tree, {"a.txt": "staged\n"})
    git(tree, "add", "a.txt")
    write(tree, {"a.txt": "one\n"})
    assert "uncommitted work" in user.refused("worktree", "cleanup", "t-1")
    ref = user.json("worktree", "cleanup", "t-1", "--force")["saved_ref"]
    assert git(user.project, "show", f"{ref}^2:a.txt") == "staged"


def test_uncommitted_work_is_refused_and_with_force_saved_first(user, tree):
    write(tree, {"a.txt": "edited\n", "new.txt": "new\n"})
    assert "uncommitted work" in user.refused("worktree", "cleanup", "t-1")
    ref = user.json("worktree", "cleanup", "t-1", "--force", "--delete-branch")["saved_ref"]
    assert [git(user.project, "show", f"{ref}:{name}") for name in ("a.txt", "new.txt")] == ["edited", "new"]
    assert not tree.exists() and git(user.project, "branch", "--list", "trinity/*") == ""


def test_what_cannot_be_saved_is_never_removed(user, tree):
    commit(tree / "nested", {"x": "x"})
    assert "cannot be saved" in user.refused("worktree", "cleanup", "t-1", "--force")


def test_apply_needs_force_and_is_whole_or_not_at_all(user, tree):
    write(tree, {"a.txt": "theirs\n", "b.txt": "theirs\n"})
    assert "no gate has accepted it" in user.refused("worktree", "apply", "t-1")
    write(user.project, {"b.txt": "mine\n"})
    before = everything(user.project)
    assert "does not fit" in user.refused("worktree", "apply", "t-1", "--force")
    assert everything(user.project) == before
    write(user.project, {"b.txt": "two\n"})
    assert user.json("worktree", "apply", "t-1", "--force")["files"] == ["a.txt", "b.txt"]


@pytest.mark.slow
def test_eight_at_once_from_a_remote_tracking_ref(user):
    commit(user.home / "origin", {"a": "a"})
    git(user.home, "clone", "-q", "origin", user.project)
    callers = [user.start("worktree", "create", f"task {n}", "--base", "origin/main") for n in range(8)]
    branches = sorted(json.loads(caller.communicate(timeout=100)[0])["branch"] for caller in callers)
    assert "names no commit" in user.refused("worktree", "create", "x", "--base", "absent")
    assert git(user.project, "branch", "--format=%(refname:short)").split() == ["main", *branches]


def test_a_refused_create_leaves_no_record_and_spares_the_branch(user):
    commit(user.project)
    git(user.project, "branch", "trinity/t/agent")
    assert "already exists" in user.refused("worktree", "create", "x", "--task-id", "t")
    assert WorktreeIndex().all() == [] and git(user.project, "branch", "--list", "trinity/*")


def gated(user):
    """An accepted worktree, whose agent committed one file and left another."""
    commit(user.project, {"a.txt": "one\n"})
    deed = "echo 1 > kept; git add kept; git -c user.name=a -c user.email=a@b commit -qm x; echo two >> a.txt"
    agents = user.agents_file("../agents.json", codex=f"os.system({deed!r})", claude_code=reviewer())
    flow = user.json("orchestrate", "implement it", "--worktree", *agents)
    return flow["primary_task"]["id"], Path(flow["worktree"])


def clone_afresh(user, name):
    git(user.home, "clone", "-q", "--no-local", "--single-branch", "project", "fresh")
    shutil.rmtree(user.project)
    return (user.home / "fresh").rename(user.home / name)


@pytest.mark.slow
@pytest.mark.parametrize(
    "event",
    [
        lambda user: user.project.rename(user.home / "renamed"),
        lambda user: clone_afresh(user, "project"),
        lambda user: clone_afresh(user, "elsewhere"),
    ],
    ids=["renamed", "cloned in its place", "cloned elsewhere"],
)
def test_a_worktree_follows_its_project(user, event):
    task, tree = gated(user)
    user.project = event(user)
    assert user.json("worktree", "apply", task)["accepted"]
    assert [(user.project / name).read_text() for name in ("a.txt", "kept")] == ["one\ntwo\n", "1\n"]
    assert "2 files changed" in user.json("worktree", "diff", task, cwd=user.home)["stat"]
    ref = user.json("worktree", "cleanup", task, "--force", "--delete-branch")["saved_ref"]
    assert git(user.project, "show", f"{ref}:kept") == "1" and list(tree.parent.iterdir()) == []
    assert len(git(user.project, "worktree", "list").splitlines()) == 1 and git(user.project, "branch") == "* main"


def test_a_worktree_whose_project_cannot_be_found_keeps_its_files(user, tree):
    write(tree, {"a.txt": "work\n"})
    moved = user.project.rename(user.home / "moved")
    commit(user.project, {"another": "project"})
    assert "project's new folder" in user.refused("worktree", "diff", "t-1")
    assert "--force forgets" in user.refused("worktree", "cleanup", "t-1")
    assert not user.json("worktree", "cleanup", "t-1", "--force")["removed"]
    assert (tree / "a.txt").read_text() == "work\n" and git(moved, "branch", "--list", "trinity/*")


def test_a_worktree_that_git_had_begun_to_delete_can_be_read_and_removed(user, tree):
    write(tree, {"b.txt": "work\n"})
    for name in (".git", "a.txt"):
        (tree / name).unlink()
    assert "+work" in user.json("worktree", "diff", "t-1")["patch"]
    (tree / ".git").unlink()
    ref = user.json("worktree", "cleanup", "t-1", "--force")["saved_ref"]
    assert git(user.project, "show", f"{ref}:b.txt") == "work" and not tree.exists()


def interrupt_cleanup(monkeypatch, owner, name):
    def interrupted(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(owner, name, interrupted)
        removal.cleanup(WorktreeIndex(), WorktreeIndex().find("t-1"), force=True, delete_branch=True)


@pytest.mark.parametrize(
    ("moment", "then"),
    [
        ((worktree, "remove"), "cleanup"),
        ((worktree, "_forget"), "cleanup"),
        ((worktree, "_forget"), "apply"),
        ((WorktreeIndex, "remove"), "cleanup"),
        ((WorktreeIndex, "remove"), "apply"),
        ((worktree, "_forget"), "prune"),
    ],
)
def test_an_interrupted_cleanup_can_be_finished_or_the_work_applied(user, tree, monkeypatch, moment, then):
    commit(tree, {"a.txt": "committed\n", ".gitignore": "*.log\n"})
    write(tree, {"new.txt": "new\n", "run.log": "log\n"})
    interrupt_cleanup(monkeypatch, *moment)
    if then == "apply":
        assert user.json("worktree", "apply", "t-1", "--force")["files"] == [".gitignore", "a.txt", "new.txt"]
    if then == "prune":
        done = user.json("prune")
        (folder,), ref = done["kept_folders"], git(user.project, "for-each-ref", "--format=%(refname)", "refs/trinity")
    else:
        done = user.json("worktree", "cleanup", "t-1", "--force", "--delete-branch")
        folder, ref = done["saved_folder"], done["saved_ref"]
    assert [git(user.project, "show", f"{ref}:{name}") for name in ("a.txt", "new.txt")] == ["committed", "new"]
    assert Path(folder, "run.log").read_text() == "log\n" and files.children(tree.parent) == WorktreeIndex().all() == []
    assert len(git(user.project, "worktree", "list").splitlines()) == 1 and git(user.project, "branch") == "* main"


def test_a_gate_gets_its_verdict_while_another_worktree_is_being_deleted(user, tree, monkeypatch):
    begun, go, delete = threading.Event(), threading.Event(), files.delete

    def slowly(path):
        if os.path.exists(os.path.join(path, "a.txt")):
            begun.set()
            go.wait()
        delete(path)

    monkeypatch.setattr(files, "delete", slowly)
    cleanup = threading.Thread(target=removal.cleanup, args=(WorktreeIndex(), WorktreeIndex().find("t-1")))
    cleanup.start()
    try:
        assert begun.wait(60)
        assert gated(user)[1].is_dir()
    finally:
        go.set()
        cleanup.join()


def test_a_diff_names_a_large_file_and_holds_no_patch_in_memory(user):
    commit(user.project, {"a.txt": "one\n"})
    record = lifecycle.create(WorktreeIndex(), str(user.project), "x", "a", "t")
    write(Path(record.worktree_path), {"large.csv": b"1,2\n" * 10_000_000, "long.txt": ("界" * 999 + "\n") * 3000})
    tracemalloc.start()
    try:
        with diffing.diff(record) as (found, patch), open(user.home / "patch", "w", encoding="utf-8") as file:
            file.writelines(patch)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert found.large_files == ["large.csv"] and "large.csv" in found.stat and peak < 4_000_000
    refused = subprocess.run(["git", "apply", "../patch"], capture_output=True, text=True)
    assert refused.returncode and "large.csv" in refused.stderr
    git(user.project, "apply", "--exclude=large.csv", "../patch")
    assert (user.project / "long.txt").read_bytes() == Path(record.worktree_path, "long.txt").read_bytes()


def test_a_diff_on_a_terminal_is_only_text(user, tree):
    assert "No change." in on_terminal(user, "worktree", "diff", "t-1")
    write(tree, {"a.txt": "\x1b[2Jcleared \x9b\n"})
    shown, as_json = (on_terminal(user, "worktree", "diff", "t-1", *more) for more in ([], ["--json"]))
    assert "+cleared" in shown and not {"\x1b", "\x9b"} & {*shown, *as_json}
    assert "+\x1b[2Jcleared \x9b\n" in json.loads(as_json)["patch"]
