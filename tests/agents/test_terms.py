"""`--allow`, `--model`, `--effort` and AGENT@MODEL, from the command line and the config to a CLI's arguments."""

import json

import pytest

from trinity.agents import allow_hook, invocation, stock, targets
from trinity.agents.clis.contract import Turn
from trinity.agents.clis.event import Event
from trinity.agents.registry import Registry
from trinity.agents.router import Router
from trinity.agents.routes import load as load_routes
from trinity.config import trinity_json, trust
from trinity.engine.defaults import at_most, check, grantable, with_defaults
from trinity.errors import TrinityError
from trinity.model import Access, Budget, Task, Terms

from support import CLAUDE, write_json

READ, EDIT, FULL = Access


def task_for(agent, **terms):
    return Task("id", "user", agent, None, "Go.", "/project", terms=Terms(**terms))


def registry(user, *agents_file):
    return Registry(trinity_json.load(str(user.project)), *agents_file)


def built(agent, home, access=EDIT, version=1, **terms):
    turn = Turn("Go.", access, str(home), "/run", {"HOME": str(home)}, version=version)
    return invocation.command(stock.provider(agent), task_for(agent, **terms), turn)


@pytest.mark.parametrize(
    ("agent", "version", "flags"),
    [
        ("claude", 1, "--model a/b --effort low"),
        ("codex", 1, '--model a/b -c model_reasoning_effort="low"'),
        ("opencode", 1, "--model a/b --variant low"),
        ("opencode", 2, "--model a/b#low"),
        ("copilot", 1, "--model a/b --reasoning-effort low"),
        ("glm", 1, "--auto medium --model a/b --reasoning-effort low"),
    ],
)
def test_the_model_and_the_effort_replace_those_of_the_command(tmp_path, agent, version, flags):
    args = built(agent, tmp_path, version=version, model="a/b", effort="low").args
    assert (flags in " ".join(args), args.count("--model")) == (True, 1)


def test_qwens_effort_keeps_the_systems_settings(tmp_path):
    system = write_json(tmp_path / "etc/settings.json", {"model": {"name": "m"}, "permissions": {"deny": ["Edit"]}})
    turn = Turn("Go.", EDIT, "/", "/run", {"QWEN_CODE_SYSTEM_SETTINGS_PATH": str(system)})
    command = invocation.command(stock.provider("qwen"), task_for("qwen", effort="low"), turn)
    assert command.env["QWEN_CODE_SYSTEM_DEFAULTS_PATH"] == str(tmp_path / "etc/system-defaults.json")
    assert json.loads(command.files["settings.json"]) == {
        "model": {"name": "m", "reasoningEffort": "low"},
        "permissions": {"deny": ["Edit"]},
    }


@pytest.mark.parametrize("agent", ["claude", "gemini", "qwen", "opencode", "copilot"])
def test_a_command_is_allowed_only_under_edit(tmp_path, agent):
    def rules(access):
        command = built(agent, tmp_path, access, allow=("make test",))
        return repr((command.args, command.files))

    assert ["make test" in rules(access) for access in Access] == [False, True, False]


@pytest.mark.parametrize("own", [{"tools": {"allowed": ["run_shell_command"]}}, {"disableAllHooks": True}])
def test_qwen_gets_no_rule_that_is_needless_or_that_no_hook_would_guard(tmp_path, own):
    write_json(tmp_path / ".qwen/settings.json", own)
    command = built("qwen", tmp_path, allow=("make",))
    assert ("--allowed-tools" in command.args, command.files) == (False, {})


@pytest.mark.parametrize(
    ("line", "qwen_denies", "copilot_allows"),
    [("make a=b 2>&1", False, True), ("ls | make", False, False), ("A=1 make", True, False), ("make > x", True, False)],
)
def test_the_hook_adds_only_what_each_cli_lacks(line, qwen_denies, copilot_allows):
    call = Event({key: {"command": line} for key in ("tool_input", "toolArgs")})
    assert ("deny" in str(allow_hook.decide("qwen", ["make"], call))) == qwen_denies
    assert ("allow" in str(allow_hook.decide("copilot", ["make"], call))) == copilot_allows


@pytest.mark.parametrize(
    ("agent", "terms", "said"),
    [
        ("gemini", {"effort": "low"}, "no setting for effort"),
        ("claude", {"effort": "enormous"}, "one of low, medium, high"),
        ("codex", {"effort": 'low" x="'}, "has no effort"),
        ("claude", {"model": "--yolo"}, "not the name of a model"),
        ("opencode", {"model": "opus"}, "PROVIDER/MODEL"),
        ("hermes", {"model": "opus"}, "does not know hermes's flag"),
        ("droid", {"allow": ("make",)}, "cannot allow droid single commands"),
        ("claude", {"allow": ("make; rm",)}, "cannot be allowed"),
        ("claude", {"allow": tuple(map(str, range(101)))}, "limit of 100"),
        ("codex", {"budget": Budget(usd=5)}, "reports no dollars"),
        ("deepseek", {"budget": Budget(usd=5)}, "reports no dollars"),
        ("hermes", {"budget": Budget(tokens=5)}, "reports no usage"),
    ],
)
def test_what_a_cli_cannot_honour_is_refused(user, agent, terms, said):
    with pytest.raises(TrinityError, match=said):
        check(stock.provider(agent), Terms(**terms))


@pytest.mark.parametrize(
    ("access", "theirs", "left"),
    [
        (FULL, (), ("make test", "npm")),
        (EDIT, ("make", "npm test"), ("make test", "npm test")),
        (EDIT, ("make tests",), ()),
        (READ, ("make",), ()),
    ],
)
def test_a_child_is_allowed_only_what_its_parent_is(access, theirs, left):
    assert at_most(task_for("claude", allow=("make test", "npm")), access, theirs).terms.allow == left


