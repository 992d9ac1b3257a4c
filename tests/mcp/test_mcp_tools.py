"""The tools and resources, through the built zipapp."""

import json
import os
import signal
import subprocess
import sys

import pytest
from mcp_support import HOLDS, Stdio, meta, value

from support import CLAUDE, alive, until, write_json


def test_the_piped_examples(user):
    hello = '{"jsonrpc":"2.0","id":1,"method":"initialize","params":{}}\n'
    assert json.loads(user.run("mcp", "serve", stdin=hello).stdout)["result"]["protocolVersion"] == "2024-11-05"
    dispatch = (
        '{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"trinity_dispatch",'
        '"arguments":{"target_agent":"codex","task":"hello"}}}\n'
    )
    result = json.loads(user.run("mcp", "serve", stdin=dispatch).stdout)["result"]
    task = value(result)
    assert (task["status"], task["source_agent"], task["cwd"]) == ("queued", "mcp", str(user.project))
    assert "trinity_worker" in task["notice"] and "structuredContent" not in result


def test_an_audit_and_its_fix(user):
    engineer = {"capabilities": ["code_edit"]}
    server = Stdio(user, *user.agents_file(auditor='print("3 issues found")', primary_eng=engineer))
    audit = server.call("dispatch", target_agent="auditor", task="audit security of auth.py")
    done = server.call("worker", agent="auditor")
    assert (audit["status"], done["id"], done["result"]) == ("queued", audit["id"], "3 issues found")
    fix = server.call("dispatch_auto", task="fix the SQL injection in auth.py login", previous_agent="auditor")
    assert (fix["status"], fix["route"]["agent"]) == ("queued", "primary_eng")
    assert "is for primary_eng" in server.failure("worker", agent="auditor", task_id=fix["id"])["error"]["message"]
    assert server.call("worker", agent="primary_eng", task_id=fix["id"])["route"] == fix["route"]
    assert server.call("worker", agent="primary_eng")["status"] == "no_task"
    assert server.call("status", task_id=fix["id"])["status"] == "completed"
    listed = server.result("tasks", agent="auditor")
    assert [task["id"] for task in value(listed)] == [audit["id"]] and "structuredContent" not in listed
    assert (server.call("latest", agent="mcp")["id"], server.call("latest", agent="user")) == (fix["id"], None)
    report = server.result("doctor")["structuredContent"]
    assert report["status"] == "healthy"

    def read(uri):
        return json.loads(server.ask("resources/read", uri=f"trinity://{uri}")["result"]["contents"][0]["text"])

    assert (read("health"), len(read("tasks/recent")), read(f"tasks/{done['id']}")) == (report, 2, done)
    for uri in ("trinity://tasks/" + "0" * 12, "trinity://tasks/../x", "file:///x"):
        assert server.ask("resources/read", uri=uri)["error"]["code"] == -32002
        assert server.ask("resources/read", uri=uri, _meta=meta())["error"]["code"] == -32602
    server.close()


def test_messages(user):
    server = Stdio(user)
    sent = server.call("send", target_agent="codex", message="rebase\nfirst")
    assert server.call("inbox", agent="codex", mark_read=True) == [sent]
    assert server.call("inbox", agent="codex") == []
    assert server.call("inbox", agent="codex", unread_only=False) == [{**sent, "read": 1}]


def test_an_instance_resumes_its_conversation(user):
    user.script("claude", CLAUDE)
    server = Stdio(user)
    first, second = (server.call("dispatch", target_agent="claude", task=n, instance="a", wait=True) for n in "12")
    assert first["session_id"] == second["session_id"] and first["session_id"] in user.noted("calls")[1]["argv"]


