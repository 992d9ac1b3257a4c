"""The client of the Agent Client Protocol."""

import json

import pytest
from hypothesis import given, seed
from hypothesis import strategies as st

from trinity.agents.acp.permissions import AcpCall, Rights
from trinity.agents.acp.protocol import AcpSession, AcpTurn, Send
from trinity.agents.clis import acp
from trinity.agents.clis.event import Event
from trinity.model import Access, Failure
from trinity.runner.output import EventStream

from support import alive

OPTIONS = [{"optionId": kind.upper(), "kind": kind} for kind in ("allow_always", "reject_once", "allow_once")]


class Talk:
    """Plays the agent, and keeps what the client has sent and what a supervisor would have read."""

    def __init__(self, access=Access.EDIT, able=None, opened=None, **turn):
        self.session = AcpSession(AcpTurn("do it", Rights(access, ("make test",), "/p"), **turn))
        self.sent, self._stream = [], EventStream(acp.CLI)
        self.log = self._stream.transcript
        self.do(self.session.start())
        self.reply({"protocolVersion": 1, "agentCapabilities": able or {}, "agentInfo": {"name": "Copilot"}})
        if opened is not False:
            self.reply({"sessionId": "S", **(opened or {})})

    def do(self, actions):
        for action in actions:
            self.sent.append(json.loads(action.line)) if isinstance(action, Send) else self._stream.feed(action.line)

    def say(self, **message):
        self.do(self.session.receive(json.dumps(message).encode()))

    def reply(self, result):
        self.say(
            id=next(each["id"] for each in reversed(self.sent) if "params" in each and "id" in each), result=result
        )

    def update(self, kind, /, **fields):
        self.say(method="session/update", params={"sessionId": "S", "update": {"sessionUpdate": kind, **fields}})

    def text(self, text):
        self.update("agent_message_chunk", content={"type": "text", "text": text})

    def ask(self, options=OPTIONS, **call):
        self.say(id=3, method="session/request_permission", params={"toolCall": call, "options": options})
        return self.sent[-1]["result"]["outcome"].get("optionId")


@pytest.mark.parametrize(
    ("call", "least"),
    [
        (AcpCall("read", paths=("/etc/hosts",)), Access.READ),
        (AcpCall("edit", paths=("a.py", "/p/b/c.py")), Access.EDIT),
        (AcpCall("delete"), Access.FULL),
        (AcpCall("move").updated(Event({"rawInput": {"path": "a", "destination": "../b"}})), Access.FULL),
        (AcpCall("execute", command="make test -k x"), Access.EDIT),
        (AcpCall("execute", title="make test"), Access.EDIT),
        (AcpCall("execute", title="make test", command="rm x"), Access.FULL),
        *((AcpCall("execute", command=f"make test{rest}"), Access.FULL) for rest in ("; x", " $(x)", " > ../x", "s")),
        *((AcpCall("move", paths=("a", path)), Access.FULL) for path in ("../x", "/px", ".git/hooks/x", "~/x")),
        (AcpCall("other", title="make test"), Access.FULL),
        (AcpCall("fetch"), Access.FULL),
    ],
)
def test_a_request_is_answered_from_the_access_level_and_the_allowed_commands(call, least):
    permitted = [level for level in Access if Rights(level, ("make test",), "/p").permit(call)]
    assert permitted == list(Access)[list(Access).index(least) :]


def test_a_refusal_is_reported_and_the_turn_goes_on():
    talk = Talk()
    talk.update("tool_call", toolCallId="T", kind="execute", rawInput={"command": ["make", "clean"]})
    assert talk.ask(toolCallId="T") == "REJECT_ONCE" and talk.log.refused_commands == ["make clean"]
    talk.reply({"stopReason": "cancelled"})
    assert "Go on without it" in talk.sent[-1]["params"]["prompt"][0]["text"]
    assert talk.ask(toolCallId="U", kind="edit", locations=[{"path": "/p/a"}]) == "ALLOW_ONCE"
    assert talk.ask(OPTIONS[:1], toolCallId="V", kind="read") is None
    talk.text("Do")
    talk.text("ne")
    talk.reply({"stopReason": "end_turn", "usage": {"inputTokens": 7, "outputTokens": 2}})
    assert (talk.log.answer.whole[0], talk.log.problem, talk.log.written) == (b"Done", None, {"/p/a"})
    assert talk.session.ended and talk.log.usage[:2] == (7, 2)


