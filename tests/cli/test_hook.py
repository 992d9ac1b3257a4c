"""The git hooks, in real repositories."""

import io
import os
import subprocess
from pathlib import Path

import pytest
from ruamel.yaml import YAML

from trinity.admin import hooks
from trinity.cli import hook
from trinity.errors import TrinityError
from trinity.git.run import IDENTITY

from repos import FIX, PASS, READS, commit, git, write
from support import ROOT

NONE = "0" * 40


def users_git(user, *args):
    return subprocess.run(
        ["git", *args], cwd=user.project, env={**user.env, **IDENTITY}, capture_output=True, text=True
    )


def install(user, name="pre-commit", options=(), root=None):
    return hooks.install(str(root or user.project), name, ["/bin/echo", "it's"], options)


@pytest.mark.slow
@pytest.mark.zipapp
def test_git_stops_a_commit_that_the_review_rejects_and_lets_a_first_push_through(user):
    commit(user.project, {"app.py": "x = 1\n"})
    user.agent("judge", f"{READS}\nnote('seen', prompt)\nsay({FIX!r} if '+x = 2' in prompt else {PASS!r})")
    assert user.json("hook", "install", "pre-commit", "--providers", "judge")["state"] == "installed"
    write(user.project, {"app.py": "x = 2\n"})
    stopped = users_git(user, "commit", "-am", "two")
    assert stopped.returncode and "Off by one" in stopped.stderr and "--no-verify" in stopped.stderr
    assert git(user.project, "rev-list", "--count", "HEAD") == "1"

    user.run("hook", "install", "pre-push", "--providers", "judge")
    git(user.home, "init", "-q", "--bare", "remote")
    pushed = users_git(user, "push", user.home / "remote", "main")
    assert pushed.returncode == 0 and "+x = 1" in user.noted("seen")[1], pushed.stderr


def test_an_empty_commit_needs_no_review_and_a_wrong_reviewer_is_refused_at_once(user):
    assert "not in a git repository" in user.refused("hook", "install", "pre-commit")
    commit(user.project, {"app.py": "x = 1\n"})
    user.agent("judge", "note('seen')")
    user.run("hook", "run", "pre-commit")
    assert "nobody" in user.refused("hook", "install", "pre-commit", "--providers", "nobody")
    assert not user.noted("seen") and not (user.project / ".git/hooks/pre-commit").exists()


def test_only_an_unedited_hook_of_ours_is_replaced_or_removed(user, monkeypatch):
    commit(user.project)
    root, path = str(user.project), user.project / ".git/hooks/pre-commit"
    states = [install(user).state, install(user).state, install(user, options=["--preset=a $(b)"]).state]
    assert states == ["installed", "unchanged", "updated"]
    assert subprocess.check_output([path], text=True) == "it's hook run pre-commit --preset=a $(b)\n"
    ours = path.read_text()
    for text in ("#!/bin/sh\nmake lint\n", "", f"{ours}make lint\n", ours.replace("exit 1", "exit 0")):
        path.write_text(text)
        with pytest.raises(TrinityError, match=r"Add this line to it: .* hook run pre-commit"):
            install(user)
        with pytest.raises(TrinityError, match="left as it is"):
            hooks.remove(root, "pre-commit")
        assert path.read_text() == text
    path.unlink()
    path.symlink_to("gone")
    with pytest.raises(TrinityError, match="there already"):
        install(user)
    path.unlink()
    install(user)
    with monkeypatch.context() as inside, pytest.raises(TrinityError, match="inside a task"):
        inside.setenv("TRINITY_DEPTH", "0")
        hooks.remove(root, "pre-commit")
    assert [hooks.remove(root, "pre-commit").state for _ in range(2)] == ["removed", "absent"]


def test_a_hook_whose_program_has_gone_uses_the_one_on_path_or_fails(user):
    commit(user.project)
    path = hooks.install(str(user.project), "pre-push", [str(user.home / "gone")], ()).path
    done = subprocess.run([path], capture_output=True, text=True)
    assert done.returncode == 1 and "nothing was reviewed" in done.stderr
    user.script("trinity", 'echo "$@"', interpreter="/bin/sh")
    assert subprocess.check_output([path], text=True) == "hook run pre-push\n"


def test_the_hook_goes_where_git_looks(user):
    commit(user.project)
    git(user.project, "worktree", "add", "-q", user.home / "linked")
    assert Path(install(user, root=user.home / "linked").path) == user.project / ".git/hooks/pre-commit"
    for scope, value, folder in (("--global", "~/my hooks", "my hooks"), ("--local", ".githooks", "project/.githooks")):
        users_git(user, "config", scope, "core.hooksPath", value)
        assert Path(install(user).path) == user.home / folder / "pre-commit"
        assert "it's hook run" in users_git(user, "commit", "--allow-empty", "-m", "x").stderr
    users_git(user, "config", "core.hooksPath", os.devnull)
    with pytest.raises(TrinityError, match="cannot hold one"):
        install(user)


def test_a_push_is_reviewed_from_what_a_remote_already_has(user, monkeypatch):
    def changes(*rows):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO("".join(f"{row}\n" for row in rows).encode())))
        return list(hook._pushed(str(user.project)))

    first, second, third = (commit(user.project, {"app.py": f"x = {n}\n"}) for n in range(3))
    main = f"refs/heads/main {third} refs/heads/main"
    assert changes(f"{main} {NONE}") == [["--base=:start", "--head=main"]]
    git(user.project, "update-ref", "refs/remotes/origin/main", first)
    since_first = [[f"--base={first}", "--head=main"]]
    assert changes(f"{main} {NONE}", f"refs/tags/v1 {third} refs/tags/v1 {NONE}") == since_first
    assert changes(f"{main} {'1' * 40}") == since_first  # the remote has a commit that is not here
    assert changes(f"{main} {second}") == [[f"--base={second}", "--head=main"]]
    nothing_new = (f"(delete) {NONE} refs/heads/old {first}", f"refs/heads/copy {first} refs/heads/copy {NONE}")
    assert changes(*nothing_new) == changes() == []
    for name, value in {"": "1", "_LOCAL_BRANCH": "refs/heads/main", "_FROM_REF": second, "_TO_REF": third}.items():
        monkeypatch.setenv(f"PRE_COMMIT{name}", value)
    assert changes() == [[f"--base={second}", "--head=main"]]


def test_pre_commit_is_offered_each_hook_at_its_stage():
    offered = YAML(typ="safe").load(ROOT / ".pre-commit-hooks.yaml")
    assert [(each["entry"], each["stages"]) for each in offered] == [
        (f"trinity hook run {name}", [name]) for name in hooks.NAMES
    ]
    assert all(each["always_run"] and not each["pass_filenames"] for each in offered)
