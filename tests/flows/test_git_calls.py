"""How much a gate asks of git, which in a large repository is most of its time."""

import os
import re
from collections import Counter

from trinity.git import repository, worktree

from repos import FIX, commit, git, reviewer, write


def test_a_passing_gate_looks_at_every_file_six_times(user):
    commit(user.project, {"app.py": "x = 1\n"})
    user.agent("author", "open('app.py', 'w').write('x = 2')")
    user.agent("judge", reviewer())
    trace = user.home / "trace"
    options = ("--agent", "author", "--reviewers", "judge", "--verify", "true")
    user.run("orchestrate", "edit it", *options, env={"GIT_TRACE": str(trace)})
    calls = Counter(re.findall(r"built-in: git (\S+)", trace.read_text()))
    # Before and after the author for its checkpoints and for its change, after the checks, and after the review.
    assert calls["status"] + calls["add"] + calls["diff-files"] == 6
    assert sum(calls.values()) <= 75, calls


def test_a_fix_round_may_rewrite_its_own_draft_without_a_warning(user):
    commit(user.project, {"app.py": "x = 1\n"})
    write(user.project, {"mine.py": "the user's line\n"})
    again = "os.path.exists(NOTES + '/seen')"
    user.agent("author", f"for name in ['new.py', *['mine.py'] * {again}]: open(name, 'w').write(str({again}))")
    user.agent("judge", reviewer(before=f"len(open(NOTES + '/seen').readlines()) > 1 or (say({FIX!r}), sys.exit())"))
    user.run("orchestrate", "edit it", "--agent", "author", "--reviewers", "judge", "--fix-rounds", 1, code=None)
    said = " ".join(str(each["warnings"]) for each in user.json("tasks"))
    assert "overwritten in mine.py." in said and "new.py" not in said


def test_a_new_worktree_is_older_than_its_index_and_still_shows_an_edit(user, monkeypatch):
    monkeypatch.setattr(worktree, "_LARGE_INDEX_BYTES", 0)
    commit(user.project, {"app.py": "x = 1\n"})
    worktree.add(str(user.project), str(tree := user.home / "tree"), "b", "HEAD")
    worktree.settle(str(tree))
    assert int(os.path.getmtime(repository.path_of(str(tree), "index"))) > int(os.path.getmtime(tree / "app.py"))
    write(tree, {"app.py": "x = 2\n"})
    assert git(tree, "status", "--porcelain") == "M app.py"
