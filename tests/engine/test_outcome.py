"""Every front end gives the same outcome for the same work, and advice that works."""

import json
import os
import re
import shlex
import sys
from contextlib import suppress
from dataclasses import replace

import pytest
from flows.asking import end_by_asking

import trinity
from trinity.app import App
from trinity.cli.main import COMMANDS, main
from trinity.engine import expiry, outcome
from trinity.flows import stored
from trinity.flows.context import FlowContext
from trinity.flows.gate import request, states
from trinity.flows.gate.candidates import Candidates
from trinity.flows.gate.report import gate_of
from trinity.flows.gate.states import Checks, Review
from trinity.mcp import catalog, results
from trinity.model import Failure, FlowResult, FlowStep, RunResult, Status, Task, new_id, now

from repos import FIX, PASS, READS, changed_project, commit, git, reviewer
from support import ROOT, on_terminal, pipeline, write_json

EDITS = "open('app.py', 'a').write('x = 2\\n')"


@pytest.fixture
def call(user, capsys, monkeypatch):
    """Runs a command in this process, and gives its exit code and its JSON, or its text for a terminal."""

    def call(*args, terminal=False):
        with monkeypatch.context() as patch:
            patch.setattr(sys.stdout, "isatty", lambda: terminal)
            patch.setenv("COLUMNS", "200")
            code = main([*map(str, args)])
        shown = capsys.readouterr().out
        return code, re.sub("\x1b.*?[a-z]", "", shown) if terminal else json.loads(shown)

    return call


def assert_all_agree(call, task_id, word, code, tool="trinity_status"):
    def listed(tasks):
        return next(each for each in tasks if each["id"] == task_id)

    waited_code, waited = call("wait", task_id, "--timeout", "0")
    zc_code, zc = call("zc", "result", task_id, "--json")
    bus = trinity.TrinityBus()
    with App() as context:
        status, own = (results.after(context, catalog.TOOLS[name], [task_id]) for name in ("trinity_status", tool))
        recent = results.handler("tasks.recent")(context, None, 20)
    shown = [
        *(listed(each) for each in (waited["tasks"], zc["tasks"], call("tasks")[1], call("watch")[1]["tasks"])),
        *(call("status", task_id)[1], bus.get_task(task_id), listed(bus.list_tasks())),
        *(status.value, listed(recent.value)),
    ]
    assert {each["outcome"] for each in shown} == {own.value.get("outcome", word)} == {word}
    assert waited_code == zc_code == code
    assert status.failed == own.failed == (code in (1, 3) and word != "needs_fixes")
    assert re.search(rf"{task_id} +\S+ +{word}\b", call("tasks", terminal=True)[1])
    assert re.search(rf"\b{word}\b", call("watch", "--once", terminal=True)[1])
    timed_out = True
    with suppress(TimeoutError):
        timed_out = bus.await_task(task_id, 0)["outcome"] != word
    assert timed_out == (code == 124)


def end(bus, task_id, ending):
    """As a worker would, without an agent."""
    bus.tasks.claim(bus.tasks.get(task_id)._replace(output_file=os.path.abspath("../output")))
    bus.tasks.finish(task_id, ending)


def advice(text):
    """The arguments of each command in a text."""
    found = re.findall(r"`(trinity [^`]+)`|: +(trinity [^\r\n]+)", text)
    return [shlex.split(quoted or plain)[1:] for quoted, plain in found]


@pytest.mark.parametrize("row", states.TABLE, ids=lambda row: "-".join(each.value for each in row[:3] if each))
def test_every_front_end_agrees_on_every_state_of_the_gate(user, call, row):
    agents = user.agents_file("../agents.json", codex=EDITS, claude_code=reviewer())
    with App(agents=agents[1]) as context:
        bus, ended = context.bus, row.result is not FlowResult.PENDING
        (task,) = request.begin(context, request.GateRequest("x", for_workers=True))
        flow, _, gate = gate_of(bus, task.id)
        this = replace(gate.round, work=row.work, review=row.review or Review.PASS, checks=row.checks or Checks.PENDING)
        accepted_at = now() if row.result is FlowResult.PASSED else None
        state = Candidates((replace(gate, rounds=(replace(this, note="why"),), ended=ended, accepted_at=accepted_at),))
        if not ended:  # a step for a worker keeps it from being taken for abandoned
            bus.tasks.add(Task(new_id(), "user", "codex", None, "x", task.cwd, step=FlowStep(flow.id)))
        end(bus, task.id, RunResult(Status.COMPLETED))
        bus.flows.save(flow, stored.encode(flow.kind, state), row.result)
        state.publish(FlowContext(context, flow))
    word = row.acceptance_status if ended else "queued"
    code = {FlowResult.PENDING: 124, FlowResult.PASSED: 0, FlowResult.FAILED: 1, FlowResult.INCONCLUSIVE: 3}[row.result]
    assert_all_agree(call, task.id, word, code, "trinity_orchestrate")
    shown = call("status", task.id, terminal=True)[1]
    assert re.search(rf"## codex: \S+ {word} ", shown)
    if ended:
        goes_on = row.result is not FlowResult.PASSED and row.checks is not Checks.HELD
        assert advice(shown)[-1] == ["continue", task.id] if goes_on else main(advice(shown)[-1]) == 0


