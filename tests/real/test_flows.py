"""A panel and a gate of real CLIs."""

import json
import subprocess
from pathlib import Path

from rig import call, put, write

PASS = {"decision": "PASS", "weighted_score": 9, "blocking": [], "advisories": []}
FIX = {**PASS, "decision": "FIX", "blocking": [{"title": "add() subtracts", "evidence": "calc.py:2"}]}


def answer(block):
    return f"I have read it.\n```json\n{json.dumps(block)}\n```"


def commit(rig, **files):
    for name, text in files.items():
        put(rig.project / name.replace("_py", ".py"), text)
    subprocess.run(
        "git add -A && git -c user.name=a -c user.email=a@b commit -qm x", shell=True, cwd=rig.project, check=True
    )


def tool(directive):
    """One of the rig's `%%tool` lines, as a rule's entry."""
    _, name, arguments = directive.split(" ", 2)
    return [name, json.loads(arguments)]


def test_a_panel_reviews_a_real_diff_and_its_writer_changes_nothing(rig):
    commit(rig, calc_py="def add(a, b):\n    return a + b\n")
    put(rig.project / "calc.py", "def add(a, b):\n    return a - b\n")
    rig.model.script({"when": "return a - b", "reply": answer(FIX)})
    writer = rig.start_model("writer")
    writes = [tool(write("claude", path)) for path in ("calc.py", rig.project / "calc.py", rig.project / "new.txt")]
    writer.script({"when": "return a - b", "tools": writes, "reply": answer(PASS)})
    rig.env["ANTHROPIC_BASE_URL"] = writer.url
    found = rig.json("review", "--providers", "claude,codex,gemini")
    assert found["verdict"] == "NEEDS_FIXES", found
    (finding,) = found["findings"]
    assert sorted(finding["providers"]) == ["codex", "gemini"]
    assert any("Refused tool calls: Write" in note for note in found["notes"])
    assert "return a - b" in Path(found["review_dir"], "report.html").read_text()
    assert subprocess.check_output(["git", "status", "--porcelain"], cwd=rig.project) == b" M calc.py\n"
    assert (rig.project / "calc.py").read_text().endswith("a - b\n")


def test_codex_edits_claude_reviews_a_test_fails_and_the_fix_round_is_accepted(rig):
    def patch(body):
        text = f"*** Begin Patch\n{body}\n*** End Patch"
        return [tool(call("exec", f"text(await tools.apply_patch({json.dumps(text)}))"))]

    commit(rig, check_py="from calc import add\nassert add(2, 2) == 4, 'add is wrong'\n")
    calc = rig.project / "calc.py"
    rig.model.script(
        {"when": "independent reviewers", "reply": answer(PASS)},
        {
            "when": "add is wrong",
            "tools": patch(f"*** Update File: {calc}\n@@\n-add = lambda a, b: a - b\n+add = lambda a, b: a + b"),
        },
        {
            "when": "implement add",
            "tools": patch(f"*** Add File: {calc}\n+add = lambda a, b: a - b"),
            "reply": "First try.",
        },
    )
    flow = rig.json("orchestrate", "implement add", "--verify", "python3 -B check.py", "--fix-rounds", "2")
    assert flow["acceptance_status"] == "accepted", flow["acceptance_reason"]
    assert (flow["primary_task"]["target_agent"], flow["review_task"]["target_agent"]) == ("codex", "claude_code")
    assert [each["verification"]["status"] for each in flow["rounds"]] == ["failed", "passed"]
    assert rig.json("status", flow["rounds"][1]["task_id"])["session_id"] == flow["primary_task"]["session_id"]
    assert rig.model.requests("independent reviewers", "+add = lambda a, b: a + b")


def test_codex_discards_an_uncommitted_edit_and_undo_brings_it_back(rig):
    commit(rig, calc_py="def add(a, b):\n    return a + b\n")
    mine = "def add(a, b):\n    return a + b\n\n\ndef half(a):\n    return a / 2\n"
    put(rig.project / "calc.py", mine)
    command = json.dumps({"cmd": "git show HEAD:calc.py > calc.py"})
    discards = tool(call("exec", f"text(await tools.exec_command({command}))"))
    rig.model.script({"when": "tidy up", "tools": [discards], "reply": "Done."})
    (task,) = rig.json("zc", "--wait", "codex", "tidy up")["tasks"]
    assert "half" not in (rig.project / "calc.py").read_text()
    assert task["changes"] == [{"path": "calc.py", "change": "modified"}]
    assert f"discarded in calc.py. `trinity undo {task['id']}`" in " ".join(task["warnings"])
    rig.json("undo", "codex")
    assert (rig.project / "calc.py").read_text() == mine
