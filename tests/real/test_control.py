"""Steering every real CLI, and a gate under a budget and a quota."""

import time

from rig import put, shell, wait_until, write
from test_flows import PASS, answer, commit, tool
from test_turns import processes_in


def test_a_steer_before_and_after_the_first_response_keeps_the_context(rig, cli):
    rig.allow_bypass()
    put(rig.project / "slow.sh", "setsid sleep 600 &\ntouch started\nsleep 600\n")
    rig.model.script({"when": "first wish", "delay": 60})
    (task,) = rig.json("zc", "--access", "full", cli, "This is my first wish.")["tasks"]
    wait_until(lambda: rig.model.requests("first wish", "tools"))
    rig.model.script(
        {"when": "third wish", "reply": "The new answer."},
        {"when": "second wish", "tools": [tool(shell(cli, "sh slow.sh"))], "reply": "The old answer."},
    )
    assert rig.json("steer", cli, "This is my second wish.")["delivered"]
    wait_until((rig.project / "started").exists)
    assert rig.json("steer", cli, "This is my third wish.")["delivered"]
    assert not [each for each in processes_in(rig.project) if each.startswith("sleep")]
    (done,) = rig.json("wait", task["id"])["tasks"]
    assert (done["status"], done["result"], done["warnings"]) == ("completed", "The new answer.", [])
    assert done["changes"] == [{"path": "started", "change": "added"}]
    assert rig.model.requests("first wish", "second wish", "sh slow.sh", "third wish")


def gate(rig, *options):
    return rig.json("orchestrate", "add the file", "--agent", "claude", "--reviewers", "codex", *options)


def test_a_gate_stops_at_its_budget(rig):
    commit(rig, calc_py="")
    writes = [tool(write("claude", rig.project / f"{number}.txt")) for number in range(20)]
    rig.model.script({"when": "add the file", "tools": writes, "delay": 0.3})
    flow = gate(rig, "--verify", "true", "--budget", "0.25k")
    task = flow["primary_task"]
    assert (flow["acceptance_status"], task["failure"]) == ("blocked", "budget")
    assert "budget of 250 tokens is spent" in flow["acceptance_reason"]
    assert task["session_id"] and 1 <= len(task["changes"]) <= 4
    assert not rig.model.requests("independent reviewers")


def test_a_gate_waits_for_its_quota_and_is_accepted(rig):
    commit(rig, calc_py="")
    # Only a subscription has a quota that resets.
    rig.env["CLAUDE_CODE_OAUTH_TOKEN"] = rig.env.pop("ANTHROPIC_API_KEY")
    resets = int(time.time()) + 6
    limit = {"status": "rejected", "reset": str(resets), "representative-claim": "five_hour"}
    headers = {f"anthropic-ratelimit-unified-{name}": value for name, value in limit.items()}
    rig.model.script({"when": "add the file", "fail": 429, "headers": headers})
    task = gate(rig, "--verify", "test -f new.txt", "--on-quota", "wait", "--start")["primary_task"]
    wait_until(lambda: rig.json("status", task["id"])["resets_at"])
    rig.model.script(
        {"when": "independent reviewers", "reply": answer(PASS)},
        {"when": "add the file", "tools": [tool(write("claude", rig.project / "new.txt"))]},
    )
    (done,) = rig.json("wait", task["id"])["tasks"]
    assert done["outcome"] == "accepted", done
    assert "ran out of quota, and went on" in done["warnings"][0]
    assert (rig.project / "new.txt").stat().st_mtime > resets
