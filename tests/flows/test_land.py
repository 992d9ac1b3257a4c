"""`land`: the merge queue."""

import json
import os
import signal
import sys

import pytest
from landings import LINES, accepted, hook, prepare, subjects

from trinity.changes import merge, transaction
from trinity.errors import TrinityError
from trinity.flows.gate.existing import NO_TASK
from trinity.flows.landing import forward, message
from trinity.git import branches
from trinity.git.branches import BranchMove
from trinity.git.store import Store

from repos import commit, git, write


@pytest.fixture
def repo(user):
    return prepare(user)


@pytest.mark.slow
def test_work_in_the_checkout_lands_through_hooks_without_the_users_edits(user, repo):
    write(repo, {"a.txt": f"staged\n{LINES}", ".git/info/exclude": "hooks\nnode_modules\n", "node_modules/fmt": "X\n"})
    git(repo, "add", "a.txt")
    write(repo, {"a.txt": f"unstaged\nstaged\n{LINES}", "mine": "untracked"})
    task = accepted(user, "Extend both", "echo agent >> a.txt; echo agent >> b.txt; echo x > c.txt", worktree=False)
    write(repo, {"b.txt": f"{LINES}agent, and then me\n"})
    assert "inside a task" in user.refused("land", task, env={"TRINITY_TASK_ID": task, "TRINITY_DEPTH": "0"})
    git(repo, "config", "core.hooksPath", "hooks")
    hook(repo, "pre-commit", "echo not on $(git branch --show-current); exit 1", "hooks")
    assert (
        "pre-commit hook failed (exit code 1): not on main" in user.json("land", task, code=1)["refused"][0]["reason"]
    )

    checks = len(user.noted("checks"))
    hook(repo, "pre-commit", "cat node_modules/fmt > c.txt && git add c.txt", "hooks")
    hook(repo, "commit-msg", 'echo "Change-Id: 7" >> "$1"', "hooks")
    hook(repo, "post-commit", 'git log -1 --format=\'"%s"\' > "$HOME/notes/post"', "hooks")
    signer = 'cat > /dev/null; echo "\n[GNUPG:] SIG_CREATED " >&2; echo "-----BEGIN PGP SIGNATURE-----"'
    git(repo, "config", "gpg.program", str(user.script("signer", signer, "/bin/sh")))
    git(repo, "config", "commit.gpgSign", "true")
    user.json("land", task)
    assert len(user.noted("checks")) == checks + 1, "only the tree that the hook has rewritten is new"
    assert all(each in git(repo, "cat-file", "commit", "HEAD") for each in ("gpgsig", "Change-Id: 7"))
    assert git(repo, "show", "HEAD:a.txt", "HEAD:c.txt") == f"{LINES}agent\nX" and user.noted("post") == ["Extend both"]
    assert git(repo, "show", ":a.txt") == f"staged\n{LINES}agent"
    assert (repo / "a.txt").read_text() == f"unstaged\nstaged\n{LINES}agent\n" and (repo / "c.txt").read_text() == "X\n"
    assert (repo / "b.txt").read_text() == f"{LINES}agent, and then me\n"
    assert git(repo, "status", "--porcelain").splitlines() == ["MM a.txt", " M b.txt", "?? mine"]


@pytest.mark.slow
def test_two_at_once_and_a_branch_that_moves_lose_nothing_and_land_only_what_works_together(user, repo):
    tasks = [accepted(user, f"Add {name}", f"echo > {name}") for name in ("one", "c")]
    # The user commits while the first of them is in its hooks. That file fails the check beside `one`.
    meanwhile = f"cd {repo}; unset GIT_INDEX_FILE; echo > other; git add other; git commit -nqm 'Add other'"
    hook(repo, "pre-commit", f"test -e {repo}/other || {{ {meanwhile}; }}")
    lands = [user.start("land", "--json", *each, fork=True) for each in (tasks, tasks[1:])]
    both, single = (json.loads(each.communicate()[0]) for each in lands)
    assert [each.returncode for each in lands] == [1, 0] and [each["id"] for each in both["refused"]] == tasks[:1]
    assert both["landed"][0]["commit"] == single["landed"][0]["commit"] == git(repo, "rev-parse", "HEAD")
    assert subjects(repo) == ["Add c", "Add other", "work"] and not git(repo, "status", "--porcelain")

    git(repo, "checkout", "-q", "--detach")
    assert "detached" in user.refused("land", tasks[0])
    assert "no branch main~1" in user.refused("land", tasks[0], "--branch", "main~1")
    git(repo, "branch", "side", "main~2")
    user.json("land", tasks[0], "--branch", "side")
    assert subjects(repo, "side") == ["Add one", "work"] and not git(repo, "status", "--porcelain")


