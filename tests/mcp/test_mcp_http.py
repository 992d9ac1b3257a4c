"""The HTTP transport."""

import json
import socket
import threading
from contextlib import ExitStack, suppress

import pytest
from mcp_support import HOLDS, MODERN, Http, meta, request, value

from trinity.app import App
from trinity.mcp import bounds
from trinity.mcp.calls import Calls
from trinity.mcp.http.access import HttpAccess
from trinity.mcp.http.connections import Connections
from trinity.mcp.http.exchange import ServerState
from trinity.mcp.http.server import Listener

from support import alive, until

PING = request("ping")
PONG = (200, {"jsonrpc": "2.0", "id": 1, "result": {}})
HEAD = b"POST /mcp HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"


@pytest.fixture
def client(user):
    """Of a server in this process, which asks for no token and is quick to give up on a request."""
    listener = Listener("127.0.0.1", 0, ServerState(HttpAccess(["box"], None), Calls(App()), request_seconds=1))
    threading.Thread(target=listener.serve_forever, args=[0.01]).start()
    yield Http(listener.server_address[1])
    listener.shutdown()
    listener.finish()


def test_a_token_is_needed_by_default_and_kept_private(user):
    client = Http.start(user)
    path = user.state / "mcp-token"
    generated = path.read_text().strip()
    assert path.stat().st_mode & 0o777 == 0o600 and str(path) in client.banner and generated not in client.banner
    assert client.send(method="GET", path="/health") == (200, {"status": "ok"})
    assert [Http(client.port, wrong).send(PING)[0] for wrong in (None, "é", generated[:-1])] == [401] * 3
    assert Http(client.port, generated).send(PING) == Http(Http.start(user).port, generated).send(PING) == PONG
    port = Http.start(user, env=dict.fromkeys(["TRINITY_MCP_TOKEN"], "mine")).port
    assert (Http(port, "mine").send(PING), Http(port, generated).send(PING)[0]) == (PONG, 401)
    serve = ("mcp", "serve", "--transport", "http", "--port", port)
    assert "Cannot listen" in user.refused(*serve)
    assert "loopback only" in user.refused(*serve, "--no-auth", "--host", "0.0.0.0")
    assert "need --transport http" in user.refused("mcp", "serve", "--no-auth")
    path.chmod(0o644)
    assert "Others can read" in user.refused(*serve)


@pytest.mark.zipapp
def test_sigterm_answers_a_wait_and_leaves_its_task_running(user):
    user.agent("slow", HOLDS)
    client = Http.start(user, "--no-auth")
    arguments = {"target_agent": "slow", "task": "x", "wait": True}
    call = request("tools/call", name="trinity_dispatch", arguments=arguments, _meta={"progressToken": "p"})
    with client.open(call).getresponse() as stream:
        pid = user.first("started")
        assert client.send(PING) == PONG
        client.process.terminate()
        assert stream.headers["Content-Type"] == "text/event-stream"
        first, *_, last = [json.loads(line[5:]) for line in stream if line.startswith(b"data:")]
    assert first["params"]["progressToken"] == "p" and value(last["result"])["status"] == "running"
    assert client.process.wait(30) == 0 and client.process.stderr.read() == "" and alive(pid)


def test_hanging_up_ends_a_stateless_wait_and_not_its_task(user, client, monkeypatch):
    monkeypatch.setattr(bounds, "CALLS_AT_ONCE", 1)
    user.agent("slow", HOLDS)
    arguments = {"target_agent": "slow", "task": "x", "wait": True}
    headers = {"MCP-Protocol-Version": MODERN, "Mcp-Method": "tools/call", "Mcp-Name": "trinity_dispatch"}
    call = request("tools/call", name="trinity_dispatch", arguments=arguments, _meta=meta())
    connection = client.open(call, headers=headers)
    user.first("started")
    [task] = value(client.send(request("tools/call", name="trinity_tasks"))[1]["result"])  # it needs no waiting place
    arguments = {"task_id": task["id"], "wait": True, "wait_timeout": 0.01}
    second_wait = request("tools/call", name="trinity_status", arguments=arguments)
    assert "error" in client.send(second_wait)[1]
    connection.close()
    assert value(until(lambda: client.send(second_wait)[1].get("result")))["status"] == "running"


