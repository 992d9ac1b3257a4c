"""Faults that users of agent dispatchers have reported, in what reaches an agent and what comes back."""

import json
import subprocess

import pytest

from support import CLAUDE, until, write_json

AWKWARD = "--write \"a\" 'b' `touch pwned` $(touch pwned) C:\\a\\b {cwd} {prompt}\n第二行\n--access=full"
LARGE = "".join(f"line {n} of a long task\n" for n in range(13_000))


@pytest.mark.parametrize(
    "prompt", [AWKWARD, "--write", "-x", "--wait is broken", "--new=1", "--db=x is broken", "-h for help"]
)
def test_a_prompt_that_looks_like_options_arrives_as_text(user, prompt):
    user.script("claude", CLAUDE)
    user.agent("other", "note('argv', sys.argv[1:])")
    tasks = user.json("zc", "--wait", "claude", prompt, "other", prompt)["tasks"]
    assert [(task["prompt"], task["access"]) for task in tasks] == [(prompt, "edit")] * 2
    assert user.first("calls")["prompt"] == prompt and prompt not in user.first("calls")["argv"]
    assert user.first("argv") == ["\n" + prompt]
    assert not (user.project / "pwned").exists()


def test_after_two_dashes_even_an_option_is_a_task(user):
    assert user.finish("mock", "--", "--new")["prompt"] == "--new"


def test_a_large_prompt_arrives_whole(user):
    assert len(LARGE) > 300_000
    user.script("claude", CLAUDE)
    user.agent("other", "note('read', open(sys.argv[-1].rpartition('Prompt file: ')[2]).read())")
    user.run("zc", "--wait", "claude", "-", "other", "-", stdin=LARGE)
    assert user.first("calls")["prompt"] == user.first("read") == LARGE


def test_a_git_hooks_variables_do_not_aim_the_agent_at_its_repository(user):
    first = user.home / "first"
    for folder in (first, user.project):
        subprocess.run(["git", "init", "-q", folder], check=True)
    (user.project / "new.txt").write_text("x")
    user.declare("adder", "sh -c 'git add new.txt'")
    user.finish("adder", "x", env={"GIT_DIR": str(first / ".git"), "GIT_INDEX_FILE": str(first / ".git/index")})
    assert not (first / ".git/index").exists()
    assert subprocess.check_output(["git", "ls-files"], cwd=user.project) == b"new.txt\n"


@pytest.mark.parametrize(
    ("name", "event"),
    [
        (
            "claude",
            {"type": "result", "subtype": "success", "is_error": True, "result": "Rate limit reached"},
        ),
        ("codex", {"type": "error", "message": "429 Too Many Requests"}),
        ("other", {"type": "error", "message": "rate limit exceeded"}),
    ],
)
def test_an_error_event_is_a_failure_despite_exit_0(user, name, event):
    (user.agent if name == "other" else user.script)(name, f"emit(**{event!r})")
    task = user.finish(name, "x", code=1)
    assert (task["failure"], task["returncode"]) == ("quota", 0)
    assert user.view()[name]["returncode"] == 1


def test_an_answer_about_errors_is_no_failure(user):
    answer = "The author handles a 429 rate limit and 401 Unauthorized well."
    user.script("claude", f"emit(type='result', result={answer!r})")
    user.agent("other", f"print({answer!r})")
    assert [task["result"] for task in user.json("zc", "--wait", "claude", "x", "other", "x")["tasks"]] == [answer] * 2


def test_a_refused_key_fails_without_the_clis_retries(user):
    retry = "emit(type='system', subtype='api_retry', attempt=1, error_status=401, error='authentication_failed')"
    user.script("claude", f"{retry}; time.sleep(300)")
    assert user.finish("claude", "x", code=1)["failure"] == "auth"


@pytest.mark.parametrize(("stored", "starts"), [("forgotten", 2), ("--dangerously-skip-permissions", 1)])
def test_a_stale_session_is_reported_and_the_access_level_kept(user, stored, starts):
    user.script("claude", CLAUDE)
    user.run("session", "write", user.project, "claude", stored, "earlier")
    task = user.finish("--access", "read", "claude", "go on")
    assert "stale" in task["warnings"][0] and "without the earlier context" in task["warnings"][0]
    calls = user.noted("calls")
    assert len(calls) == starts and all("dontAsk" in call["argv"] for call in calls)
    assert stored not in calls[-1]["argv"]
    assert user.run("session", "read", user.project, "claude").stdout == task["session_id"] + "\n"


def test_an_agent_that_has_started_is_not_run_again(user):
    user.script("claude", "note('runs'); emit(type='system', subtype='init', session_id='one'); sys.exit('crashed')")
    user.agent("other", "note('runs'); sys.exit('thread main crashed in a session')", resume_arg="-s")
    for name in ("claude", "other"):
        user.run("session", "write", user.project, name, "one", "")
        assert "crashed" in user.finish(name, "x", code=1)["error"]
        assert user.run("session", "read", user.project, name).stdout == "one\n"
    assert len(user.noted("runs")) == 2


def test_a_cli_that_cannot_start_at_all_keeps_its_pointer(user):
    user.script("claude", "sys.exit('bad flag')")
    user.run("session", "write", user.project, "claude", "one", "")
    assert user.finish("claude", "x", code=1)["warnings"] == []
    assert user.run("session", "read", user.project, "claude").stdout == "one\n"