def test_refusals_have_their_codes_and_leave_no_task(user):
    server, outside = Stdio(user), str(user.home.parent)
    (user.project / "out").symlink_to(outside)
    for expected, tool, arguments in [
        (-32602, "dispatch", {"target_agent": "nobody", "task": "x"}),
        (-32602, "dispatch", {"target_agent": "mock", "task": "x", "source_agent": "nobody"}),
        (-32602, "dispatch", {"target_agent": "codex", "task": "x", "start": True}),
        (-32004, "dispatch", {"target_agent": "mock", "task": "x", "cwd": "out"}),
        (-32004, "doctor", {"scan_root": outside}),
        (-32000, "send", {"target_agent": "claude", "message": "x", "source_agent": "claude_code"}),
        (-32602, "send", {"target_agent": "mock", "message": "x", "source_agent": "nobody"}),
        *((-32602, tool, {"agent": "nobody"}) for tool in ("inbox", "latest", "tasks", "worker")),
        (-32602, "worker_daemon", {"agent": "../nobody", "action": "stop"}),
        *((-32002, tool, {"task_id": "0" * 12}) for tool in ("status", "cancel")),
    ]:
        assert server.failure(tool, **arguments)["error"]["code"] == expected, (tool, arguments)
    user.script("codex", "")
    own = server.call("dispatch", target_agent="claude", task="x", source_agent="claude_code", wait=True)
    routed = server.call("dispatch_auto", task="fix it", source_agent="codex")
    assert (own["status"], routed["status"], routed["route"]["agent"]) == ("self_route", "self_route", "codex")
    assert server.call("tasks") == []


@pytest.mark.zipapp
def test_depth_holds_in_a_server_with_an_emptied_environment(user):
    code = """
    arguments = {"target_agent": "nest", "task": "go on", "wait": True}
    call = {"jsonrpc": "2.0", "id": 1, "method": "tools/call"}
    call["params"] = {"name": "trinity_dispatch", "arguments": arguments}
    env = {name: os.environ[name] for name in ("HOME", "PATH", "SHIV_ROOT")}
    server = subprocess.Popen([*TRINITY, "mcp", "serve"], stdin=-1, stdout=-1, env=env, text=True)
    print(json.dumps(call), file=server.stdin, flush=True)
    note("replies", json.loads(json.loads(server.stdout.readline())["result"]["content"][0]["text"]))
    """
    user.agent("nest", code)
    user.finish("nest", "go")
    deepest, *above = user.noted("replies")
    assert deepest["error"]["code"] == -32001 and [task["depth"] for task in above] == [2, 1]


def test_no_reply_holds_a_command_line_or_a_key(user):
    hidden = [f"hush-hush-{place}" for place in ("env", "flag", "inherited", "program", "untrusted", "broken")]
    talker = user.script("talker", 'sys.exit(" ".join([*sys.argv[1:3], os.environ["A_KEY"], os.environ["B_KEY"]]))')
    user.declare("talker", f"{talker} --key {hidden[1]}", env={"A_KEY": hidden[0]})
    user.declare("absent", f"{hidden[3]} --go")
    user.declare("cloned", f"echo {hidden[4]}", config=user.project_config)
    server = Stdio(user, env={"B_KEY": hidden[2]})
    task = server.failure("dispatch", target_agent="talker", task="x", wait=True)
    assert task["error"] == "talker failed: --key *** *** ***"
    for agent in ("absent", "cloned"):
        server.failure("dispatch", target_agent=agent, task="x", start=True)
        server.result("dispatch", target_agent=agent, task="x")
        server.failure("worker", agent=agent)
        server.failure("worker_daemon", agent=agent, action="start")
    assert server.call("doctor")["status"] == "unhealthy"
    assert server.call("inbox", agent="mcp") and server.call("tasks")
    write_json(user.config, {"providers": {"talker": {"cli": [hidden[5]]}}})
    assert "must be a string" in server.failure("dispatch", target_agent="talker", task="x")["error"]["message"]
    assert server.call("doctor")["status"] == "unhealthy"
    assert "hush" not in "".join(server.lines) and str(talker) not in "".join(server.lines)


