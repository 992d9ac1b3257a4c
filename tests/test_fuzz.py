"""Each parser, on damaged copies of valid input. Wholly random input would seldom get past its first check.

`FUZZ=200 pytest tests/test_fuzz.py` tries 200 times as many cases.
"""

import io
import json
import os
import random
from contextlib import suppress
from email.message import Message
from pathlib import Path

import pytest
from review_folders import write_review

from trinity.agents import known, questions, resets
from trinity.agents.acp.permissions import Rights
from trinity.agents.acp.protocol import AcpSession, AcpTurn, Send
from trinity.agents.clis import acp
from trinity.checks import reports
from trinity.checks.runners.hooks.as_go import GoEvents
from trinity.flows.panel.reports import rebuild
from trinity.mcp import stdio, wire
from trinity.mcp.http.request import HttpError, read_body
from trinity.mcp.protocol import DirectReply, Protocol
from trinity.model import Access
from trinity.review import verdict
from trinity.runner.output import EventStream

from repos import FIX, fence

TESTS = Path(__file__).parent
RUNNERS = TESTS / "checks" / "runner_reports"
TEXTS = [
    "",
    " ",
    "\0",
    "\ud800",
    "/\0",
    "/\ud800",
    "..",
    "~",
    "\x1b[2J",
    "'",
    "\u0663",
    "a.py:" + "9" * 5000,
    "x" * 300,
]
VALUES = [None, True, 0, -1, 1.5, 10**400, float("inf"), float("nan"), [], {}, [[]], [None], {"": {}}, *TEXTS]
BYTES = [b"", b"\0", b"\xff", b"\n", b"\r", b'"', b"\\", b"-", b"\\ud800", b"\xef\xbb\xbf", b"9" * 5000, b"[" * 2000]


def cases(count):
    """A failure shows its locals with `-l`, and the same number gives the same case."""
    return (random.Random(number) for number in range(count * int(os.environ.get("FUZZ", 1))))


def slots(value):
    if isinstance(value, (dict, list)):
        for key in list(value) if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from slots(value[key])


def with_other_values(chance, value):
    value = json.loads(json.dumps(value))
    places = list(slots(value))
    for holder, key in chance.sample(places, min(len(places), chance.choice([1, 1, 2, 8]))):
        holder[key] = chance.choice(TEXTS if isinstance(holder[key], str) and chance.random() < 0.5 else VALUES)
    return value


def with_other_bytes(chance, data):
    for _ in range(chance.randint(1, 4)):
        at, source = chance.randint(0, len(data)), chance.randint(0, len(data))
        piece = chance.choice([chance.choice(BYTES), data[source : source + 40]])
        data = data[:at] + piece + data[at + chance.choice([0, 0, 1, 30]) :]
    return data


def damaged(chance, values):
    """JSON lines."""
    in_values = chance.random() < 0.7
    lines = b"".join(
        json.dumps(each).encode() + b"\n" for each in (with_other_values(chance, values) if in_values else values)
    )
    return lines if in_values else with_other_bytes(chance, lines)


def json_lines(path):
    return [json.loads(line) for line in path.read_bytes().splitlines() if line.startswith(b"{")]


@pytest.mark.parametrize("cli", known.NAMES)
def test_an_agents_events_give_counts_and_times_that_can_be_stored(cli):
    runs = [*filter(None, map(json_lines, sorted((TESTS / "recordings" / cli).glob("*.jsonl"))))]
    for chance in cases(40):
        stream = EventStream(known.load(cli))
        stream.feed(damaged(chance, chance.choice(runs)[-30:]))
        stream.close()
        log = stream.transcript
        assert all(each is None or 0 <= each < 2**63 for each in (*log.so_far, *log.session_usage))
        assert log.resets_at is None or log.resets_at[:4].isdigit()
        assert not any("\0" in path for path in log.written)


def test_an_agents_words_give_a_plausible_time_or_none():
    said = [b"Try again at Jan 3rd, 2020 4:05 PM.", b"retry in 1 day, 2.5 hours and 3s", b"Which one?\n1. a\n2. b"]
    for chance in cases(300):
        text = with_other_bytes(chance, chance.choice(said)).decode(errors="replace")
        assert (resets.from_text(text) or "") < "2200" and questions.asks("do it", text) in (True, False)


