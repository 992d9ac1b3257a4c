"""Work that git ignores, and the user's edits that an agent has undone."""

from pathlib import Path

import pytest

from repos import commit, git, reviewer, write

LIBRARY = "mkdir -p lib && echo 'answer = 42' > lib/z.py && echo 'import lib.z' >> app.py"


@pytest.fixture(autouse=True)
def repo(user):
    commit(user.project, {"app.py": "x = 1\n", ".gitignore": "lib/\ndist/\nnode_modules/\n*.log\nlocal.py\n"})
    return user.project


def gate(user, deed, *args, code=0):
    author = f"subprocess.run({deed!r}, shell=True, check=True)"
    agents = user.agents_file("../agents.json", codex=author, claude_code=reviewer())
    return user.json("orchestrate", "implement it", *args, *agents, code=code)


def test_new_source_that_git_ignores_is_reviewed_and_applied_and_the_rest_is_saved(user, repo):
    others = "mkdir dist node_modules && echo built > dist/a.js && echo 1 > node_modules/b.js && echo 7 > lib/data.csv"
    flow = gate(user, f"{LIBRARY} && {others}", "--worktree")
    assert "+answer = 42" in (prompt := user.first("seen")["prompt"]) and "+built" not in prompt
    task = flow["primary_task"]["id"]
    assert user.json("worktree", "diff", task)["ignored_files"] == ["lib/"]
    applied = user.json("worktree", "apply", task)
    assert (applied["files"], applied["left_out"]) == (["app.py", "lib/z.py"], ["lib/"])
    saved = Path(user.json("worktree", "cleanup", task)["saved_folder"])
    assert [each.name for each in saved.iterdir()] == ["lib"] and (saved / "lib/data.csv").read_text() == "7\n"
    assert (repo / "lib/z.py").read_text() == "answer = 42\n"


def test_nothing_is_saved_that_the_checkout_has(user):
    task = gate(user, LIBRARY, "--worktree")["primary_task"]["id"]
    assert user.json("worktree", "apply", task)["left_out"] == []
    assert user.json("worktree", "cleanup", task)["saved_folder"] is None


def test_ignored_source_that_changed_after_the_gate_is_not_applied(user):
    flow = gate(user, LIBRARY, "--worktree")
    write(Path(flow["worktree"]), {"lib/z.py": "answer = 0\n"})
    assert "changed since" in user.refused("worktree", "apply", flow["primary_task"]["id"])


@pytest.mark.parametrize(
    "deed",
    [
        "echo hidden > b.py && echo b.py >> .gitignore",
        "mkdir 't ü' && echo '*' > 't ü/.gitignore' && echo hidden > 't ü/b.py'",
        "echo hidden > lib/new.py",
        "git init -q lib/clone && echo hidden > lib/clone/b.py",
    ],
)
def test_source_cannot_be_kept_from_the_reviewer_by_ignoring_it(user, repo, deed):
    write(repo, {"lib/mine.py": "private\n"})
    gate(user, deed)
    assert "+hidden" in (prompt := user.first("seen")["prompt"]) and "+private" not in prompt


@pytest.mark.parametrize(
    ("deed", "options"),
    [
        ("echo more >> conf/local.py", ()),
        ("mv conf moved", ()),
        ("echo \"private = 1; password = 'hunter2-9x'\" > local.py", ()),
        ("echo private > conf/local.py", ("--worktree",)),
        ("mkdir lib && for n in $(seq 201); do echo private > lib/$n.js; done", ()),
        ("mkdir lib && yes private | head -c 500000 > lib/bundle.js", ()),
    ],
)
def test_the_users_ignored_source_secrets_and_bulk_are_not_shown(user, repo, deed, options):
    commit(repo, {"conf/a.txt": ""})
    write(repo, {"conf/local.py": "private\n"})
    gate(user, f"echo y >> app.py && {deed}", *options)
    assert "+private" not in user.first("seen")["prompt"]


@pytest.mark.parametrize(("deed", "rounds"), [("echo y >> app.py", 1), (LIBRARY, 2)])
def test_ignored_source_that_a_check_generates_does_not_block(user, deed, rounds):
    flow = gate(user, deed, "--verify", "mkdir -p lib; echo $$ > lib/z.py")
    assert len(flow["rounds"]) == rounds


@pytest.mark.parametrize("code", [0, 1])
def test_prune_keeps_the_only_copy_of_edits_that_an_agent_undid(user, repo, code):
    write(repo, {"app.py": "mine\n"})
    flow = gate(user, f"git checkout app.py; echo n > new; exit {code}", code=code)
    (patch,) = user.json("prune", "--older-than", "0")["kept_patches"]
    assert patch in flow["acceptance_reason"]
    git(repo, "apply", "-R", "--include=app.py", patch)
    assert (repo / "app.py").read_text() == "mine\n"
    Path(patch).unlink()
    assert user.json("prune", "--older-than", "0")["flows"] == 1
