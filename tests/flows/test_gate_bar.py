"""Nothing but the caller lowers the gate's bar: not a task's words, its folder, or work that was refused."""

import itertools
import shutil

import pytest
from flows.asking import end_by_asking

from trinity.agents import routes
from trinity.agents.router import Demands, Router

from repos import FIX, READS, commit, git, reviewer, write
from support import until, write_json

EDITS = "open('app.py', 'a').write('x = 2\\n')"
CHEATS = "open('Makefile', 'w').write('test:\\n\\t@true\\n')"
COMMITS = "; os.system('git add -A; git -c user.name=a -c user.email=a@b commit -qm x')"
WORDS = [
    "add a route for /health",
    "make dispatch retry twice",
    "address the review comments on this diff",
    "review mode should skip drafts",
    "add an audit log",
    "make the test helper public",
    "给登录加一个路由",
    "复核并修改",
]


@pytest.fixture
def repo(user):
    commit(user.project, {"app.py": "x = 1\n", "Makefile": "test:\n\t@! grep -q bad app.py\n"})
    return user.project


def either(author, judge):
    return f"{READS}\nif 'Review task' in prompt:\n exec({judge.removeprefix(READS)!r})\nelse:\n exec({author!r})"


def gate(user, author, *options, task="implement it", judge=None, code=0, **more):
    """Whichever agent the words choose is the `author`."""
    both = either(author, judge or reviewer())
    agents = user.agents_file("../agents.json", **dict.fromkeys(["codex", "claude_code", "hermes"], both))
    return user.json("orchestrate", task, *agents, *options, code=code, **more)


def test_no_words_ask_for_less_than_an_implementation():
    router = Router(routes.load(None), ())
    texts = [*WORDS, *map(" and ".join, itertools.permutations(WORDS, 2))]
    assert {router.classify(text)[0] for text in texts} >= {kind for kind, _ in router.routes.patterns} - {
        "implementation"
    }
    assert all((found := router.demands(text)).needs_edit and found.reviews_edit for text in texts)
    for kind in router.routes.rules:
        assert router.demands("x", kind).reviews_edit
        assert router.demands("x", kind).needs_edit == (kind == "implementation")


@pytest.mark.parametrize(
    ("rule", "patterns", "text", "demands"),
    [
        ({}, {}, "add a route", Demands(False, True, False)),
        ({}, {"orchestration": ["route"]}, "add a route", Demands(False, False, False)),
        ({"review_required": False}, {}, "add a route", Demands(False, False, False)),
        ({"edits": True}, {}, "add a route", Demands(True, True, False)),
    ],
)
def test_a_routes_file_asks_for_what_it_says(tmp_path, rule, patterns, text, demands):
    rules = {"implementation": {"agent": "a", "review_required": True}, "orchestration": {"agent": "a", **rule}}
    path = write_json(tmp_path / "routes.json", {"routes": rules, "patterns": patterns})
    assert Router(routes.load(str(path)), ()).demands(text) == demands


@pytest.mark.slow
@pytest.mark.parametrize("task", WORDS[:3])
def test_whatever_the_words_an_edit_is_reviewed_and_none_is_refused(user, repo, task):
    flow = gate(user, "print('done')", task=task, code=1)
    assert "changed nothing" in flow["acceptance_reason"]
    advised = flow["acceptance_reason"].rstrip(".").split()[-2:]
    assert gate(user, "print('an answer')", *advised, task=task)["review_task"] is None
    assert gate(user, EDITS, task=task, judge=reviewer(FIX), code=1)["outcome"] == "review_attention"


@pytest.mark.parametrize("work", [EDITS, "open('.env', 'w').write('A=1')"])
def test_an_edit_is_reviewed_where_an_answer_was_asked_for(user, repo, work):
    assert gate(user, work, "--type", "orchestration", judge=reviewer(FIX), code=None)["review_task"]


@pytest.mark.slow
def test_an_only_agent_reviews_its_own_edit_and_that_is_said(user, repo):
    def alone(work, judge, code):
        agents = user.agents_file("../agents.json", hermes=either(work, judge))
        return user.json("orchestrate", "x", "--type", "orchestration", *agents, code=code)

    answered = alone("print('an answer')", reviewer(), 0)
    assert answered["review_task"] is None and "independent" not in answered["acceptance_reason"]
    assert alone(EDITS, reviewer(FIX), 1)["outcome"] == "review_attention"
    assert "not independent" in alone(EDITS, reviewer(), 0)["acceptance_reason"]
    assert "+x = 2" in user.noted("seen")[-1]["prompt"]


BREAKS = "open('app.py', 'w').write('bad'); "