def update(kind, /, **fields):
    return {"method": "session/update", "params": {"sessionId": "S", "update": {"sessionUpdate": kind, **fields}}}


OPTIONS = [{"optionId": kind, "kind": kind} for kind in ("allow_always", "allow_once", "reject_once")]


def permission(number, **call):
    return {"id": number, "method": "session/request_permission", "params": {"toolCall": call, "options": OPTIONS}}


ACP_TURN = [
    {"id": 1, "result": {"protocolVersion": 1, "agentCapabilities": {}, "agentInfo": {"name": "a"}}},
    {"id": 2, "result": {"sessionId": "S", "configOptions": [{"id": "m", "category": "model"}]}},
    {"id": 3, "result": {}},
    update("tool_call", toolCallId="t", kind="edit", locations=[{"path": "a.py"}]),
    permission(7, toolCallId="t", rawInput={"path": "b/c.py"}),
    permission(8, toolCallId="u", kind="execute", rawInput={"command": ["rm", "-r", "x"]}),
    update("agent_message_chunk", content={"type": "text", "text": "done"}),
    update("usage_update", cost={"amount": 1, "currency": "USD"}),
    {"id": 4, "result": {"stopReason": "end_turn", "usage": {"inputTokens": 5, "outputTokens": 1}}},
]


def acp_turn(lines, folder):
    """The requests that were granted, and what the supervisor has read."""
    session = AcpSession(AcpTurn("do it", Rights(Access.EDIT, ("make test",), folder, os.path.realpath), model="m"))
    stream, sent = EventStream(acp.CLI), []
    for action in (*session.start(), *(each for line in lines for each in session.receive(line))):
        sent.append(json.loads(action.line)) if isinstance(action, Send) else stream.feed(action.line)
    answers = {each["id"]: each["result"]["outcome"].get("optionId") for each in sent if "result" in each}
    return {number: option for number, option in answers.items() if option in ("allow_once", "allow_always")}, stream


def test_an_acp_agent_gains_no_right_at_any_point_of_its_turn(tmp_path):
    granted, stream = acp_turn([json.dumps(each).encode() for each in ACP_TURN], str(tmp_path))
    assert granted == {7: "allow_once"} and stream.transcript.finished
    for chance in cases(400):
        data = damaged(chance, ACP_TURN)
        granted, _ = acp_turn(data.splitlines(), str(tmp_path))
        if data.count(json.dumps(OPTIONS).encode()) == 2:  # or an option's id no longer tells its kind
            assert 8 not in granted and "allow_always" not in granted.values()


VERDICT = {
    **FIX,
    "confidence": 0.5,
    "blocking": [{"title": "Off by one in `two`", "evidence": "a.py:1-2 and b/c.py line 3", "fix": ["x", "y"]}],
    "advisories": [{"title": "Name", "evidence": "a.py:2"}],
    "cleared": ["t.py::a"],
    "rulings": [{"id": "0123456789", "ruling": "uphold", "why": "because"}],
}


def answer(chance):
    if chance.random() < 0.6:
        return fence(with_other_values(chance, VERDICT))
    return with_other_bytes(chance, fence(VERDICT).encode()).decode(errors="replace")


def test_a_verdict_that_objects_is_never_read_as_a_pass():
    for chance in cases(600):
        with suppress(verdict.UnreadableError):
            found = verdict.parse(answer(chance))
            assert found.decision() is verdict.Decision.FIX and 0 <= found.score <= 10


def test_any_verdict_gives_reports(tmp_path):
    (tmp_path / "a.py").write_text("one\ntwo\n")
    for number, chance in enumerate(cases(15)):
        folder = write_review(tmp_path / str(number), {name: answer(chance) for name in "abcd"})
        assert rebuild(str(folder), str(tmp_path)).verdict.value != "ALL_PASS"


def read_report(folder, stdout=b"", stderr=b"", junit=None):
    report = reports.read(str(folder), str(folder), "", stdout.splitlines(), stderr.splitlines(), junit)
    for name, result in report.tests.items():
        assert f"{name}{result.file}{result.output}".encode() and isinstance(result.output, str)
    return report


