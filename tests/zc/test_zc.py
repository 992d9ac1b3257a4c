"""zc as a host agent uses it."""

import json
import os
import re
from pathlib import Path

import pytest

from support import CLAUDE, SENTINEL, alive, until

BLOCK = {
    "decision": "FIX",
    "weighted_score": 6,
    "blocking": [{"title": "Off by one", "evidence": "a.py:9"}],
    "advisories": [],
}


def test_a_dispatch_returns_at_once_and_leaves_the_specs_files(user):
    user.agent("slow", "hold(); print('out'); print('err', file=sys.stderr); sys.exit(3)")
    summary = user.run("zc", "slow:feature/auth", "a | b").stdout
    (task,) = user.json("tasks")
    assert "| slow:feature/auth |" in summary and "a \\| b" in summary and task["output_file"] in summary
    assert Path(task["output_file"]).name == "slow-feature-auth.out"
    entry = user.view()["slow:feature/auth"]
    assert (entry["state"], entry["end_time"], entry["returncode"]) == ("running", None, None)
    assert "It goes on" in user.run("zc", "result", "slow:feature/auth", code=124).stdout
    user.release()
    assert "slow failed: err" in user.run("zc", "wait", code=1).stdout
    assert Path(task["output_file"]).read_text() == f"out\n{SENTINEL}err\n"
    assert Path(task["output_file"] + ".rc").read_text() == "3\n"
    entry = user.view()["slow:feature/auth"]
    assert (entry["provider"], entry["task"], entry["task_type"]) == ("slow", "a | b", "general")
    assert (entry["state"], entry["returncode"], entry["bytes"]) == ("failed", 3, len(SENTINEL) + 8)
    assert re.fullmatch(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d", entry["end_time"])


def test_copies_and_several_pairs(user):
    tasks = user.json("zc", "--wait", "mock*2", "并行实现", "mock:a", "one", "mock", "two")["tasks"]
    keys = [task["instance"] for task in tasks]
    assert all(re.fullmatch(r"mock:[0-9a-f]{6}", key) for key in keys[:2]) and keys[0] != keys[1]
    assert keys[2:] == ["mock:a", "mock"]
    assert tasks[0]["result"] == f"[mock:mock] completed task {tasks[0]['id']} (general): 并行实现"


def test_a_second_dispatch_resumes_unless_asked_not_to(user):
    user.script("claude", CLAUDE)
    first, second, third = (user.finish(*args, "claude", "x")["session_id"] for args in ([], [], ["--new"]))
    assert first == second != third
    assert json.loads(user.project_config.read_text())["sessions"]["claude"]["session_id"] == third


def test_another_command_resumes_with_its_own_flag(user):
    user.agent("yes", "print(sys.argv[1:])", supports_resume=True, resume_arg="--thread")
    user.agent("no", "print(sys.argv[1:])", supports_resume=False, resume_arg="--thread")
    for name in ("yes", "no"):
        user.run("session", "write", user.project, name, "abc", "")
    assert user.finish("yes", "x")["result"] == "['--thread', 'abc', 'x']"
    assert user.finish("no", "x")["result"] == "['x']"


def test_output_in_another_format_is_kept_as_text(user):
    user.script("codex", "print('plain words')")
    task = user.finish("codex", "x")
    assert task["result"] == "plain words" and "kept as text" in task["warnings"][0]


def test_refused_tool_calls_come_with_the_way_to_allow_them(user):
    denials = [{"tool_name": "Bash", "tool_input": {"command": "pytest"}}]
    user.script("claude", f"emit(type='result', result='I could not', permission_denials={denials!r})")
    shown = user.run("zc", "--wait", "claude", "x").stdout
    assert "I could not" in shown and "Bash (pytest)" in shown and "--access full" in shown


def test_a_panel_keeps_its_required_members_and_skips_optional_ones(user):
    user.script("claude", CLAUDE)
    user.agent("glm", "note('prompt', sys.argv[-1])")
    user.declare("gemini", "gemini")  # it is set up, and not installed. deepseek was never set up
    user.run("session", "write", user.project, "claude-code", "my-own-talk", "")
    reply = user.json("zc", "--wait", "r", "the parser", code=None)
    outcomes = {task["instance"]: (task["failure"], task["task_type"], task["access"]) for task in reply["tasks"]}
    assert {key: failure for key, (failure, *_) in outcomes.items()} == {
        "glm": None,
        "gemini": "launch",
        "claude-code": None,
    }
    assert {tuple(rest) for _, *rest in outcomes.values()} == {("review", "read")}
    assert [each["provider"] for each in reply["skipped"]] == ["codex"]
    assert "weighted_score" in user.first("prompt")
    assert "--resume" not in user.first("calls")["argv"]
    assert user.run("session", "read", user.project, "claude-code").stdout == "my-own-talk\n"
    assert "gemini was not found" in user.run("zc", "result", "gemini", code=3).stdout


def test_a_presets_type_wins_over_the_words(user):
    user.agent("echo", "print(sys.argv[-1])")
    user.configure(presets={"tests": {"providers": ["echo"], "task_type": "tdd"}}, preset_aliases={"r": "tests"})
    task = user.finish("r", "review this")
    assert (task["task_type"], task["result"], task["timeout"]) == ("tdd", "review this", 900)


def test_a_review_shows_its_decision_and_never_passes_without_one(user):
    answer = f"Prose.\n```json\n{json.dumps(BLOCK)}\n```"
    user.agent("strict", f"print({answer!r})")
    user.agent("parrot", "print(sys.argv[-1])")
    user.run("zc", "--wait", "strict", "review it", "parrot", "review it")
    assert "Decision: FIX, score 6, 1 blocking\n- Off by one (a.py:9)" in user.run("zc", "result", "strict").stdout
    assert "not a pass" in user.run("zc", "result", "parrot").stdout


@pytest.mark.parametrize(
    ("args", "said"),
    [
        (
            ["gemni", "x"],
            "Unknown provider: gemni. Usable: mock. Did you mean gemini? No providers registered.",
        ),
        (["mock", " \n"], "Task cannot be empty"),
        (["mock"], "Task cannot be empty"),
        (["mock", "-"], "Task cannot be empty"),
        (["mock", "x", "nofile", "y"], "missing agent file"),
        (["noconfig", "x"], "missing config"),
        (["codex", "x"], "codex was not found"),
        (["twice", "x"], "ambiguous"),
        (["fast-review", "x"], "No provider of fast-review is usable"),
        (["nowhere", "x"], "unknown preset"),
        (["hop", "x"], "another alias"),
        (["mock", "x", "status", "y"], "reserved word"),
        (["status", "x"], "reserved word"),
        (["review*2", "x"], "no instance or count"),
        (["mock*0", "x"], "from 1 to 32"),
        (["mock*33", "x"], "from 1 to 32"),
        (["mock*20", "x", "mock*20", "y"], "limit of 32"),
        (["mock:", "x"], "an instance is"),
        (["--wiat", "mock", "x"], "neither an option nor a provider"),
        (["--timeout", "nan", "mock", "x"], "number of seconds"),
        (["--timeout", "0", "mock", "x"], "more than 0"),
        (["--access", "all", "mock", "x"], "invalid choice"),
        (["status", "--new"], "does not go with status"),
        (["mock", "caf\udce9"], "not UTF-8"),
        (["result", "nobody"], "Unknown instance: nobody"),
        (["result"], "needs a KEY"),
    ],
)
def test_a_refusal_names_its_cause_and_starts_nothing(user, args, said):
    user.declare("twice", "no-such-program")
    user.configure(
        providers={"nofile": {"cli": "echo"}},
        presets={"twice": {"providers": ["mock"]}},
        preset_aliases={"nowhere": "gone", "hop": "r"},
    )
    (user.config.parent / "agents" / "trinity-noconfig.md").touch()
    assert said in user.refused("zc", *args)
    assert not user.db.exists() or user.sql("SELECT id FROM tasks") == []


def test_a_task_past_the_limit_is_refused(user):
    assert "limit of 8 MB" in user.refused("zc", "mock", "-", stdin="é" * (4 * 1024 * 1024 + 1))


def test_the_nested_dispatch_guard(user):
    assert "nested dispatch disabled" in user.refused("zc", "mock", "x", env={"TRINITY_DISABLE_DISPATCH": "1"})


def test_allowed_roots_hold_for_zc(user):
    assert "allowed roots" in user.refused("zc", "mock", "x", env={"TRINITY_LITE_ALLOWED_ROOTS": str(user.bin)})


def test_runs_past_the_cap_start_as_slots_free_with_their_callers_environment(user):
    user.configure(defaults={"max_parallel": 2})
    user.agent("slow", "note('up', sys.argv[-1]); hold(sys.argv[-1]); print(os.environ['SECRET'][::-1])")
    tasks = [user.dispatch(f"slow:{name}", name, env={"SECRET": f"hunter-{name}"}) for name in "abcd"]
    until(lambda: len(user.noted("up")) == 2)
    assert [user.status(task)["status"] for task in tasks] == ["running", "running", "queued", "queued"]
    assert user.json("cancel", tasks[2]["id"])["status"] == "cancelled"
    user.release("a")
    user.release("d")
    assert user.wait(tasks[3], code=0)["result"] == "d-retnuh"
    assert sorted(user.noted("up")) == ["a", "b", "d"]
    assert not [path for path in user.state.rglob("*") if path.is_file() and b"hunter" in path.read_bytes()]


def test_heartbeat_tells_growth_and_last_activity(user):
    user.script("claude", CLAUDE)
    user.agent("quiet", "note('up', 1); hold()")
    user.run("zc", "claude", "hold on", "quiet", "x")
    user.first("up")
    line = until(lambda: (out := user.run("zc", "heartbeat", "claude").stdout) and "tool: Bash make" in out and out)
    assert re.search(r"🔄 alive \(\+\d+ bytes\)", line)
    claude, quiet = user.json("zc", "heartbeat")["tasks"]
    assert (claude["delta"], claude["state"], quiet["state"]) == (
        0,
        "🔄 running",
        "🔄 running (no output yet)",
    )
    assert user.view()["claude"]["bytes"] == claude["bytes"] > 0 and user.view()["claude"]["last_checked"]


def test_heartbeat_warns_of_a_slow_and_silent_run(user):
    user.configure(defaults={"timeout": {"general": {"warn_at": 0.001, "max_at": 500}}})
    user.agent("slow", "print('x', flush=True); note('up', 1); hold()")
    task = user.dispatch("slow", "x")
    user.first("up")
    user.run("zc", "heartbeat")
    os.utime(task["output_file"], (0, 0))
    shown = user.run("zc", "heartbeat").stdout
    assert "possibly stalled" in shown and "possibly slow" in shown


def test_status_shows_provider_health_and_instances(user):
    user.agent("good", "print('ok')")
    user.agent("locked", "sys.exit('401 Unauthorized')")
    user.declare("idle", "echo --api-key sk-abcdefghijkl")
    user.run("zc", "--wait", "good", "x", "locked", "y", code=1)
    shown = user.run("zc", "status").stdout
    for row in (
        "| Provider | Status | CLI |",
        "| good | ✅ |",
        "| locked | ❌ auth |",
        "| idle | ⚠️ | echo --api-key *** |",
    ):
        assert row in shown
    assert "| Instance | State | Elapsed | Δbytes | Task |" in shown and "| locked | ❌ failed (auth) |" in shown


def test_wait_without_a_key_reports_what_is_new(user):
    user.agent("bad", "sys.exit(1)")
    user.finish("bad", "x", code=1)
    user.wait(user.dispatch("mock", "x"))
    assert [task["instance"] for task in user.json("zc", "wait")["tasks"]] == ["mock"]


def test_a_wait_that_runs_out_leaves_the_task_running(user):
    user.agent("slow", "hold(); print('done')")
    user.dispatch("slow", "x")
    user.run("zc", "wait", "slow", "--timeout", "0.1", code=124)
    user.release()
    assert "done" in user.run("zc", "wait", "slow").stdout


def test_clear_forgets_instances_and_their_conversations(user):
    user.script("claude", CLAUDE)
    user.run("zc", "--wait", "claude", "x", "claude:a", "x", "claude-code:b", "x", "claude-code", "x")
    user.run("zc", "clear", "claude_code:a")
    assert set(user.view()) == {"claude", "claude-code:b"}
    user.run("zc", "clear", "claude")
    assert set(user.view()) == set(json.loads(user.project_config.read_text())["sessions"]) == set()
    assert len(user.json("tasks")) == 4


def test_clear_asks_before_it_stops_anything(user):
    user.agent("slow", "note('pid', os.getpid()); hold()")
    user.dispatch("slow", "x")
    pid = user.first("pid")
    assert "--yes" in user.refused("zc", "clear", "all") and "stops slow" in user.refused("zc", "clear", "slow")
    assert alive(pid)
    user.run("zc", "clear", "all", "--yes")
    assert not alive(pid) and user.view() == {}


def test_doctor_probes_side_by_side_and_names_each_cause(user):
    user.configure(defaults={"max_parallel": 1})
    user.agent("one", "note('one'); hold('two')")
    user.agent("two", "note('two'); hold('one')")
    user.agent("locked", "sys.exit('Invalid API key')")
    user.agent("spent", "sys.exit('quota exceeded')")
    user.agent("wordy", "sys.exit('the author is unknown')")
    user.agent("hung", "time.sleep(300)", timeout=1)
    reports = {each["name"]: (each["status"], each["cause"]) for each in user.json("zc", "doctor", code=1)["providers"]}
    assert reports["one"] == reports["two"] == ("verified", None)
    assert [reports[name][1] for name in ("locked", "spent", "wordy", "hung")] == [
        "auth",
        "quota",
        "error",
        "timeout",
    ]
    assert reports["codex"] == ("skipped", "not_installed")


def test_doctor_passes_without_the_optional_clis_and_shows_only_an_endpoints_host(user):
    user.script("claude", CLAUDE)
    env = {"ANTHROPIC_BASE_URL": "https://me:pw@proxy.example/v1?key=k", "OPENAI_API_BASE": "x"}
    shown = user.run("zc", "doctor", env=env).stdout
    assert "| claude | ✅ PASS | endpoint proxy.example; runs without OPENAI_API_BASE |" in shown
    assert "| codex | ⏭️ SKIP |" in shown


def test_a_provider_with_a_reserved_name_is_reported(user):
    user.declare("status", "echo")
    assert "status is a reserved word" in user.run("zc", "status").stdout


def test_help_has_the_syntax_and_the_architecture(user):
    shown = user.run("zc", "help").stdout
    assert "provider:instance" in shown and "Architecture" in shown


def test_state_is_private(user):
    task = user.finish("mock", "x")
    for path in (user.state, user.db, Path(task["output_file"]), Path(task["output_file"]).parent):
        assert path.stat().st_mode & 0o077 == 0


def test_a_project_that_cannot_hold_our_files_still_gets_its_answer(user):
    user.script("claude", CLAUDE)
    (user.project / ".claude").write_text("a file, where a folder should be")
    task = user.finish("claude", "x")
    assert task["result"] == "heard x" and "pointer was not saved" in task["warnings"][0]


def test_a_projects_python_files_do_not_reach_our_processes(user):
    for name in ("json", "select", "pickle", "trinity"):
        (user.project / f"{name}.py").write_text("raise SystemExit('hijacked')")
    assert user.finish("mock", "x")["status"] == "completed"


def test_a_later_turn_does_not_hide_one_that_failed(user):
    user.agent("moody", "sys.exit(sys.argv[-1] == 'bad')")
    for task in user.json("zc", "moody", "bad", "moody", "good")["tasks"]:
        user.wait(task)
    assert [task["status"] for task in user.json("zc", "wait", "moody", code=1)["tasks"]] == ["failed", "completed"]
    assert [task["prompt"] for task in user.json("zc", "result", "moody")["tasks"]] == ["good"]


def test_an_answer_without_the_final_event_carries_a_warning(user):
    user.script("claude", "emit(type='assistant', message={'content': [{'type': 'text', 'text': 'Let me see'}]})")
    assert "cut off" in user.finish("claude", "x")["warnings"][0]


def test_an_options_value_may_hold_a_space(user):
    user.finish("--db=my bus.db", "mock", "x")
    assert (user.project / "my bus.db").exists()
