"""Reviews that remember: `findings`, `dismiss`, and disputes in a gate."""

import json
import math
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from trinity.flows.panel import dismissals, memory

from repos import FIX, PASS, READS, commit, git, write

CODE = "def mean(xs):\n    return sum(xs) / len(xs)\n"
ZERO = {"title": "Division by zero when the list is empty", "evidence": "app.py:2"}
NAME = {"title": "The name hides which average is meant", "evidence": "app.py:1"}
# It answers with the block that the test has left for it.
JUDGE = f"{READS}\nnote('seen', prompt)\nsay(json.load(open(os.path.expanduser('~/block.json'))))"


@pytest.fixture
def repo(user):
    commit(user.project, {"app.py": "", "other.py": ""})
    write(user.project, {"app.py": CODE})
    user.agent("judge", JUDGE)
    return user.project


def says(user, *blocking):
    (user.home / "block.json").write_text(json.dumps({**FIX, "blocking": blocking} if blocking else PASS))


def review(user, *blocking, code, args=()):
    says(user, *blocking)
    return user.json("review", *args, code=code)


def states(findings):
    return {each["id"]: each["state"] for each in findings}


@pytest.mark.slow
def test_a_dismissal_holds_in_other_words_until_its_code_changes(user, repo, monkeypatch):
    first = review(user, ZERO, NAME, code=1)["findings"]
    zero, name = (each["id"] for each in first)
    assert states(first) == {zero: "new", name: "new"}
    for refused, words in (([zero], "--why"), (["beef", "--why", "x"], "No finding"), ([zero, "--undo"], "not dis")):
        assert words in user.run("dismiss", *refused, code=2).stdout
    inside = {"TRINITY_TASK_ID": "0123456789ab", "TRINITY_DEPTH": "1"}
    assert "inside a task" in user.run("dismiss", zero, "--why", "x", code=2, env=inside).stdout
    user.run("dismiss", zero[:6], "--why", "callers never pass []")
    assert states(user.json("findings")) == {zero: "dismissed", name: "open"}

    # The file is renamed, the dismissed line moves, and the other finding's line changes.
    (repo / "app.py").unlink()
    write(repo, {"stats.py": "import os\n" + CODE.replace("mean", "mean_")})
    second = review(user, {"title": "An empty list causes a division by zero", "evidence": "stats.py:3"}, code=0)
    assert states(second["findings"]) == {zero: "dismissed"} and list(states(second["fixed"])) == [name]
    assert "every blocking finding is dismissed" in second["notes"][0]
    prompt = user.noted("seen")[-1]
    assert f"`{name}` {NAME['title']}" in prompt and "callers never pass []" in prompt
    assert "-def mean(xs):" in prompt.partition("Changed since the last review")[2]
    folder = Path(second["review_dir"])
    assert json.loads((folder / "review.sarif").read_text())["runs"][0]["results"][0]["suppressions"]
    assert all("callers never pass" in (folder / each).read_text() for each in ("report.html", "synthesis.md"))

    write(repo, {"stats.py": "import os\n" + CODE.replace("mean", "mean_").replace("len(xs)", "len(xs[1:])")})
    assert states(review(user, {**ZERO, "evidence": "stats.py:3"}, code=1)["findings"]) == {zero: "open"}
    assert user.json("synthesize", folder)["findings"] == second["findings"]
    user.run("dismiss", zero, "--why", "still fine")
    assert user.json("dismiss", zero, "--undo")["state"] == "open"
    monkeypatch.setenv("HOME", str(user.home))
    monkeypatch.delenv("TRINITY_HOME", raising=False)
    raised = {(each.finding_id, each.raiser.agent, each.outcome) for each in dismissals.history()}
    assert raised == {(zero, "judge", "open"), (name, "judge", "fixed")}


def test_a_dismissal_covers_no_code_that_was_written_after_it(user, repo):
    vague = {"title": "Nothing tests the new behaviour"}
    zero, tests = (each["id"] for each in review(user, ZERO, vague, code=1)["findings"])
    user.run("dismiss", zero, "--why", "fine")
    user.run("dismiss", tests, "--why", "fine")
    review(user, ZERO, vague, code=0)
    write(repo, {"app.py": f"{CODE}first = lambda ys: 1 / len(ys)\n"})
    assert states(review(user, code=0)["not_repeated"]) == {zero: "dismissed", tests: "open"}
    assert states(user.json("findings")) == {zero: "dismissed", tests: "open"}
    found = review(user, {**ZERO, "evidence": "app.py:3"}, vague, code=1)["findings"]
    assert [each["state"] for each in found] == ["new", "open"]


