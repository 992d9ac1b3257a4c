"""`zc --worktree`: each instance keeps a worktree of its own."""

from pathlib import Path

import pytest

from repos import FIX, PASS, READS, commit, git, write
from support import CLAUDE

# Sets FILE to the task's last word, if the task has the form "FILE WORD".
WRITES = f"""{READS}
note('ran', {{'cwd': os.getcwd(), 'checkout': os.environ.get('TRINITY_CHECKOUT'), 'files': os.listdir()}})
if len(prompt.split()) == 2:
    open(prompt.split()[0], 'w').write(prompt.split()[1] + '\\n')
sys.exit(os.path.exists(os.path.join(NOTES, 'fail')))
"""


@pytest.fixture
def repo(user):
    commit(user.project, {"app.py": "x = 1\n", "sub/lib.py": "", ".gitignore": "node_modules\n"})
    user.agent("writer", WRITES)
    return user.project


@pytest.mark.slow
def test_each_instance_keeps_its_own_worktree_with_the_dependencies(user, repo):
    write(repo, {"node_modules/dep.js": "", "mine.txt": "uncommitted"})
    user.configure(worktree={"setup": "echo made > by-setup"})
    done = user.run("zc", "--wait", "--worktree", "writer:a", "app.py one", "writer:b", "app.py two")
    first, second = user.noted("ran")
    assert first["cwd"] != second["cwd"] and first["checkout"] == str(repo) and "mine.txt" in done.stderr
    assert {"node_modules", "by-setup"} <= set(first["files"]) and git(repo, "status", "-s") == "?? mine.txt"

    later = user.finish("writer:a", "new.py three")
    assert (Path(later["cwd"]) / "app.py").read_text() == "one\n" and set(user.view()) == {"writer:a", "writer:b"}
    assert [each["path"] for each in user.json("diff", "writer:a")["changes"]] == ["app.py", "new.py"]
    assert [each["path"] for each in user.json("diff", later["id"])["changes"]] == ["new.py"]

    assert "no gate has accepted it" in user.refused("worktree", "apply", "writer:a")
    user.run("worktree", "apply", "writer:a", "--force")
    user.finish("writer:a", "app.py four")
    assert user.json("worktree", "apply", "writer:a", "--force")["files"] == ["app.py"]
    assert (repo / "app.py").read_text() == "four\n"
    user.run("undo", "writer:a")
    assert git(repo, "status", "-s") == "?? mine.txt"

    pruned = user.json("prune", "--older-than", "0s")
    assert len(pruned["kept_worktrees"]) == 2 and user.status(later)["status"] == "completed"
    (kept,) = user.json("zc", "clear", "writer:b")["kept_worktrees"]
    assert "+two" in user.json("worktree", "diff", kept)["patch"]
    assert user.finish("writer:b", "look")["cwd"] == str(repo)
    assert "has no worktree" in user.refused("gate", "writer:b")


@pytest.mark.slow
def test_an_instance_goes_through_the_gate_and_mends_its_work_in_its_conversation(user, repo):
    user.script("claude", CLAUDE.replace('note("answered"', 'open("lib.py", "a").write("turn\\n")\nnote("answered"'))
    user.agent("judge", f"{READS}\nnote('seen', prompt)\nsay({PASS!r} if '+turn\\n+turn' in prompt else {FIX!r})")
    turn = user.finish("--worktree", "claude", "add a line", cwd=repo / "sub")
    assert turn["cwd"].endswith("/sub") and "review" in user.refused("gate", turn["id"], "--reviewers", "claude")

    flow = user.json("gate", "claude", "--reviewers", "judge", "--fix-rounds", "1", cwd=repo / "sub")
    assert flow["outcome"] == "accepted" and "add a line" in user.first("seen")
    assert turn["session_id"] in user.noted("calls")[-1]["argv"]
    (entry,) = user.json("status")["needs_you"]
    assert (entry["id"], entry["agent"]) == (flow["primary_task"]["id"], "claude")
    assert user.json("worktree", "apply", "claude", cwd=repo / "sub")["accepted"]
    assert (repo / "sub/lib.py").read_text() == "turn\nturn\n" and not user.json("status")["needs_you"]

    assert len(user.json("prune", "--older-than", "0s")["worktrees"]) == 1
    assert git(repo, "branch", "--format=%(refname:short)") == "main"
    assert not list((user.state / "pointers").glob("**/*-zc-*"))


def test_a_refused_call_leaves_no_worktree_and_a_retry_stays_in_one(user, repo):
    user.configure(worktree={"setup": "false"})
    assert "worktree.setup failed" in user.refused("zc", "--worktree", "writer", "app.py one")
    assert user.json("worktree", "list") == [] and not user.json("status")["needs_you"]
    user.configure(worktree={"setup": None})
    user.release("fail")
    failed = user.finish("--worktree", "writer", "look", code=1)
    again = user.json("retry", "writer", "--wait", code=1)
    assert again["cwd"] == failed["cwd"] != str(repo) and user.noted("ran")[-1]["checkout"] == str(repo)
    assert user.json("worktree", "cleanup", "writer")["given_up"] == {again["id"]: "failed"}
    user.finish("--worktree", "writer", "app.py one", code=1)
    user.run("worktree", "apply", "writer", "--force")
    assert not user.json("status")["needs_you"]
