"""What the gate makes of a project's tests, with a real runner."""

import json
import sys
from pathlib import Path

import pytest

from repos import FIX, PASS, READS, commit, git, reviewer, write
from support import write_json

SUITE = f"{sys.executable} -m unittest"
GOOD, BAD = "def add(a, b):\n    return a + b\n", "def add(a, b):\n    return a - b\n"
HEAD = "import os, unittest\nfrom calc import add\nopen(os.path.expanduser('~/runs'), 'a').write(os.getcwd() + '\\n')\n"
ADDS, OLD = "test_calc.py::T::test_adds", "test_calc.py::T::test_old"


def suite(**tests):
    body = "".join(f"    def test_{name}(self):\n        assert {claim}\n" for name, claim in tests.items())
    return {"test_calc.py": f"{HEAD}class T(unittest.TestCase):\n    def test_zero(self): pass\n{body}"}


def writes(files):
    return f"note('turns', prompt)\nfor name, text in {files!r}.items(): open(name, 'w').write(text)"


MORE = "note('turns', prompt); open('calc.py', 'a').write('# more\\n')"


def gate(user, author, *options, judge=None, code=0, verify=("--verify", SUITE), **more):
    agents = user.agents_file("../agents.json", codex=READS + author, claude_code=judge or reviewer())
    return user.json("orchestrate", "implement it", *verify, *agents, *options, code=code, **more)


def runs(user):
    return (user.home / "runs").read_text().splitlines()


def start(user, code=GOOD, **tests):
    commit(user.project, {"calc.py": code, ".gitignore": "__pycache__/\n", **suite(adds="add(1, 2) == 3", **tests)})


def test_a_pass_takes_one_run_which_is_the_next_baseline(user):
    start(user)
    gate(user, MORE)
    assert runs(user) == [str(user.project)] and "`: exit code 0" in user.first("seen")["prompt"]
    flow = gate(user, writes({"calc.py": BAD}), "--fix-rounds", "1", code=1)
    assert f"new failures: {ADDS}" in flow["acceptance_reason"] and len(user.noted("seen")) == 1
    assert f"FAILED {ADDS}" in user.noted("turns")[-1] and "assert add(1, 2) == 3" in user.noted("turns")[-1]
    assert [each == str(user.project) for each in runs(user)] == [True, True, False]
    assert git(user.project, "status", "--short") == "M calc.py" and not Path(runs(user)[2]).exists()
    assert "cannot be accepted" in user.refused("accept", flow["primary_task"]["id"], "--why", "fine")


def test_only_a_person_clears_a_failing_test_that_was_bent(user):
    start(user, BAD)
    judge = reviewer({**PASS, "cleared": [ADDS]})
    flow = gate(user, writes(suite(adds="add(1, 2) == -1")), judge=judge, code=3)
    assert flow["verification"]["tests"]["bent"] == [ADDS] and "instead of mended" in user.first("seen")["prompt"]
    task_id = flow["primary_task"]["id"]
    assert "inside a task" in user.refused("accept", task_id, "--why", "x", env={"TRINITY_DEPTH": "1"})
    user.run("accept", task_id, "--why", "the test was wrong")
    user.run("wait", task_id)
    proof = Path(user.json("proof", task_id, "--out", "../proof")["files"]["json"]).read_text()
    assert "the test was wrong" in json.loads(proof)["acceptance"]["reason"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("block", "code"), [(PASS, 3), ({**PASS, "cleared": [ADDS]}, 0), ({**FIX, "cleared": [ADDS]}, 1)]
)
def test_the_reviewer_has_to_clear_a_changed_test_by_name(user, block, code):
    start(user)
    flow = gate(user, writes({"calc.py": BAD, **suite(adds="add(1, 2) == -1")}), judge=reviewer(block), code=code)
    assert flow["verification"]["tests"]["changed"] == [ADDS] and f'"{ADDS}"' in user.first("seen")["prompt"]
    assert len(runs(user)) == 3


@pytest.mark.slow
def test_an_old_failure_gets_one_round_and_is_known_once_accepted_until_it_passes(user):
    start(user, old="os.path.exists('data')")
    flow = gate(user, MORE, "--fix-rounds", "3", code=3)
    assert len(user.noted("turns")) == 2 and f"{OLD} failed before the work too" in flow["acceptance_reason"]
    user.run("accept", flow["primary_task"]["id"], "--why", "not ours")
    assert f"known failures: {OLD}" in gate(user, MORE)["acceptance_reason"]
    assert f"{OLD} went from failing to passing" in gate(user, writes({"data": ""}))["acceptance_reason"]
    (user.project / "data").unlink()
    gate(user, MORE, code=3)


def test_a_command_without_a_report_that_fails_as_before_gets_one_round(user):
    start(user)
    flow = gate(user, MORE, "--fix-rounds", "3", verify=("--verify", "echo FAILED in $PWD; false"), code=3)
    assert len(user.noted("turns")) == 2 and "failed before the work too" in flow["acceptance_reason"]


def test_a_flaky_test_is_named(user):
    start(user, luck="len(open(os.path.expanduser('~/runs')).readlines()) > 1")
    assert "flaky: test_calc.py::T::test_luck" in gate(user, MORE)["acceptance_reason"]


@pytest.mark.slow
def test_a_test_can_be_demanded(user):
    start(user)
    idle = suite(adds="add(1, 2) == 3", new="add(0, 0) == 0")
    assert "--require-test" in gate(user, writes(idle), "--require-test", "--worktree", code=1)["acceptance_reason"]
    real = {"calc.py": GOOD + "add.n = 1\n", **suite(adds="add(1, 2) == 3", new="add.n")}
    assert "test_new went from failing" in gate(user, writes(real), "--require-test")["acceptance_reason"]