def test_a_gate_grants_whole_commands_and_only_where_a_rule_is_exact(user):
    checks = ["make lint && make test 2>&1", "sh -c 'a; b'", "pytest $ARGS", "python3 -m unittest"]

    def granted(agent, access=None):
        return grantable(stock.provider(agent), registry(user), access, checks)

    assert granted("claude") == granted("qwen") == ("make lint", "make test", "python3 -m unittest")
    assert granted("droid") == granted("hermes") == granted("claude", READ) == ()


def test_the_config_adds_terms_and_a_projects_needs_trust(user):
    user.script("claude", "")

    def terms(agent, **asked):
        found = registry(user)
        return with_defaults(task_for(agent, **asked), found.require(agent), found).terms

    entry = {"allow": "ruff", "model": "sonnet", "effort": "low"}
    write_json(user.config, {"allow": ["make"], "providers": {"claude-code": entry}})
    usual = terms("claude", allow=("ls",))
    assert (usual.allow, usual.model, usual.effort) == (("ls", "ruff", "make"), "sonnet", "low")
    assert (terms("claude_code", model="haiku").model, terms("claude@opus", model="haiku").model) == ("haiku", "opus")
    for config in ({"allow": ["curl"]}, {"defaults": {"allow": "curl"}}, {"providers": {"claude": {"allow": "curl"}}}):
        write_json(user.project_config, config)
        with pytest.raises(TrinityError, match="not trusted to set"):
            terms("claude")
        trust.record(registry(user).claims())
        assert "curl" in terms("claude").allow
    assert terms("claude", access=READ).allow == ()
    write_json(user.config, {"allow": ["make && rm"]})
    with pytest.raises(TrinityError, match="allow is wrong"):
        terms("claude")


def test_an_agents_file_takes_a_model_where_its_command_has_a_place_for_one(user):
    agents = {
        "a": {"command": ["echo", "-m={model}"], "model": "small"},
        "b@c": {"command": ["echo"], "model": "A note."},
    }
    found = registry(user, str(write_json(user.home / "agents.json", {"agents": agents})))
    for name, model in (("a", "small"), ("a@large", "large")):
        task = with_defaults(task_for(name), found.require(name), found)
        command = invocation.command(found.find(name), task, Turn("Go.", EDIT, "/", "/run", {}))
        assert (task.target_agent, command.args) == ("a", ("echo", f"-m={model}"))
    assert (found.require("b@c").agent, found.require("b@c").model) == ("b@c", None)


def test_a_model_in_a_zc_target_is_part_of_the_name(user):
    found = registry(user)
    assert targets.parse("claude@opus", found) == ("claude@opus", "claude@opus")
    assert targets.parse("claude@opus:auth", found) == ("claude@opus", "claude@opus:auth")
    with pytest.raises(TrinityError, match="ambiguous"):
        targets.parse("openrouter@qwen/qwen3:free", found)


def test_the_author_reviews_only_when_there_is_nobody_else():
    claude, codex = stock.provider("claude_code")._replace(review_model="opus"), stock.provider("codex")

    def reviewer(*pool):
        return Router(load_routes(None), pool).route("", "code_review", "claude@sonnet").agent

    assert (reviewer(claude), reviewer(claude, codex)) == ("claude_code@opus", "codex")


def test_the_terms_reach_the_cli_through_a_queue_and_a_retry(user):
    user.script("claude", CLAUDE)
    assert "no effort" in user.refused("dispatch", "claude", "x", "--effort", "enormous")
    assert "not the name of a model" in user.refused("dispatch", "claude@", "x", "--start")
    assert "needs edit access" in user.refused("dispatch", "claude", "x", "--allow", "make", "--access", "read")
    queued = user.json("dispatch", "claude-code@opus", "x", "--allow", "make test", "--effort", "low")
    user.run("worker", "claude", "--once")
    user.run("retry", queued["id"], "--wait", "--allow", "ruff", "--model", "haiku")
    first, second = (" ".join(call["argv"]) for call in user.noted("calls"))
    assert "--model opus --effort low --allowedTools Bash(make test:*) --output" in first
    assert "--model haiku --effort low --allowedTools Bash(make test:*) Bash(ruff:*) --output" in second


def test_a_task_cannot_widen_its_rights(user):
    child = """
if "as a child" in prompt:
    sys.exit()
def ask(*args, **env):
    done = subprocess.run([*TRINITY, *args, "--json"], capture_output=True, text=True, env={**os.environ, **env})
    note("asked", json.loads(done.stdout).get("error"))
ask("dispatch", "claude", "as a child", "--wait", "--allow", "make")
ask("dispatch", "claude", "as a child", "--wait", "--allow", "make test x", "--allow", "rm", TRINITY_ALLOW="rm\\nmake")
"""
    user.script("claude", CLAUDE + child)
    user.run("dispatch", "claude", "x", "--wait", "--allow", "make test")
    refusal, narrowed = user.noted("asked")
    assert ("a task cannot allow `make`" in refusal, narrowed) == (True, None)
    assert [arg for arg in user.noted("calls")[1]["argv"] if "Bash" in arg] == ["Bash(make test x:*)"]


@pytest.mark.parametrize("command", ["trust", "init", "providers add a --cli b", "providers remove a"])
def test_only_the_user_chooses_what_runs(user, command):
    user.script("claude", "")
    write_json(user.project_config, {"allow": ["curl"]})
    assert "only the user can" in user.refused(*command.split(), env={"TRINITY_DEPTH": "0"})
    assert not user.config.exists() and trust.untrusted(registry(user).claims())
