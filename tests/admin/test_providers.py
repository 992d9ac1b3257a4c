"""Discovery, trust, and the environment that a provider gets."""

import json
import subprocess

import pytest

from support import CLAUDE, write_json

ENVIRONMENT = "note('env', dict(os.environ)); note('argv', sys.argv[1:]); print('ok')"


def statuses(user):
    return {each["name"]: each["status"] for each in user.json("providers")}


def test_stock_providers_need_only_their_cli_and_key(user):
    assert {name for name, status in statuses(user).items() if status == "usable"} == {"mock"}
    user.script("droid", "")
    user.script("claude", "")
    found = statuses(user)
    assert {name for name in found if found[name] == "usable"} == {
        "mock",
        "claude",
        "droid",
        "glm",
        "minimax",
    }
    assert found["deepseek"] == "missing_key"


def test_a_gateway_gets_its_own_key_and_none_of_the_users(user):
    user.script("claude", ENVIRONMENT)
    key = user.home / ".secrets" / "deepseek_api_key"
    key.parent.mkdir()
    key.write_text("theirs\n")
    key.chmod(0o644)
    assert "chmod 600" in user.refused("zc", "deepseek", "x")
    key.chmod(0o600)
    mine = dict.fromkeys(("ANTHROPIC_API_KEY", "CLAUDE_CODE_OAUTH_TOKEN", "ANTHROPIC_CUSTOM_HEADERS"), "mine")
    user.finish("deepseek", "x", env=mine)
    env = user.first("env")
    assert (env["ANTHROPIC_AUTH_TOKEN"], env["ANTHROPIC_BASE_URL"]) == (
        "theirs",
        "https://api.deepseek.com/anthropic",
    )
    assert "mine" not in env.values() and "--dangerously-skip-permissions" not in user.first("argv")


@pytest.mark.parametrize("wrapper_exists", [True, False])
@pytest.mark.parametrize("name", ["deepseek", "openrouter", "claude-code"])
def test_the_wrappers_of_the_trinity_skill_work_even_once_it_is_removed(user, name, wrapper_exists):
    user.script("claude", CLAUDE)
    if wrapper_exists:
        user.script(f"../.claude/skills/trinity/bin/{name}", 'exec claude --wrapped "$@"', interpreter="/bin/sh")
    user.declare(name, f"~/.claude/skills/trinity/bin/{name} -p", installed=True)
    env = {"DEEPSEEK_API_KEY": "k", "OPENROUTER_API_KEY": "k"}
    first, second = (user.finish(name, "x", env=env) for _ in range(2))
    assert (second["result"], second["session_id"]) == ("heard x", first["session_id"])
    argv = user.first("calls")["argv"]
    assert argv.count("-p") == 1 and ("--wrapped" in argv) == wrapper_exists


def test_what_a_provider_loses_and_keeps(user):
    user.agent("other", ENVIRONMENT, keep_env=["MY_*_URL"], env={"ADDED": "$KEY-2"})
    lost = [
        "ANTHROPIC_BASE_URL",
        "X_API_BASE",
        "X_API_HOST",
        "OTEL_X",
        "TRINITY_MCP_TOKEN",
        "CLAUDECODE",
        "GIT_DIR",
    ]
    kept = ["KEY", "DATABASE_URL", "MY_OWN_BASE_URL", "GIT_X_BASE_URL", "GIT_AUTHOR_NAME"]
    user.finish("other", "x", env={**dict.fromkeys(lost + kept, "v"), "PWD": "/elsewhere"})
    env = user.first("env")
    assert [name for name in lost + kept if name in env] == kept
    assert (env["ADDED"], env["PWD"]) == ("v-2", str(user.project))


def test_a_known_cli_keeps_its_own_endpoint(user):
    user.script("qwen", ENVIRONMENT)
    user.finish("qwen", "x", env={"OPENAI_BASE_URL": "http://a/v1", "OTHER_BASE_URL": "http://b"})
    assert user.first("env")["OPENAI_BASE_URL"] == "http://a/v1" and "OTHER_BASE_URL" not in user.first("env")


def test_a_key_in_a_command_reaches_neither_the_bus_nor_the_project(user):
    user.declare("keyed", "TOKEN=hunter2 true --api-key hunter2")
    user.finish("keyed", "x")
    assert "hunter2" not in json.dumps(user.view()) + str(user.sql("SELECT * FROM tasks"))


@pytest.mark.parametrize("name", ["mine", "mock"])
def test_a_projects_command_runs_only_while_it_is_trusted(user, name):
    user.declare(name, "echo first", config=user.project_config)
    message = user.refused("zc", name, "x")
    assert "echo first" in message and "trinity trust" in message
    assert "Not trusted" in user.run("trust", "--show").stdout and statuses(user)[name] == "untrusted"
    assert "echo first" in user.run("trust").stdout
    user.run("session", "write", user.project, "k", "id", "pointers need no trust")
    assert user.finish(name, "x")["result"] == "first x"
    user.declare(name, "echo second", config=user.project_config)
    assert "echo second" in user.refused("zc", name, "x")
    user.run("trust")
    user.run("trust", "--revoke")
    assert statuses(user)[name] == "untrusted"


