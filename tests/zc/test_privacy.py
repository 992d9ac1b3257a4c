"""What zc writes into a project stays out of its commits."""

import json
import os
import time

import pytest

from trinity.config import pointers
from trinity.zc import privacy

from repos import commit, git, write
from support import CLAUDE

CONFIG, VIEW = ".claude/trinity.json", ".claude/trinity-zc.json"
SETTINGS = '{"presets": {}}'
OLD = json.dumps({"sessions": {"old": {"session_id": "s-old"}}})


def exposed(folder):
    """All that `git add -A` would stage."""
    git(folder, "add", "-A")
    staged = git(folder, "diff", "--cached")
    git(folder, "reset", "-q")
    return staged


def point(folder, key="k"):
    pointers.write(str(folder), key, "s-new", "a prompt")
    return privacy.arrange(str(folder))


@pytest.mark.parametrize("files", [{}, {CONFIG: SETTINGS}], ids=["no config", "a committed config"])
def test_two_turns_resume_and_leave_the_repository_as_it_was(user, files):
    user.script("claude", CLAUDE)
    commit(user.project, files)
    excluded = (user.project / ".git/info/exclude").read_bytes()
    first, second = (user.finish("claude", "use ghp_0123456789 to fetch it") for _ in range(2))
    assert first["session_id"] == second["session_id"] and "--resume" in user.noted("calls")[1]["argv"]
    assert not git(user.project, "status", "--porcelain") and not exposed(user.project)
    assert (user.project / ".git/info/exclude").read_bytes() == excluded
    assert user.view()["claude"]["state"] == "done"
    assert user.run("session", "read", ".", "claude").stdout.strip() == first["session_id"]
    assert (first["session_id"] in user.project_config.read_text()) == (not files)
    user.run("zc", "clear", "claude")
    assert pointers.read(str(user.project), "claude") is None


@pytest.mark.parametrize("below", ["", "a [b]"])
@pytest.mark.parametrize(
    ("committed", "has_view"),
    [
        ({CONFIG: "{}"}, True),
        ({CONFIG: OLD}, True),
        ({".claude/.gitignore": "local\n"}, True),
        ({".gitignore": "!.claude/**\n"}, True),
        ({".claude/.gitignore": "!*\n"}, False),
        ({VIEW: "{}"}, False),
    ],
)
def test_whatever_is_committed_stays_as_it_is(user, below, committed, has_view):
    folder = user.project / below
    write(folder, committed)
    commit(user.project)
    assert point(folder) == has_view
    if has_view:
        write(folder, {VIEW: "a prompt"})
    assert not exposed(user.project) and pointers.read(str(folder), "k") == "s-new"


def test_a_committed_pointer_is_read_replaced_and_cleared_without_a_change(user):
    commit(user.project, {CONFIG: OLD})
    assert pointers.read(str(user.project), "old") == "s-old"
    point(user.project, "old")
    assert pointers.read(str(user.project), "old") == "s-new"
    user.run("session", "clear", ".", "all")
    assert pointers.keys(str(user.project)) == [] and not exposed(user.project)


@pytest.mark.parametrize("more", [{}, {"presets": {}}])
@pytest.mark.parametrize("committed", [{}, {".claude/.gitignore": ""}])
def test_pointers_in_an_untracked_file_are_kept_and_hidden(user, more, committed):
    commit(user.project, committed)
    write(user.project, {CONFIG: json.dumps({**json.loads(OLD), **more})})
    point(user.project)
    assert [pointers.read(str(user.project), key) for key in ("old", "k")] == ["s-old", "s-new"]
    staged = exposed(user.project)
    assert "session" not in staged and ("presets" in staged if more else not staged)


def test_an_ignored_config_holds_its_pointers(user):
    commit(user.project, {".gitignore": ".claude\n", CONFIG: SETTINGS})
    user.run("session", "write", ".", "k", "s-new", "")
    assert json.loads(user.project_config.read_text())["sessions"]["k"]["session_id"] == "s-new"


def test_settings_that_join_the_pointers_can_be_committed(user):
    commit(user.project)
    point(user.project)
    user.run("providers", "add", "new", "--cli", "true", "--project")
    staged = exposed(user.project)
    assert '"cli"' in staged and "s-new" not in staged and pointers.read(str(user.project), "k") == "s-new"


def test_a_repository_that_is_begun_afterwards_takes_nothing(user):
    user.script("claude", CLAUDE)
    user.finish("claude", "x")
    commit(user.project)
    assert git(user.project, "ls-files") == ""


def test_git_is_asked_again_only_after_a_change(user):
    commit(user.project, {CONFIG: SETTINGS})
    assert point(user.project)
    write(user.project, {VIEW: "{}"})
    os.utime(user.project / VIEW, (0, later := time.time() + 60))
    (user.bin / "git").rename(user.bin / "away")
    assert privacy.arrange(str(user.project))
    (user.bin / "away").rename(user.bin / "git")
    git(user.project, "add", "-f", VIEW)
    os.utime(user.project / ".git/index", (0, later + 1))
    assert not privacy.arrange(str(user.project))
