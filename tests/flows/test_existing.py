"""`gate`: a change that already exists goes through the gate."""

import json
import os
import pty
from pathlib import Path

import pytest

import trinity
from trinity.app import App
from trinity.changes.freeze import Selection
from trinity.errors import TrinityError
from trinity.flows.gate import existing, unaccepted
from trinity.flows.gate.request import GateRequest

from repos import FIX, PASS, READS, commit, everything, git, reviewer, write
from support import write_json

MENDS = READS + "note('turns', prompt); open('app.py', 'a').write('mended = 1\\n')"
WANTS_MENDING = f"{READS}\nsay({PASS!r} if '+mended' in prompt else {FIX!r})"


@pytest.fixture
def repo(user):
    commit(user.project, {"app.py": "x = 1\n"})
    return user.project


def cast(user, judge=None):
    """Options that name an agent for fix rounds (codex) and a reviewer."""
    agents = user.agents_file("../agents.json", codex=MENDS, claude_code=judge or reviewer())
    return [*agents, "--reviewers", "claude_code"]


def begin(selection=None, may_run=None, agents=None, **asked):
    with App(agents=agents and str(agents[1])) as context:
        return existing.begin(context, GateRequest("judge it", **asked), selection or Selection(), may_run)


def users_own(repo):
    """The files, the index, the refs and the list of worktrees."""
    files = {path: data for path, data in everything(repo).items() if ".git" not in path.parts}
    return files, (repo / ".git/index").read_bytes(), git(repo, "for-each-ref"), git(repo, "worktree", "list")


def left_unaccepted(repo):
    with App() as context:
        return list(unaccepted.still_in(context, str(repo)))


def test_the_working_tree_is_judged_in_place_by_the_checks_from_before(user, repo):
    write_json(user.project_config, {"verify": ["grep 'x = 2' app.py"]})
    user.run("trust")
    commit(repo)
    write_json(user.project_config, {"verify": ["true"], "review": {"pass_threshold": 10}})
    write(repo, {"app.py": "x = 2\n", "new.py": "y = 1\n"})
    before = users_own(repo)
    flow = user.json("gate", "raise x", "--source", "codex", *cast(user)[:2])
    primary, prompt = flow["primary_task"], user.first("seen")["prompt"]
    assert (flow["acceptance_status"], flow["worktree"], primary["status"]) == ("accepted", None, "completed")
    assert "grep 'x = 2' app.py" in [each["name"] for each in flow["verification"]["checks"]]
    assert "raise x" in prompt and "+x = 2" in prompt and "b/new.py" in prompt and not user.noted("turns")
    assert users_own(repo) == before and "+y = 1" in user.run("diff", primary["id"]).stdout
    assert "already there" in user.refused("undo", primary["id"])
    proof = user.json("proof", primary["id"], "--out", "../proof")["files"]["json"]
    assert "+x = 2" in json.loads(Path(proof).read_text())["diff"]["patch"]
    assert user.json("prune", "--older-than", "0s")["flows"] == 1


def test_the_index_is_judged_alone_after_the_set_up_and_leaves_nothing(user, repo):
    user.configure(worktree={"setup": "echo made > by-setup"})
    write(repo, {"app.py": "x = 2\n"})
    git(repo, "add", "app.py")
    write(repo, {"app.py": "x = 3\n", "untracked.py": ""})
    before = users_own(repo)
    user.json("gate", "--staged", "--verify", "grep 'x = 2' app.py && cat by-setup && ! cat untracked.py", *cast(user))
    diff = user.first("seen")["prompt"]
    assert "+x = 2" in diff and "x = 3" not in diff and "b/by-setup" not in diff
    assert users_own(repo) == before


def test_a_branch_gets_its_fix_round_in_a_worktree_and_only_the_fix_comes_back(user, repo):
    git(repo, "checkout", "-qb", "topic")
    commit(repo, {"app.py": "x = 2\n", "extra.py": "", "Makefile": "test:\n\ttrue\n"})
    flow = user.json("gate", "--base", "main", "--agent", "codex", "--fix-rounds", "1", *cast(user, WANTS_MENDING))
    assert len(flow["rounds"]) == 2 and "`make test` passed" in flow["acceptance_reason"]
    assert (repo / "app.py").read_text() == "x = 2\n"
    assert user.json("worktree", "apply", flow["primary_task"]["id"])["files"] == ["app.py"]
    assert (repo / "app.py").read_text() == "x = 2\nmended = 1\n"


@pytest.mark.slow
def test_a_change_that_is_not_accepted_stays_the_users_and_a_fix_rounds_does_not(user, repo):
    write(repo, {"mine.py": "y = 1\n"})
    agents = cast(user, reviewer(FIX))
    assert user.json("gate", *agents, code=1)["open"] and left_unaccepted(repo) == []
    flow = user.json("gate", "--agent", "codex", "--fix-rounds", "1", *agents, code=1)
    assert len(left_unaccepted(repo)) == 1
    user.json("gate", *cast(user))
    assert left_unaccepted(repo) == []
    user.run("undo", flow["primary_task"]["id"])
    assert git(repo, "status", "--porcelain") == "?? mine.py"


