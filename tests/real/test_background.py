"""Work that goes on after the model's first answer."""

import pytest
from rig import call


def test_claude_finishes_a_background_command(rig):
    rig.configure("claude", {"permissions": {"allow": ["Bash"]}})
    rig.model.script({"when": "task-notification", "reply": "It has finished."})
    command = call("Bash", {"command": "sleep 6; touch done", "run_in_background": True})
    task = rig.ask("claude", command + "%%reply The answer.")
    assert task["result"] == "The answer.\n\nIt has finished."
    assert (task["status"], task["returncode"]) == ("completed", 0)
    assert (rig.project / "done").exists()
    assert task["usage"]["input_tokens"] == 100 * len(rig.model.requests())


@pytest.mark.parametrize(("cli", "tool"), [("claude", "Agent"), ("qwen", "agent")])
def test_a_background_subagent_finishes_and_is_counted(rig, cli, tool):
    order = {"description": "Wait", "subagent_type": "general-purpose", "run_in_background": True}
    # Escaped, so that only the subagent's request holds these directives.
    prompt = call(tool, {**order, "prompt": "<delay 6\n<reply Submarine."}).replace("<", r"\u0025\u0025")
    task = rig.ask(cli, prompt.replace("Submarine", r"Sub\u006darine") + "%%reply The answer.")
    assert (task["status"], task["result"], task["returncode"]) == ("completed", "The answer.\n\nOK", 0)
    assert rig.model.requests("task-notification", "Submarine")
    assert task["usage"]["input_tokens"] == 100 * len(rig.model.requests())
