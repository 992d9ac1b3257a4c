"""Steering, budgets and quotas: further turns of one task."""

import os
import signal
import time

import pytest

from trinity.app import App
from trinity.engine import launch, steering, tasks
from trinity.errors import TrinityError
from trinity.model import Access, Budget, Flow, FlowKind, FlowStep, RunResult, Status, Task, Terms, Usage, age, ago
from trinity.runner import quota
from trinity.runner.admission import may_start
from trinity.workers.slots import ThreadSlot, ThreadSlots

from support import above, alive, until

# Speaks claude's events. Each call does what the next line of the test's plan says.
PLANNED = """
import subprocess
prompt = sys.stdin.read()
number = len(open(os.path.join(NOTES, "calls")).readlines()) if os.path.exists(os.path.join(NOTES, "calls")) else 0
resumed = sys.argv[sys.argv.index("--resume") + 1] if "--resume" in sys.argv else None
session = resumed or f"s-{number}"
def works(tokens=100):
    call = {"type": "tool_use", "name": "Bash", "input": {"command": "make"}}
    usage = {"input_tokens": tokens, "output_tokens": 0}
    emit(type="assistant", message={"id": os.urandom(4).hex(), "content": [call], "usage": usage})
def ends(text, tokens=100, error=False):
    usage = {"input_tokens": tokens, "output_tokens": 0}
    emit(type="result", subtype="success", is_error=error, result=text, session_id=session, usage=usage)
def limited(seconds):
    emit(type="rate_limit_event", rate_limit_info={"status": "rejected", "resetsAt": int(time.time() + seconds)})
    ends("You've hit your usage limit", error=True)
    sys.exit(1)
def write(name):
    open(name, "w").write("hi\\n")
def stays():
    note("staying", os.getpid())
    hold()
def trinity(*args):
    done = subprocess.run([*TRINITY, *args], capture_output=True, text=True)
    note("said", done.stdout + done.stderr)
note("calls", {"prompt": prompt, "resumed": resumed, "argv": sys.argv, "pid": os.getpid()})
emit(type="system", subtype="init", session_id=session)
exec(PLAN[number])
"""


def claude(user, *plan):
    user.script("claude", f"PLAN = {plan!r}\n{PLANNED}")


def checkout(user):
    assert os.system("git init -q .") == 0


def waiting(user, task):
    return until(lambda: user.sql("SELECT resets_at FROM tasks WHERE id = ?", task["id"])[0][0])


def test_steers_before_and_after_the_first_response_are_turns_of_one_task(user):
    checkout(user)
    sleeps = "note('left', subprocess.Popen(['sleep', '600'], start_new_session=True).pid)"
    claude(user, "stays()", f"write('a.txt'); {sleeps}; works(); stays()", "write('b.txt'); works(); ends('new', 50)")
    task = user.dispatch("claude", "first words")
    first = user.first("staying")
    assert user.json("steer", "claude", "second words")["delivered"]
    assert not alive(first)
    until(lambda: len(user.noted("staying")) == 2)
    assert user.json("steer", task["id"][:6], "-", stdin="third words")["id"] == task["id"]
    assert not alive(user.first("left"))

    done = user.wait(task, code=0)
    assert (done["result"], done["warnings"], done["usage"]["input_tokens"]) == ("new", [], 150)
    assert [each["path"] for each in done["changes"]] == ["a.txt", "b.txt"]
    _, second, third = user.noted("calls")
    assert second["resumed"] == "s-0" and "first words" in second["prompt"] and "second words" in second["prompt"]
    assert third["resumed"] == done["session_id"] == "s-0"
    assert "third words" in third["prompt"] and "first words" not in third["prompt"]
    assert user.run("logs", task["id"]).stdout.count('"init"') == 3
    assert f"continue {task['id']}" in user.refused("steer", "claude", "too late")


def test_an_agent_that_cannot_resume_gets_the_task_again_and_a_queued_one_the_message(user):
    user.agent("plain", "note('calls', sys.argv[-1]); print('turn', flush=True); 'also' in sys.argv[-1] or hold()")
    task = user.json("dispatch", "plain", "the task")
    assert not user.json("steer", task["id"], "do this")["delivered"]
    worker = user.start("worker", "plain", "--once", fork=True)
    assert "do this" in user.first("calls")
    inside = {"TRINITY_TASK_ID": "0123456789ab", "TRINITY_DEPTH": "0"}
    assert "only what it started" in user.refused("steer", task["id"], "x", env=inside)
    assert "empty" in user.refused("steer", task["id"], " ")
    user.run("steer", task["id"], "also that")
    assert user.wait(task, code=0)["result"] == "turn"
    assert all(words in user.noted("calls")[1] for words in ("the task", "do this", "also that", "earlier attempt"))
    worker.communicate()