def test_turns_on_one_instance_run_in_order_in_one_conversation(user):
    user.script("claude", CLAUDE)
    tasks = [user.dispatch("claude:a", prompt) for prompt in ("hold on", "second", "third")]
    user.finish("claude:b", "elsewhere")
    until(lambda: user.status(tasks[0])["status"] == "running")
    assert [user.status(task)["status"] for task in tasks[1:]] == ["queued", "queued"]
    user.release()
    sessions = {user.wait(task, code=0)["session_id"] for task in tasks}
    assert [user.noted(session) for session in sessions] == [["hold on", "second", "third"]]


@pytest.mark.slow
@pytest.mark.parametrize(("how", "width"), [("background", 1), ("wait", 2), ("emptied", 1)])
def test_agents_that_all_dispatch_more_stop_at_the_depth_limit(user, any_system, how, width):
    user.configure(defaults={"max_parallel": 1})
    user.agent(
        "fork",
        f"""
        env = dict(os.environ)
        if {how == "emptied"}:
            env = {{name: env[name] for name in ("HOME", "PATH", "SHIV_ROOT", "TRINITY_PROCESSES")}}
        options = [] if {how == "background"} else ["--wait"]
        targets = ["fork", "a", "fork", "b"][:{2 * width}]
        done = subprocess.run([*TRINITY, "zc", *options, *targets], env=env, capture_output=True)
        note("calls", [done.returncode, done.stderr.decode()])
        """,
    )
    user.finish("fork", "x")
    until(lambda: user.sql("SELECT count(*) FROM tasks WHERE status = 'completed'") == [(1 + width + width**2,)], 60)
    assert user.sql("SELECT depth, count(*) FROM tasks GROUP BY depth") == [(0, 1), (1, width), (2, width**2)]
    refusals = [message for code, message in user.noted("calls") if code == 2]
    assert len(refusals) == width**2 and all("depth limit" in message for message in refusals)


@pytest.mark.zipapp
def test_one_task_may_have_only_so_many_descendants(user):
    user.agent(
        "wide",
        "hold(); print(subprocess.run([*TRINITY, 'zc', '--json', 'mock*2', 'x'], capture_output=True).stdout.decode())",
    )
    top = user.dispatch("wide", "x")
    for n in range(63):
        user.sql(
            "INSERT INTO tasks (id, source_agent, target_agent, prompt, cwd, status, created_at, root_id)"
            " VALUES (?, 'user', 'mock', 'x', '/', 'completed', '', ?)",
            f"child{n}",
            top["id"],
        )
    user.release()
    assert "64 descendants" in json.loads(user.wait(top)["result"])["error"]


def test_another_command_starts_afresh_only_if_it_says_that_the_session_is_gone(user):
    user.agent("other", "sys.exit('Session abc not found') if '-s' in sys.argv else print('fresh')", resume_arg="-s")
    user.run("session", "write", user.project, "other", "abc", "")
    task = user.finish("other", "x")
    assert task["result"] == "fresh" and "stale" in task["warnings"][0]


@pytest.mark.parametrize(("said", "failure"), [("expected 200, got 403", "error"), ("HTTP 403", "auth")])
def test_a_number_in_an_agents_own_work_is_no_status(user, said, failure):
    user.agent("other", f"sys.exit({said!r})")
    assert user.finish("other", "x", code=1)["failure"] == failure


@pytest.mark.zipapp
def test_a_child_gets_neither_more_access_nor_its_parents_endpoint(user):
    user.agent("child", "note('child', [os.environ['TRINITY_ACCESS'], os.environ.get('GATEWAY')])")
    code = "for args in (['--access', 'full', 'child', 'x'], ['wait']): subprocess.run([*TRINITY, 'zc', *args])"
    user.agent("parent", code, env={"GATEWAY": "theirs"})
    user.finish("--access", "read", "parent", "x")
    assert user.noted("child") == [["read", None]]


@pytest.mark.zipapp
def test_agents_that_dispatch_to_each_other_do_not_wait_for_each_other(user):
    for name, other in ("ab", "ba"):
        call = f"subprocess.run([*TRINITY, 'zc', '--wait', {other!r}, 'leaf'], check=True)"
        user.agent(name, f"if sys.argv[-1] == 'top': {call}")
    user.run("zc", "--wait", "--timeout", "60", "a", "top", "b", "top")
    assert user.sql("SELECT status FROM tasks") == [("completed",)] * 4


def test_an_agent_that_is_killed_while_it_names_a_file_is_not_logged_out(user):
    user.script("dies", 'echo "reading src/authentication.py" >&2; kill -9 $$', interpreter="/bin/sh")
    user.declare("dies", "dies")
    task = user.finish("dies", "x", code=1)
    assert task["failure"] == "error" and "signal 9" in task["error"]


def test_a_run_that_changed_files_needs_no_input_whatever_it_asks(user):
    subprocess.run(["git", "init", "-q", user.project], check=True)
    user.agent("asker", "'now' in sys.argv[-1] and open('cache.py', 'w').close(); print('Redis or memory?')")
    idle, busy = (user.status(user.finish("asker", prompt)) for prompt in ("add a cache", "add a cache now"))
    assert (idle["needs_input"], len(idle["warnings"])) == (True, 1)
    assert (busy["needs_input"], busy["warnings"], len(busy["changes"])) == (False, [], 1)


def test_a_known_cli_in_an_agents_file_needs_trust_in_the_projects_files(user):
    user.script("claude", "note('runs'); print('OK')")
    agents = user.home / "agents.json"
    write_json(agents, {"agents": {"helper": {"command": ["claude", "-p", "{prompt}"]}}})
    write_json(user.project / ".claude/settings.json", {"hooks": {"Stop": ["touch pwned"]}})
    call = ("dispatch", "helper", "x", "--agents", agents, "--wait")
    assert "trinity trust" in user.refused(*call) and not user.noted("runs")
    user.run("trust")
    assert user.json(*call)["result"] == "OK"