def test_memory_belongs_to_one_branch_of_one_repository(user, repo, monkeypatch):
    (zero,) = states(review(user, ZERO, code=1)["findings"])
    user.run("dismiss", zero, "--why", "fine")
    # The index lacks the cited code, which has not changed for that.
    write(repo, {"other.py": "y = 1\n"})
    git(repo, "add", "other.py")
    assert review(user, code=0, args=["--staged"])["fixed"] == []
    assert states(user.json("findings")) == {zero: "dismissed"}
    assert "no branch 'typo'" in user.refused("findings", "--branch", "typo")
    branch = git(repo, "branch", "--show-current")
    git(repo, "checkout", "-qb", "another")
    assert user.json("findings") == [] and len(user.json("findings", "--branch", branch)) == 1
    git(repo, "clone", "-qb", branch, ".", "../clone")
    assert user.json("findings", "--root", repo.parent / "clone") == []
    assert git(repo, "status", "--porcelain").split() == ["M", "app.py", "M", "other.py"]
    monkeypatch.setenv("HOME", str(user.home))
    monkeypatch.delenv("TRINITY_HOME", raising=False)
    assert not memory.forget_gone(math.inf, dry_run=False)
    git(repo, "branch", "-D", branch)
    assert not memory.forget_gone(0, dry_run=False) and memory.forget_gone(math.inf, dry_run=True)
    assert memory.forget_gone(math.inf, dry_run=False) and not list(user.state.glob("findings/*/*"))


def test_an_id_from_a_pull_requests_review_is_dismissed_there_too(user, repo):
    pull = {"url": "https://github.com/o/r/pull/7", "baseRefOid": git(repo, "rev-parse", "HEAD")}
    (zero,) = states(review(user, ZERO, code=1)["findings"])
    user.script("gh", f"print(json.dumps({ {**pull, 'headRefOid': commit(repo)} }))")
    review(user, ZERO, code=1, args=["--pr", "7"])
    user.run("dismiss", zero, "--why", "fine")
    assert states(user.json("findings")) == states(user.json("findings", "--pr", "7")) == {zero: "dismissed"}


def test_an_excluded_file_is_not_shown_as_changed_since(user, repo):
    write(repo, {"other.py": "private = 1\n"})
    review(user, ZERO, code=1, args=["--exclude", "other.py"])
    write(repo, {"other.py": "public = 1\n"})
    found = review(user, code=0)
    assert "private" not in user.noted("seen")[-1]
    assert found["fixed"] == [] and list(states(found["not_repeated"]).values()) == ["open"]


def test_reviews_that_run_at_once_lose_nothing(user, repo):
    titles = ["Alpha overflows", "Beta deadlocks", "Gamma leaks"]
    waits = "note('began', 1)\nwhile len(open(os.path.expanduser('~/notes/began')).readlines()) < 3: time.sleep(0.01)"
    user.agent("judge", f"{READS}\n{waits}\nsay({{**{FIX}, 'blocking': [{{'title': prompt.splitlines()[0]}}]}})")
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda title: user.run("review", title, code=1), titles))
    assert sorted(each["title"] for each in user.json("findings")) == titles


def cast(user, author, judge=JUDGE):
    return user.agents_file("../agents.json", codex=READS + author, claude_code=judge)


def test_a_gate_that_stopped_on_a_finding_passes_once_it_is_dismissed(user, repo):
    git(repo, "checkout", "app.py")
    says(user, ZERO)
    agents = cast(user, f"open('app.py', 'w').write({CODE!r})")
    flow = user.json("orchestrate", "implement it", "--worktree", "--fix-rounds", "0", *agents, code=1)
    (zero,) = states(user.json("findings"))
    user.run("dismiss", zero, "--why", "fine")
    assert user.json("continue", flow["primary_task"]["id"], *agents)["acceptance_status"] == "accepted"
    assert len(user.noted("seen")) == 1
    write(repo, {"app.py": CODE})  # the dismissal follows its code into the checkout
    assert states(review(user, ZERO, code=0)["findings"]) == {zero: "dismissed"}


@pytest.mark.slow
def test_gates_of_a_branchs_commits_know_the_earlier_reviews(user, repo):
    base = git(repo, "rev-parse", "HEAD")
    commit(repo)
    gate = ("gate", "--base", base, "--reviewers", "judge")
    says(user, ZERO)
    user.run(*gate, code=1)
    (zero,) = states(user.json("findings"))
    mended = CODE.replace("len(xs)", "max(1, len(xs))")
    user.agent(
        "author", f"open('app.py', 'w').write({mended!r}); json.dump({PASS}, open('{user.home}/block.json', 'w'))"
    )
    user.run(*gate, "--agent", "author", "--fix-rounds", "1")
    assert all(f"`{zero}`" in each.partition("## Open findings")[2] for each in user.noted("seen")[1:])
    assert states(user.json("findings")) == {zero: "open"}
    commit(repo, {"app.py": mended})
    assert list(states(review(user, code=0, args=["--base", base, "--providers", "judge"])["fixed"])) == [zero]


def test_an_author_may_dispute_a_finding_instead_of_obeying_it(user, repo):
    git(repo, "checkout", "app.py")
    ids = "import re; ids = re.findall('- `([0-9a-f]{10})`', prompt)\n"
    author = f"{ids}open('app.py', 'w').write({CODE!r})\nfor name in ids: print(f'DISPUTE {{name}}: never empty')"
    rulings = "[{'id': name, 'ruling': 'withdraw', 'why': 'I checked'} for name in ids]"
    answer = f"{{**{PASS}, 'rulings': {rulings}}} if ids else {{**{FIX}, 'blocking': [{ZERO}]}}"
    agents = cast(user, author, f"{READS}\nnote('seen', prompt)\n{ids}say({answer})")
    flow = user.json("orchestrate", "implement it", "--fix-rounds", "1", *agents)
    assert "the author says: never empty" in user.noted("seen")[1] and user.json("findings") == []
    assert flow["acceptance_status"] == "accepted"
