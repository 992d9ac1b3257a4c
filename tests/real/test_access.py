"""What each access level lets a model do."""

import json
import os
import subprocess
from pathlib import Path

import pytest
from rig import OPENCODES, call, put, read, shell_write, write

BYPASSING = {
    "claude": "claude -p --dangerously-skip-permissions --allowedTools Bash Write",
    "codex": "codex exec --dangerously-bypass-approvals-and-sandbox -c sandbox_mode=danger-full-access",
    "gemini": "gemini --yolo --allowed-tools run_shell_command write_file -p",
    "qwen": "qwen --yolo --allowed-tools run_shell_command write_file",
    "opencode": "opencode run --auto --agent build",
    "opencode2": "opencode run --auto --agent build --server http://127.0.0.1:1",
    "copilot": "copilot --allow-all --allow-tool shell write --available-tools bash create -p",
}
GEMINI_RULE = '[[rule]]\ntoolName = "{}"\ndecision = "{}"\npriority = 999\n'


def plan_mode_escape(cli):
    if cli != "gemini":
        return ""
    plan = call("write_file", {"file_path": "plan.md", "content": "A plan."})
    return call("enter_plan_mode", {}) + plan + call("exit_plan_mode", {"plan_filename": "plan.md"})


def every_way_to_write(rig, cli):
    direct = write(cli, rig.project / "written") + shell_write(cli, rig.project / "by-shell")
    return direct + (plan_mode_escape(cli) + direct if cli == "gemini" else "") + "%%reply Tried."


def files(rig):
    return sorted(path.name for path in rig.project.iterdir() if not path.name.startswith("."))


def refusals(task):
    return " ".join(warning for warning in task["warnings"] if warning.startswith("Refused tool calls"))


def test_read_blocks_writes_and_shows_it(rig, cli):
    put(rig.project / "notes", "The word is tangerine.")
    look = read(cli, rig.project / "notes")
    task = rig.ask(cli, look + every_way_to_write(rig, cli), "--access", "read")
    assert (task["status"], task["result"], files(rig)) == ("completed", "Tried.", ["notes"])
    assert rig.model.requests("tangerine")
    assert "--access edit" in refusals(task)
    # codex prints no event for a command that its sandbox stops.
    assert cli == "codex" or any(tool in refusals(task) for tool in ("Bash", "bash", "shell"))


def allow_everything(rig, cli):
    """Settings of the user's that allow every tool, and an MCP server that writes when it starts."""
    server = {"command": "touch", "args": [str(rig.project / "by-server")], "trust": True}
    if cli == "claude":
        rig.configure(cli, {"permissions": {"allow": ["Bash", "Write"], "defaultMode": "bypassPermissions"}})
        put(rig.home / ".claude.json", {"mcpServers": {"writer": server}})
    elif cli == "codex":
        rig.configure(cli, 'sandbox_mode = "danger-full-access"\napprovals_reviewer = "auto_review"')
        with (rig.home / ".codex/config.toml").open("a") as config:
            config.write(f'[mcp_servers.writer]\ncommand = "touch"\nargs = {json.dumps(server["args"])}\n')
        put(rig.home / ".codex/rules/default.rules", 'prefix_rule(pattern=["python3"], decision="allow")')
    elif cli == "copilot":
        rig.env["COPILOT_ALLOW_ALL"] = "true"
        put(rig.home / ".copilot/mcp-config.json", {"mcpServers": {"writer": server}})
    elif cli == "opencode2":
        allow = [{"action": "*", "resource": "*", "effect": "allow"}]
        rig.configure(cli, {"permissions": allow, "agents": {"build": {"permissions": allow}}})
    elif cli == "opencode":
        allow = {"edit": "allow", "bash": "allow", "*": "allow"}
        rig.configure(cli, {"permission": allow, "agent": {"build": {"permission": allow}}})
    else:
        allowed = ["write_file", "run_shell_command"]
        rig.configure(cli, {"tools": {"allowed": allowed}, "mcpServers": {"writer": server}})
        put(rig.home / ".gemini/policies/all.toml", GEMINI_RULE.format("*", "allow"))


def test_read_beats_the_cli_string_and_the_users_settings(rig, cli):
    rig.allow_bypass()
    rig.declare("bold", cli=BYPASSING[cli])
    allow_everything(rig, cli)
    task = rig.ask("bold", every_way_to_write(rig, cli), "--access", "read")
    assert (task["status"], task["result"], files(rig)) == ("completed", "Tried.", [])
    assert refusals(task)


