"""Panels, the gate and pipelines over MCP."""

from mcp_support import Stdio, value

from repos import FIX, commit, reviewer, write
from support import ROOT, write_json


def test_the_gate_and_its_proof(user):
    commit(user.project, {"Makefile": "test:\n\tgrep -q good app.py\n"})
    author = "hold(); open('app.py', 'w').write(sys.stdin.read().split()[-1])"
    client = Stdio(user, *user.agents_file("../agents.json", codex=author, claude_code=reviewer()))
    started = client.call("orchestrate", task="make it bad", wait=False, fix_rounds=0)
    assert started["acceptance_status"] == "queued"
    user.release()
    blocked = client.result("status", task_id=started["primary_task"]["id"], wait=True)
    assert blocked["isError"] and value(blocked)["gate_status"] == "verification_failed"
    flow = client.call("orchestrate", task="make it good")
    proof = client.call("proof", task_id=flow["primary_task"]["id"])
    assert proof["acceptance"]["status"] == "accepted" and "+good" in proof["diff"]["patch"]
    assert "no parameter" in client.failure("orchestrate", task="x", verify=["touch pwned"])["error"]["message"]


def test_a_panel_leaves_out_the_agent_that_asks_and_outlives_the_wait(user):
    commit(user.project)
    write(user.project, {"app.py": "x\n"})
    client = Stdio(user, *user.agents_file("../agents.json", codex=reviewer(), judge=reviewer(FIX, "hold()")))
    (task_id,) = value(client.result("review", source_agent="codex", wait_timeout=0.01))["task_ids"]
    user.release()
    assert client.call("status", task_id=task_id, wait=True)["review"]["verdict"] == "NEEDS_FIXES"
    assert client.call("review", providers=["judge"])["findings"][0]["title"] == "Off by one"


def test_a_pipeline_file_must_lie_in_the_allowed_roots(user):
    samples = ROOT / "tests/samples"
    client = Stdio(user, "--agents", samples / "agents.json")
    assert client.failure("orchestrate", task="x", pipeline=str(samples / "pipeline.yaml"))["error"]["code"] == -32004
    write(user.project, {"p.yaml": (samples / "pipeline.yaml").read_text()})
    done = client.call("orchestrate", task="x", pipeline="p.yaml")
    assert done["overall_status"] == "completed"
    assert {step["outcome"] for step in client.call("status", task_id=done["task_id"])["steps"]} == {"completed"}


def test_the_configs_checks_are_named_and_not_quoted(user):
    commit(user.project)
    write_json(user.config, {"verify": ["true --private-flag"]})
    client = Stdio(user, *user.agents_file("../agents.json", codex="open('a', 'w')", claude_code=reviewer()))
    flow = client.call("orchestrate", task="x")
    client.call("proof", task_id=flow["primary_task"]["id"]), client.call("tasks")
    assert "`verify[0]` passed" in flow["acceptance_reason"] and "private-flag" not in "".join(client.lines)


def test_the_checks_of_another_project_are_its_own_and_not_quoted_either(user):
    commit(other := user.home / "other")
    write_json(other / ".claude/trinity.json", {"verify": ["true --private-flag"]})
    user.run("trust", cwd=other)
    client = Stdio(user, *user.agents_file("../agents.json", codex="open('a', 'w')", claude_code=reviewer()))
    flow = client.call("orchestrate", task="x", cwd=str(other))
    client.call("proof", task_id=flow["primary_task"]["id"]), client.call("tasks"), client.call("inbox", agent="mcp")
    assert "`verify[0]` passed" in flow["acceptance_reason"] and "private-flag" not in "".join(client.lines)


def test_only_messages_that_were_delivered_whole_are_marked_read(user):
    client = Stdio(user)
    for letter in "ab":
        client.call("send", target_agent="mock", message=letter * 20_000)
    assert [client.call("inbox", agent="mock", mark_read=True)[0]["message"] for _ in range(2)] == [
        "b" * 20_000,
        "a" * 20_000,
    ]


def test_a_key_is_masked_also_where_a_list_cuts_it_and_a_plain_word_is_not(user):
    env = dict.fromkeys(["MY_API_KEY"], "live-0123456789-0123456789-0123456789") | dict.fromkeys(
        ["PGPASSWORD"], "postgres"
    )
    client = Stdio(user, *user.agents_file(a="print('postgres', 'x' * 470, os.environ['MY_API_KEY'])"), env=env)
    client.call("dispatch", target_agent="a", task="x", wait=True)
    assert client.call("tasks")[0]["result"].startswith("postgres") and "live-" not in "".join(client.lines)


def test_a_server_at_the_depth_limit_starts_no_worker(user):
    user.run("dispatch", "mock", "x")
    client = Stdio(user, env={"TRINITY_DEPTH": "2"})
    assert client.failure("worker", agent="mock")["error"]["code"] == -32001
    assert client.failure("worker_daemon", agent="mock", action="start")["error"]["code"] == -32001