def test_each_request_gets_its_status(client):
    for status, options in [
        (200, {"headers": {"Origin": "http://localhost:3000", "Host": "[::1]:1"}}),
        (200, {"headers": {"Host": "BOX"}}),
        *((403, {"headers": {"Origin": each}}) for each in ("http://localhost.example", "null", "http://192.0.2.1")),
        *((403, {"headers": {"Host": each}}) for each in ("example.test", "a@localhost", "192.0.2.1", "")),
        (403, {"headers": {"Host": "example.test"}, "method": "GET", "path": "/health"}),
        (404, {"path": "/"}),
        *((405, {"method": method}) for method in ("GET", "DELETE", "OPTIONS")),
        (415, {"headers": {"Content-Type": "text/plain"}}),
        (400, {"headers": {"MCP-Protocol-Version": "1999"}}),
    ]:
        assert client.send(PING, **options)[0] == status, options
    assert client.send({"jsonrpc": "2.0", "method": "notifications/initialized"}) == (202, None)
    assert [client.send(body)[1]["error"]["code"] for body in (b"{", b"\xff", b"[" * 100_000)] == [-32700] * 3
    assert client.send(b" " * (bounds.FRAME_BYTES + 1))[0] == 413
    assert client.send(iter([b" ", json.dumps(PING).encode()])) == PONG  # in chunks
    assert [each["id"] for each in client.send([PING, request("tools/call", 2, name="trinity_tasks")])[1]] == [1, 2]


def test_idle_connections_make_room_for_a_client_and_a_wait_keeps_its_own(user):
    user.agent("slow", HOLDS)
    client = Http.start(user, "--no-auth")
    arguments = {"target_agent": "slow", "task": "x", "wait": True}
    waiting = client.open(request("tools/call", name="trinity_dispatch", arguments=arguments))
    user.first("started")
    with ExitStack() as stack:
        stack.callback(waiting.close)
        address = ("127.0.0.1", client.port)
        idle = [stack.enter_context(socket.create_connection(address, 30)) for _ in range(bounds.CONNECTIONS)]
        assert client.send(PING) == PONG
        assert idle[0].recv(1) == b""
        user.release()
        assert b"completed" in waiting.getresponse().read()


def test_a_stranger_gives_way_before_a_client_and_its_request_is_not_run(monkeypatch):
    monkeypatch.setattr(bounds, "CONNECTIONS", 2)
    connections = Connections()
    with socket.socket() as known, socket.socket() as stranger, socket.socket() as new:
        assert connections.add(known) and connections.add(stranger)
        with connections.busy(known):
            pass
        assert connections.add(new)
        with pytest.raises(ConnectionAbortedError), connections.busy(stranger):
            pass
        with connections.busy(known), connections.busy(new):
            assert not connections.add(stranger)


def test_a_server_whose_connections_are_all_at_work_says_so(client, monkeypatch):
    monkeypatch.setattr(Connections, "add", lambda *_: False)
    with socket.create_connection(("127.0.0.1", client.port), 30) as connection:
        assert connection.recv(100).split()[1] == b"503"


def test_beyond_loopback_any_address_is_a_host_but_no_origin():
    access = HttpAccess([], "word", public=True)
    assert access.knows_host("192.0.2.1:9797") and not access.knows_host("example.test")
    assert not access.knows_origin("http://192.0.2.1")


@pytest.mark.parametrize(
    ("sent", "status"),
    [
        (HEAD + b"X-Slow: ", b"408"),
        (HEAD + b"Content-Length: 9999\r\n\r\n", b"408"),
        (HEAD + b"Content-Length: -1\r\n\r\n", b"400"),
        (HEAD + b"Transfer-Encoding: chunked\r\n\r\nzz\r\n", b"400"),
        (HEAD + b"\r\n", b"411"),
        (b"nonsense\r\n", b"400"),
    ],
)
def test_a_slow_or_broken_client_gets_its_error_and_holds_up_nobody(client, sent, status):
    with socket.create_connection(("127.0.0.1", client.port), timeout=0.1) as connection:
        connection.sendall(sent)
        assert client.send(PING) == PONG

        def trickle():
            with suppress(socket.timeout):
                return connection.recv(100)
            connection.sendall(b"a")
            return None

        assert until(trickle).split()[1] == status
