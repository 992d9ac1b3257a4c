"""`land --fix-rounds`: a real author goes on with its conversation in another worktree."""

import subprocess
from pathlib import Path

import pytest
from rig import shell
from test_flows import PASS, answer, commit, tool


@pytest.mark.parametrize(("author", "reviewer"), [("codex", "claude"), ("claude", "codex")])
def test_an_author_mends_a_conflict_on_the_new_tip(rig, author, reviewer):
    def writes(value):
        return [tool(shell(author, f"echo 'x = {value}' > calc.py"))]

    commit(rig, calc_py="x = 1\n")
    subprocess.run("git config user.name a && git config user.email a@b", shell=True, cwd=rig.project, check=True)
    rig.model.script(
        {"when": "independent reviewers", "reply": answer(PASS)},
        {"when": "conflicts in calc.py", "tools": writes(5)},
        {"when": "implement two", "tools": writes(2), "reply": "My first answer."},
    )
    options = ("--agent", author, "--reviewers", reviewer, "--verify", "python3 calc.py", "--worktree")
    flow = rig.json("orchestrate", "implement two", *options)
    assert flow["acceptance_status"] == "accepted", flow["acceptance_reason"]
    commit(rig, calc_py="x = 3\n")
    done = rig.json("land", flow["primary_task"]["id"], "--fix-rounds", "1")
    assert not done["refused"] and (rig.project / "calc.py").read_text() == "x = 5\n", done
    assert rig.model.requests("My first answer.", "conflicts in calc.py", "was not accepted")
    assert Path(flow["worktree"], "calc.py").read_text() == "x = 2\n"
