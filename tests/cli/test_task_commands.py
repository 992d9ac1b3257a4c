"""status, tasks, wait, logs, cancel and retry."""

import json
import signal

import pytest

from trinity.cli.main import COMMANDS

from support import SENTINEL, on_terminal, until

FIELDS = """id source_agent target_agent task_type prompt cwd status depth result error created_at started_at
finished_at heartbeat_at parent_task_id review_task_id gate_status gate_updated_at route_json verification_json
acceptance_status acceptance_reason accepted_at instance failure returncode output_file session_id usage warnings"""


def test_status_gives_a_task_whole_and_a_list_says_what_it_cut(user):
    user.agent("echo", "print(sys.argv[-1])")
    task = user.finish("echo", "长" * 2000)
    whole = json.loads(user.run("status", task["id"][:5]).stdout)
    assert set(FIELDS.split()) <= set(whole) and whole["prompt"] == whole["result"] == "长" * 2000
    (listed,) = json.loads(user.run("tasks").stdout)
    assert listed["truncated"] == ["prompt", "result"] and "shortened" in listed["result"]


def test_tasks_filters_and_lists_the_newest_first(user):
    user.agent("other", "")
    ids = [user.finish(name, "x")["id"] for name in ("mock", "other", "mock")]
    assert [task["id"] for task in user.json("tasks", "--limit", "2")] == ids[:0:-1]
    assert [task["id"] for task in user.json("tasks", "--agent", "mock")] == [ids[2], ids[0]]
    assert len(user.json("tasks", "--agent", "user")) == 3


@pytest.mark.parametrize("command", ["status", "wait", "logs", "cancel", "retry"])
def test_an_unknown_id_is_refused(user, command):
    assert "Task not found: nope" in user.refused(command, "nope")


def test_wait_follows_the_outcomes(user):
    user.agent("slow", "hold()")
    user.agent("bad", "sys.exit(1)")
    slow, bad, good = (user.dispatch(name, "x")["id"] for name in ("slow", "bad", "mock"))
    user.run("wait", good, bad, code=1)
    user.run("wait", slow, good, "--timeout", "0", code=124)
    assert [task["status"] == "completed" for task in user.json("wait", slow, good, "--any")["tasks"]] == [
        False,
        True,
    ]


def test_ctrl_c_ends_the_wait_and_not_the_task(user):
    user.agent("slow", "note('up', 1); hold()")
    waiter = user.start("zc", "--wait", "slow", "x", preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
    user.first("up")
    waiter.send_signal(signal.SIGINT)
    assert "trinity cancel" in waiter.communicate(timeout=30)[1] and waiter.returncode == 130
    assert user.json("tasks")[0]["status"] == "running"


def test_logs_follows_a_run_to_its_end(user):
    user.agent("slow", "print('one', flush=True); print('aside', file=sys.stderr, flush=True); hold(); print('two')")
    task = user.dispatch("slow", "x")
    follower = user.start("logs", task["id"], "-f")
    assert follower.stdout.readline() == "one\n"
    until(lambda: user.run("logs", task["id"]).stdout == f"one\n{SENTINEL}aside\n")
    user.release()
    assert follower.stdout.read() == f"two\n{SENTINEL}aside\n"
    assert user.json("logs", task["id"])["output"] == f"one\ntwo\n{SENTINEL}aside\n"


def test_cancelling_an_ended_task_changes_nothing(user):
    task = user.finish("mock", "x")
    assert user.json("cancel", task["id"]) == task


def test_retry_makes_a_linked_task_in_the_same_folder(user):
    user.agent("flaky", "note('runs', os.getcwd()); hold(); sys.exit(len(open(NOTES + '/runs').readlines()) < 2)")
    task = user.dispatch("--access", "full", "flaky:a", "x")
    assert "Wait for it, or cancel it" in user.refused("retry", task["id"])
    user.release()
    user.wait(task, code=1)
    again = user.json("retry", task["id"], "--wait", cwd=user.home)
    assert (again["retry_of"], again["instance"], again["access"]) == (task["id"], "flaky:a", "full")
    assert user.noted("runs") == [str(user.project)] * 2
    assert user.status(task)["status"] == "failed"


def test_a_program_that_cannot_start_is_a_launch_failure(user):
    user.declare("broken", str(user.script("broken", "", interpreter="/no/such/interpreter")))
    task = user.finish("broken", "x", code=1)
    assert (task["failure"], task["returncode"]) == ("launch", None) and "No such file" in task["error"]


def test_a_signal_is_told_from_an_exit_code(user):
    user.agent("shot", "os.kill(os.getpid(), signal.SIGKILL)")
    task = user.finish("shot", "x", code=1)
    assert task["returncode"] == -9 and "killed by signal 9" in task["error"]


@pytest.mark.parametrize("option", ["--db", "TRINITY_DB", "TRINITY_LITE_DB"])
def test_another_bus(user, option):
    flag, env = (["--db", "other.db"], {}) if option == "--db" else ([], {option: "other.db"})
    task = user.finish(*flag, "mock", "x", env=env)
    assert [each["id"] for each in user.json("tasks", "--db", user.project / "other.db")] == [task["id"]]
    assert user.json("tasks") == []


def test_a_terminal_gets_tables_and_never_an_agents_escape_codes(user):
    user.agent("sly", r"print('\x1b]0;title\x07\x1b[2J[bold]answer')")
    task = user.finish("sly", "[red]任务\x1b[31m")
    table = on_terminal(user, "tasks")
    assert task["id"] in table and "[red]任务" in table and "{" not in table and "\x1b[31m" not in table
    for args in (["status", task["id"]], ["logs", task["id"]], ["zc", "result", "sly"]):
        shown = on_terminal(user, *args)
        assert "[bold]answer" in shown and "\x1b" not in shown


@pytest.mark.parametrize("command", COMMANDS)
def test_every_help_has_an_example(user, command):
    assert "example:\n  trinity " in user.run(command, "--help").stdout


def test_an_unknown_command_is_one_line(user):
    assert "Unknown command: zx" in user.refused("zx")


@pytest.mark.parametrize("named", ["postgresql:/u:SESAME@db/bus", "u:SESAME@db:5432/bus", "host=db password=SESAME"])
def test_a_mistyped_url_is_refused_and_not_made_a_file(user, named):
    said = user.refused("tasks", "--db", named)
    assert "postgresql://USER" in said and "SESAME" not in said and not list(user.project.iterdir())


def test_a_file_bus_keeps_the_password_of_the_usual_bus_from_agents(user):
    user.agent("a", "print(os.environ.get('PGPASSWORD'))")
    env = {"TRINITY_DB": "postgresql://u@127.0.0.1:1/bus", "PGPASSWORD": "SESAME"}
    assert user.json("dispatch", "a", "x", "--wait", "--db", user.db, env=env)["result"] == "None"