def test_a_started_gate_can_be_cancelled(user, repo):
    write(repo, {"app.py": "x = 2\n"})
    git(repo, "add", "app.py")
    before = users_own(repo)
    task = user.json("gate", "--staged", "--start", "--verify", "sleep 600", *cast(user))["primary_task"]
    user.run("cancel", task["id"])
    assert user.wait(task, code=1)["outcome"] == "cancelled" and os.path.isdir(task["cwd"])  # for `continue`
    user.run("prune", "--older-than", "0s")
    assert users_own(repo) == before


@pytest.mark.parametrize(
    ("selection", "asked", "said"),
    [
        (Selection(staged=True), {}, "the staged change is empty"),
        (Selection(base="main"), {}, "the branch's change is empty"),
        (None, {"fix_rounds": 1}, "needs --agent"),
        (None, {"source": "claude", "reviewers": ("claude_code",)}, "Nobody is left"),
        (None, {"source": "claude", "authors": ("codex",), "fix_rounds": 1}, "Nobody is left"),
        (None, {"source": "codex", "authors": ("codex",), "fix_rounds": 1}, "the one who asks"),
        (Selection(pr=7), {}, "--run-pr-code"),
    ],
)
def test_what_is_refused(user, repo, selection, asked, said):
    write(repo, {"app.py": "x = 2\n"})
    with pytest.raises(TrinityError, match=said):
        begin(selection, agents=cast(user), **asked)
    assert not user.db.exists() or not user.sql("SELECT id FROM tasks")


@pytest.fixture
def pull(user, repo):
    """What gh says of a pull request, whose commit only the remote has."""
    upstream, base = user.home / "upstream", git(repo, "rev-parse", "HEAD")
    git(user.home, "clone", "-q", repo, upstream)
    head = commit(upstream, {"pr.sh": "echo ran > $HOME/ran\n"})
    git(upstream, "update-ref", "refs/pull/7/head", head)
    git(repo, "remote", "add", "origin", upstream)
    url = "https://example.invalid/a/b/pull/7"
    return json.dumps({"headRefOid": head, "baseRefOid": base, "baseRefName": "main", "url": url})


def test_a_pull_request_runs_only_on_the_users_word(user, repo, pull, fp, monkeypatch):
    fp.allow_unregistered(True)
    fp.register(["gh", "pr", "view", "7", "--json", fp.any()], stdout=pull)
    user.configure(worktree={"setup": "sh pr.sh"})
    before = everything(repo)
    with pytest.raises(TrinityError, match="Nothing of pull request 7 was run"):
        begin(Selection(pr=7), lambda _: False, cast(user))
    monkeypatch.setenv("TRINITY_DEPTH", "0")
    with pytest.raises(TrinityError, match="inside a task"):
        begin(Selection(pr=7), lambda _: True, cast(user))
    assert everything(repo) == before and not (user.home / "ran").exists()


def test_a_pull_request_is_judged_once_it_is_confirmed_on_a_terminal(user, repo, pull):
    user.script("gh", f"print({pull!r})")
    user.configure(worktree={"setup": "sh pr.sh"})
    before, args = users_own(repo), ("gate", "--pr", "7", *cast(user))
    assert "--run-pr-code" in user.refused(*args, stdin="y\n")
    ours, theirs = pty.openpty()
    os.write(ours, b"y\n")
    process = user.start(*args, fork=True, stdin=theirs, stderr=theirs)
    assert json.loads(process.communicate()[0])["acceptance_status"] == "accepted"
    assert b"pull/7 at " in os.read(ours, 1000) and (user.home / "ran").exists() and users_own(repo) == before
    os.close(ours)
    os.close(theirs)


def test_a_test_can_be_required(user, repo):
    write(repo, {"app.py": "x = 2\n"})
    for command in ("gate", "orchestrate"):
        assert "--require-test needs tests" in user.refused(command, "implement it", "--require-test", *cast(user))
    with pytest.raises(TrinityError, match="--require-test needs tests"):
        trinity.run_review_flow("implement it", trinity.TrinityBus(), agents_path=cast(user)[1], require_test=True)


def test_held_work_can_be_accepted_after_its_worktree_is_gone(user, repo):
    commit(repo, {"test_app.py": "import unittest\nclass T(unittest.TestCase):\n    def test_old(self): assert 0\n"})
    write(repo, {"app.py": "x = 2\n"})
    git(repo, "add", "app.py")
    held = user.json("gate", "--staged", "--verify", "python3 -m unittest", *cast(user), code=3)["primary_task"]
    assert "--why" in user.refused("accept", held["id"])
    accepted = user.json("accept", held["id"][:6], "--why", "it failed before")
    assert accepted["acceptance_status"] == "accepted" and "it failed before" in accepted["acceptance_reason"]


def test_a_change_that_is_too_large_to_review_is_refused_before_any_check(user, repo):
    user.configure(review={"max_diff_bytes": 2000})
    write(repo, {f"m{n}.py": "".join(f"value_{n}_{k} = {k}\n" for k in range(100)) for n in range(60)})
    assert "too large to review" in user.refused("gate", "--verify", "true", *cast(user))
    assert not user.sql("SELECT id FROM tasks")
