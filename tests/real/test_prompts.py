"""A task reaches the model as text, whatever it looks like."""

import pytest
from rig import put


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
