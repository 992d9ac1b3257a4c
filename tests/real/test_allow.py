"""Allowed commands, and the chosen model and effort, in one run of each CLI."""

import json

from rig import OPENCODES, put, shell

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
