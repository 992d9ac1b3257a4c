"""The protocol layer, which needs no process and no bus."""

import inspect
import io
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from mcp_support import IO, MODERN, meta, request, value

from trinity.mcp import bounds, catalog, results, stdio, wire
from trinity.mcp.handlers import gate
from trinity.mcp.handlers.terms import terms
from trinity.mcp.http.request import Headers
from trinity.mcp.protocol import BusRequest, Cancel, DirectReply, Protocol

LEGACY = ["2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"]


def steps(message, revision=None, headers=None):
    protocol = Protocol(headers)
    if revision:
        protocol.receive(wire.encode(request("initialize", protocolVersion=revision)))
    return protocol.receive(message if isinstance(message, bytes) else wire.encode(message)).steps


def answer(*args, **options):
    (step,) = steps(*args, **options)
    return json.loads(wire.encode(step.message))


def code(*args, **options):
    return answer(*args, **options)["error"]["code"]


def call(tool, **arguments):
    return request("tools/call", name=f"trinity_{tool}", arguments=arguments)


@pytest.mark.parametrize(("asked", "agreed"), [*zip(LEGACY, LEGACY), ("1999", LEGACY[-1]), (MODERN, LEGACY[-1])])
def test_the_handshake_agrees_on_a_revision(asked, agreed):
    result = answer(request("initialize", protocolVersion=asked))["result"]
    assert result["protocolVersion"] == agreed and "trinity_latest" in result["instructions"]


def test_a_stateless_request_needs_no_handshake():
    found = answer(request("server/discover", 0, _meta=meta()))["result"]
    assert set(found["supportedVersions"]) == {MODERN, *LEGACY} and IO + "tasks" in found["capabilities"]["extensions"]
    for method in ("tools/list", "resources/list", "resources/templates/list"):
        result = answer(request(method, _meta=meta()))["result"]
        assert (result["resultType"], result["cacheScope"]) == ("complete", "public")
        assert len(answer(request(method, _meta={"progressToken": 0}))["result"]) == 1


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        (b"{", -32700),
        (b'"\xff"', -32700),
        pytest.param(b"[" * 200_000, -32700, id="deep"),
        (b'{"id": NaN}', -32700),
        (b"7", -32600),
        ({}, -32600),
        ({"id": 1, "method": "ping"}, -32600),
        *((request("ping", bad), -32600) for bad in (None, True, 1.5, [])),
        ({**request("ping"), "params": [1]}, -32602),
        (request("trinity_tasks"), -32601),
        (request("tasks/get", taskId="a"), -32601),
        (request("tools/list", cursor="2"), -32602),
        (request("resources/read", uri=1), -32602),
        (call("nothing"), -32602),
        (request("server/discover"), -32602),
        (request("tools/list", _meta={IO + "protocolVersion": MODERN}), -32602),
        (request("tools/list", _meta={**meta(), IO + "protocolVersion": "2099"}), -32022),
        *((request(gone, _meta=meta()), -32601) for gone in ("ping", "initialize", "shutdown")),
        (request("tasks/get", taskId="a", _meta=meta()), -32021),
    ],
)
def test_a_bad_message_gets_its_error(message, expected):
    assert code(message) == expected


def test_what_has_no_id_is_never_answered_or_run():
    for method in ("initialized", "notifications/initialized", "tools/call", "unknown"):
        assert steps({"jsonrpc": "2.0", "method": method, "params": call("tasks")["params"]}) == []
    assert steps({"jsonrpc": "2.0", "id": 1, "result": {}}) == []
    cancel = {"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": 0}}
    assert (steps(cancel), steps(cancel, headers=Headers())) == ([Cancel(0)], [])


def test_only_one_revision_has_batches():
    batch = [request("ping", 1), call("tasks")]
    assert [type(step) for step in steps(batch, "2025-03-26")] == [DirectReply, BusRequest]
    assert code(batch, "2025-06-18") == code(batch) == code([], "2025-03-26") == -32600
    assert code([request("initialize")], "2025-03-26") == -32600