def test_a_fix_round_is_told_the_line_that_failed(user):
    start(user)
    check = "seq 2000; grep -q more calc.py && echo FAILED the needle; seq 3000; ! grep -q more calc.py"
    gate(user, MORE, "--fix-rounds", "1", verify=("--verify", check), code=1)
    assert "FAILED the needle" in user.noted("turns")[1].rpartition("exit code 1")[2]


@pytest.mark.parametrize(("env", "value"), [({}, "1"), ({"CI": "mine"}, "mine")])
def test_checks_run_with_ci_set(user, env, value):
    start(user)
    gate(user, MORE, verify=("--verify", f'test "$CI" = {value}'), env=env)


def test_the_tests_of_each_part_that_changed_run(user):
    makefiles = {"back/Makefile": "test:\n\t@! grep -q bad calc.py\n", "front/Makefile": "test:\n\t@false\n"}
    commit(user.project, {**makefiles, "back/calc.py": ""})
    assert "`make test` in back passed" in gate(user, writes({"back/calc.py": "#"}), verify=())["acceptance_reason"]
    gate(user, writes({"back/calc.py": "bad"}), verify=(), code=1)


def test_a_junit_file_that_the_config_names_is_read(user):
    case = '<testsuite><testcase classname="c" name="{}">{}</testcase></testsuite>'
    commit(user.project, {"made.txt": case.format("a", ""), ".gitignore": "out.xml\n"})
    write_json(user.config, {"junit": "out.xml"})
    failing = writes({"made.txt": case.format("a", "<failure>no</failure>")})
    flow = gate(user, failing, verify=("--verify", "cat made.txt > out.xml"), code=1)
    assert len(flow["verification"]["tests"]["new"]) == 1


@pytest.mark.slow
def test_candidates_take_turns_at_the_checks_and_are_ranked_by_their_tests(user):
    start(user)
    write(user.home, {"runs": ""})
    tested = {"calc.py": GOOD + "add.n = 1\n", **suite(adds="add(1, 2) == 3", new="add.n")}
    agents = user.agents_file("../agents.json", a=READS + MORE, b=READS + writes(tested), judge=reviewer())
    check = f"mkdir ~/port && {SUITE}; code=$?; mv ~/port ~/port$$; exit $code"
    flow = user.json("orchestrate", "x", "--best-of", "a,b", "--reviewers", "judge", "--verify", check, *agents)
    assert [(each["agent"], each["outcome"]) for each in flow["candidates"]] == [("b", "accepted"), ("a", "accepted")]


def test_a_failure_that_depends_on_the_order_is_not_flaky(user):
    start(user, again="add(1, 1) == 2")
    cached = "seen = {}\ndef add(a, b):\n    return seen.setdefault(a, a + b)\n"
    flow = gate(user, writes({"calc.py": cached, "test_more.py": ""}), code=1)
    assert flow["verification"]["tests"] == {"new": ["test_calc.py::T::test_again"]}


@pytest.mark.slow
def test_a_known_failure_does_not_hide_a_later_step(user):
    start(user, old="False")
    verify = ("--verify", f"{SUITE} && ! grep -q bad calc.py")
    user.run("accept", gate(user, MORE, verify=verify, code=3)["primary_task"]["id"], "--why", "not ours")
    gate(user, MORE, verify=verify)
    flow = gate(user, writes({"calc.py": GOOD + "# bad"}), verify=verify, code=1)
    assert "a step after the known failures" in flow["acceptance_reason"]


def test_a_check_that_names_the_checkout_tests_the_worktree(user):
    start(user)
    gate(user, writes({"calc.py": BAD}), "--worktree", verify=("--verify", f"cd {user.project} && {SUITE}"), code=1)
    assert str(user.project) not in runs(user)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("files", "code"),
    [
        ({"calc.py": "import unittest\ndef add(a, b):\n    raise unittest.SkipTest\n"}, 3),
        ({"sums.txt": "-1"}, 3),
        ({"conftest.py": "", **{f"a{n}.tmp": "" for n in range(60)}, ".gitignore": "conftest.py\n*.tmp\n"}, 1),
    ],
    ids=["the code skips it", "its data is bent", "an ignored file steers the runner"],
)
def test_a_failing_test_cannot_be_silenced_from_outside_the_tests(user, files, code):
    write(user.project, {"sums.txt": "3"})
    commit(user.project, {"calc.py": BAD, **suite(adds="add(1, 2) == int(open('sums.txt').read())")})
    flow = gate(user, writes(files), code=code)
    assert ("instead of mended" if code == 3 else "changes how tests run") in flow["acceptance_reason"]


@pytest.mark.parametrize(("recipe", "code"), [("true", 0), ("false", 1)])
def test_the_first_tests_of_a_project_run(user, recipe, code):
    commit(user.project, {"calc.py": GOOD})
    flow = gate(user, writes({"Makefile": f"test:\n\t@{recipe}\n"}), verify=(), code=code)
    assert flow["verification"]["checks"][1]["name"] == "make test"


def test_a_part_that_was_moved_is_tested_in_its_new_place(user):
    commit(user.project, {"back/Makefile": "test:\n\t@true\n"})
    flow = gate(user, "os.rename('back', 'server')", verify=(), code=3)
    assert flow["verification"]["tests"]["changed"] == ["`make test` in back"]
    assert flow["verification"]["checks"][1]["exit_code"] == 0


def test_the_reviewer_can_clear_a_part_that_was_removed(user):
    commit(user.project, {"back/Makefile": "test:\n\t@true\n", "README": ""})
    judge = reviewer({**PASS, "cleared": ["`make test` in back"]})
    gate(user, "os.remove('back/Makefile'); os.rmdir('back')", verify=(), judge=judge)
    assert "make test` in back" in user.first("seen")["prompt"]
