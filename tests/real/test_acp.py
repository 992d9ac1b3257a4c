"""Real agents through the Agent Client Protocol."""

import os

import pytest
from rig import shell, write

COMMANDS = {"gemini": "gemini --acp", "opencode": "opencode acp", "copilot": "copilot --acp"}


def test_the_example_agent_asks_and_is_answered_from_the_access_level(rig):
    rig.declare("example", cli=f"node {os.environ['ACP_EXAMPLE_AGENT']}", protocol="acp")
    started = [rig.json("zc", "--access", level, f"example:{level}", "hello") for level in ("edit", "full")]
    outside, allowed = rig.json("wait", *(each["tasks"][0]["id"] for each in started))["tasks"]
    assert "skip" in outside["result"] and "Refused" in outside["warnings"][0]
    assert "successfully updated" in allowed["result"] and "Refused" not in str(allowed["warnings"])


@pytest.mark.parametrize("cli", COMMANDS)
def test_a_session_is_resumed_and_only_the_allowed_command_runs(rig, cli):
    if cli == "opencode":  # by default it asks for nothing
        rig.configure(cli, {"permission": {"bash": "ask", "edit": "ask"}})
    rig.declare("agent", cli=COMMANDS[cli], protocol="acp")

    edits = write(cli, rig.project / "written")
    prompt = f"zebra\n{shell(cli, 'mkdir allowed')}{edits}{shell(cli, 'touch other')}%%reply ONE"
    first = rig.ask("agent", prompt, "--allow", "mkdir")
    assert (first["status"], first["refused"]) == ("completed", ["touch other"]), first
    assert {each.name for each in rig.project.glob("[!.]*")} == {"allowed", "written"}
    # One start shows that it resumes, that the replayed answer is dropped, and how a refused key ends a turn.
    second = rig.ask("agent", "quagga\n%%fail 401")
    assert (second["failure"], second["session_id"], second["warnings"]) == ("auth", first["session_id"], [])
    assert rig.model.requests("zebra", "quagga") and first["result"] not in (second["result"] or "")
