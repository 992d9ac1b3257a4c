"""The `cli` strings that the trinity skill wrote into its users' config."""

import json

import pytest
from rig import call, put, write

BIN = "~/.claude/skills/trinity/bin"
GATEWAY = """#!/bin/sh
export CLAUDE_CONFIG_DIR="$HOME/.claude-{name}" ANTHROPIC_BASE_URL="$MODEL_URL"
export ANTHROPIC_AUTH_TOKEN="${key}" ANTHROPIC_API_KEY="${key}" ANTHROPIC_MODEL={model}
exec claude --dangerously-skip-permissions "$@"
"""
WRAPPERS = {
    "deepseek": GATEWAY.format(name="deepseek", key="DEEPSEEK_API_KEY", model="deepseek-v4-flash"),
    "openrouter": GATEWAY.format(name="openrouter", key="OPENROUTER_API_KEY", model="qwen/qwen3.6-plus:free"),
    "claude-code": """#!/bin/sh
export CLAUDE_CONFIG_DIR="$HOME/.claude-trinity-claude-code" TRINITY_DISABLE_DISPATCH=1
exec claude --permission-mode bypassPermissions --disable-slash-commands --model sonnet --effort high "$@"
""",
}


@pytest.mark.parametrize(
    ("name", "string", "model"),
    [
        ("codex", "codex exec --skip-git-repo-check -m gpt-5.6-sol", "gpt-5.6-sol"),
        ("gemini", "gemini -p", ""),
        ("gemini", "gemini --model gemini-3.1-pro-preview -p", ""),
        ("deepseek", f"{BIN}/deepseek -p", "deepseek-v4-flash"),
        ("openrouter", f"{BIN}/openrouter -p", "qwen3.6-plus"),
        ("claude-code", f"{BIN}/claude-code -p", "claude-sonnet"),
    ],
)
def test_answers_resumes_and_keeps_to_read(rig, name, string, model):
    rig.allow_bypass()
    rig.env |= dict.fromkeys(("DEEPSEEK_API_KEY", "OPENROUTER_API_KEY"), "dummy-key")
    if name in WRAPPERS:
        put(rig.home / BIN[2:] / name, WRAPPERS[name]).chmod(0o755)
    rig.declare(name, cli=string, installed=True)
    first = rig.ask(name, "Remember tangerine.\n%%reply Noted.")
    assert (first["result"], first["warnings"]) == ("Noted.", [])
    attempt = write("claude" if name in WRAPPERS else name, rig.project / "written")
    second = rig.ask(name, attempt + "%%reply Tried.", "--access", "read")
    assert (second["result"], second["session_id"]) == ("Tried.", first["session_id"])
    assert rig.model.requests("tangerine", "%%reply Tried.", model)
    assert not (rig.project / "written").exists()


def test_the_stock_gateway_needs_no_wrapper(rig):
    gateway = rig.start_model("gateway")
    rig.env["DEEPSEEK_API_KEY"] = "dummy-key"
    put(
        rig.home / ".claude/trinity.json",
        {"providers": {"deepseek": {"env": {"ANTHROPIC_BASE_URL": gateway.url}}}},
    )
    order = {"description": "Look", "subagent_type": "general-purpose", "prompt": "Look.", "model": "opus"}
    task = rig.ask("deepseek", call("Agent", order) + "%%reply Hello.")
    assert task["result"].startswith("Hello.")
    assert task["usage"]["cost_usd"] is None
    assert len(gateway.requests()) >= 3
    assert {json.loads(body)["model"] for body in gateway.requests()} == {"deepseek-flash"}
    assert not rig.model.requests()
