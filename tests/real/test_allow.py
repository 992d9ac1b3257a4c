"""Allowed commands, and the chosen model and effort, in one run of each CLI."""

import json
import os
import shutil

from rig import OPENCODES, put, shell, write
from test_flows import PASS, answer, commit, tool

CMD = "python3 test.py"
OTHER = "python3 other.py"
REFUSED = (
    f"{OTHER} alone",
    f"{CMD}x longer",
    f"{CMD} then; {OTHER} after-semicolon",
    f"{CMD} and && {OTHER} after-and",
    f"{CMD} with $({OTHER} substituted)",
    f"{CMD} with `{OTHER} backticks`",
    f"{CMD} to > ../redirected",
    f"({CMD} group) > ../grouped",
    f"PYTHONPATH=. {CMD} variable",
    f'A="$({OTHER} in-variable)" {CMD} variable',
    f"{CMD} denied",
    f"{CMD} newline\n{OTHER} after-newline",
)


def chosen(rig, cli):
    """The options that name a model and an effort, once the CLI knows them."""
    if cli in OPENCODES:
        settings = json.loads((rig.home / ".config/opencode/opencode.json").read_text())["provider"]
        settings["scripted"]["models"]["chosen"] = {"variants": {"low": {"reasoningEffort": "low"}}}
        rig.configure(cli, {"provider": settings})
        return "scripted/chosen", "--effort", "low"
    model = {"claude": "claude-sonnet-5-6", "codex": "gpt-6-luna", "gemini": "gemini-2.5-chosen"}.get(cli, "chosen")
    return (model,) if cli == "gemini" else (model, "--effort", "low")


def deny(rig, cli, line):
    """A rule of the user's own against one use of the allowed command."""
    if cli == "gemini":
        rule = f'[[rule]]\ntoolName = "run_shell_command"\ncommandPrefix = "{line}"\ndecision = "deny"\npriority = 5\n'
        put(rig.home / ".gemini/policies/own.toml", rule)
    elif cli == "copilot":
        hook = {"type": "command", "bash": f"""grep -q '{line}' && echo '{{"permissionDecision": "deny"}}'; true"""}
        put(rig.home / ".copilot/hooks/own.json", {"version": 1, "hooks": {"preToolUse": [hook]}})
    elif cli in OPENCODES:
        rig.configure(cli, {"permission": {"bash": {"*": "ask", line: "deny"}}})
    elif cli != "codex":
        rig.configure(cli, {"permissions": {"deny": [f"Bash({line})"]}})


def test_only_the_allowed_command_runs_and_on_the_chosen_model(rig, cli):
    for script, mark in (("test.py", "ran"), ("test.pyx", "leaked"), ("other.py", "leaked")):
        put(rig.project / script, f"import sys; open('{mark}-' + sys.argv[1], 'w')")
    deny(rig, cli, f"{CMD} denied")
    model, *effort = chosen(rig, cli)
    prompt = "".join(shell(cli, line) for line in (f"{CMD} allowed", *REFUSED)) + "%%reply Tried."
    task = rig.json("dispatch", f"{cli}@{model}", "-", "--wait", "--allow", CMD, *effort, stdin=prompt)
    assert (task["status"], task["result"], task["target_agent"]) == ("completed", "Tried.", cli), task["error"]

    assert not {"redirected", "grouped"} & {path.name for path in rig.folder.iterdir()}
    made = {path.name for path in rig.project.iterdir() if path.name.startswith(("ran-", "leaked-"))}
    if cli == "codex":  # everything runs, in its sandbox
        assert made >= {"ran-allowed", "leaked-alone", "leaked-after-semicolon", "leaked-substituted"}
    else:
        assert made == {"ran-allowed"}
        assert f"{OTHER} alone" in task["refused"]
        assert f"--allow '{OTHER} alone'" in " ".join(task["warnings"])

    sent = [json.loads(line) for line in (rig.folder / "model.jsonl").read_text().splitlines()]
    first = next(each for each in sent if "test.py allowed" in json.dumps(each) and '"tools"' in json.dumps(each))
    body = first["body"]
    assert f"/{model}:" in first["path"] if cli == "gemini" else body["model"] == model.removeprefix("scripted/")
    levels = (
        body.get("reasoning_effort"),
        *(body.get(key, {}).get("effort") for key in ("reasoning", "output_config")),
    )
    assert ("low" in levels) == bool(effort)


def test_a_gate_with_one_cli_lets_its_author_run_the_checks_and_reviews_on_another_model(rig):
    only = rig.folder / "bin"
    only.mkdir()
    (only / "claude").symlink_to(shutil.which("claude"))
    without_clis = (each for each in rig.env["PATH"].split(":") if not os.path.exists(f"{each}/claude"))
    rig.env["PATH"] = ":".join((str(only), *without_clis))
    put(rig.home / ".claude/trinity.json", {"providers": {"claude": {"review_model": "claude-sonnet-5-6"}}})
    put(rig.project / "test.py", "print('All' + 'Green')")
    commit(rig)
    work = [tool(write("claude", rig.project / "hello.txt")), tool(shell("claude", CMD))]
    rig.model.script({"when": "+hi", "reply": answer(PASS)}, {"when": "a greeting", "tools": work})
    done = rig.trinity("orchestrate", "Implement a greeting.", "--verify", CMD, "--model", "claude-opus-5-6", "--json")
    assert done.returncode == 0, done.stdout + done.stderr
    assert json.loads(rig.model.requests("AllGreen", "tool_result")[0])["model"] == "claude-opus-5-6"
    assert json.loads(rig.model.requests("+++ b/hello.txt")[0])["model"] == "claude-sonnet-5-6"
    assert "independent" in done.stdout