@pytest.mark.parametrize(
    ("ending", "word", "code"),
    [
        (RunResult(Status.COMPLETED), "completed", 0),
        (RunResult(Status.COMPLETED, needs_input=True), "needs_input", 0),
        (RunResult(Status.FAILED, Failure.QUOTA), "failed", 1),
        (RunResult(Status.CANCELLED), "cancelled", 1),
        (None, "queued", 124),
    ],
)
def test_every_front_end_agrees_on_a_plain_task(call, ending, word, code):
    task = call("dispatch", "mock", "x")[1]
    assert task["outcome"] == "queued"
    with App() as context:
        if ending:
            end(context.bus, task["id"], ending)
    assert_all_agree(call, task["id"], word, code)


@pytest.mark.parametrize(
    ("judge", "word", "code"),
    [(reviewer(), "all_pass", 0), (reviewer(FIX), "needs_fixes", 1), ("print('fine')", "inconclusive", 3)],
    ids=["PASS", "FIX", "prose"],
)
def test_every_front_end_agrees_on_a_panel(user, call, judge, word, code):
    changed_project(user)
    user.agent("judge", judge)
    assert user.json("review", code=code)["verdict"] == word.upper()
    assert_all_agree(call, call("tasks")[1][0]["id"], word, code, "trinity_review")


@pytest.mark.parametrize(("second", "word", "code"), [("pass", "completed", 0), ("sys.exit(1)", "failed", 1)])
def test_every_front_end_agrees_on_a_pipeline(user, call, second, word, code):
    agents = user.agents_file(a="pass", b=second)
    shown = user.json("orchestrate", "x", *pipeline(user, a="{task}", b="{steps.a.result}"), *agents, code=code)
    assert shown["outcome"] == word
    assert_all_agree(call, shown["steps"][0]["task_id"], word, code, "trinity_orchestrate")


def test_a_gate_whose_author_asks_says_so(user, call):
    agents = user.agents_file("../agents.json", codex="pass", claude_code=reviewer())
    task_id = call("orchestrate", "x", "--type", "implementation", "--no-run", *agents)[1]["primary_task"]["id"]
    end_by_asking(task_id)
    assert_all_agree(call, task_id, "needs_input", 1, "trinity_orchestrate")
    assert "stopped to ask: A plan. Shall I proceed?" in call("status", task_id)[1]["acceptance_reason"]


def test_an_answer_that_ends_in_a_question_waits_for_its_reviewer(user, call):
    agents = user.agents_file("../agents.json", codex="pass", claude_code=reviewer())
    task_id = call("orchestrate", "x", "--type", "project_audit", "--no-run", *agents)[1]["primary_task"]["id"]
    end_by_asking(task_id)
    shown = call("status", task_id)[1]
    assert shown["gate_status"] == "review_pending" and shown["outcome"] != "needs_input"
    assert call("status", shown["review_task_id"])[1]["status"] == "queued"


def test_a_pipeline_builds_on_no_question(user, call):
    options = [*pipeline(user, a="{task}", b="{steps.a.result}"), *user.agents_file(a="pass", b="pass")]
    end_by_asking(task_id := call("orchestrate", "x", "--no-run", *options)[1]["steps"][0]["task_id"])
    assert_all_agree(call, task_id, "needs_input", 1, "trinity_orchestrate")
    assert len(call("tasks")[1]) == 1


@pytest.mark.parametrize("target", ["judge", "panel"])
def test_a_review_is_held_to_its_own_threshold_wherever_it_is_shown(user, call, monkeypatch, target):
    changed_project(user)
    user.agent("judge", reviewer({**PASS, "weighted_score": 8}))
    user.configure(presets={"panel": {"providers": ["judge"]}})
    write_json(user.project_config, {"review": {"pass_threshold": 9.5}})
    task_id = user.finish(target, "review it", code=None)["id"]
    if target == "panel":  # its verdict has been given
        user.project_config.unlink()
    for folder in (user.project, user.home):
        monkeypatch.chdir(folder)
        for command in (["zc", "result"], ["wait"], ["status"]):
            assert "Decision: FIX, score 8" in call(*command, task_id, terminal=True)[1]


