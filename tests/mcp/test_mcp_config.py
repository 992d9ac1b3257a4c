"""What `mcp config` prints is enough for a client that gives its servers next to no environment."""

import json
import subprocess

import pytest

from support import CLAUDE

PLAIN = {
    "HTTPS_PROXY": "http://proxy.example:3128",
    "no_proxy": "localhost,.example",
    "AWS_PROFILE": "work",
    "AWS_REGION": "eu-west-1",
    "CLAUDE_CODE_USE_BEDROCK": "1",
    "CLAUDE_CONFIG_DIR": "/srv/claude",
    "CODEX_HOME": "/srv/codex",
    "GOOGLE_CLOUD_PROJECT": "shop-1",
    "GOOGLE_APPLICATION_CREDENTIALS": "/srv/google.json",
}
SECRET = {
    **dict.fromkeys(["AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN", "AWS_BEARER_TOKEN_BEDROCK"], "hush"),
    "ANTHROPIC_CUSTOM_HEADERS": "X-Key: hush",
    "http_proxy": "http://me:hush@proxy.example",
    "OPENAI_BASE_URL": "https://gateway.example/hush0123456789abcdef/v1",
    "CLOUDSDK_CONFIG": '{"hush": 1}',
    "LOCAL_PASS": "hush",
}


@pytest.mark.parametrize("client", ["claude", "codex", "gemini", "qwen", "opencode"])
def test_settings_are_printed_and_secrets_only_named(user, client):
    user.declare("local", "true", env={"MODEL_KEY": "${LOCAL_PASS}"})
    done = user.run("mcp", "config", client, env={**PLAIN, **SECRET, "UNRELATED": "hush"})
    assert "hush" not in done.stdout + done.stderr and "UNRELATED" not in done.stdout + done.stderr
    assert all(json.dumps(value) in done.stdout for value in (*PLAIN.values(), str(user.bin)))
    assert all(name in (done.stdout if client in ("codex", "gemini") else done.stderr) for name in SECRET)


@pytest.mark.zipapp
def test_a_server_with_only_those_settings_runs_an_agent_with_them(user):
    user.script("claude", f"note('env', dict(os.environ))\n{CLAUDE}")
    server = json.loads(user.run("mcp", "config", "claude", env=PLAIN).stdout)["mcpServers"]["trinity"]
    bare = {"HOME": str(user.home), "SHIV_ROOT": user.env["SHIV_ROOT"], "PATH": str(user.notes)}
    call = {"name": "trinity_dispatch", "arguments": {"target_agent": "claude", "task": "x", "start": True}}
    request = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call})
    command = [server["command"], *server["args"]]
    subprocess.run(command, input=request, text=True, env={**bare, **server["env"]}, check=True, capture_output=True)
    assert PLAIN.items() <= user.first("env").items()