def test_a_loaded_session_replays_nothing_and_takes_the_model():
    talk = Talk(able={"loadSession": True}, opened=False, session_id="S", model="m", effort="high")
    assert talk.sent[-1]["method"] == "session/load"
    talk.text("old")
    settings = {"configOptions": [{"id": "which", "category": "model"}, {"id": "how", "category": "thought_level"}]}
    for _ in range(3):
        talk.reply(settings)
    assert [(each["params"]["configId"], each["params"]["value"]) for each in talk.sent[2:4]] == [
        ("which", "m"),
        ("how", "high"),
    ]
    assert talk.sent[-1]["method"] == "session/prompt" and not talk.log.acted


def test_what_an_agent_cannot_honour_stops_it_before_the_prompt():
    assert "no setting for effort" in Talk(effort="high").log.problem.message
    assert "cannot load" in Talk(session_id="S").log.problem.message
    talk = Talk(model="m")
    talk.say(id=3, error={"code": -32601, "message": "Method not found"})
    assert "refused session/set_model" in talk.log.problem.message and talk.session.failed


def test_a_cancel_is_sent_once_and_open_requests_are_cancelled():
    talk = Talk(Access.FULL)
    talk.do([*talk.session.cancel(), *talk.session.cancel()])
    assert [each["method"] for each in talk.sent[-2:]] == ["session/prompt", "session/cancel"]
    assert talk.ask(kind="read") is None
    talk.say(id=3, method="fs/read_text_file")
    assert talk.sent[-1]["error"]["code"] == -32601 and not talk.session.ended
    talk.reply({"stopReason": "end_turn"})
    assert "cancelled" in talk.log.problem.message


@pytest.mark.parametrize(
    ("text", "ending", "failure"),
    [
        ("half", {"result": {"stopReason": "max_tokens"}}, Failure.ERROR),
        ("half", {"result": {}}, Failure.ERROR),
        ("Error: 401 Unauthorized", {"result": {"stopReason": "end_turn"}}, Failure.AUTH),
        ("", {"error": {"code": 429, "message": "Slow down"}}, Failure.QUOTA),
    ],
)
def test_a_turn_that_did_not_end_well_fails(text, ending, failure):
    talk = Talk()
    talk.text(text)
    talk.say(id=3, **ending)
    assert talk.log.problem.failure is failure


KEYS = "id method params result error update sessionUpdate sessionId toolCall options kind optionId rawInput command"
WORDS = ("S", "session/update", "session/request_permission", "tool_call", "edit", "execute", "allow_once", "\ud800\0")
VALUES = st.recursive(
    st.one_of(st.none(), st.booleans(), st.integers(0, 4), st.floats(), st.sampled_from(WORDS)),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(KEYS.split()), inner, max_size=5),
    max_leaves=12,
)


@seed(1)
@given(st.lists(st.binary(max_size=20) | VALUES.map(lambda value: json.dumps(value).encode()), max_size=4))
def test_no_line_breaks_the_client_or_passes_for_an_answer(lines):
    talk = Talk()
    for line in lines:
        talk.do(talk.session.receive(line))
    assert all(each["jsonrpc"] == "2.0" for each in talk.sent) and not talk.log.answer


AGENT = """
def reply(request, **result):
    emit(jsonrpc="2.0", id=request["id"], result=result)
sys.stdout.buffer.write(b"starting \\xff\\n{not json\\n[1]\\n")
for request in map(json.loads, sys.stdin):
    note("heard", request)
    method = request["method"]
    if method == "initialize":
        reply(request, protocolVersion=1, agentCapabilities={"loadSession": True})
    elif method == "session/cancel":
        reply(prompted, stopReason="cancelled")
    elif method != "session/prompt":
        reply(request, sessionId="S")
    else:
        prompted, text = request, request["params"]["prompt"][0]["text"]
        content = {"type": "text", "text": f"{len(text)} characters"}
        emit(method="session/update", params={"sessionId": "S", "update": {"sessionUpdate": "agent_message_chunk", "content": content}})
        if text == "die":
            os.kill(os.getpid(), 9)
        note("prompted", os.getpid()) if text == "wait" else reply(request, stopReason="end_turn")
"""


def test_an_agent_is_one_line_of_config_and_may_print_garbage_die_or_be_cancelled(user):
    user.configure(providers={"other": {"cli": str(user.script("other", AGENT)), "protocol": "acp"}})
    done = user.status(user.finish("--access", "read", "other", "-", stdin="é" * 300_000))
    assert (done["result"], done["session_id"]) == ("300000 characters", "S")
    assert "cannot hold it to read access" in done["warnings"][0]
    assert "killed by signal 9 before its turn had ended" in user.finish("other", "die", code=1)["error"]
    task = user.dispatch("other", "wait")
    pid = user.first("prompted")
    assert user.json("cancel", task["id"])["status"] == "cancelled" and not alive(pid)
    methods = [each["method"].removeprefix("session/") for each in user.noted("heard")]
    assert methods[-4:] == ["initialize", "load", "prompt", "cancel"]