class Ahead:
    """A commit that `main` is to move to."""

    def __init__(self, user, files):
        self.repo, self.record = user.project, str(user.state / "landed.json")
        old = commit(self.repo, {"a.txt": LINES, "far/b.txt": LINES})
        git(self.repo, "checkout", "-q", "--detach")
        self.step = BranchMove("main", old, commit(self.repo, files), "test")
        git(self.repo, "checkout", "-q", "main")
        (user.home / ".gitconfig").write_text("[user]\nname = The User\nemail = user@example.org\n")

    def move(self):
        with Store.temporary(str(self.repo)) as store:
            forward.move(str(self.repo), store, self.step, None, self.record, "kept")

    def state(self):
        return (
            git(self.repo, "rev-parse", "main"),
            git(self.repo, "status", "--porcelain"),
            git(self.repo, "diff", "HEAD"),
        )


@pytest.mark.parametrize(
    ("files", "then", "cause"),
    [
        ({"new": "mine"}, (), "uncommitted work in new"),
        ({"a.txt": f"{LINES}mine\n"}, (), "uncommitted work in a.txt"),
        ({"a.txt": f"{LINES}mine\n"}, ("add a.txt", "restore --source HEAD a.txt"), "staged work in a.txt"),
        ({".git/index.lock": ""}, (), "index.lock"),
        ({".git/refs/heads/main.lock": ""}, (), "main.lock"),
        ({".git/MERGE_HEAD": ""}, (), "middle of a merge"),
        ({".git/worktrees/x/rebase-merge/head-name": "refs/heads/main\n"}, (), "being rebased"),
    ],
)
def test_what_is_in_the_way_is_named_and_nothing_moves(user, files, then, cause):
    ahead = Ahead(user, {"a.txt": f"{LINES}theirs\n", "new": "theirs"})
    write(ahead.repo, files)
    for command in then:
        git(ahead.repo, *command.split())
    before = ahead.state()
    with pytest.raises(TrinityError, match=cause):
        ahead.move()
    assert ahead.state() == before and transaction.load(ahead.record) is None


def test_a_sparse_checkout_of_the_branch_in_another_worktree_moves_with_it(user):
    ahead, other = Ahead(user, {"a.txt": "new\n", "far/b.txt": "new\n"}), user.home / "other"
    git(ahead.repo, "checkout", "-q", "--detach")
    git(ahead.repo, "worktree", "add", "-q", str(other), "main")
    git(other, "sparse-checkout", "set", "--no-cone", "/a.txt")
    ahead.move()
    assert (other / "a.txt").read_text() == "new\n" and not (other / "far").exists()
    assert not git(other, "status", "--porcelain") and (ahead.repo / "a.txt").read_text() == LINES


@pytest.mark.parametrize("moved", [False, True])
def test_a_kill_beside_the_move_of_the_branch_leaves_all_or_nothing(user, monkeypatch, moved):
    ahead, make = Ahead(user, {"a.txt": f"{LINES}theirs\n", "new": "theirs"}), BranchMove.make
    write(ahead.repo, {"a.txt": f"mine\n{LINES}"})

    def die(step, root):
        if moved:
            make(step, root)
        os.kill(os.getpid(), signal.SIGKILL)

    monkeypatch.setattr(BranchMove, "make", die)
    if moved:
        ahead.move()
    else:
        with pytest.raises(TrinityError, match="was killed"):
            ahead.move()
    assert ahead.state()[:2] == (ahead.step.new if moved else ahead.step.old, "M a.txt")
    assert (ahead.repo / "a.txt").read_text() == f"mine\n{LINES}" + "theirs\n" * moved
    assert transaction.load(ahead.record) == ("kept" if moved else None)


def test_trees_merge_across_a_rename_and_keep_both_sides_of_a_conflict(user):
    base = commit(user.project, {"a": LINES, "same": "1\n"})
    ours = commit(user.project, {"a": f"ours\n{LINES}", "same": "2\n", "d": "a file"})
    git(user.project, "checkout", "-q", base)
    git(user.project, "mv", "a", "b")
    theirs = commit(user.project, {"same": "3\n", "d/e": "in a folder"})
    with Store.temporary(str(user.project)) as store:
        tree, conflicts = merge.of_trees(store, *map(store.tree_of, (base, ours, theirs)))
        files = {each.path.replace("~branch", "~file"): store.read(each).decode() for each in store.entries(tree)}
    marked = "<<<<<<< branch\n2\n=======\n3\n>>>>>>> change\n"
    assert files == {"b": f"ours\n{LINES}", "same": marked, "d~file": "a file", "d/e": "in a folder"}
    assert conflicts == ["d", "same"]


def test_a_subject_is_no_proof_that_a_task_has_landed(user):
    commit(user.project)
    git(user.project, "commit", "-q", "--allow-empty", "-m", message.task_trailer("abc"))
    assert branches.commit_with_line(str(user.project), "main", message.task_trailer("abc")) is None


