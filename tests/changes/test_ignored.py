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


@pytest.mark.parametrize(
    ("deed", "hidden"),
    [
        (LIBRARY, "lib/z.py"),
        ("echo > b.py && echo b.py >> .gitignore && echo 'from b import c' >> app.py", "b.py"),
        ("mkdir lib && mv app.py lib && echo 'import lib.app' > main.py", "lib/app.py"),
        ("mkdir dist && echo > dist/gen.py && echo 'from dist import gen' >> app.py", "dist/gen.py"),
        ("mkdir -p lib/my-ü && echo > lib/my-ü/index.js && echo \"a = require('./lib/my-ü')\" > a.js", "index.js"),
    ],
)
def test_a_change_that_imports_ignored_source_is_not_accepted(user, deed, hidden):
    flow = gate(user, deed, code=1)
    assert flow["gate_status"] == "verification_failed" and f"{hidden}, which" in flow["acceptance_reason"]


def test_a_fix_round_brings_ignored_source_into_the_review(user, repo):
    flow = gate(user, f"if [ -d lib ]; then : > .gitignore; else {LIBRARY}; fi", "--worktree", "--fix-rounds", "1")
    assert ["+answer = 42" in each["prompt"] for each in user.noted("seen")] == [True]
    assert "lib/z.py" in user.json("worktree", "apply", flow["primary_task"]["id"])["files"]


@pytest.mark.slow
@pytest.mark.parametrize(
    "deed",
    [
        "echo private > lib/z.py && echo z >> app.py",
        "echo private > local.py && echo 'import local' >> app.py",
        "echo private > lib/z.js && echo > z.ts && echo \"import './z'\" > a.ts",
        "echo private > dist/all.js && echo \"require('./dist/all')\" > a.js",
        "echo '# Generated, private' > lib/z.py && echo 'import lib.z' >> app.py",
    ],
)
def test_unused_private_and_generated_source_neither_blocks_nor_is_shown(user, repo, deed):
    write(repo, {"local.py": "private\n"})
    gate(user, f"mkdir lib dist && {deed}", "--worktree")
    assert "private" not in user.first("seen")["prompt"]


def test_apply_names_ignored_files_and_cleanup_saves_them(user, repo):
    write(repo, {"same.log": "7\n"})
    bulk = "mkdir dist node_modules && echo > node_modules/b.js && for n in $(seq 201); do echo > dist/$n; done"
    flow = gate(user, f"echo y >> app.py; mkdir lib; echo 7 > lib/data.csv; echo 7 > same.log; {bulk}", "--worktree")
    task = flow["primary_task"]["id"]
    assert user.json("worktree", "diff", task)["ignored_files"] == ["lib/"]
    assert user.json("worktree", "apply", task)["left_out"] == ["lib/"]
    saved = Path(user.json("worktree", "cleanup", task)["saved_folder"])
    assert [each.name for each in saved.iterdir()] == ["lib"] and (saved / "lib/data.csv").read_text() == "7\n"
    (repo / "lib").symlink_to(saved / "lib")
    assert user.json("prune", "--older-than", "0")["kept_folders"] == {str(saved): 2}
    (repo / "lib").unlink()
    write(repo, {"lib/data.csv": "7\n"})
    assert user.json("prune")["kept_folders"] == {} and list(saved.parent.iterdir()) == []


@pytest.mark.parametrize("code", [0, 1])
def test_prune_keeps_the_only_copy_of_edits_that_an_agent_undid(user, repo, code):
    write(repo, {"app.py": "mine\n"})
    flow = gate(user, f"git checkout app.py; echo n > new; exit {code}", code=code or 3)
    assert list(user.json("prune", "--older-than", "0")["kept_checkpoints"].values()) == ["app.py"]
    user.run("undo", flow["primary_task"]["id"])
    assert (repo / "app.py").read_text() == "mine\n"
    assert user.json("prune", "--older-than", "0")["flows"] == 1


def test_a_gate_names_each_loss_and_holds_the_work(user, repo):
    commit(repo, {".gitignore": ".env\n*.csv\ndata/\n"})
    mine = {"app.py": (repo / "app.py").read_text() + "mine\n", ".env": "KEY=hunter2hunter2\n", "data/a.txt": "1\n"}
    write(repo, {**mine, "big.csv": "x" * 21 * 2**20})
    flow = gate(user, "git checkout app.py; echo theirs >> app.py; git clean -fdxq", code=3)
    reason, task_id = flow["acceptance_reason"], flow["primary_task"]["id"]
    assert (flow["acceptance_status"], flow["verification"]["status"]) == ("review_attention", "passed")
    assert f"discarded in .env, app.py, data/a.txt. `trinity undo {task_id}`" in reason
    assert "too large for the checkpoint to bring back: big.csv" in reason
    assert "hunter2" not in user.first("seen")["prompt"] + user.run("diff", task_id).stdout
    assert user.json("undo", task_id)["left"] == ["big.csv"]
    assert {name: (repo / name).read_text() for name in mine} == mine


def test_a_worktree_gate_says_what_was_left_behind_and_what_changed_in_the_checkout(user, repo):
    write(repo, {"notes.txt": "mine\n"})
    flow = gate(user, f"echo n > new; echo stray > {repo}/stray; mv {repo}/notes.txt {user.home}", "--worktree")
    reason, task_id = flow["acceptance_reason"], flow["primary_task"]["id"]
    assert "in your checkout, notes.txt, stray changed" in reason and "discarded in notes.txt" in reason
    assert flow["left_behind"] == ["notes.txt"] and "edits to notes.txt were left behind" in reason
    assert "never applied" in user.refused("undo", task_id) and "b/new" in user.run("diff", task_id).stdout
    user.run("worktree", "apply", task_id)
    user.run("undo", task_id, "--all")
    assert git(repo, "status", "--porcelain") == "?? notes.txt"