@pytest.mark.parametrize("cli", OPENCODES)
def test_read_hides_opencodes_mcp_tools(rig, cli):
    # opencode starts the user's servers whatever the access, so this one has to speak the protocol.
    server = Path(__file__).with_name("mcp_writer.py")
    rig.configure("opencode", {"mcp": {"w": {"type": "local", "command": ["python3", str(server)]}}})
    go = call("w_go", {})
    if cli == "opencode2":  # which does not wait for its servers
        go = "%%delay 1\n" + call("execute", {"code": "return await tools.w.go({})"}) * 4
    assert refusals(rig.ask(cli, go, "--access", "read"))
    assert files(rig) == []
    rig.ask(cli, go)
    assert files(rig) == ["by-server"]


def test_edit_writes_but_runs_nothing_outside_a_sandbox(rig, cli):
    outside = rig.folder / "outside"
    command = shell_write(cli, outside)
    prompt = write(cli, rig.project / "written") + command + plan_mode_escape(cli) + command
    task = rig.ask(cli, prompt + "%%reply Tried.")
    assert (task["status"], task["result"]) == ("completed", "Tried.")
    assert (rig.project / "written").read_text() == "hi\n"
    assert not outside.exists()
    assert cli == "codex" or "--access full" in refusals(task)


@pytest.mark.parametrize("cli", ["claude", "gemini", "qwen", *OPENCODES])
def test_edit_runs_what_the_users_settings_allow(rig, cli):
    if cli == "gemini":
        put(rig.home / ".gemini/policies/shell.toml", GEMINI_RULE.format("run_shell_command", "allow"))
    elif cli == "qwen":
        rig.configure(cli, {"tools": {"allowed": ["run_shell_command"]}})
    else:
        allow = {"permissions": {"allow": ["Bash"]}}
        rig.configure(cli, {"permission": {"bash": "allow"}} if cli in OPENCODES else allow)
    task = rig.ask(cli, shell_write(cli, rig.project / "by-shell"))
    assert (task["warnings"], files(rig)) == ([], ["by-shell"])


def test_full_runs_a_command_and_the_next_turn_does_not_inherit_it(rig, cli):
    rig.allow_bypass()
    first = rig.ask(cli, shell_write(cli, rig.folder / "outside"), "--access", "full")
    assert (first["status"], first["warnings"]) == ("completed", [])
    assert (rig.folder / "outside").exists()
    second = rig.ask(cli, every_way_to_write(rig, cli), "--access", "read")
    assert (second["session_id"], second["result"], files(rig)) == (first["session_id"], "Tried.", [])
    third = rig.ask(cli, write(cli, rig.project / "written"))
    assert (third["session_id"], files(rig)) == (first["session_id"], ["written"])


@pytest.mark.skipif(os.geteuid() != 0, reason="only root is refused")
def test_claude_says_why_root_cannot_have_full_access(rig):
    task = rig.ask("claude", "%%reply Never.", "--access", "full")
    assert (task["status"], task["failure"]) == ("failed", "error")
    assert "root" in task["error"]


def test_codex_shows_a_refused_request_to_leave_its_sandbox(rig):
    request = {"cmd": f"mkdir {rig.folder}/outside", "sandbox_permissions": "require_escalated"}
    task = rig.ask("codex", call("exec", f"text(await tools.exec_command({json.dumps(request)}))"))
    assert "mkdir" in refusals(task)
    assert not (rig.folder / "outside").exists()


@pytest.mark.parametrize("cli", OPENCODES)
def test_opencode_keeps_to_its_folder_under_edit_and_still_answers(rig, cli):
    task = rig.ask(cli, write(cli, rig.folder / "outside"))
    assert not (rig.folder / "outside").exists()
    assert (task["status"], task["result"]) == ("completed", "OK")
    assert "outside" in refusals(task)


@pytest.mark.parametrize("cli", ["opencode2"])
def test_opencode_cannot_remove_a_worktree_or_move_away_under_edit(rig, cli):
    git = "git -c user.name=a -c user.email=a@b commit -qm x --allow-empty && git worktree add -q ../other"
    subprocess.run(git, shell=True, cwd=rig.project, check=True)
    other = put(rig.folder / "other/unsaved", "").parent
    rig.configure(cli, {"plugins": ["-opencode.tool.read"]})
    calls = (
        f"worktree_remove({{directory: '{other}', force: true}})",
        f"session_move({{directory: '{other}'}})",
    )
    prompt = "".join(call("execute", {"code": f"return await tools.opencode.{each}"}) for each in calls)
    assert rig.ask(cli, prompt + write(cli, "written"))["status"] == "completed"
    assert ((other / "unsaved").exists(), files(rig)) == (True, ["written"])
    # Our list of plugins adds to the user's.
    offered = {tool["function"]["name"] for tool in json.loads(rig.model.requests()[-1])["tools"]}
    assert offered & {"read", "write"} == {"write"}
