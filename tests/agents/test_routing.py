"""Which agent gets a task."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from trinity import resolve_route
from trinity.agents import routes, stock
from trinity.agents.router import Router
from trinity.errors import TrinityError
from trinity.model import ago

from support import CLAUDE, ROOT, write_json

SAMPLES = {"agents_path": ROOT / "tests/samples/agents.json", "routes_path": ROOT / "tests/samples/routes.json"}
BUILT_IN = Router(routes.load(None), [stock.provider(name) for name in ("codex", "claude_code", "hermes")])


@pytest.mark.parametrize(
    ("kind", "previous", "agent", "selection", "reviewed"),
    [
        ("implementation", None, "codex", "capability_match", True),
        ("implementation", "codex", "flaky", "capability_match", True),
        ("testing", None, "codex", "capability_match", True),
        ("documentation", None, "hermes", "capability_match", False),
        ("documentation", "hermes", "codex", "capability_match", False),
        ("experiment", "flaky", "flaky", "explicit_agent", True),
        ("code_review", "codex", "claude_code", "explicit_agent", False),
        ("code_review", "claude_code", "codex", "explicit_agent", False),
        ("orchestration", None, "hermes", "explicit_agent", False),
    ],
)
def test_the_sample_files(user, kind, previous, agent, selection, reviewed):
    route = resolve_route("x", kind, previous, **SAMPLES)
    assert agent in route.pop("reason")
    assert route == {
        "agent": agent,
        "task_type": kind,
        "review_required": reviewed,
        "source": "explicit",
        "selection": selection,
    }


@pytest.mark.parametrize(
    ("kind", "previous", "said"),
    [
        ("code_review", None, "--previous-agent"),
        ("code_review", "gemini", "No opposite for gemini"),
        ("testing", "codex", "No agent can take testing"),
        ("project_audit", None, "No route for task type project_audit"),
    ],
)
def test_what_the_sample_files_cannot_route(user, kind, previous, said):
    with pytest.raises(TrinityError, match=said):
        resolve_route("x", kind, previous, **SAMPLES)


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("review the auth module", "code_review"),
        ("Please review my fix", "code_review"),
        ("now REVIEW this patch", "code_review"),
        ("请审查认证模块", "code_review"),
        ("do a code review of auth.py", "code_review"),
        ("review-queue is broken, fix it", "implementation"),
        ("二审", "code_review"),
        ("fix the review comments", "implementation"),
        ("bump to the latest version", "implementation"),
        ("add a prefix to the router preview", "implementation"),
        ("全面审查这个仓库", "project_audit"),
        ("audit the build", "project_audit"),
        ("write tests for the parser", "testing"),
        ("补充test用例", "testing"),
        ("dispatch the subtasks", "orchestration"),
    ],
)
def test_patterns_match_whole_words(text, kind):
    route = BUILT_IN.route(text)
    assert (route.task_type, route.source) == (kind, "pattern/default")


@given(st.text(), st.sampled_from(["codex", "claude", "claude-code", "hermes", "someone"]))
def test_any_text_routes_and_a_reviewer_is_never_the_author(text, author):
    assert BUILT_IN.route(text).task_type in BUILT_IN.routes.rules
    for kind in ("code_review", "secondary_review"):
        assert BUILT_IN.route(text, kind, author).agent[:6] != author[:6]


def test_patterns_from_the_routes_file(user):
    file = {
        "routes": {"docs": {"agent": "mock"}, "implementation": {"agent": "mock"}},
        "patterns": {"docs": ["read me", "C++", "文档"]},
    }
    path = write_json(user.project / "routes.json", file)
    texts = ("fix the Read  Me", "explain c++17", "补充文档", "thread meter")
    assert [resolve_route(text, routes_path=path)["task_type"] for text in texts] == [*["docs"] * 3, "implementation"]


def test_without_files_routing_picks_among_what_is_installed(user):
    assert "No agent CLI is installed" in user.refused("route", "fix it")
    user.script("gemini", "")
    assert user.json("route", "fix it")["agent"] == "gemini"
    alone = user.json("route", "review it", "--previous-agent", "gemini")
    assert (alone["agent"], "not independent" in alone["reason"]) == ("gemini", True)
    assert "not the author" in user.refused("dispatch-auto", "review it", "--source", "gemini")
    user.script("claude", "")
    user.script("codex", "")
    assert [user.json("route", text)["agent"] for text in ("fix it", "review it")] == ["codex", "claude_code"]
    assert user.json("route", "review it", "--previous-agent", "claude")["agent"] == "codex"


def test_an_agents_file_is_the_whole_set(user):
    user.script("codex", "")
    agents = user.agents_file(one={"capabilities": "code_review"}, two={"capabilities": "code_edit"})
    assert [user.json("route", text, *agents)["agent"] for text in ("fix it", "review it")] == ["two", "one"]


def test_an_agent_that_is_out_of_quota_is_passed_over_unless_named(user):
    user.script("claude", CLAUDE)
    user.script("codex", "hold('x') if os.path.exists(NOTES + '/x') else sys.exit('429 Too Many Requests')")
    assert user.json("dispatch-auto", "fix it", "--wait", code=1)["failure"] == "quota"
    route = user.json("route", "fix it")
    assert route["agent"] == "claude_code" and "passed over codex, which failed on quota" in route["reason"]
    named = write_json(user.project / "routes.json", {"routes": {"implementation": {"agent": "codex"}}})
    assert user.json("route", "fix it", "--routes", named)["agent"] == "codex"
    user.configure(defaults={"quota_cooldown": 0})
    assert user.json("route", "fix it")["agent"] == "codex"
    user.configure(defaults={"quota_cooldown": 900})
    user.release("x")
    assert user.json("dispatch", "codex", "x", "--wait")["target_agent"] == "codex"
    assert user.json("route", "fix it")["agent"] == "codex"


@pytest.mark.parametrize(
    ("option", "content", "said"),
    [
        ("--routes", {"routes": {"a": {"requires": 3}}}, "routes.a.requires must be a list of strings, not 3"),
        ("--routes", {"routes": {"a": {"review_required": "no"}}}, "must be true or false"),
        ("--routes", {"implementation": {}}, "routes is missing"),
        ("--routes", {"patterns": {"docs": ["x"]}}, "has no rule"),
        ("--agents", {"agents": {"a": {"mode": "command"}}}, "agents.a.command is missing"),
        ("--agents", {"agents": {"a": {"command": "x y"}}}, "agents.a.command must be a list of words"),
        ("--agents", {"agents": {"a": {"mode": "shell"}}}, "one of mock, command"),
        ("--agents", {"agents": {"a": {"timeout": "soon"}}}, "agents.a.timeout must be a number"),
        ("--agents", None, "does not exist"),
    ],
)
def test_errors_name_the_file_and_the_key(user, option, content, said):
    path = write_json(user.project / "file.json", content) if content else user.project / "file.json"
    message = user.refused("route", "x", option, path)
    assert str(path) in message and said in message


def test_the_author_is_never_mistaken_for_someone_else(user):
    user.script("claude", "")
    user.script("codex", "")
    assert "Did you mean" in user.refused("route", "review it", "--previous-agent", "Claude")
    assert user.json("dispatch-auto", "review my diff", "--source", "claude")["target_agent"] == "codex"


def test_an_agent_that_cannot_run_is_passed_over(user):
    agents = user.agents_file(x={"command": ["absent"], "priority": 9}, y={"command": ["true"]})
    route = user.json("route", "fix it", *agents)
    assert route["agent"] == "y" and "passed over x, which is not usable" in route["reason"]


def test_an_agent_is_passed_over_until_its_quota_resets(user):
    user.script("claude", "")
    event = "emit(type='turn.failed', error={'message': 'You hit your usage limit. Try again in 3 hours.'})"
    user.script("codex", f"{event}; sys.exit(1)")
    user.run("dispatch", "codex", "x", "--wait", code=1)
    user.sql("UPDATE tasks SET finished_at = ?", ago(7200))
    assert "passed over codex, which failed on quota" in resolve_route("fix it")["reason"]
    user.sql("UPDATE tasks SET finished_at = ?, resets_at = ?", ago(20), ago(10))
    assert resolve_route("fix it")["agent"] == "codex"
