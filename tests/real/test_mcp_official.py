"""The MCP server against the protocol's own clients: the Python SDK, the conformance suite and the Inspector."""

import json
import os
import re
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest
from rig import put

HERE = Path(__file__).parent
CLIENTS = Path(os.environ["MCP_CLIENTS"])
SERVE = [sys.executable, os.environ["TRINITY_PYZ"], "mcp", "serve"]
BASIC = ["server-initialize", "ping", "tools-list", "resources-list"]
SCENARIOS = {
    "2025-06-18": BASIC,
    "2025-11-25": [*BASIC, "dns-rebinding-protection"],
    "2026-07-28": [
        *("tools-list", "resources-list", "sep-2164-resource-not-found", "http-header-validation"),
        *("dns-rebinding-protection", "server-sse-multiple-streams", "server-stateless", "caching"),
    ],
}


@contextmanager
def listening(rig, *options):
    command = [*SERVE, "--transport", "http", "--port", "0", *options]
    with subprocess.Popen(command, cwd=rig.project, env=rig.env, stderr=subprocess.PIPE, text=True) as server:
        try:
            yield re.search(r"http://\S+", server.stderr.readline())[0]
        finally:
            server.terminate()
        assert server.stderr.read() == ""
    assert server.returncode == 0


def run(rig, *command):
    done = subprocess.run(command, cwd=rig.project, env=rig.env, capture_output=True, text=True, timeout=150)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.mark.parametrize("transport", ["stdio", "http"])
@pytest.mark.parametrize(("mode", "revision"), [("legacy", "2025-11-25"), ("2026-07-28",) * 2, ("auto", "2026-07-28")])
def test_the_sdk_calls_every_tool_and_reads_every_resource(rig, transport, mode, revision):
    put(rig.home / ".claude/skills/greeter/SKILL.md", "---\ndescription: Greets people\n---\nSay hello.")
    mocks = ["--agents", put(rig.folder / "agents.json", {"agents": {"codex": {}, "claude_code": {}}})]
    rig.env["TRINITY_MCP_TOKEN"] = os.urandom(16).hex()
    client = [CLIENTS / "sdk/bin/python", HERE / "mcp_sdk_client.py", mode]
    if transport == "stdio":
        assert run(rig, *client, *SERVE, *mocks).strip() == revision
    else:
        with listening(rig, *mocks) as url:
            assert run(rig, *client, url).strip() == revision


@pytest.mark.parametrize(("revision", "scenario"), [(key, each) for key in SCENARIOS for each in SCENARIOS[key]])
def test_conformance(rig, revision, scenario):
    options = ["--spec-version", revision, "--scenario", scenario]
    options += ["--expected-failures", HERE / "mcp_expected_failures.yml"]
    with listening(rig, "--no-auth") as url:
        said = run(rig, CLIENTS / "node_modules/.bin/conformance", "server", "--url", url, *options)
    assert re.search(r"Passed: [1-9]", said), said


def test_the_inspector_polls_a_task_handle_to_its_result(rig):
    rig.declare("slow", cli="sh -c 'sleep 1; echo rested'")
    options = ["--protocol-era", "modern", "--method", "tools/call", "--tool-name", "trinity_dispatch"]
    # A wait as short as this would run out, so only the handle can bring the result.
    options += ["--tool-arg", "target_agent=slow", "task=x", "wait=true", "wait_timeout=0.01", "--format", "json"]
    with listening(rig, "--no-auth") as url:
        said = run(rig, CLIENTS / "node_modules/.bin/mcp-inspector", "--cli", url, *options)
    assert json.loads(said)["result"]["structuredContent"]["result"] == "rested"