def test_a_supervisor_that_is_killed_in_a_later_turn_leaves_the_session_and_the_usage(user):
    claude(user, "works(); stays()", "works(7); stays()")
    task = user.dispatch("claude", "go")
    user.first("staying")
    user.run("steer", "claude", "turn left")
    agent = until(lambda: user.noted("staying")[1:])[0]
    os.kill(above(agent)["supervisor"], signal.SIGKILL)
    done = user.wait(task, code=1)
    assert (done["failure"], done["session_id"], done["usage"]["input_tokens"]) == ("lost", "s-0", 107)
    assert not alive(agent)


def test_children_spend_from_the_budget_and_cannot_have_more(user):
    children = (
        "works(1000); time.sleep(0.3); trinity('zc', '--budget', '4500', 'claude:big', 'x');"
        "trinity('zc', '--db', 'other.db', 'claude:away', 'x'); trinity('zc', '--budget', '4k', 'claude:kid', 'x');"
        "stays()"
    )
    claude(user, children, "works(3000); hold('more'); works(1000); stays()")
    user.release("more")
    done = user.finish("--budget", "5k", "claude", "go", code=1)
    assert (done["failure"], done["session_id"]) == ("budget", "s-0")
    assert "budget of 5,000 tokens is spent" in done["error"]
    larger, elsewhere, *_ = user.noted("said")
    assert "only 4,000 tokens" in larger and "another bus" in elsewhere
    until(lambda: user.sql("SELECT failure FROM tasks") == [("budget",)] * 2)


def test_a_budget_is_checked_before_a_run_and_claude_gets_what_is_left(user):
    claude(user, "works(); ends('done')")

    def run(app, name):
        task = Task(name * 12, "user", "claude", None, "go", str(user.project), terms=terms)
        launch.start(app, [launch.Run.of(task, app.registry.require("claude"), app.registry)])
        return tasks.wait(app, [task.id])[0]

    terms = Terms(budget=Budget(usd=2), budget_id="b")
    with App() as app:
        app.bus.tasks.add(Task("0" * 12, "user", "claude", None, "go", "/", terms=terms))
        user.sql("UPDATE tasks SET usage = '{\"cost_usd\": 1.5}'")
        assert "reported no cost" in run(app, "1").run.warnings[0]
        argv = user.first("calls")["argv"]
        assert float(argv[argv.index("--max-budget-usd") + 1]) == 0.5
        user.sql("UPDATE tasks SET usage = '{\"cost_usd\": 1}'")
        assert run(app, "2").run.failure == "budget"
        assert len(user.noted("calls")) == 1
        assert app.bus.tasks.peek("0" * 12).run.usage == Usage(cost_usd=1)


@pytest.mark.slow
def test_a_task_waits_for_its_quota_without_a_slot_or_a_deadline_and_leaves_the_users_edits_out(user):
    checkout(user)
    user.configure(defaults={"max_parallel": 1})
    claude(user, "write('a.txt'); works(); limited(1)", "works(); ends('done')")
    user.agent("other", "note('other'); hold()")
    task = user.dispatch("--on-quota", "wait", "--timeout", "5", "claude", "go")
    until_then, started_at = waiting(user, task), user.status(task)["started_at"]
    user.dispatch("--access", "read", "other", "meanwhile")
    user.first("other")
    (user.project / "mine.txt").write_text("mine")
    assert not user.json("steer", "claude", "and this")["delivered"]
    until(lambda: age(until_then) > 1 and age(started_at) > 5)
    assert (user.status(task)["resets_at"], len(user.noted("calls"))) == (until_then, 1)  # the slot is taken
    user.release()
    done = user.wait(task, code=0)
    assert (done["resets_at"], done["usage"]["input_tokens"]) == (None, 200)
    assert [each["path"] for each in done["changes"]] == ["a.txt"]
    assert "ran out of quota, and went on" in done["warnings"][0]
    assert user.noted("calls")[1]["resumed"] == "s-0" and "and this" in user.noted("calls")[1]["prompt"]


@pytest.mark.parametrize("end", ["cancel", "kill"])
def test_a_wait_can_be_cancelled_and_survives_as_its_failure(user, end):
    claude(user, "works(); note('up', os.getppid()); hold(); limited(3600)")
    task = user.dispatch("--on-quota", "wait", "claude", "go")
    user.first("up")
    supervisor = above(user.first("calls")["pid"])["supervisor"]
    user.release()
    waiting(user, task)
    user.run("cancel", task["id"]) if end == "cancel" else os.kill(supervisor, signal.SIGKILL)
    done = user.wait(task, code=1)
    assert (done["status"], done["failure"]) == {"cancel": ("cancelled", None), "kill": ("failed", "quota")}[end]
    assert (done["session_id"], done["usage"]["input_tokens"]) == ("s-0", 100)
    assert bool(done["resets_at"]) == (end == "kill")


