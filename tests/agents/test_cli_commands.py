"""The command, input and environment that each CLI is started with."""

import json
import shlex
from collections import Counter

import pytest

from trinity.agents import invocation, known, stock
from trinity.agents.clis.contract import Turn
from trinity.agents.failures import classify
from trinity.model import Access, Failure

READ, EDIT, FULL = Access
SESSION = "01a2cb71-4205-7c82-81c0-0bc29966b597"
# Everything that a user might have written that we set too, or that would undo `read`.
CROWDED = {
    "claude": "claude --print --verbose --output-format=json --dangerously-skip-permissions -r old"
    " --permission-mode bypassPermissions --allowedTools Bash Write --tools default --model m",
    "codex": "codex -a never exec --json --full-auto --skip-git-repo-check --sandbox=danger-full-access"
    " --ignore-rules --model m -",
    "gemini": "gemini --yolo --allowed-tools run_shell_command --skip-trust -o text -r 1 --model m -p",
    "qwen": "qwen --approval-mode=yolo --allowed-tools run_shell_command --safe-mode -o text -c --model m -p",
    "opencode": "opencode run --auto --agent build --format default --dir /elsewhere -c --model m",
    "copilot": "copilot --yolo --allow-all-tools --allow-tool shell write -s --output-format text -r old --model m -p",
    "droid": "droid exec --skip-permissions-unsafe -o json -s old --model m",
}


@pytest.fixture
def command(tmp_path):
    def build(string, access, prompt="Hello.", env=(), **more):
        argv = tuple(shlex.split(string))
        cli, start = known.recognise(argv)
        env = {"HOME": str(tmp_path / "home"), **dict(env)}
        return cli.command(argv[start:], Turn(prompt, access, str(tmp_path), "/run", env, **more))

    return build


