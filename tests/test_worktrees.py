"""Managed worktrees."""

import json
import subprocess
from pathlib import Path

import pytest

from repos import commit, everything, git, write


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


def test_eight_at_once_from_a_remote_tracking_ref(user):
    commit(user.home / "origin", {"a": "a"})
    git(user.home, "clone", "-q", "origin", user.project)
    callers = [user.start("worktree", "create", f"task {n}", "--base", "origin/main") for n in range(8)]
    branches = sorted(json.loads(caller.communicate(timeout=100)[0])["branch"] for caller in callers)
    assert "names no commit" in user.refused("worktree", "create", "x", "--base", "absent")
    assert git(user.project, "branch", "--format=%(refname:short)").split() == ["main", *branches]
