"""Plans: pipelines with gated steps."""

import json
import re
import sys

import pytest

from trinity.flows.pipeline.view import PlanView, StepView
from trinity.flows.proof import graph
from trinity.git.run import IDENTITY

from repos import PASS, READS, commit, git, reviewer
from support import on_terminal, write_json

# The first line of a step's template is Python for its author to run. In a later turn it runs the note `again`.
AUTHOR = (
    READS
    + """
first = prompt.startswith("exec:")
note("turns", prompt.partition("#step-")[2].split()[0] + ("" if first else " again"))
def put(name, text): open(name, "w").write(text)
exec(prompt[5:] if first else json.loads(open(NOTES + "/again").readlines()[-1]))
print("Done.")
"""
)


def step(name, code, needs=(), gate=True):
    entry = {"id": name, "agent": "codex", "task_type": "implementation", "needs": list(needs), "gate": gate}
    return {**entry, "prompt_template": f"exec:{code}#step-{name}"}


def plan(user, *steps, **others):
    commit(user.project, {"app.py": "x = 1\n"})
    agents = user.agents_file("../agents.json", codex=AUTHOR, claude_code=reviewer(), **others)
    return ["orchestrate", "x", "--pipeline", write_json(user.home / "p.json", {"name": "p", "steps": steps}), *agents]


def again(user, code):
    (user.notes / "again").write_text(json.dumps(code))


def outcomes(shown):
    return {each["id"]: each["outcome"] for each in (*shown["steps"], *shown["not_started"])}


@pytest.mark.slow
def test_a_failure_stops_only_what_needs_it_and_continue_runs_the_rest(user):
    command = plan(
        user,
        step("a", "put('a.txt', 'a')"),
        step("b", "sys.exit(1)"),
        step("c", "note('c saw', sorted(os.listdir()))", ["a", "b"], gate=False),
    )
    head = git(user.project, "rev-parse", "HEAD")
    stopped = user.json(*command, "--verify", "true", code=1)
    handle = stopped["task_id"]
    assert outcomes(stopped) == {"a": "accepted", "b": "blocked", "c": "not_started"}
    assert (stopped["outcome"], stopped["steps"][0]["task_id"]) == ("blocked", handle)
    again(user, "put('b.txt', 'b')")
    done = user.json("continue", handle, "try once more")
    assert outcomes(done) == {"a": "accepted", "b": "accepted", "c": "completed"} and done["outcome"] == "accepted"
    assert sorted(user.noted("turns")) == ["a", "b", "b again", "c"]
    assert {"a.txt", "b.txt"} <= set(user.first("c saw"))
    assert git(user.project, "ls-tree", "--name-only", done["branch"]).split() == ["a.txt", "app.py", "b.txt"]
    assert (git(user.project, "rev-parse", "HEAD"), git(user.project, "status", "--porcelain")) == (head, "")
    assert "nothing is left" in user.refused("continue", handle)
    step_b = done["steps"][1]["task_id"]
    assert "on the plan's branch" in user.refused("continue", step_b, "more")
    assert [[each["path"] for each in user.json("diff", name)["changes"]] for name in (handle, step_b)] == [
        ["a.txt", "b.txt"],
        ["b.txt"],
    ]
    with open(user.json("proof", handle, "--format", "json", "--out", user.home)["files"]["json"]) as file:
        proof = json.load(file)
    assert "b/b.txt" in proof["diff"]["patch"] and [each["id"] for each in proof["plan"]["steps"]] == ["a", "b", "c"]
    assert re.search(r"●.* b +codex +\w{6} +accepted.*\n.*╰─┴─● +c", on_terminal(user, "watch", "--once"))


def test_one_step_is_accepted_and_another_cancelled_while_the_plan_runs(user):
    command = plan(user, step("a", "hold()"), step("held", "put('h', '')"), step("slow", "hold('on'); put('s', '')"))
    check = "if [ -e s ]; then echo 0 > $HOME/notes/checking; sleep 100; fi; echo broken; false"
    handle, held, slow = (each["task_id"] for each in user.json(*command, "--verify", check, "--start")["steps"])
    assert user.wait({"id": held}, code=3)["outcome"] == "review_attention"
    user.release("on")  # only now, since a project's checks take turns
    user.first("checking")
    assert user.json("cancel", slow)["outcome"] == "cancelled"
    user.run("accept", handle, "--why", "it failed before too")
    assert user.wait({"id": held}, code=0)["outcome"] == "accepted"
    seen = user.json("status", handle)
    assert [each["outcome"] for each in (seen, *seen["steps"])] == ["running", "running", "accepted", "cancelled"]
    assert git(user.project, "ls-tree", "--name-only", seen["branch"]).split() == ["app.py", "h"]
    assert user.json("cancel", handle)["outcome"] == "cancelled"


