"""A panel's further turns, with real CLIs."""

from rig import put
from test_flows import FIX, PASS, answer, commit


def test_codex_corrects_a_place_in_its_conversation_and_claude_refutes_it_after_a_stop(rig):
    commit(rig, calc_py="def add(a, b):\n    return a + b\n")
    put(rig.project / "calc.py", "def add(a, b):\n    return a - b\n")
    misplaced = {**FIX, "blocking": [{**FIX["blocking"][0], "evidence": "calc.py:200"}]}
    rig.model.script(
        {"when": "the line does not exist", "history": "return a - b", "reply": answer(FIX)},
        {"when": "return a - b", "reply": answer(misplaced)},
    )
    second = rig.start_model("second")
    second.script(
        {"when": "A second opinion", "reply": "I cannot say."}, {"when": "return a - b", "reply": answer(PASS)}
    )
    rig.env["ANTHROPIC_BASE_URL"] = second.url
    found = rig.json("review", "--providers", "claude,codex", "--confirm")
    (finding,) = found["findings"]
    assert found["verdict"] == "NEEDS_FIXES" and "calc.py:200" not in str(finding), found
    rulings = [{"id": finding["id"], "ruling": "withdraw", "why": "it is meant to subtract"}]
    second.script({"when": "A second opinion", "reply": answer({**PASS, "rulings": rulings})})
    rig.json("continue", found["reviewers"][0]["task_id"])
    assert rig.json("synthesize", found["review_dir"])["verdict"] == "ALL_PASS"
    assert sorted(each["target_agent"] for each in rig.json("tasks")) == ["claude"] * 3 + ["codex"] * 2