@pytest.mark.parametrize(
    ("message", "cause"),
    [
        (call("dispatch", task="x"), "target_agent is missing"),
        (call("dispatch", target_agent="a", task=""), "task is empty"),
        (call("dispatch", target_agent="a", task="a\x1b[0m"), "U+001B"),
        (call("dispatch", target_agent="a", task="\ud800"), "U+D800"),
        (call("dispatch", target_agent="a" * 129, task="x"), "128 characters"),
        (call("dispatch", target_agent="a", task="x", wait="yes"), "true or false"),
        (call("dispatch", target_agent="a", task="x", wait_timeout=3601), "up to 3600"),
        (call("dispatch", target_agent="a", task="x", allow=["sh"]), "no parameter allow"),
        (call("orchestrate", action="gate", task="x", pr=1), "no parameter pr"),
        (call("orchestrate", task="x", staged=True), "staged does not go with run"),
        (call("follow_up", action="steer", task_id="a"), "message is missing"),
        (call("change", task_id="a"), "action is missing"),
        (call("change", action="accept", task_id="a"), "one of undo"),
        (call("change", action="apply", task_id="a", force=True), "no parameter force"),
        (call("status", task_id="abc"), "12 hex"),
        *((call("tasks", limit=bad), "1 to 100") for bad in (0, 101, True, 1.5, "5")),
        (call("doctor", retired_ports=[70000]), "65535"),
        (call("worker_daemon", agent="a", action="kill"), "start, stop, status"),
    ],
)
def test_bad_arguments_are_told_as_the_revision_wants(message, cause):
    error = answer(message, "2025-06-18")["error"]
    assert error["code"] == -32602 and cause in error["message"]
    result = answer(message, "2025-11-25")["result"]
    assert result["isError"] and value(result)["error"] == {**error, "name": "invalid_params"}


def test_absent_arguments_take_their_defaults():
    (work,) = steps(call("inbox", agent="a", limit=None, wait_for_previous=True))
    assert work.job.arguments == {"agent": "a", "unread_only": True, "mark_read": False, "limit": 20}
    (work,) = steps(call("change", action="redo", task_id="a", all=False, why="", task_ids=[], wait_timeout=600))
    assert (work.job.tool.run, work.job.arguments) == ("change.redo", {"task_id": "a", "cwd": None})


def test_http_headers_must_repeat_a_stateless_body():
    message, sent = request("resources/read", uri="é", _meta=meta()), Headers(MODERN, "resources/read", "é")
    assert isinstance(steps(message, headers=sent._replace(name="=?base64?w6k=?="))[0], BusRequest)
    for wrong in ({"version": None}, {"method": "ping"}, {"name": None}, {"name": "=?base64?!?="}):
        (step,) = steps(message, headers=sent._replace(**wrong))
        assert (step.status, step.message["error"]["code"]) == (400, -32020)
    assert code(request("ping"), headers=Headers("1999")) == -32022
    assert code(request("shutdown"), headers=Headers()) == -32601


def test_every_handler_takes_what_its_tool_declares():
    for tool in catalog.TOOLS.values():
        for run, own in [(each.run, each.parameters) for each in tool.actions] or [(tool.run, ())]:
            left = {each.name for each in (*tool.parameters, *own)}
            # What a handler does not name, it passes on to these.
            for function in (results.handler(run), *([gate._request] if run.startswith("gate.") else []), terms):
                taken = inspect.signature(function).parameters.values()
                named = {each.name: each.default for each in taken if each.kind is not each.VAR_KEYWORD}
                assert {name for name in named if named[name] is inspect.Parameter.empty} <= {"context", *left}
                left -= set(named)
                if len(named) == len(taken):
                    break
            assert not left
        assert len(inspect.signature(results.handler(tool.then or "tasks.outcome")).parameters) == 2


def test_the_tool_list_is_small_and_true():
    reply = answer(request("tools/list", _meta=meta()))
    assert len(wire.encode(reply)) < 11_000
    repeatable = {
        tool["name"].removeprefix("trinity_")
        for tool in reply["result"]["tools"]
        if tool["annotations"].get("readOnlyHint") or tool["annotations"].get("idempotentHint")
    }
    assert "status" in repeatable and not repeatable & {"dispatch", "dispatch_auto", "worker", "send", "inbox"}
    hints = {tool["name"].removeprefix("trinity_"): tool["annotations"] for tool in reply["result"]["tools"]}
    reads = {name for name, each in hints.items() if each["readOnlyHint"]}
    assert reads == {"show", "proof", "status", "latest", "tasks", "doctor", "skill_search", "skill_load"}
    assert {name for name, each in hints.items() if not each["destructiveHint"]} == {*reads, "send", "inbox"}