def test_a_long_result_keeps_its_head_and_tail(user):
    user.agent("loud", 'print("head" + "字" * 100_000 + "tail")')
    result = Stdio(user).result("dispatch", target_agent="loud", task="x" * 50_000, wait=True)
    task = value(result)
    assert 25_000 < len(result["content"][0]["text"].encode()) <= 30_000 and result["structuredContent"] == task
    assert task["result"].startswith("head") and task["result"].endswith("tail")
    assert task["output_file"] in task["result"] and task["truncated"] == ["prompt", "result"]


def test_a_daemon_outlives_the_server_and_serves_its_bus(user):
    options = ["--db", "other.db", *user.agents_file(slow=HOLDS)]
    server = Stdio(user, *options)
    started = server.call("worker_daemon", agent="slow", action="start")
    try:
        assert server.failure("worker_daemon", agent="slow", action="start")["error"]["name"] == "already_running"
        task = server.call("dispatch", target_agent="slow", task="x")
        server.close()
        assert not Stdio(user, *options[2:]).call("worker_daemon", agent="slow", action="stop")["stopped"]
        server = Stdio(user, *options)
        assert server.call("worker_daemon", agent="slow", action="status")["pid"] == started["pid"]
        user.release()
        assert server.call("status", task_id=task["id"], wait=True)["result"] == "released"
    finally:
        stopped = Stdio(user, *options).call("worker_daemon", agent="slow", action="stop")
    assert stopped == {"stopped": True, "pid": started["pid"]}
    until(lambda: not alive(started["pid"]))


@pytest.mark.zipapp
def test_a_daemon_that_is_stopping_says_so(user):
    server = Stdio(user, *user.agents_file(slow="note('up', 1); hold()"))
    pid = server.call("worker_daemon", agent="slow", action="start")["pid"]
    server.call("dispatch", target_agent="slow", task="x")
    user.first("up")
    os.kill(pid, signal.SIGTERM)
    until(lambda: server.call("worker_daemon", agent="slow", action="status").get("taking_tasks") is False)
    user.release()
    until(lambda: not alive(pid))


def test_a_stale_pid_file_gets_nobody_signalled(user):
    server = Stdio(user)
    status = server.call("worker_daemon", agent="mock", action="status")
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as bystander, open(status["pid_file"], "w") as file:
        print(bystander.pid, file=file, flush=True)
        assert not status["running"] and not server.call("worker_daemon", agent="mock", action="stop")["stopped"]
    assert bystander.returncode == 0


def test_config_prints_a_registration_that_works(user):
    env = {"TRINITY_HOME": "state", "OPENAI_API_KEY": "<hush>"}
    printed = {
        client: user.run("mcp", "config", client, "--db", "a b.db", env=env).stdout
        for client in ("claude", "codex", "gemini", "qwen", "opencode")
    }
    command = user.command("mcp", "serve", "--db", user.project / "a b.db")
    for client in ("claude", "gemini", "qwen"):
        server = json.loads(printed[client])["mcpServers"]["trinity"]
        assert [server["command"], *server["args"]] == command and server["timeout"] > 3_600_000
        assert server["env"]["TRINITY_HOME"] == str(user.project / "state")
    assert json.loads(printed["opencode"])["mcp"]["trinity"]["command"] == command
    assert "hush" not in str(printed) and all("OPENAI_API_KEY" in printed[each] for each in ("codex", "gemini"))
    if sys.version_info >= (3, 11):
        import tomllib

        server = tomllib.loads(printed["codex"])["mcp_servers"]["trinity"]
        assert [server["command"], *server["args"]] == command and server["tool_timeout_sec"] > 3600
    assert "invalid choice" in user.refused("mcp", "config", "vim")


def test_listing_the_tools_loads_nothing_slow(user):
    command = [sys.executable, "-S", "-X", "importtime", *user.command("mcp", "serve")[1:]]
    listing = '{"jsonrpc":"2.0","id":1,"method":"tools/list"}'
    done = subprocess.run(command, input=listing, capture_output=True, text=True, check=True)
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "trinity_dispatch" in done.stdout and "trinity.mcp.stdio" in loaded and not os.path.exists(user.db)
    assert not loaded & {"dataclasses", "subprocess", "pathlib", "sqlite3", "http", "threading", "trinity.model"}
