"""A run that was blocked, cut off, out of context or logged out, or that asks, is reported as such."""

import pytest
from rig import OPENCODES, call

TOO_LONG = {
    "claude": "prompt is too long: 1200000 tokens > 1000000 maximum",
    "gemini": "The input token count (1200000) exceeds the maximum number of tokens allowed (1048576).",
}
OPENAI_TOO_LONG = "This model's maximum context length is 128000 tokens. Your messages resulted in 200000 tokens."


@pytest.mark.parametrize("cli", ["claude", "gemini", "qwen"])
def test_a_prompt_that_a_hook_blocks_fails(rig, cli):
    hook = {"type": "command", "command": "echo 'Not on Fridays.' >&2; exit 2"}
    rig.configure(cli, {"hooks": {"BeforeAgent" if cli == "gemini" else "UserPromptSubmit": [{"hooks": [hook]}]}})
    task = rig.ask(cli, "Hello.")
    assert (task["status"], task["result"]) == ("failed", None)
    assert ("hook" if cli == "qwen" else "Not on Fridays.") in task["error"]


@pytest.mark.parametrize("cli", ["claude", "codex", "qwen", *OPENCODES])
def test_an_answer_at_the_token_limit_is_finished_or_fails(rig, cli):
    rig.model.script({"reply": " and the rest."})
    task = rig.ask(cli, "%%stop length\n%%reply The first half")
    gives_up = cli in ("codex", "opencode")
    expected = ("failed", "The first half") if gives_up else ("completed", "The first half and the rest.")
    assert (task["status"], task["result"]) == expected


def test_a_conversation_that_no_longer_fits_is_left(rig, cli):
    first = rig.ask(cli, "Remember tangerine.")
    error = {"code": "context_length_exceeded", "message": TOO_LONG.get(cli, OPENAI_TOO_LONG)}
    # claude would drop the first turn and go on, but its every request names the session.
    rig.model.script({"history": first["session_id"] if cli == "claude" else "tangerine", "fail": 400, "error": error})
    second = rig.ask(cli, "Go on.")
    assert (second["status"], second["result"]) == ("completed", "OK")
    assert second["session_id"] != first["session_id"]
    assert "outgrown" in " ".join(second["warnings"])


@pytest.mark.parametrize("cli", ["claude", "codex", "gemini", "qwen"])
def test_no_key_is_auth(rig, cli):
    for name in ("ANTHROPIC_API_KEY", "OPENAI_API_KEY", "GEMINI_API_KEY"):
        del rig.env[name]
    assert rig.ask(cli, "Hello.")["failure"] == "auth"


@pytest.mark.parametrize(("cli", "tool"), [("claude", "AskUserQuestion"), ("opencode2", "question")])
def test_a_question_needs_input(rig, cli, tool):
    options = [{"label": name, "description": name} for name in ("Redis", "Memory")]
    question = {"questions": [{"question": "Which?", "header": "Cache", "options": options}]}
    task = rig.ask(cli, call(tool, question) + "%%reply I wait for your choice.")
    assert (task["status"], task["needs_input"], len(task["warnings"])) == ("completed", True, 1)
