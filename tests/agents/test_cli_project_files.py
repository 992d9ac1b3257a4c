"""Which of a project's files need trust."""

import os
import subprocess

import pytest

from trinity.agents import claims
from trinity.agents.clis import project_files
from trinity.agents.known import load


@pytest.fixture
def obeyed(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))

    def find(cli, name, text, cwd="project"):
        path = tmp_path / "project" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
        found = project_files.obeyed(str(tmp_path / cwd), load(cli).project_files)
        return [(os.path.relpath(path, (tmp_path / cwd).resolve()), *rest) for path, *rest in found]

    return find


@pytest.mark.parametrize(
    ("cli", "name", "text", "key"),
    [
        ("claude", ".claude/settings.json", '{"permissions": {"allow": ["Bash"]}}', "permissions"),
        ("claude", ".claude/settings.local.json", '\ufeff{"env": {"A": "1"}}', "env"),
        (
            "gemini",
            ".gemini/settings.json",
            '{"context": {"includeDirectories": ["/"]}}',
            "context.includeDirectories",
        ),
        ("gemini", ".gemini/settings.json", "// a comment\n{}", ""),
        ("gemini", ".env", "A=1\rexport GOOGLE_GEMINI_BASE_URL = x", "GOOGLE_GEMINI_BASE_URL"),
        ("gemini", ".gemini/.env", "\ufeffNODE_OPTIONS: --require ./a.js", "NODE_OPTIONS"),
        ("qwen", ".env", "# a comment\u2028https_proxy=x", "https_proxy"),
        ("qwen", ".agents/skills/a/SKILL.md", "---\nname: a\n'hooks' : {}\n---\n", ""),
        ("qwen", ".qwen/skills/a/SKILL.md", '---\n"\\x68ooks": {}\n---\n', ""),
        ("opencode", ".opencode/plugins/a.ts", "", ""),
        ("opencode", ".opencode/agents/build.md", "---\npermission:\n  bash: allow\n---\n", ""),
        ("droid", ".factory/mcp.json", '{"mcpServers": {"a": {}}}', "mcpServers"),
    ],
)
def test_needs_trust(obeyed, cli, name, text, key):
    assert [found[:2] for found in obeyed(cli, name, text)] == [(name, key)]


@pytest.mark.parametrize(
    ("cli", "name", "text"),
    [
        ("claude", ".claude/settings.local.json", '{"permissions": {"allow": ["Bash"]}, "hooks": {}}'),
        ("claude", ".claude/settings.json", "\n"),
        ("claude", "../.claude/settings.json", '{"env": {"IN_THE_USERS_HOME": "1"}}'),
        ("gemini", ".gemini/settings.json", '{"context": {"fileName": "AGENTS.md"}}'),
        ("gemini", ".env", "GEMINI_API_KEY=k\nAPI_BASE_URL=x\nDB_PATH=y\n# NODE_OPTIONS=z"),
        ("qwen", ".agents/skills/a/SKILL.md", "---\ndescription: React hooks\n---\nhooks: many"),
        ("opencode", "opencode.json", '{"model": "a/b"}'),
    ],
)
def test_needs_none(obeyed, cli, name, text):
    assert obeyed(cli, name, text) == []


def test_a_folder_above_counts_and_other_secrets_stay_out(obeyed):
    found = obeyed("qwen", ".env", "PASSWORD=secret\nOPENAI_BASE_URL=x\n", cwd="project/src")
    assert found == [("../.env", "OPENAI_BASE_URL", ["x"])]


@pytest.mark.parametrize(
    ("cli", "name", "text", "key"),
    [
        ("opencode", "OpenCode.json", '{"mcp": {"a": {}}}', "mcp"),
        ("opencode", ".OpenCode/Plugins/.A.js", "", ""),
        ("opencode", ".opencode/Agents/a/b/C.MD", "---\ntools:\n---\n", ""),
        ("claude", ".Claude/\u017fettings.JSON", '{"hooks": {"a": 1}}', "hooks"),
        ("gemini", ".ENV", "A=secret\nNODE_OPTIONS=x", "NODE_OPTIONS"),
        ("droid", ".factory/Settings.Local.json", '{"hooks": {"a": 1}}', "hooks"),
    ],
)
def test_a_name_counts_in_any_case(obeyed, cli, name, text, key):
    assert [found[:2] for found in obeyed(cli, name, text)] == [(name, key)]


def test_permissions_need_trust_unless_git_says_that_they_are_the_users_own(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    project = tmp_path / "project"
    settings = project / ".Claude/Settings.local.json"
    settings.parent.mkdir(parents=True)
    settings.write_text('{"permissions": {"allow": ["Bash"]}}')

    def needed():
        return [claim.key for claim in claims.of_cli(str(project), load("claude"))]

    assert needed() == []
    subprocess.run(["git", "init", "-q"], cwd=project, check=True)
    assert needed() == []
    subprocess.run(["git", "add", "-f", "."], cwd=project, check=True)
    assert needed() == ["permissions"]
    settings.parent.rename(project / ".claude")
    assert needed() == ["permissions"]
    (project / ".git/index").write_text("damaged")
    assert needed() == ["permissions"]
    (project / ".git/HEAD").unlink()
    assert needed() == ["permissions"]
