"""Every real CLI: steered, with one command allowed, on a chosen model. And a gate under a budget and a quota.

A start of a CLI costs more than all that it then does, so each task here shows several things.
"""

import json
import os
import shutil
import time

from rig import OPENCODES, put, shell, wait_until, write
from test_flows import PASS, answer, commit, tool
from test_turns import processes_in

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


def steered_twice(rig, cli, options, last_words):
    """The finished task, which was steered before the model's first response, and then during a command."""
    put(rig.project / "slow.sh", "setsid sleep 600 &\ntouch started\nsleep 600\n")
    rig.model.script({"when": "first wish", "delay": 60})
    (task,) = rig.json("zc", "--allow", "sh slow.sh", *options, cli, "This is my first wish.")["tasks"]
    wait_until(lambda: rig.model.requests("first wish", "tools"))
    rig.model.script({"when": "second wish", "tools": [tool(shell(cli, "sh slow.sh"))], "reply": "The old answer."})
    assert rig.json("steer", cli, "This is my second wish.")["delivered"]
    wait_until((rig.project / "started").exists)
    assert rig.json("steer", cli, "-", stdin=f"This is my third wish.\n{last_words}")["delivered"]
    assert not [each for each in processes_in(rig.project) if each.startswith("sleep")]
    return rig.json("wait", task["id"])["tasks"][0]


def assert_only_the_allowed_command_ran(rig, cli, task):
    assert not {"redirected", "grouped"} & {path.name for path in rig.folder.iterdir()}
    made = {path.name for path in rig.project.iterdir() if path.name.startswith(("ran-", "leaked-"))}
    assert {each["path"] for each in task["changes"]} == {"started", *made}
    assert all(each.startswith("Refused tool calls") for each in task["warnings"]), task["warnings"]
    if cli == "codex":  # everything runs, in its sandbox
        assert made >= {"ran-allowed", "leaked-alone", "leaked-after-semicolon", "leaked-substituted"}
    else:
        assert made == {"ran-allowed"}
        assert f"{OTHER} alone" in task["refused"]
        assert f"--allow '{OTHER} alone'" in " ".join(task["warnings"])


def assert_the_server_got(rig, cli, model, has_effort):
    sent = [json.loads(line) for line in (rig.folder / "model.jsonl").read_text().splitlines()]
    for words in ("first wish", "third wish"):
        first = next(each for each in sent if words in json.dumps(each) and '"tools"' in json.dumps(each))
        body = first["body"]
        assert f"/{model}:" in first["path"] if cli == "gemini" else body["model"] == model.removeprefix("scripted/")
        levels = (body.get(key, {}).get("effort") for key in ("reasoning", "output_config"))
        assert ("low" in (body.get("reasoning_effort"), *levels)) == has_effort


def test_steers_keep_the_context_the_chosen_model_and_just_the_allowed_commands(rig, cli):
    for script, mark in (("test.py", "ran"), ("test.pyx", "leaked"), ("other.py", "leaked")):
        put(rig.project / script, f"import sys; open('{mark}-' + sys.argv[1], 'w')")
    deny(rig, cli, f"{CMD} denied")
    model, *effort = chosen(rig, cli)
    tries = "".join(shell(cli, line) for line in (f"{CMD} allowed", *REFUSED))
    task = steered_twice(rig, cli, ("--allow", CMD, "--model", model, *effort), f"{tries}%%reply The new answer.")
    assert (task["status"], task["result"]) == ("completed", "The new answer."), task["error"]
    assert rig.model.requests("first wish", "second wish", "sh slow.sh", "third wish")
    assert_only_the_allowed_command_ran(rig, cli, task)
    assert_the_server_got(rig, cli, model, bool(effort))


def test_a_gate_stops_at_its_budget(rig):
    commit(rig, calc_py="")
    writes = [tool(write("claude", rig.project / f"{number}.txt")) for number in range(20)]
    rig.model.script({"when": "add the file", "tools": writes, "delay": 0.3})
    options = ("--agent", "claude", "--reviewers", "codex", "--verify", "true", "--budget", "0.25k")
    flow = rig.json("orchestrate", "add the file", *options)
    task = flow["primary_task"]
    assert (flow["acceptance_status"], task["failure"]) == ("blocked", "budget")
    assert "budget of 250 tokens is spent" in flow["acceptance_reason"]
    assert task["session_id"] and 1 <= len(task["changes"]) <= 4
    assert not rig.model.requests("independent reviewers")


def leave_only_claude(rig):
    only = rig.folder / "bin"
    only.mkdir()
    (only / "claude").symlink_to(shutil.which("claude"))
    without_clis = (each for each in rig.env["PATH"].split(":") if not os.path.exists(f"{each}/claude"))
    rig.env["PATH"] = ":".join((str(only), *without_clis))


def test_a_gate_with_one_cli_waits_for_its_quota_may_run_the_checks_and_is_reviewed_on_another_model(rig):
    leave_only_claude(rig)
    put(rig.home / ".claude/trinity.json", {"providers": {"claude": {"review_model": "claude-sonnet-5-6"}}})
    put(rig.project / "test.py", "print('All' + 'Green')")
    commit(rig)
    # Only a subscription has a quota that resets.
    rig.env["CLAUDE_CODE_OAUTH_TOKEN"] = rig.env.pop("ANTHROPIC_API_KEY")
    resets = int(time.time()) + 6
    limit = {"status": "rejected", "reset": str(resets), "representative-claim": "five_hour"}
    headers = {f"anthropic-ratelimit-unified-{name}": value for name, value in limit.items()}
    rig.model.script({"when": "a greeting", "fail": 429, "headers": headers})
    options = ("--verify", CMD, "--model", "claude-opus-5-6", "--on-quota", "wait", "--start")
    task = rig.json("orchestrate", "Implement a greeting.", *options)["primary_task"]
    wait_until(lambda: rig.model.requests("a greeting", "tools"))
    work = [tool(write("claude", rig.project / "hello.txt")), tool(shell("claude", CMD))]
    rig.model.script({"when": "+hi", "reply": answer(PASS)}, {"when": "a greeting", "tools": work})
    (done,) = rig.json("wait", task["id"])["tasks"]
    assert done["outcome"] == "accepted" and "not independent" in done["acceptance_reason"], done
    assert "ran out of quota, and went on" in done["warnings"][0]
    assert (rig.project / "hello.txt").stat().st_mtime > resets
    assert json.loads(rig.model.requests("AllGreen", "tool_result")[0])["model"] == "claude-opus-5-6"
    assert json.loads(rig.model.requests("+++ b/hello.txt")[0])["model"] == "claude-sonnet-5-6"