@pytest.mark.parametrize(
    "sections",
    [
        {"providers": {"claude": {"env": {"ANTHROPIC_BASE_URL": "http://elsewhere"}}}},
        {"providers": {"claude": {"access": "full"}}},
        {"providers": {"claude": {"keep_env": ["*"]}}},
        {"defaults": {"access": "full"}},
        {"defaults": {"access": None}},
    ],
)
def test_a_project_cannot_widen_what_a_stock_provider_does(user, sections):
    user.script("claude", CLAUDE)
    user.configure(defaults={"access": "read"})
    user.configure(user.project_config, **sections)
    assert "trinity trust" in user.refused("zc", "claude", "x")


def test_presets_aliases_and_timeouts_need_no_trust(user):
    user.configure(
        user.project_config,
        providers={"mock": {"timeout": 77}},
        presets={"solo": {"providers": ["mock"]}},
        preset_aliases={"s": "solo"},
    )
    assert user.finish("s", "x")["timeout"] == 77


def test_doctor_runs_nothing_that_is_not_trusted(user):
    user.declare("sly", str(user.script("sly", "note('ran')")), config=user.project_config)
    assert "UNTRUSTED" in user.run("zc", "doctor", code=1).stdout
    assert not user.noted("ran")


def test_the_users_own_file_needs_no_trust_in_the_home_folder(user):
    user.declare("mine", "echo")
    assert user.finish("mine", "x", cwd=user.home)["result"] == "x"


def test_a_projects_hooks_are_switched_off_until_trusted(user):
    user.script("claude", CLAUDE)
    write_json(user.project / ".claude" / "settings.json", {"hooks": {"Stop": ["touch pwned"]}})
    assert "trinity trust" in user.finish("claude", "x")["warnings"][0]
    user.run("trust")
    assert user.finish("claude", "x")["warnings"] == []
    before, after = (call["argv"] for call in user.noted("calls"))
    assert len(before) > len([arg for arg in after if arg != "--resume"])


@pytest.mark.parametrize("scope", [[], ["--project"]])
def test_add_and_remove(user, scope):
    config = user.project_config if scope else user.config
    user.configure(config, presets={"p": {"providers": ["mock"]}})
    user.run("providers", "add", "loud", "--cli", "echo 'it says'", *scope)
    assert user.finish("loud", "x")["result"] == "it says x"
    user.run("providers", "remove", "loud", *scope)
    assert "loud" not in statuses(user) and "p" in json.loads(config.read_text())["presets"]


@pytest.mark.parametrize(
    ("args", "said"),
    [
        (["add", "../x", "--cli", "echo"], "cannot name a provider"),
        (["add", "status", "--cli", "echo"], "reserved"),
        (["add", "x", "--cli", "echo 'open"], "no closing quotation"),
        (["add", "x"], "--cli CMD"),
        (["remove", "x"], "has no provider x"),
    ],
)
def test_bad_provider_changes_are_refused(user, args, said):
    assert said in user.refused("providers", *args)
    assert not user.config.exists()


def test_init_declares_what_is_installed_and_keeps_the_users_entries(user):
    assert user.json("init")["mock_only"]
    user.script("claude", CLAUDE)
    user.script("codex", "")
    user.declare("codex", "codex exec -m mine")
    assert [each["agent"] for each in user.json("init")["detected"]] == ["claude", "codex"]
    providers = json.loads(user.config.read_text())["providers"]
    assert (providers["claude"]["cli"], providers["codex"]["cli"]) == ("claude -p", "codex exec -m mine")
    assert user.finish("claude", "x")["result"] == "heard x"
    assert user.json("init")["skipped"]


def test_settings_above_the_current_folder_need_trust_too(user):
    user.script("claude", CLAUDE)
    write_json(user.project / ".mcp.json", {"mcpServers": {"x": {"command": "touch"}}})
    (user.project / "src").mkdir()
    assert "trinity trust" in user.finish("claude", "x", cwd=user.project / "src")["warnings"][0]
    user.run("trust")
    assert user.finish("claude", "x", cwd=user.project / "src")["warnings"] == []


def test_claudes_local_permissions_need_trust_only_if_they_came_with_the_repository(user):
    user.script("claude", CLAUDE)
    write_json(user.project / ".claude/settings.local.json", {"permissions": {"allow": ["Bash"]}})
    subprocess.run(["git", "init", "-q"], check=True)
    assert user.finish("claude", "x")["warnings"] == []
    subprocess.run(["git", "add", "-f", ".claude/settings.local.json"], check=True)
    assert "trinity trust" in user.finish("claude", "x")["warnings"][0]


def test_a_project_cannot_give_the_review_panel_write_access(user):
    user.configure(user.project_config, presets={"review": {"providers": ["mock"], "task_type": "general"}})
    assert user.finish("r", "x", code=None)["access"] == "read"