def test_a_worker_runs_other_tasks_while_one_waits(user):
    claude(user, "works(); limited(3600)", "works(); ends('second')")
    first = user.json("dispatch", "claude", "go", "--on-quota", "wait")
    second = user.json("dispatch", "claude", "next")
    worker = user.start("worker", "claude", fork=True)
    assert user.wait(second, code=0)["result"] == "second"
    worker.terminate()
    done = user.wait(first, code=1)
    assert done["failure"] == "quota" and "its worker was stopped" in done["warnings"][0]
    worker.communicate()


def test_a_hand_over_tells_the_task_and_the_diff_and_is_said(user):
    checkout(user)
    claude(user, "write('a.txt'); works(); limited(3600)")
    user.agent("other", "note('other', sys.argv[-1]); open('b.txt', 'w'); print('finished')")
    assert "Unknown provider: nobody" in user.refused("zc", "--on-quota", "nobody", "claude", "go")
    assert "no usage" in user.refused("zc", "--on-quota", "other", "--budget", "5k", "claude", "go")
    done = user.status(user.finish("--on-quota", "other", "claude@opus", "mend the parser"))
    assert (done["target_agent"], done["result"], done["model"], done["session_id"]) == (
        "other",
        "finished",
        None,
        None,
    )
    assert done["warnings"] == ["claude ran out of quota, so other took the task over, in a new conversation."]
    assert [each["path"] for each in done["changes"]] == ["a.txt", "b.txt"]
    assert "mend the parser" in user.first("other") and "+++ b/a.txt" in user.first("other")
    with App() as app:
        assert age(app.bus.tasks.quota_failures(ago(0))["claude"][1]) < -3000


def test_when_a_wait_ends():
    plan = quota.QuotaPlan(cooldown=900)

    def seconds(resets_at, waits):
        return round(-age(quota.end_of_wait(resets_at, plan, waits)), -1)

    assert [seconds(ago(-3600), 0), seconds(None, 0), seconds(None, 5), seconds(ago(50), 8)] == [3600, 60, 900, 260]
    assert not quota.end_of_wait(None, plan, 10) and not quota.end_of_wait(ago(-9 * 86400), plan, 0)


def test_a_task_whose_wait_is_over_goes_before_newer_ones():
    def may(resets_at):
        old, new = (Task(name, "u", "a", None, "", "/", terms=Terms(capped=True)) for name in ("old", "new"))
        old = old._replace(run=old.run._replace(status=Status.RUNNING, resets_at=resets_at))
        return [may_start(name, [old, new], 1) for name in ("old", "new")]

    assert (may(ago(-60)), may(ago(1))) == ([False, True], [True, False])


def test_a_workers_thread_gives_its_slot_back_to_a_task_that_waited():
    def work(slot):
        while slot.keep():
            time.sleep(0.001)

    slots = ThreadSlots()
    slot = ThreadSlot(slots, work)
    slot.leave()
    assert len(slots.alive()) == 1
    until(slot.regain)
    until(lambda: not slots.alive())
    assert slot.keep()


def test_a_flows_author_is_steered_and_its_reviewer_is_not(user):
    def add(name, agent, status=Status.QUEUED, access=Access.EDIT, **step):
        task = Task(name * 12, "user", agent, None, "go", "/", step=FlowStep(**step), terms=Terms(access))
        app.bus.tasks.add(task)
        if status.final:
            app.bus.tasks.finish(task.id, RunResult(status))
        return task

    def refusal(word):
        with pytest.raises(TrinityError) as error:
            steering.steer(app, word, "x")
        return str(error.value)

    with App() as app:
        for kind in (FlowKind.GATE, FlowKind.PIPELINE):
            app.bus.flows.add(Flow(kind.value, kind, "/", "/"))
        gate = add("a", "codex", Status.FAILED, flow_id="gate", stands_for_flow=True)
        reviewer = add("b", "gemini", access=Access.READ, flow_id="gate", parent_task_id=gate.id)
        add("1", "codex", flow_id="pipeline", stands_for_flow=True)
        add("2", "codex", flow_id="pipeline", held=True)
        assert "No author is at work" in refusal("a") and "is a reviewer" in refusal("b")
        assert quota.objection(app.bus, reviewer, "codex") and not quota.objection(app.bus, reviewer, "claude")
        fix = add("c", "codex", flow_id="gate", parent_task_id=gate.id)
        assert [steering.steer(app, word, "x").task.id for word in "a12"] == [fix.id, "1" * 12, "2" * 12]
        add("3", "codex", flow_id="pipeline")
        assert "steer --only" in refusal("1")
        assert steering.steer(app, "1", "x", only=True).task.id == "1" * 12
