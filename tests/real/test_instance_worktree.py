"""An instance's edits and its conversation stay in its worktree."""

from pathlib import Path

import pytest
from rig import write


@pytest.mark.parametrize("cli", ["claude", "codex"])
def test_a_later_turn_resumes_in_the_worktree(rig, cli):
    first = rig.ask(cli, "Remember tangerine.\n%%reply Noted.", "--worktree")
    second = rig.ask(cli, write(cli, Path(first["cwd"]) / "written") + "%%reply Done.")
    assert (second["cwd"], second["session_id"], second["warnings"]) == (first["cwd"], first["session_id"], [])
    assert rig.model.requests("tangerine", "%%reply Done.") and not (rig.project / "written").exists()
    assert rig.json("diff", cli)["changes"] == [{"path": "written", "change": "added"}]