def test_a_pipeline_without_gates_goes_on_with_another_agent(user):
    steps = [step("one", "", gate=False), step("two", "sys.exit(1)", ["one"], False), step("three", "", ["two"], False)]
    other = "note('other', sys.stdin.read()); print('Done.')"
    command = plan(user, *steps, gemini=other)
    assert "`gate: true`" in user.refused(*command, "--verify", "true")
    handle = user.json(*command, code=1)["task_id"]
    done = user.json("continue", handle, "mind the gap", "--agent", "gemini")
    assert [(each["agent"], each["status"]) for each in done["steps"]] == [
        (agent, "completed") for agent in ("codex", "gemini", "codex")
    ]
    assert user.noted("turns") == ["one", "two", "three"]
    assert "#step-two" in user.first("other") and "mind the gap" in user.first("other")


def test_a_dry_run_shows_the_order_and_makes_the_refusals(user):
    command = plan(user, step("late", "", ["early"]), step("early", ""), step("talk", "", gate=False))
    (user.project / "Makefile").write_text("test:\n\ttrue\n")
    assert user.json(*command, "--dry-run")["checks"] == []  # only HEAD chooses them
    shown = user.json(*command, "--dry-run", "--verify", "make check")
    assert [(each["id"], each["wave"], each["reviewers"]) for each in shown["steps"]] == [
        ("early", 1, ["claude_code"]),
        ("late", 2, ["claude_code"]),
        ("talk", 1, []),
    ]
    assert shown["checks"] == ["`make check`"] and shown["left_behind"] == ["Makefile"]
    assert "Step late: " in user.refused(*command, "--dry-run", "--reviewers", "codex")
    assert not user.sql("SELECT id FROM tasks") and not (user.state / "worktrees").exists()


def drawn(**needs):
    return PlanView("p", tuple(StepView(name, "codex", tuple(each), True) for name, each in needs.items()))


@pytest.mark.parametrize(
    ("needs", "rows"),
    [
        ({"a": "", "b": "a", "c": "ab"}, ["●", "╰─●", "●─╯"]),
        ({"a": "", "b": "", "c": "a", "d": "abc"}, ["●", "│ ●", "╰─│─●", "●─┴─╯"]),
        ({"a": "", "b": "a", "c": "a"}, ["●", "├─●", "╰─●"]),
    ],
)
def test_each_line_of_the_graph_joins_a_step_to_what_it_needs(needs, rows):
    assert graph.lanes(drawn(**needs)) == rows


def test_the_drawing_has_state_time_and_cost_and_a_name_stays_text():
    one = StepView("<b>\n\x1b", "codex", (), True, ("claude",), "t", "accepted", seconds=75, known_usd=0.25)
    shown = PlanView("p", (one, StepView("two", "claude", (one.id,), False)))
    page, text = graph.html(shown), graph.text(shown)
    assert "<b>" not in page and "accepted · 1m 15s · $0.25+" in page and page.count("<path") == 1
    assert len(text.splitlines()) == 2 and "\x1b" not in text and "1m 15s  $0.25+" in text


@pytest.mark.slow
def test_a_step_has_the_dependencies_of_those_it_needs_and_no_reviewer_takes_it_over(user):
    adds = "pass\nput('package.json', '{}'); put('.gitignore', 'node_modules'); os.makedirs('node_modules/left')"
    needs = "pass\nos.listdir('node_modules/left'); put('b.txt', 'b')"
    first = {**step("a", f"{adds}; sys.exit(1)"), "agent": "gemini"}
    both = AUTHOR.replace("\nfirst =", f"\nif 'Review task' in prompt: say({PASS!r}); sys.exit()\nfirst =")
    command = plan(user, first, step("b", needs, ["a"]), gemini=both)
    handle = user.json(*command, "--verify", "true", "--reviewers", "claude_code,gemini", code=1)["task_id"]
    assert "did not complete (error" in user.json("status")["needs_you"][0]["why"]
    assert "does not review its own work" in user.refused("continue", handle, "--on-quota", "gemini")
    again(user, "pass")
    assert user.json("continue", handle)["outcome"] == "accepted"
    user.json("land", handle, env=IDENTITY)
    assert git(user.project, "log", "-2", "--format=%s").splitlines() == ["b: exec:pass", "a: exec:pass"]


@pytest.mark.slow
def test_a_mend_that_was_held_is_joined_once_it_is_accepted(user):
    commit(user.project, {"test_a.py": "def test_a(): pass\ndef test_b(): assert '5' not in open('app.py').read()\n"})
    command = plan(user, step("a", "put('app.py', 'x = 2')"), step("b", "put('app.py', 'x = 3')"))
    again(user, "put('app.py', 'x = 5'); put('test_a.py', 'def test_a(): pass')")
    check = f"{sys.executable} -m pytest -q -p no:cacheprovider"
    handle = user.json(*command, "--verify", check, "--fix-rounds", "1", code=3)["task_id"]
    user.run("accept", handle, "--why", "that test is obsolete")
    assert user.json("continue", handle)["outcome"] == "accepted" and len(user.noted("turns")) == 3