def test_a_journal_gives_tests_that_can_be_stored(tmp_path):
    journal = [{"file": "/p/t.py", "name": each, "ended": each, "output": "x"} for each in ("passed", "failed")]
    for chance in cases(150):
        (tmp_path / "pytest-1.jsonl").write_bytes(damaged(chance, [*journal, {"complete": True}]))
        report = read_report(tmp_path)
        assert not report.complete or len(report.tests) <= 2


def test_a_junit_file_gives_tests_that_can_be_stored(tmp_path):
    case = '<testcase classname="C" name="a" file="t.rb"><failure message="m">&lt;&#21517;</failure></testcase>'
    junit = f'<?xml version="1.0" encoding="utf-8"?><testsuite name="s">{case}<testcase name="b"/></testsuite>'
    for chance in cases(150):
        (tmp_path / "a.xml").write_bytes(with_other_bytes(chance, junit.encode()))
        assert read_report(tmp_path, junit="a.xml").runners == ("junit",)


def test_cargos_text_gives_tests_that_can_be_stored(tmp_path):
    streams = [(RUNNERS / f"cargo.{name}").read_bytes() for name in ("stdout", "stderr")]
    target = {"kind": ["lib"], "name": "a", "src_path": "/p/src/lib.rs"}
    metadata = {"workspace_root": "/p", "packages": [{"name": "a", "targets": [target]}]}
    (run := tmp_path / "shim" / "cargo-1").mkdir(parents=True)
    for chance in cases(100):
        texts = [with_other_bytes(chance, each) for each in streams]
        read_report(tmp_path, *texts)
        about = json.dumps({"cwd": "/p", "metadata": json.dumps(with_other_values(chance, metadata))}).encode()
        for name, data in zip(("stdout", "stderr", "about"), (*texts, about)):
            (run / name).write_bytes(data)
        read_report(run.parent)


def test_gos_events_give_only_known_endings():
    events, endings = json_lines(RUNNERS / "go.jsonl"), set()
    for chance in cases(150):
        reader = GoEvents(lambda package, test, ended, output: endings.add(ended), verbose=chance.random() < 0.5)
        assert all(
            isinstance(reader.take(line), str) for line in damaged(chance, events).decode(errors="replace").split("\n")
        )
    assert {"passed", "failed"} <= endings <= {"passed", "failed", "skipped"}


def request(number, method, **params):
    return {"jsonrpc": "2.0", "id": number, "method": method, "params": params}


def test_damaged_mcp_frames_leave_the_next_one_answered():
    talk = [
        request(1, "initialize", protocolVersion="2025-03-26"),
        [request(2, "ping"), request(3, "resources/read", uri="trinity://tasks")],
        request(4, "tools/call", name="trinity_dispatch", arguments={"target_agent": "a", "task": "x", "wait": True}),
        {"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": 4}},
    ]
    for chance in cases(300):
        protocol, data = Protocol(), damaged(chance, talk) + b"\n" + wire.encode(request("last", "ping"))
        steps = [step for line in stdio.lines(io.BytesIO(data)) for step in protocol.receive(line).steps]
        replies = [wire.decode(wire.encode(step.message)) for step in steps if isinstance(step, DirectReply)]
        assert replies[-1] == {"jsonrpc": "2.0", "id": "last", "result": {}}


def test_a_damaged_http_body_is_refused_or_holds_only_what_was_sent():
    for chance in cases(300):
        headers, data = Message(), with_other_bytes(chance, b"5;x=y\r\nhello\r\nA\r\n0123456789\r\n0\r\nT: v\r\n\r\n")
        name, value = chance.choice([("Transfer-Encoding", "chunked"), ("Content-Length", "20")])
        headers[name] = value if chance.random() < 0.7 else with_other_bytes(chance, value.encode()).decode("latin-1")
        try:
            body, sent = read_body(headers, io.BytesIO(data)), iter(data)
            assert all(byte in sent for byte in body)
        except HttpError as error:
            assert error.status in (400, 413)
