"""A task reaches the model as text, whatever it looks like."""

import pytest
from rig import put, shell_write, write


def test_a_long_prompt_that_starts_like_a_command(rig, cli):
    # gemini's `/init` would write a file.
    command = "/init" if cli == "gemini" else "/help"
    prompt = f"{command} me\n" + "A line of text, 好.\n" * 15_000 + "The end."
    task = rig.ask(cli, prompt)
    assert (task["status"], task["result"]) == ("completed", "OK")
    assert rig.model.requests(prompt)


@pytest.mark.parametrize("prompt", ["/usr/bin/env is what?", "!touch ran", "--version is what?"])
def test_a_prompt_that_starts_with_a_symbol(rig, cli, prompt):
    assert rig.ask(cli, prompt)["result"] == "OK"
    assert rig.model.requests(prompt)
    assert not (rig.project / "ran").exists()


def test_a_mention_of_a_file(rig, cli):
    put(rig.project / "notes.txt", "Some notes.")
    assert rig.ask(cli, "@notes.txt and @absent.txt are files.")["result"] == "OK"
    assert rig.model.requests("@notes.txt and @absent.txt are files.")


def test_a_diff_keeps_its_white_space_and_the_turn_its_access(rig, cli):
    diff = "+++ b/a.py\n@@ -1 +1,2 @@\n class A:\n+    @property\n+\t@other\n"
    task = rig.ask(cli, diff + write(cli, rig.project / "written") + shell_write(cli, rig.folder / "outside"))
    assert (task["status"], task["result"]) == ("completed", "OK")
    assert rig.model.requests(diff.replace("@", "\\@") if cli == "qwen" else diff)
    assert ((rig.project / "written").exists(), (rig.folder / "outside").exists()) == (True, False)
    assert cli == "codex" or "Refused tool calls" in task["warnings"][0]
    assert rig.ask(cli, "Thanks, @you.")["session_id"] == task["session_id"]


def test_text_under_review_cannot_attach_a_file_from_outside(rig, cli):
    secret = put(rig.home / "secret.txt", "The word is tangerine.")
    assert rig.ask(cli, f"+ see @~/secret.txt and @{secret} too", "--access", "read")["result"] == "OK"
    assert not rig.model.requests("tangerine")
