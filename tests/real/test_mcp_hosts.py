"""Real agent CLIs as clients of the MCP server, registered with what `mcp config` prints."""

import json
import subprocess

import pytest
from rig import SETTINGS, call

HEADLESS = {
    "claude": ["claude", "-p", "--allowedTools", "mcp__trinity"],
    "codex": ["codex", "exec", "-"],
    "gemini": ["gemini", "--skip-trust", "--approval-mode", "yolo"],
    "qwen": ["qwen", "--approval-mode", "yolo"],
    "opencode": ["opencode", "run"],
}


def register(rig, cli):
    found = rig.json("mcp", "config", cli)
    if cli == "claude":
        subprocess.run(found["shortcut"], shell=True, env=rig.env, cwd=rig.project, check=True)
        return
    assert found["file"] == f"~/{SETTINGS[cli]}"
    if cli == "codex":
        with (rig.home / SETTINGS[cli]).open("a") as config:
            config.write(rig.trinity("mcp", "config", cli).stdout)
    else:
        rig.configure(cli, json.loads(found["text"]))


def dispatch(cli, agent, task):
    arguments = {"target_agent": agent, "task": task, "wait": True}
    if cli == "codex":
        return call("exec", f"text(await tools.mcp__trinity__trinity_dispatch({json.dumps(arguments)}))")
    prefix = {"gemini": "mcp_trinity_", "opencode": "trinity_"}.get(cli, "mcp__trinity__")
    return call(f"{prefix}trinity_dispatch", arguments)


@pytest.mark.parametrize("cli", HEADLESS)
def test_a_host_dispatches_a_task_and_its_model_gets_the_result(rig, cli):
    # The agent needs a key, which codex and gemini pass on only if the registration asks for it.
    rig.declare("keyed", cli="""sh -c 'printf "Sub%s with a key of length " marine; printenv OPENAI_API_KEY | wc -c'""")
    register(rig, cli)
    env = {**rig.env, "PWD": str(rig.project)}
    prompt = dispatch(cli, "keyed", "Dive.")
    done = subprocess.run(
        HEADLESS[cli], input=prompt, cwd=rig.project, env=env, capture_output=True, text=True, timeout=150
    )
    assert done.returncode == 0, done.stderr
    assert [(task["source_agent"], task["status"]) for task in rig.json("tasks")] == [("mcp", "completed")]
    assert rig.model.requests(f"Submarine with a key of length {len(rig.env['OPENAI_API_KEY']) + 1}")


def test_depth_holds_through_the_environment_that_codex_empties(rig):
    register(rig, "codex")
    prompt = dispatch("codex", "mock", "One too many.")
    for _ in range(2):
        prompt = dispatch("codex", "codex", prompt)
    assert rig.ask("codex", prompt)["status"] == "completed"
    assert [(task["target_agent"], task["depth"]) for task in rig.json("tasks")] == [("codex", n) for n in (2, 1, 0)]
    assert rig.model.requests("depth_exceeded")