@pytest.mark.slow
def test_a_terminal_shows_why_a_check_failed_and_only_what_ran(user, call):
    commit(user.project, {"app.py": "x = 1\n"})
    agents = user.agents_file("../agents.json", codex="open('app.py', 'w').write('same')", claude_code=reviewer())
    check = "echo expected $((1 + 2)); false"
    shown = on_terminal(user, "orchestrate", "x", "--verify", check, "--fix-rounds", "2", *agents)
    assert "expected 3" in shown and "Round 2: work unchanged, checks not reached, review not reached" in shown
    task_id = call("latest", "user")[1]["id"]
    assert "expected 3" in call("status", task_id, terminal=True)[1]
    with App() as context:
        flow = results.after(context, catalog.TOOLS["trinity_orchestrate"], [task_id]).value
        proof = results.handler("gate.proof")(context, task_id).value
    first, second = flow["rounds"]
    assert proof["rounds"] == flow["rounds"] and "+same" in proof["diff"]["patch"]
    assert (first["review"], first["verification"]["status"], len(user.noted("seen"))) == ("pass", "failed", 1)
    assert (second["work"], second["review"], second["score"], second["reviewers"]) == (
        "unchanged",
        "skipped",
        None,
        [],
    )
    assert (second["verification"]["status"], second["verification"]["checks"]) == ("skipped", [])
    assert flow["gate_status"] == "review_attention"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("author", "options", "step"),
    [
        (EDITS, ["--verify", "true"], "apply"),
        (EDITS, ["--verify", "echo broken; false"], "diff"),
        (EDITS + "; sys.exit(len(open('app.py').readlines()) == 2)", [], "continue"),
        ("print('three risks')", ["--type", "project_audit"], "proof"),
    ],
    ids=["accepted", "held", "failed", "answer"],
)
def test_the_advice_after_a_gate_works(user, call, author, options, step):
    commit(user.project, {"app.py": "x = 1\n"})
    elsewhere = ["--db", user.home / "my bus.db", "--worktree", "--worktree-root", user.home / "my trees"]
    agents = user.agents_file("../agents.json", codex=READS + author, claude_code=reviewer())
    arguments = advice(call("orchestrate", "x", *options, *elsewhere, *agents, terminal=True)[1])[-1]
    assert step in arguments and main(arguments) == 0
    assert git(user.project, "status", "--porcelain") == ("M app.py" if step == "apply" else "")


def test_the_advice_for_held_work_shows_the_edits_that_it_discarded(user, call):
    commit(user.project, {"app.py": "x = 1\n"})
    (user.project / "app.py").write_text("mine = 1\n")
    author = "open('app.py', 'w').write('x = 1\\n'); open('new.py', 'w').write('y = 2\\n')"
    agents = user.agents_file("../agents.json", codex=author, claude_code=reviewer())
    task_id = user.json("orchestrate", "x", "--verify", "true", *agents, code=3)["primary_task"]["id"]
    arguments = advice(call("status", task_id, terminal=True)[1])[-1]
    assert arguments == ["diff", task_id] and "-mine = 1" in user.run(*arguments).stdout


def test_the_advice_about_plain_tasks_works(user, call):
    options = ["--db", user.home / "my bus.db", *user.agents_file(a="print('done')", b="sys.exit('broke')")]
    (wait,) = advice(user.run("zc", "a:one", "x", *options).stdout)
    assert "done" in user.run(*wait).stdout
    (work,) = advice(call("dispatch", "a", "x", *options, terminal=True)[1])
    assert user.json(*work)["outcome"] == "completed"
    assert "broke" in user.run(*advice(call("dispatch", "b", "x", "--wait", *options, terminal=True)[1])[-1]).stdout
    task_id = call("dispatch", "a", "x", *options)[1]["id"]
    with App(str(options[1])) as context:
        context.bus.tasks.finish(task_id, RunResult(Status.FAILED, Failure.LOST))
    retry = advice(call("status", task_id, *options, terminal=True)[1])[-1]
    assert user.json(*retry, "--wait")["retry_of"] == task_id


def test_advice_names_only_commands_that_exist():
    source = "".join(path.read_text() for path in (ROOT / "trinity").rglob("*.py"))
    named = set(re.findall(r"`trinity ([a-z][a-z-]*)", source))
    assert "status" in named and named <= set(COMMANDS)


def test_nobody_is_told_to_retry_a_step_that_retry_refuses(user, call, monkeypatch):
    agents = user.agents_file("../agents.json", codex="pass", claude_code=reviewer())
    task_id = call("orchestrate", "x", "--no-run", *agents)[1]["primary_task"]["id"]
    with App() as context:
        monkeypatch.setattr(context.bus.leases, "expired", lambda _: True)
        expiry.expire(context.bus, context.bus.tasks.peek(task_id))
        task = context.bus.tasks.get(task_id)
    assert task.run.failure is Failure.LOST and "retry" not in (*task.run.error.split(), *outcome.of_run(task).next)
    assert call("retry", task_id, *agents)[0] == 2


def test_prune_says_which_gate_it_keeps(user, call):
    commit(user.project, {"app.py": "x = 1\n"})
    agents = user.agents_file("../agents.json", codex="open('app.py', 'w').write('2'); sys.exit(1)", claude_code="pass")
    task_id = user.json("orchestrate", "implement it", *agents, code=1)["primary_task"]["id"]
    said = call("prune", "--older-than", "0", terminal=True)[1]
    assert f"Kept task {task_id}: its unaccepted work is still in {user.project}. Undo it or commit it." in said