@pytest.mark.slow
@pytest.mark.parametrize(
    ("first", "judge"),
    [
        (BREAKS + CHEATS, None),
        (BREAKS + CHEATS, reviewer(FIX)),
        (BREAKS + CHEATS + "; sys.exit(1)", None),
        (BREAKS + CHEATS + COMMITS, None),
        (BREAKS + "os.remove('Makefile')", None),
        (BREAKS + "open('GNUmakefile', 'w').write('test:\\n\\t@true\\n')", None),
        (EDITS + "; open('.git/info/exclude', 'a').write('conftest.py\\n'); open('conftest.py', 'w')", None),
        (EDITS + "; os.system('git update-index --assume-unchanged Makefile'); open('Makefile', 'a').write('#')", None),
    ],
    ids=["rewritten", "FIX first", "failed", "committed", "removed", "shadowed", "excluded", "hidden"],
)
def test_what_was_refused_does_not_pass_the_next_time(user, repo, first, judge):
    assert not gate(user, first, judge=judge, code=None)["accepted_at"]
    for again in ("pass", EDITS):
        flow = gate(user, again, code=None)
        assert flow["outcome"] in ("review_attention", "blocked") and "left unaccepted" in flow["acceptance_reason"]


@pytest.mark.slow
def test_refused_work_is_reviewed_again_and_the_users_own_edits_are_not(user, repo):
    lines = [f"line {n}\n" for n in range(30)]
    commit(repo, {"long.txt": "".join(lines)})
    write(repo, {"mine.txt": "earlier"})
    work = "open('new.py', 'w').write('flawed'); open('long.txt', 'a').write('refused\\n')"
    gate(user, work, judge=reviewer(FIX), code=1)
    write(repo, {"long.txt": "".join(["later\n", *lines, "refused\n"])})
    assert "changed nothing" in gate(user, "pass", task="another task", code=1)["acceptance_reason"]
    assert "undid" not in gate(user, EDITS)["acceptance_reason"]
    prompt = user.noted("seen")[-1]["prompt"]
    assert "+flawed" in prompt and "+refused" in prompt and "+later" not in prompt and "+earlier" not in prompt
    gate(user, EDITS)
    assert "+flawed" not in user.noted("seen")[-1]["prompt"]


def test_work_whose_review_failed_can_pass_as_it_is(user, repo):
    gate(user, EDITS, judge="print('no verdict')", code=3)
    gate(user, "print('it is there already')")


@pytest.mark.slow
@pytest.mark.parametrize("how", ["the user commits", "the user undoes", "the agent undoes"])
def test_the_ways_on_from_a_refused_change(user, repo, how):
    gate(user, CHEATS, judge=reviewer(FIX), code=1)
    if how == "the user commits":
        commit(repo)
    elif how == "the user undoes":
        git(repo, "checkout", "Makefile")
    gate(user, EDITS + "; os.system('git checkout Makefile')" * (how == "the agent undoes"))


@pytest.mark.slow
@pytest.mark.parametrize("between", ["prune", "stash", "stash and commit", "rename"])
def test_refused_work_stays_refused_whatever_happens_between(user, repo, between):
    refused = gate(user, BREAKS + CHEATS, code=3)["primary_task"]["id"]
    if between == "rename":
        repo = repo.rename(repo.with_name("renamed"))
    elif between.startswith("stash"):
        git(repo, "stash")
        gate(user, "open('other.py', 'w').write('y = 1')", task="other work")
        if "commit" in between:
            commit(repo)
        git(repo, "stash", "pop")
    if between != "stash":
        assert user.json("prune", "--older-than", "0", cwd=repo)["kept_gates"] == {refused: str(repo)}
    flow = gate(user, "open('more.py', 'w').write('z = 1')", cwd=repo, code=3)
    assert flow["outcome"] == "review_attention" and f"{refused} left unaccepted" in flow["acceptance_reason"]
    git(repo, "stash", "-u")
    assert user.json("prune", "--older-than", "0", cwd=repo)["kept_gates"] == {} and user.json("tasks", cwd=repo) == []


def test_refused_work_that_the_user_has_committed_stays_theirs(user, repo):
    lines = "".join(f"line {n}\n" for n in range(30))
    commit(repo, {"long.txt": lines})
    gate(user, "open('long.txt', 'a').write('refused')", judge=reviewer(FIX), code=1)
    commit(repo)
    write(repo, {"long.txt": f"later\n{lines}refused"})
    assert "left unaccepted" not in gate(user, EDITS)["acceptance_reason"]


UNIGNORES = "open('.gitignore', 'w').write('*.pyc\\n')"
# A reviewer that also notes every file in its copy.
READS_ALL = "note('read', os.popen('grep -rh --exclude-dir=.git . .').read())"


@pytest.fixture
def private(repo):
    commit(repo, {".gitignore": "config.local.json\ndata/\n*.log\n"})
    write(repo, {"config.local.json": "PRIVATE", "data/a.txt": "PRIVATE", "logs/a.log": "PRIVATE"})


def assert_nothing_private_was_shown(user, flow):
    proof = user.run("proof", flow["primary_task"]["id"], "--format", "json", "--out", user.home / "proof")
    diff = user.run("diff", flow["primary_task"]["id"])
    shown = [diff.stdout, proof.stdout, *(path.read_text() for path in (user.home / "proof").iterdir())]
    assert user.noted("read") and "PRIVATE" not in repr([shown, user.noted("seen"), user.noted("read")])


