"""Each limit holds under a memory cap, against input that is many times the cap or never ends."""

import json
import os
import subprocess
import sys

import pytest
from chaos.oversize import HUGE_BYTES, REQUESTS, attempt, cap_memory
from mcp_support import Http, Stdio

from support import until

MB = 1024 * 1024
pytestmark = [pytest.mark.zipapp, pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")]


@pytest.fixture(autouse=True)
def capped(user):
    cap_memory(user)


def test_the_cap_reaches_as_far_as_an_agent(user):
    user.agent("greedy", f"bytearray({HUGE_BYTES})")
    assert "MemoryError" in user.finish("greedy", "x", code=1)["error"]


@pytest.mark.parametrize("name", REQUESTS)
def test_what_is_past_a_limit_is_refused_with_nothing_started(user, name):
    words, request = REQUESTS[name]
    done = attempt(user, request(user))
    assert done.returncode == 2 and words in done.stdout + done.stderr, done
    assert not (user.state / "runs").exists()
    assert not user.db.exists() or user.sql("SELECT id FROM tasks UNION SELECT id FROM messages") == []


def test_a_prompt_of_just_the_limit_fits(user):
    user.agent("counts", "print(os.path.getsize(sys.argv[-1].rpartition('Prompt file: ')[2]))")
    assert user.finish("counts", "-", stdin="x" * 8 * MB)["result"] == str(8 * MB)


def test_descendants_past_the_limit_are_refused(user):
    user.declare("waits", "sh -c 'sleep 300'")
    inside = {"TRINITY_TASK_ID": user.dispatch("waits", "x")["id"], "TRINITY_DEPTH": "0"}
    steps = [{"id": f"s{n}", "agent": "mock", "task_type": "t", "prompt_template": "x", "needs": []} for n in range(32)]
    (user.project / "p.json").write_text(json.dumps({"name": "p", "steps": steps}))
    for _ in range(2):
        user.run("orchestrate", "x", "--pipeline", "p.json", "--no-run", env=inside)
    assert "64 descendants" in user.refused("zc", "mock", "x", env=inside)


def test_the_ninth_run_is_queued_until_a_slot_is_free(user):
    user.declare("waits", "sh -c 'sleep 300'")
    first, *_, last = tasks = user.json("zc", "waits*8", "x", "mock", "x")["tasks"]
    until(lambda: user.sql("SELECT count(*) FROM tasks WHERE status = 'running'") == [(8,)])
    assert len(tasks) == 9 and user.status(last)["status"] == "queued"
    user.run("cancel", first["id"])
    assert user.wait(last, code=0)["started_at"] > user.status(first)["finished_at"]


def test_a_huge_mcp_line_is_refused_and_the_server_goes_on(user):
    server = Stdio(user)
    subprocess.run(
        [sys.executable, "-c", f"import os\nfor _ in range(256): os.write(1, b'x' * {MB})"], stdout=server.process.stdin
    )
    server.write(b"\n")
    assert "16 MB" in server.reply(None)["error"]["message"]
    assert "8 MB" in server.failure("dispatch", target_agent="mock", task="x" * 15 * MB)["error"]["message"]
    assert server.call("tasks") == []
    server.close()


def test_a_huge_http_body_is_refused_before_it_is_sent(user):
    client = Http.start(user, "--no-auth")
    assert client.send(b"", headers={"Content-Length": str(HUGE_BYTES)})[0] == 413


def test_a_huge_result_keeps_its_head_and_tail_on_the_bus_and_in_a_reply(user):
    user.agent(
        "long", f"os.write(1, b'HEAD' + b'x' * {MB}); os.ftruncate(1, {HUGE_BYTES // 2}); print('y' * {MB}, 'TAIL')"
    )
    task = user.finish("long", "x")
    reply = Stdio(user).result("status", task_id=task["id"])["content"][0]["text"]
    for text, most in ((task["result"], MB), (reply, 30_000)):
        assert len(text.encode()) <= most and "HEAD" in text and "TAIL" in text and task["output_file"] in text


def test_output_past_the_limit_stops_the_run(user):
    user.agent("flood", f"os.ftruncate(1, {4 * HUGE_BYTES}); hold()")
    task = user.finish("flood", "x", code=1)
    assert "over 1024 MB" in task["error"]
    os.unlink(task["output_file"])
