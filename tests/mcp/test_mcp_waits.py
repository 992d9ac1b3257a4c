"""Waits, and what becomes of a task when its caller or its server goes away."""

import json
import signal
import sys
from pathlib import Path

import pytest
from mcp_support import HOLDS, Stdio, meta, request, value

from trinity.app import App
from trinity.mcp import bounds, catalog, results, service, wire
from trinity.mcp.calls import ArrivalOrder, Call, Calls
from trinity.mcp.declaration import Effect, Tool
from trinity.mcp.protocol import Protocol
from trinity.mcp.wire import ToolResult, Wait

from support import alive, until

TASKS = meta(tasks=True)


@pytest.fixture(autouse=True)
def slow_agent(user):
    user.agent("slow", HOLDS)


@pytest.mark.zipapp
def test_a_run_survives_a_ping_a_cancel_and_a_reconnect(user):
    server = Stdio(user)
    waiting = server.begin("dispatch", {"progressToken": 0}, target_agent="slow", task="x", wait=True)
    pid = user.first("started")
    assert server.ask("ping")["result"] == {}
    (task,) = server.call("tasks")
    progress = until(lambda: [each["params"] for each in server.seen if "method" in each])[0]
    assert (progress["progressToken"], progress["progress"]) == (0, 1) and task["id"] in progress["message"]
    if sys.platform == "linux":  # no zombie stays
        threads = Path(f"/proc/{server.process.pid}/task")
        until(lambda: not (threads / str(server.process.pid) / "children").read_text())
    server.write({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": waiting}})
    server.close()
    assert server.replies(waiting) == [] and alive(pid)
    server = Stdio(user)
    found = server.call("latest", agent="mcp")
    assert (found["id"], found["status"]) == (task["id"], "running")
    user.release()
    assert server.call("status", task_id=found["id"], wait=True)["result"] == "released"


def test_a_wait_that_runs_out_returns_the_task_and_only_cancel_ends_it(user):
    server = Stdio(user)
    late = server.failure("dispatch", target_agent="slow", task="x", wait=True, wait_timeout=0.01)
    assert late["error"]["code"] == -32003 and late["status"] in ("queued", "running")
    pid = user.first("started")
    waiting = server.begin("status", task_id=late["id"], wait=True)
    assert server.call("cancel", task_id=late["id"])["status"] == "cancelled" and not alive(pid)
    assert server.reply(waiting)["result"]["isError"]


@pytest.mark.slow
@pytest.mark.parametrize("ending", ["end of input", signal.SIGTERM, signal.SIGKILL])
@pytest.mark.zipapp
def test_a_workers_task_outlives_the_server(user, ending):
    server = Stdio(user)
    task = server.call("dispatch", target_agent="slow", task="x")
    waiting = server.begin("worker", agent="slow")
    user.first("started")
    if ending == "end of input":
        server.close()
    else:
        server.process.send_signal(ending)
        assert server.process.wait(30) == (0 if ending == signal.SIGTERM else -ending)
    if ending != signal.SIGKILL:
        assert value(server.reply(waiting)["result"])["id"] == task["id"]
    user.release()
    assert user.wait(task)["result"] == "released"


def test_the_tasks_extension_works_across_servers(user):
    user.agent("broken", "hold(); sys.exit(3)")
    server = Stdio(user, revision=None)
    good, bad, unwanted = (
        server.result("dispatch", _meta=TASKS, target_agent=agent, task="x", wait=True)
        for agent in ("slow", "broken", "slow")
    )
    assert (good["resultType"], good["status"], good["ttlMs"]) == ("task", "working", None)
    assert server.result("status", _meta=TASKS, task_id=good["taskId"])["resultType"] == "complete"
    server.close()
    server = Stdio(user, revision=None)

    def ask(method, handle):
        return server.ask(f"tasks/{method}", taskId=handle["taskId"], _meta=TASKS)

    def ended(handle):
        until(lambda: ask("get", handle)["result"]["status"] != "working")
        return ask("get", handle)["result"]

    assert ask("get", good)["result"]["status"] == "working"
    assert ask("update", good)["result"]["resultType"] == ask("cancel", unwanted)["result"]["resultType"] == "complete"
    assert ended(unwanted)["status"] == "cancelled"
    user.release()
    assert (ended(good)["status"], value(ended(good)["result"])["result"]) == ("completed", "released")
    assert (ended(bad)["status"], ended(bad)["result"]["isError"]) == ("completed", True)
    assert {ask("get", {"taskId": name})["error"]["code"] for name in ("", "0" * 12, "\ud800", "a.b")} == {-32602}


def work(method, **params):
    return Protocol().receive(wire.encode(request(method, **params))).steps[0]


def test_calls_that_are_sent_at_once_start_in_their_order(user, monkeypatch):
    monkeypatch.setattr("trinity.mcp.calls.HEAD_START_SECONDS", 60)
    replies = []
    with App() as context:
        calls = ArrivalOrder(context)
        for name, arguments in (("dispatch", {"target_agent": "slow", "task": "x"}), ("tasks", {})):
            calls.add(work("tools/call", name=f"trinity_{name}", arguments=arguments), print, replies.append)
        calls.close(0)
    queued, listed = (value(reply["result"]) for reply in replies)
    assert [task["id"] for task in listed] == [queued["id"]]


def test_a_tool_can_wait_for_several_tasks_and_shape_its_own_result(user, monkeypatch):
    ids = tuple(task["id"] for task in user.json("zc", "slow:a", "x", "slow:b", "x")["tasks"])
    handlers = {
        "pair.run": lambda context: Wait(ids, 0.01),
        "pair.then": lambda context, tasks: ToolResult({"answers": [task.run.result for task in tasks]}),
    }
    monkeypatch.setattr(results, "handler", handlers.get)
    monkeypatch.setitem(catalog.TOOLS, "pair", Tool("pair", "", Effect.READS, "pair.run", (), then="pair.then"))

    def perform(method, **params):
        with App() as context:
            return service.perform(context, asked := work(method, **params), Call(asked, print, print))["result"]

    late = value(perform("tools/call", name="pair"))
    assert (late["answers"], late["error"]["code"]) == ([None, None], -32003)
    handle = perform("tools/call", name="pair", _meta=TASKS)["taskId"]
    user.release()
    done = until(lambda: perform("tasks/get", taskId=handle, _meta=TASKS).get("result"))
    assert value(done) == {"answers": ["released", "released"]}


def test_calls_past_the_limit_are_refused(user, monkeypatch):
    monkeypatch.setattr(bounds, "CALLS_AT_ONCE", 1)
    arguments = {"task_id": user.json("dispatch", "slow", "x")["id"], "wait": True}
    calls, replies = Calls(App()), []
    for _ in range(2):
        calls.start(Call(work("tools/call", name="trinity_status", arguments=arguments), print, replies.append))
    calls.close(grace=0)
    assert "its limit" in replies[0]["error"]["message"]
    assert "trinity_worker" in value(replies[1]["result"])["error"]["message"]


def test_a_crash_in_a_tool_tells_the_client_only_its_kind(user, monkeypatch, capsys):
    monkeypatch.setattr(results, "handler", lambda name: {}["a command line"])
    calls, replies = Calls(App()), []
    calls.start(Call(work("tools/call", name="trinity_tasks"), print, replies.append))
    calls.close(grace=0)
    assert replies[0]["error"]["code"] == -32603 and "a command line" not in json.dumps(replies)
    assert "a command line" in capsys.readouterr().err


def test_bad_lines_and_a_batch_are_answered_and_the_server_goes_on(user):
    server = Stdio(user, revision="2025-03-26")
    for line in (b"{", b'"\xff"', b"[" * 100_000, b"", b"x" * (bounds.FRAME_BYTES + 99)):
        server.write(line + b"\n")
    server.write([request("ping", "a"), request("tools/call", "b", name="trinity_tasks"), {"method": "initialized"}])
    assert server.ask("shutdown")["result"] == {} and server.process.wait(30) == 0
    server.close()
    assert [each["error"]["code"] for each in server.replies(None)] == [-32700, -32700, -32700, -32600]
    assert [[reply["id"] for reply in each] for each in server.seen if isinstance(each, list)] == [["a", "b"]]