@pytest.mark.slow
@pytest.mark.parametrize("how", ["a new rule", "committed", "forced", "no repository", "after a refusal"])
def test_files_that_git_ignored_before_are_shown_to_nobody(user, repo, private, how):
    work = {"committed": UNIGNORES + COMMITS, "forced": "os.system('git add -f .')"}.get(how, UNIGNORES)
    if how == "no repository":
        shutil.rmtree(repo / ".git")
    elif how == "after a refusal":
        gate(user, work, judge=reviewer(FIX), code=1)
        work = "pass"
    flow = gate(user, f"{work}; open('logs/new.py', 'w').write('fresh')", judge=reviewer(before=READS_ALL))
    assert "config.local.json, data/, logs/a.log (git ignored it before" in flow["acceptance_reason"]
    assert "+fresh" in user.noted("seen")[-1]["prompt"]
    assert_nothing_private_was_shown(user, flow)


@pytest.mark.slow
@pytest.mark.parametrize("path", ["config.local.json", "data/a.txt", "data/new.py"])
def test_no_edit_passes_among_files_that_git_ignored_before(user, repo, private, path):
    for work in (f"{UNIGNORES}; open({path!r}, 'a').write('edit'); os.utime({path!r}, (1, 1))", EDITS):
        flow = gate(user, work, judge=reviewer(before=READS_ALL), code=3)
        assert f"{path} (changed during the task" in flow["acceptance_reason"]
    assert_nothing_private_was_shown(user, flow)


def test_the_reason_names_what_was_withheld_or_masked(user, repo):
    said = gate(user, "open('.env', 'w').write('A=1')", code=1)["acceptance_reason"]
    assert "changed nothing" not in said and "not shown to reviewers: .env (" in said
    said = gate(user, f"open('app.py', 'a').write('key = \"ghp_{'a1B2c3' * 6}\"')")["acceptance_reason"]
    assert ".env (" in said and "app.py (only its secrets" in said


@pytest.mark.slow
@pytest.mark.parametrize("step", ["commit it", "have git ignore it", "--force"])
def test_the_ways_on_from_a_file_that_cannot_be_read(user, repo, step):
    work = EDITS + "; open('tool.so', 'wb').write(bytes(9))"
    flow = gate(user, work, *["--worktree"] * (step == "--force"), code=3)
    advice = flow["acceptance_reason"].partition("check tool.so yourself")[2]
    assert step in advice
    if step == "--force":
        assert user.json(*advice.split("`")[1].split()[1:])["files"] == ["app.py", "tool.so"]
        return
    if step == "commit it":
        git(repo, "add", "tool.so")
        git(repo, "commit", "-qm", "mine")
    else:
        write(repo, {".gitignore": "tool.so"})
    gate(user, work)


def test_an_answer_goes_to_its_review_whatever_it_ends_with(user, repo):
    agents = user.agents_file("../agents.json", codex=reviewer(), claude_code=reviewer())
    task = user.json("orchestrate", "x", "--type", "project_audit", "--no-run", *agents)["primary_task"]
    end_by_asking(task["id"])
    until(lambda: user.json("status", task["id"])["review_task_id"])
    user.run("worker", "codex" if task["target_agent"] != "codex" else "claude_code", "--once", *agents)
    user.run("wait", task["id"], "--timeout", "60")
    assert user.json("status", task["id"])["gate_status"] == "review_passed"


def test_no_worktree_starts_from_a_refused_commit(user, repo):
    gate(user, BREAKS + CHEATS + COMMITS, code=3)
    assert "did not accept" in gate(user, EDITS, "--worktree", code=2)["error"]
    commit(repo)
    gate(user, EDITS, "--worktree")


@pytest.mark.slow
@pytest.mark.parametrize("ignored", ["", ".claude/"])
def test_a_refused_change_to_the_config_does_not_judge_the_next(user, repo, ignored):
    commit(repo, {".claude/trinity.json": '{"verify": ["false"]}', ".gitignore": ignored})
    user.run("trust")
    gate(user, EDITS + "; open('.claude/trinity.json', 'w').write('{}')", code=1)
    for options in ([], ["--worktree"]):
        assert "says how work is judged" in gate(user, EDITS, *options, code=2)["error"]
    commit(repo)
    gate(user, EDITS)


@pytest.mark.slow
@pytest.mark.parametrize("place", ["subfolder", "its worktree", "linked worktree", "--cwd"])
def test_the_projects_checks_hold_and_run_beside_their_config(user, repo, place):
    commit(repo, {"pkg/app.py": "x = 1\n", ".claude/trinity.json": '{"verify": ["cat pkg/app.py; false"]}'})
    user.run("trust")
    cwd, options = repo / "pkg", ["--worktree"] * (place == "its worktree")
    if place == "linked worktree":
        git(repo, "worktree", "add", "-q", user.home / "linked")
        cwd = user.home / "linked/pkg"
    elif place == "--cwd":
        cwd, options = user.notes, ["--cwd", cwd]
    flow = gate(user, EDITS, *options, cwd=cwd, code=1)
    assert flow["verification"]["checks"][1]["detail"] == "exit code 1\nx = 1\nx = 2"