def put(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


@pytest.mark.parametrize(
    ("cli", "access", "flags"),
    [
        ("claude", READ, "--permission-mode dontAsk --tools Read,Grep,Glob --setting-sources user"),
        ("claude", EDIT, "-p --permission-mode acceptEdits --output-format stream-json --verbose"),
        ("claude", FULL, "-p --dangerously-skip-permissions --output-format"),
        ("codex", READ, "exec -s read-only --ignore-rules"),
        ("codex", EDIT, "exec -s workspace-write --json --skip-git-repo-check -"),
        ("codex", FULL, "exec --dangerously-bypass-approvals-and-sandbox --json"),
        ("gemini", READ, "--approval-mode default --allowed-mcp-server-names"),
        ("gemini", EDIT, "--approval-mode auto_edit --policy /run/policy.toml,"),
        ("gemini", FULL, "--approval-mode yolo --skip-trust -o stream-json"),
        ("qwen", READ, "--approval-mode plan --safe-mode -o stream-json"),
        ("qwen", EDIT, "--approval-mode auto-edit -o stream-json"),
        ("qwen", FULL, "--approval-mode yolo -o stream-json"),
        ("opencode", READ, "run --agent trinity-read --format json --dir /"),
        ("opencode", EDIT, "run --format json --dir /"),
        ("opencode", FULL, "run --auto --format json --dir /"),
        ("copilot", READ, "--available-tools=view,grep,glob --disable-builtin-mcps -C /"),
        ("copilot", EDIT, "--allow-tool=write -C /"),
        ("copilot", FULL, "--allow-all -C /"),
        ("droid", READ, "exec -o stream-json"),
        ("droid", EDIT, "exec --auto low -o stream-json"),
        ("droid", FULL, "exec --skip-permissions-unsafe -o stream-json"),
        ("glm", READ, "exec --model custom:GLM-5.2 -o stream-json"),
        ("glm", EDIT, "exec --auto medium --model custom:GLM-5.2 -o stream-json"),
    ],
)
def test_flags_of_a_stock_provider(command, cli, access, flags):
    built = command(stock.COMMANDS[cli], access)
    assert flags in " ".join(built.args)
    assert built.stdin == "Hello."
    assert "Hello." not in built.args


@pytest.mark.parametrize("access", Access)
@pytest.mark.parametrize("cli", CROWDED)
def test_no_flag_is_given_twice(command, cli, access):
    args = command(CROWDED[cli], access, session_id=SESSION).args
    names = Counter(arg.partition("=")[0] for arg in args if arg.startswith("-"))
    repeatable = (("codex", "-c"), ("copilot", "--allow-tool"))
    assert [name for name, count in names.items() if count > 1 and (cli, name) not in repeatable] == []
    assert "--model m" in " ".join(args)
    assert " ".join(args).count(SESSION) == 1
    assert "old" not in args


@pytest.mark.parametrize("cli", CROWDED)
def test_read_overrides_the_cli_string(command, cli):
    crowded, plain = (command(each, READ, session_id=SESSION) for each in (CROWDED[cli], f"{cli} --model m"))
    assert crowded == plain


@pytest.mark.parametrize(
    ("string", "absent"),
    [
        ("claude --permission-mode plan", "acceptEdits"),
        ("codex exec -s read-only", "workspace-write"),
        ("gemini --yolo", "auto_edit"),
        ("qwen --approval-mode=default", "auto-edit"),
        ("droid exec --auto high", "low"),
    ],
)
def test_edit_keeps_the_mode_in_the_cli_string(command, string, absent):
    args = command(string, EDIT).args
    assert string.split()[-1] in args
    assert absent not in args


def test_codex_takes_its_flags_before_resume(command):
    assert command("codex exec", READ, session_id=SESSION).args[-3:] == ("resume", SESSION, "-")


def test_codex_under_read_switches_off_the_users_servers(command, tmp_path):
    config = '[mcp_servers.a]\n[mcp_servers."a".env]\n# [mcp_servers.gone]\n[mcp_servers."b.c"]\n'
    put(tmp_path / "home/.codex/config.toml", config)
    assert 'mcp_servers={"a"={enabled=false},"b.c"={enabled=false}}' in command("codex", READ).args
    assert "mcp_servers" not in " ".join(command("codex", EDIT).args)


@pytest.mark.parametrize("access", [READ, EDIT])
def test_gemini_cannot_escape_by_plan_mode_and_keeps_the_users_policies(command, tmp_path, access):
    built = command("gemini", access)
    assert "exit_plan_mode" in built.files["policy.toml"]
    assert ("write_file" in built.files["policy.toml"]) == (access is READ)
    assert f"/run/policy.toml,{tmp_path}/home/.gemini/policies" in built.args
    put(tmp_path / "home/.gemini/settings.json", '{"policyPaths": ["/mine"]}')
    assert "/run/policy.toml,/mine" in command("gemini", access).args


def test_gemini_does_not_run_without_its_policy(tmp_path):
    with pytest.raises(OSError, match="TRINITY_HOME"):
        known.load("gemini").command((), Turn("Hello.", READ, str(tmp_path), "/a,b", {}))


def test_opencode_keeps_the_users_inline_config(command):
    theirs = {"OPENCODE_CONFIG_CONTENT": '{"model": "m", "tools": {"webfetch": false}}'}
    config = json.loads(command("opencode", EDIT, env=theirs).env["OPENCODE_CONFIG_CONTENT"])
    assert (config["model"], config["tools"]) == ("m", {"webfetch": False, "bash": False})


@pytest.mark.parametrize("cli", ["claude", "gemini", "qwen"])
def test_a_leading_slash_is_not_a_command(command, cli):
    assert command(cli, EDIT, "/help me").stdin == "\n/help me"


def test_an_untrusted_project_keeps_its_instructions_but_not_files_outside_it(command, tmp_path_factory, tmp_path):
    outside = tmp_path_factory.mktemp("outside") / "secret.md"
    put(outside, "A secret.")
    put(tmp_path / "CLAUDE.md", f"First. @docs/more.md @{outside}")
    put(tmp_path / "docs/more.md", "Second. @../CLAUDE.md")
    (tmp_path / "CLAUDE.local.md").symlink_to(outside)
    built = command("claude", EDIT, project_trusted=False)
    text = built.files["instructions.md"]
    assert "--setting-sources user --strict-mcp-config" in " ".join(built.args)
    assert (text.count("First."), text.count("Second."), text.count("A secret.")) == (1, 1, 0)


@pytest.mark.parametrize(
    ("string", "name", "start"),
    [
        ("claude -p", "claude", 1),
        ("/opt/bin/codex exec", "codex", 1),
        ("env A=1 B=/bin/claude gemini", "gemini", 4),
        ("timeout 60 droid exec", "droid", 3),
        ("npx -y @qwen-code/qwen-code@latest", "qwen", 3),
        ("bunx opencode-ai run", "opencode", 2),
        ("/home/u/.claude/skills/trinity/bin/deepseek -p", "claude", 1),
        ("/usr/bin/deepseek -p", None, 2),
        ("python3 ask.py claude", None, 3),
        ("claude-monitor", None, 1),
    ],
)
def test_recognise(string, name, start):
    assert known.recognise(string.split()) == (name and known.load(name), start)


@pytest.mark.parametrize(
    ("message", "status", "failure"),
    [
        ("API Error: 401 invalid x-api-key", None, Failure.AUTH),
        ("Not logged in. Please run /login", None, Failure.AUTH),
        ("anything", 403, Failure.AUTH),
        ("last status: 429", None, Failure.QUOTA),
        ("Your credit balance is too low", 400, Failure.QUOTA),
        ("Quota exceeded. Try another authentication method", 403, Failure.QUOTA),
        ("unknown author", None, Failure.ERROR),
        ("SyntaxError on line 401", None, Failure.ERROR),
        ("at main (app.js:401:3)", None, Failure.ERROR),
        ("cannot reach localhost:4010", None, Failure.ERROR),
        ("open /etc/x: permission denied", None, Failure.ERROR),
        ("Disk quota exceeded", None, Failure.ERROR),
        ("high demand", 500, Failure.ERROR),
    ],
)
def test_classify(message, status, failure):
    assert classify(message, status) is failure


def test_a_cli_keeps_its_own_endpoint_and_no_marks_of_its_host():
    inherited = dict.fromkeys(
        (
            "ANTHROPIC_BASE_URL",
            "OPENAI_BASE_URL",
            "CLAUDECODE",
            "CLAUDE_CODE_MESSAGING_TOKEN",
            "GIT_DIR",
            "A",
        ),
        "x",
    )
    assert set(invocation.environment(stock.provider("claude"), inherited, "/p")) == {
        "ANTHROPIC_BASE_URL",
        "A",
        "PWD",
    }


@pytest.mark.parametrize(
    ("printed", "place"),
    [("1.19.5\n", "--dir"), ("", "--dir"), ("a warning\nopencode v2.2.5\n", "--standalone")],
)
def test_opencode_gets_the_flags_of_its_version(tmp_path, printed, place):
    cli = known.load("opencode")
    turn = cli.prepare((), Turn("Hello.", EDIT, str(tmp_path), "/run", {}), lambda _: printed)
    assert {"--dir", "--standalone"} & set(cli.command(("--standalone",), turn).args) == {place}


@pytest.mark.parametrize(("folder", "resumes"), [(".", True), ("..", False), ("gone", False)])
def test_opencode_2_resumes_only_in_the_sessions_own_folder(tmp_path, folder, resumes):
    printed = "opencode v2.2.5\n" + json.dumps({"data": {"location": {"directory": str(tmp_path / folder)}}})
    turn = known.load("opencode").prepare((), Turn("", EDIT, str(tmp_path), "/run", {}, "ses_1"), lambda _: printed)
    assert bool(turn.session_id) == resumes


@pytest.mark.parametrize(
    ("written", "given"),
    [
        ("--model custom:GLM-5.2", "custom:GLM-5.2-[Z.AI]-1"),
        ("-m custom:MiniMax-M3", "custom:mine"),
        ("--model=custom:Other", "--model=custom:other-0"),
        ("-m custom:other-0", "custom:other-0"),
        ("-m custom:absent", "custom:absent"),
    ],
)
def test_droid_gets_a_custom_models_id_from_its_settings(command, tmp_path, written, given):
    models = [
        {"model": "other"},
        {"model": "z-ai/glm-5.2", "displayName": "GLM-5.2 [Z.AI]"},
        {"model": "m3", "displayName": "MiniMax M3", "id": "custom:mine"},
    ]
    put(tmp_path / "home/.factory/settings.json", json.dumps({"customModels": models}))
    assert given in command(f"droid exec {written}", EDIT).args


@pytest.mark.parametrize("name", stock.GATEWAYS)
def test_a_gateway_is_never_asked_for_one_of_claudes_models(monkeypatch, name):
    monkeypatch.setenv(f"{name.upper()}_API_KEY", "k")
    env = invocation.environment(stock.provider(name), {"ANTHROPIC_DEFAULT_OPUS_MODEL": "claude-opus"}, "/")
    assert all(env[f"ANTHROPIC_DEFAULT_{size}_MODEL"].startswith(name) for size in ("OPUS", "SONNET", "HAIKU"))


@pytest.mark.parametrize(
    ("string", "full"),
    [
        ("hermes -z {prompt}", True),
        ("env A=1 /x/hermes chat --yolo -q", True),
        ("hermes chat -q", False),
        ("a -z", False),
    ],
)
def test_which_commands_always_have_full_access(string, full):
    assert known.always_full(string.split()) == full


def test_qwen_gets_every_at_sign_escaped_only_if_it_would_change_one(command):
    assert command("qwen", READ, "Read @a.py").stdin == "Read @a.py"
    assert command("qwen", READ, "@@ a@b \\@").stdin.endswith("them.\n\n\\@\\@ a\\@b \\\\@")