def test_a_line_may_be_as_long_as_the_limit(monkeypatch):
    monkeypatch.setattr(bounds, "FRAME_BYTES", 4)
    assert list(stdio.lines(io.BytesIO(b"1234\n\r\n123456789\n12"))) == [b"1234", b"12345", b"12"]


ANY = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text("a0é\n\0\ud800", max_size=12),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["a", "id"]), inner, max_size=2),
    max_leaves=3,
)
METHODS = ["initialize", "ping", "server/discover", "tools/list", "resources/read", "tasks/get", "shutdown"]
SPOTS = [
    *([name] for name in ("jsonrpc", "id", "method", "params")),
    *(["params", name] for name in ("name", "arguments", "uri", "taskId", "protocolVersion", "requestId", "_meta")),
    *(["params", "_meta", name] for name in ("progressToken", *meta())),
    ["params", "_meta", IO + "clientCapabilities", "extensions"],
]
TOOL = st.sampled_from(list(catalog.TOOLS.values()))
METHOD = st.just("tools/call") | st.sampled_from([*METHODS, "notifications/cancelled"])
META = st.sampled_from([dict, meta, lambda: meta(tasks=True)])


@st.composite
def messages(draw):
    """A sound request, with a few of its parts replaced by anything."""
    tool, method, own = draw(TOOL), draw(METHOD), draw(META)()
    arguments = {each.name: "a" * 12 for each in tool.parameters if each.required}
    message = request(method, name=tool.name, arguments=arguments, uri="u", taskId="t", _meta=own)
    spots = st.sampled_from(SPOTS) | st.sampled_from([["params", "arguments", each.name] for each in tool.parameters])
    for *path, last in draw(st.lists(spots, max_size=2)):
        holder = message
        for name in path:
            holder = holder.get(name) if isinstance(holder, dict) else None
        if isinstance(holder, dict):
            holder[last] = draw(ANY)
    if draw(st.integers(0, 9)) == 9:
        del message["id"]
    return message


@settings(max_examples=400)
@given(
    st.one_of(messages(), messages(), st.lists(messages(), max_size=2), ANY).map(wire.encode) | st.binary(max_size=20),
    st.sampled_from([None, *LEGACY]),
    st.sampled_from([None, None, Headers(), Headers(MODERN, "tools/call", "trinity_tasks"), Headers("1")]),
)
def test_any_input_gives_a_valid_reply_or_none(data, revision, headers):
    for step in steps(data, revision, headers):
        if isinstance(step, BusRequest):
            assert type(step.request.id) in (int, str)
        elif isinstance(step, DirectReply):
            reply = wire.decode(wire.encode(step.message))
            assert reply["jsonrpc"] == "2.0" and step.status in (200, 400, 404)
            if "result" in reply:
                assert set(reply) == {"jsonrpc", "id", "result"} and type(reply["id"]) in (int, str)
                assert isinstance(reply["result"], dict)
            else:
                assert type(reply["id"]) in (int, str, type(None))
                assert type(reply["error"]["code"]) is int and reply["error"]["message"].encode()


@pytest.mark.parametrize("letter", ["a", "字", '"', "\x01"])
@pytest.mark.parametrize("count", [1, 20, 1000])
def test_a_value_is_made_to_fit(letter, count):
    entry = {"id": "a", "prompt": letter * 9000, "result": "<" + letter * 40_000 + ">", "error": None}
    fitted, note = results.fitted(
        [entry] * count if count < 1000 else [{**entry, "prompt": "", "result": "x" * 200}] * count
    )
    assert bounds.REPLY_BYTES * 0.9 < len(wire.as_text(fitted).encode()) <= bounds.REPLY_BYTES
    assert "result" in fitted[0]["truncated"] and bool(note) == (len(fitted) < count) == (count == 1000)