@pytest.mark.parametrize(
    ("task", "subject"),
    [
        ("\ufeff\r\n# Fix the parser.\r\n\r\nSigned-off-by: nobody", "Fix the parser"),
        ("fixup! - --amend `$(x)` \x1b[2J 修复", "--amend `$(x)` [2J 修复"),
        ("Add a flag for colour. " + "It should be off. " * 9, "Add a flag for colour"),
        ("word " * 40, "word " * 13 + "word..."),
        ("x" * 200, "x" * 69 + "..."),
        (NO_TASK, "Change a.py"),
        ("---\n```", "Change a.py"),
    ],
)
def test_the_subject_is_one_plain_line(task, subject):
    assert message.subject(task, ["a.py"]) == subject


@pytest.mark.slow
def test_changes_to_one_file_of_the_checkout_land_oldest_first_and_each_is_listed_until_then(user, repo):
    write(repo, {"a.txt": f"mine\n{LINES}"})
    first, second, third = (accepted(user, name, f"echo {name} >> a.txt", worktree=False) for name in "ABC")
    edited = (repo / "a.txt").read_text()
    commit(repo, {"a.txt": f"mine\n{LINES}"})
    write(repo, {"a.txt": edited})
    assert len(user.json("status")["needs_you"]) == 3
    user.json("land", first)
    assert [each["id"] for each in user.json("status")["needs_you"]] == [third, second]
    user.json("land", third, second)
    assert subjects(repo)[:3] == ["C", "B", "A"] and git(repo, "status", "--short") == ""


@pytest.mark.slow
def test_a_mending_that_stopped_goes_on_and_outlasts_prune(user, repo):
    task_id = accepted(user, "Other", ": > other")
    commit(repo, {"one": ""})
    assert (
        "does not review its own" in user.json("land", task_id, "--on-quota", "judge", code=1)["refused"][0]["reason"]
    )
    assert "Unknown agent" in user.refused("land", task_id, "--on-quota", "nobody")
    (user.notes / "mend").write_text("$ : > begun; false")
    user.json("land", task_id, "--fix-rounds", "1", code=1)
    (user.notes / "mend").write_text("$ mv other another; echo x > another")
    write(repo, {"another": "in the way"})
    user.json("land", task_id, "--fix-rounds", "1", code=1)
    user.run("prune", "--older-than", "0s")
    (repo / "another").unlink()
    user.json("land", task_id)
    assert git(repo, "show", "--name-only", "--format=").split() == ["another", "begun"]
    assert len(user.noted("turns")) == 3
    git(repo, "revert", "--no-edit", "HEAD")
    assert "already" not in user.json("land", task_id)["landed"][0] and (repo / "another").exists()


@pytest.mark.slow
def test_a_change_is_checked_with_the_dependencies_that_it_and_earlier_ones_installed(user, repo):
    commit(repo, {".gitignore": ".claude\nnode_modules\n", "package.json": "{}"})
    check = "! grep -q left package.json || test -d node_modules/left"
    later = accepted(user, "Later", ": > later", check=check)
    adds = accepted(user, "Add", "echo '{\"left\": 1}' > package.json; mkdir -p node_modules/left/lib", check=check)
    commit(repo, {"moved": ""})
    hook(repo, "pre-commit", check)
    user.json("land", adds)
    user.json("land", later)
    assert not (repo / "node_modules").exists()


@pytest.mark.slow
def test_a_change_that_is_held_on_the_tip_lands_once_the_user_accepts_it(user, repo):
    commit(repo, {"test_a.py": "def test_a(): pass\ndef test_b(): pass\n"})
    check = f"{sys.executable} -m pytest -q -p no:cacheprovider"
    task_id = accepted(user, "Other", "echo 1 >> a.txt", check=check)
    commit(repo, {"test_a.py": "def test_a(): pass\ndef test_b(): assert 0\n"})
    (refused,) = user.json("land", task_id, code=1)["refused"]
    landing = refused["reason"].partition("trinity accept ")[2][:12]
    assert user.json("accept", landing, "--why", "it was failing")["outcome"] == "completed"
    assert user.json("status")["needs_you"][0]["next"] == f"trinity land {task_id}"
    user.json("land", task_id)


@pytest.mark.slow
def test_a_check_that_passed_before_a_landing_was_stopped_does_not_run_again(user, repo):
    user.script("slow", "if os.path.exists('moved'): note('checking', os.environ['TRINITY_TASK_ID']); hold()")
    task_id = accepted(user, "Add", ": > new", "--verify", "echo ran >> $HOME/first", check="slow")
    commit(repo, {"moved": ""})
    landing = user.start("land", task_id, fork=True)
    user.run("cancel", user.first("checking"))
    assert landing.wait() == 1
    user.release()
    user.json("land", task_id)
    assert ((user.home / "first").read_text(), len(user.noted("checking"))) == ("ran\nran\n", 2)
    assert subjects(repo)[0] == "Add" and [each["task_id"] for each in user.json("worktree", "list")] == [task_id]
