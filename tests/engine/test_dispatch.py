"""dispatch, latest, send and inbox, and the agents of an agents file."""

import json

import pytest

from support import ROOT, write_json

SAMPLE = ["--agents", ROOT / "tests/samples/agents.json"]


def test_a_dispatch_queues_and_says_that_no_worker_is_there(user):
    done = user.run("dispatch", "mock", "x", "--type", "chore")
    task = json.loads(done.stdout)
    assert (task["status"], task["source_agent"], task["cwd"]) == ("queued", "user", str(user.project))
    assert "No worker is running for mock" in done.stderr and "--start" in task["notice"]
    assert user.json("worker", "mock", "--once")["result"] == f"[mock:mock] completed task {task['id']} (chore): x"
    assert user.json("worker", "mock", "--once") is None


def test_start_and_wait(user):
    agents = user.agents_file(slow="hold(); print(sys.stdin.read())")
    started = user.json("dispatch", "slow", "first", "--start", *agents)
    waited = user.json("dispatch", "slow", "second", "--wait", "--wait-timeout", "0.1", *agents, code=124)
    assert user.json("worker", "slow", "--once", *agents) is None
    user.release()
    assert [user.wait(task, code=0)["result"] for task in (started, waited)] == ["first", "second"]


def test_the_sample_agents(user):
    routes = ["--routes", ROOT / "tests/samples/routes.json"]
    task = user.json("dispatch-auto", "implement CSV export", "--wait", *SAMPLE, *routes)
    assert task["result"] == f"edited 1 file for implementation task {task['id']} in {user.project}"
    assert task["route"] == json.loads(task["route_json"]) and task["timeout"] == 900
    review = user.json("dispatch", "claude_code", "the migration", "--wait", *SAMPLE)
    assert review["result"].startswith("P1:") and review["timeout"] == 1800
    assert user.json("dispatch", "hermes", "x", "--wait", *SAMPLE)["result"].startswith("[mock:hermes]")
    flaky = user.json("dispatch", "flaky", "x", "--wait", *SAMPLE, code=1)
    assert flaky["error"].startswith("flaky failed: quota exhausted") and flaky["failure"] == "quota"


def test_placeholders_are_filled_in_one_pass(user):
    script = str(user.script("show", "note('seen', [sys.argv[1:], sys.stdin.read(), os.environ['X_BASE_URL']])"))
    agents = user.agents_file(a={"mode": "mock", "command": [script, "<{prompt}>{other}", "{prompt}", "{task_type}"]})
    task = user.json("dispatch", "a", "--x {cwd} \\1", "--wait", *agents, env={"X_BASE_URL": "kept"})
    assert user.first("seen") == [["<--x {cwd} \\1>{other}", "\n--x {cwd} \\1", ""], "", "kept"]
    assert task["result"] == "a completed without output"


def test_a_projects_agents_file_is_found_and_needs_trust(user):
    user.agents_file("agents.local.json", a={"command": ["echo", "hi"]}, m={})
    message = user.refused("dispatch", "a", "x")
    assert "trinity trust" in message and "echo" in message
    assert user.json("dispatch", "m", "x", "--wait")["status"] == "completed"
    user.run("trust")
    assert user.json("dispatch", "a", "x", "--wait")["result"] == "hi"


def test_init_can_write_an_agents_file(user):
    user.script("codex", "print(sys.argv[1:])")
    assert user.json("init", "--out", "agents.local.json")["written"]
    assert user.json("dispatch", "codex", "x", "--wait")["result"] == str(["exec", "-C", str(user.project), "x"])
    assert user.json("init", "--out", "agents.local.json")["skipped"]


def test_a_mistyped_agent_is_refused_with_the_nearest_names(user):
    for command in (["dispatch", "codx", "x"], ["send", "codx", "x"], ["worker", "codx"]):
        assert "Unknown agent: codx" in (message := user.refused(*command)) and "Did you mean codex" in message
    routes = write_json(user.project / "routes.json", {"routes": {"implementation": {"agent": "codx"}}})
    assert "Did you mean codex" in user.refused("dispatch-auto", "x", "--routes", routes)
    assert user.json("tasks") == []


def test_a_task_for_oneself_is_not_dispatched(user):
    explicit = user.json("dispatch", "claude_code", "x", "--source", "claude")
    routed = user.json("dispatch-auto", "fix it", "--source", "codex", *SAMPLE)
    assert explicit["route"] == {"agent": "claude_code"} and routed["route"]["task_type"] == "implementation"
    for reply in (explicit, routed):
        assert (reply["ok"], reply["status"], reply["dispatched"], reply["task_id"]) == (
            True,
            "self_route",
            False,
            None,
        )
    assert user.json("tasks") == []


def test_allowed_roots_are_checked_with_symlinks_resolved(user, tmp_path):
    outside = tmp_path / "home-too"
    outside.mkdir()
    (user.project / "link").symlink_to(outside)
    assert "outside the allowed roots" in user.refused("dispatch", "mock", "x", "--cwd", "link")
    assert "does not exist" in user.refused("dispatch", "mock", "x", "--cwd", "absent")
    env = {"TRINITY_LITE_ALLOWED_ROOTS": f"/nowhere:{outside}"}
    assert user.json("dispatch", "mock", "x", "--cwd", "link", env=env)["cwd"] == str(outside.resolve())
    assert "outside the allowed roots" in user.refused("dispatch", "mock", "x", env=env)


def test_latest_finds_an_agents_own_newest_task(user):
    assert user.json("latest", "codex") is None
    first, review, _ = (user.json("dispatch", "mock", "x", "--source", name) for name in ("codex", "codex", "user"))
    user.sql("UPDATE tasks SET parent_task_id = ? WHERE id = ?", first["id"], review["id"])
    assert user.json("latest", "codex")["id"] == first["id"]
    assert user.json("latest", "codex", "--include-reviews")["id"] == review["id"]


def test_messages(user):
    sent = [user.json("send", "codex", text, "--task-id", "any") for text in ("--first", "第二")]
    assert set(sent[0]) == {"id", "source_agent", "target_agent", "task_id", "message", "read", "created_at"}
    assert user.json("inbox", "codex", "--mark-read", "--limit", "1") == [sent[1]]
    assert user.json("inbox", "codex") == [sent[0]]
    assert [each["read"] for each in user.json("inbox", "codex", "--all")] == [1, 0]
    assert "to itself" in user.refused("send", "user", "x")
    assert "Message cannot be empty" in user.refused("send", "codex", " ")


@pytest.mark.parametrize(("how", "said"), [("--wait", "completed: [mock"), ("cancel", "cancelled")])
def test_the_source_hears_when_its_task_ends(user, how, said):
    task = user.json("dispatch", "mock", "x" * 5000, "--source", "my-script", *([how] if how == "--wait" else []))
    user.run("cancel", task["id"])
    (message,) = user.json("inbox", "my-script")
    assert (message["source_agent"], message["task_id"]) == ("mock", task["id"])
    assert said in message["message"] and len(message["message"]) < 250
    user.run("send", "my-script", "a name that the bus has seen is no typo")


def test_an_agents_names_share_one_inbox_and_a_script_may_have_its_own(user):
    for name in ("claude", "nightly-script"):
        user.run("send", name, "hi")
    assert [len(user.json("inbox", name)) for name in ("claude_code", "nightly-script")] == [1, 1]
