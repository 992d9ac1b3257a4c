"""Real agents through the Agent Client Protocol."""

import os

import pytest
from rig import call, shell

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
        rig.configure(cli, {"permission": {"bash": "ask"}})
    rig.declare("agent", cli=COMMANDS[cli], protocol="acp")

    def run(command):
        return call("bash", {"command": command, "description": "Run it"}) if cli == "copilot" else shell(cli, command)

    first = rig.ask("agent", f"zebra\n{run('mkdir allowed')}{run('touch other')}%%reply ONE", "--allow", "mkdir")
    assert first["status"] == "completed", first
    assert (rig.project / "allowed").exists() and not (rig.project / "other").exists()
    assert first["refused"] == ["touch other"]
    second = rig.ask("agent", "quagga\n%%reply TWO")
    assert (second["result"], second["session_id"], second["warnings"]) == ("TWO", first["session_id"], [])
    assert rig.model.requests("zebra", "quagga")
    assert rig.ask("agent", "%%fail 401")["failure"] == "auth"
