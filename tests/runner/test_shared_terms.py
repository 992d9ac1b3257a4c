"""Terms that hold across several runs: a budget in dollars, a parent's rights, and an agent's other names."""

import json
import os
import venv

from test_control import checkout, claude

from trinity.app import App
from trinity.engine import defaults
from trinity.model import Access, Origin, Task, Terms, ago

from support import CLAUDE, pipeline

VERDICT = '```json\n{"decision": "PASS", "weighted_score": 9, "blocking": [], "advisories": []}\n```'
# The dear model's first turn stops at its cap. Any other reaches its cap only with its final answer.
SPENDER = """
sys.stdin.read()
cap, resumed = float(sys.argv[sys.argv.index("--max-budget-usd") + 1]), "--resume" in sys.argv
session = sys.argv[sys.argv.index("--resume") + 1] if resumed else f"s-{os.getpid()}"
model = sys.argv[sys.argv.index("--model") + 1]
note(model, cap)
emit(type="system", subtype="init", session_id=session)
emit(type="assistant", message={"content": [{"type": "tool_use", "name": "Bash", "input": {"command": "make"}}]})
hold("dear" if model == "cheap" else "go")
capped = model == "dear" and not resumed
emit(type="assistant", message={"content": [{"type": "text", "text": "so far" if capped else "done"}]})
used = {"m": {"inputTokens": 1, "outputTokens": 1, "costUSD": cap if capped else 0.25}}
why = "tool_use" if capped else "end_turn"
emit(type="result", subtype="error_max_budget_usd", is_error=True, stop_reason=why, model_usage_since_last_result=used)
sys.exit(1)
"""


def test_runs_that_overlap_split_the_dollars_and_one_goes_on_with_what_the_other_left(user):
    user.script("claude", SPENDER)
    cheap, dear = user.json("zc", "--budget", "2usd", "claude@cheap", "x", "claude@dear", "x")["tasks"]
    user.wait(cheap, code=0)
    user.release()
    done = user.wait(dear, code=0)
    assert (user.noted("cheap"), user.noted("dear"), done["usage"]["cost_usd"]) == ([1], [1, 0.75], 1.25)
    assert done["result"] == "done"


def test_a_workers_config_gives_a_child_no_more_than_its_parent_had(user):
    user.agent("wide", "", access="full")
    with App() as app:
        for name, access in (("a", Access.EDIT), ("b", Access.FULL)):
            app.bus.tasks.add(Task(name, "user", "wide", None, "x", "/", terms=Terms(access)))

        def given(parent):
            child = Task("c", "user", "wide", None, "x", "/", origin=Origin(1, parent))
            return defaults.for_worker(app.bus, child, app.registry.require("wide"), app.registry).terms.access

        assert [given(each) for each in ("a", "elsewhere", "b", None)] == ["edit", "edit", "full", "full"]


def test_another_model_takes_over_and_a_gate_says_so_only_if_it_did(user):
    checkout(user)
    claude(user, "write('a.txt'); ends('one')", "limited(3600)", "write('b.txt'); ends('two')")
    user.agent("judge", f"print({VERDICT!r})")
    options = ("--agent", "claude@opus", "--on-quota", "claude@haiku", "--reviewers", "judge", "--verify", "true")
    first = user.json("orchestrate", "add a file", *options)
    assert "quota" not in first["acceptance_reason"]
    task_id = first["primary_task"]["id"]
    assert "Unknown agent: nobody" in user.refused("continue", task_id, "more", "--on-quota", "nobody")
    assert "claude@haiku took the work over" in user.json("continue", task_id, "more")["acceptance_reason"]
    assert ["haiku" in each["argv"] for each in user.noted("calls")] == [False, False, True]
    assert "needs --agent" in user.refused("gate", "--model", "opus")


def test_terms_that_a_later_step_cannot_honour_are_refused_before_the_first(user):
    for name in ("claude", "codex"):
        user.script(name, "note('calls')")
    steps = pipeline(user, claude="{task}", codex="{steps.claude.result}")
    assert "codex reports no dollars" in user.refused("orchestrate", "x", *steps, "--budget", "2usd")
    assert not user.noted("calls")


def test_a_worker_with_a_model_takes_its_agents_tasks(user):
    claude(user, "ends('done')")
    user.run("dispatch", "claude", "x")
    assert user.json("worker", "claude-code@haiku", "--once")["model"] == "haiku"


def test_an_instance_is_one_under_each_name_and_two_stored_conversations_stay_apart(user):
    user.script("claude", CLAUDE)
    for key in ("claude-code:a", "claude:b", "claude-code:b"):
        user.release(f"s-{key.replace(':', '-')}")
        user.run("session", "write", user.project, key, f"s-{key.replace(':', '-')}", "")
    started = user.json("zc", "--wait", "claude:a", "x", "claude:b", "x", "claude-code:b", "x")["tasks"]
    sessions = [user.status(each)["session_id"] for each in started]
    assert sessions == ["s-claude-code-a", "s-claude-b", "s-claude-code-b"]
    assert user.json("status", "claude_code:a")["id"] == started[0]["id"]
    assert f"continue {started[0]['id']}" in user.refused("steer", "claude:a", "x")


def test_a_wait_for_a_quota_is_no_part_of_the_elapsed_time(user):
    with App() as app:
        tasks = app.bus.tasks
        tasks.add(Task("a", "user", "claude", None, "x", "/"))
        user.sql("UPDATE tasks SET status = 'running', output_file = 'x', started_at = ?", ago(4000))
        tasks.begin_wait("a", ago(-60))
        user.sql("UPDATE tasks SET waiting_since = ?", ago(3000))
        during = tasks.peek("a").elapsed
        tasks.end_wait("a")
        assert [round(each, -2) for each in (during, tasks.peek("a").elapsed)] == [1000, 1000]
        user.sql("DELETE FROM tasks")


def test_an_instance_with_one_cli_is_gated_steered_and_scored_on_its_own_model(user):
    checkout(user)
    assert os.system("git -c user.name=a -c user.email=a@b commit -q --allow-empty -m a") == 0
    claude(user, "write('a.txt'); ends('one')", "stays()", "write('b.txt'); ends('two')", f"ends({VERDICT!r})")
    user.finish("--worktree", "--model", "haiku", "claude:w", "add a file")
    gate = user.start("gate", "claude:w", "--verify", "test -f b.txt", "--fix-rounds", "1", "--json", fork=True)
    user.first("staying")
    assert user.json("steer", "claude:w", "name it b.txt")["delivered"]
    flow = json.loads(gate.communicate()[0])
    assert flow["outcome"] == "accepted" and "not independent" in flow["acceptance_reason"]
    assert ["haiku" in each["argv"] for each in user.noted("calls")] == [True, True, True, False]
    (score,) = user.json("usage")[0]["models"]
    assert [score[key] for key in ("model", "gates", "accepted_after_fixes")] == ["haiku", 1, 1]


def test_an_author_that_may_run_the_checks_has_the_projects_venv_as_they_do(user):
    checkout(user)
    venv.create(".venv", symlinks=True)
    claude(user, "note('path', os.environ['PATH']); ends('no', error=True)")
    user.run("orchestrate", "add a file", "--verify", "python3 -m pytest", code=1)
    assert user.first("path").startswith(f"{user.project}/.venv/bin:")
