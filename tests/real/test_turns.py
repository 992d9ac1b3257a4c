"""Answers, conversations, failures and cancelling, with no Trinity config."""

import re
import uuid
from contextlib import suppress
from pathlib import Path

from rig import OPENCODES, put, shell, wait_until


def assert_tokens_are_of(task, cli, requests):
    # opencode leaves out the request for a new session's title.
    counted = 1 if cli in OPENCODES else len(requests)
    assert (task["usage"]["input_tokens"], task["usage"]["output_tokens"]) == (100 * counted, 10 * counted)


def test_a_second_turn_carries_the_first(rig, cli):
    first = rig.ask(cli, "Remember the word tangerine.\n%%reply Noted, 好.")
    assert (first["status"], first["result"], first["warnings"]) == ("completed", "Noted, 好.", [])
    assert first["session_id"]
    earlier = rig.model.requests()
    assert_tokens_are_of(first, cli, earlier)

    second = rig.ask(cli, "Which word was it?\n%%reply That one.")
    assert (second["status"], second["result"], second["warnings"]) == ("completed", "That one.", [])
    assert second["session_id"] == first["session_id"]
    assert rig.model.requests("tangerine", "Which word was it?")
    assert_tokens_are_of(second, cli, rig.model.requests()[len(earlier) :])


def test_a_stale_pointer_starts_afresh(rig, cli):
    stale = "ses_d348e0b92ffepZ26uPrxul2oMp" if cli in OPENCODES else str(uuid.uuid4())
    rig.trinity("session", "write", rig.project, cli, stale, "an old task")
    task = rig.ask(cli, "%%reply Fresh.")
    assert (task["status"], task["result"]) == ("completed", "Fresh.")
    assert [warning for warning in task["warnings"] if "is stale" in warning]
    assert rig.trinity("session", "read", rig.project, cli).stdout.strip() == task["session_id"] != stale


def test_a_refused_key_is_auth_without_the_retries(rig, cli):
    task = rig.ask(cli, "%%fail 401")
    assert (task["status"], task["failure"]) == ("failed", "auth")
    assert "timed out" not in task["error"]
    assert len(rig.model.requests()) <= 3


def processes_in(folder):
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            if (process / "cwd").readlink() == folder:
                found.append((process / "cmdline").read_text())
    return found


def test_cancel_during_a_command_leaves_no_process(rig, cli):
    rig.allow_bypass()
    put(rig.project / "slow.sh", "setsid sleep 600 &\ntouch started\nsleep 600\n")
    (task,) = rig.json("zc", "--access", "full", cli, shell(cli, "sh slow.sh"))["tasks"]
    wait_until((rig.project / "started").exists)
    assert processes_in(rig.project)
    rig.trinity("cancel", task["id"])
    assert rig.json("wait", task["id"])["tasks"][0]["status"] == "cancelled"
    wait_until(lambda: not processes_in(rig.project))


def test_the_marks_of_a_host_agent_are_known(rig, cli):
    """What a CLI's shell tool has of these must not reach an agent that it dispatches."""
    rig.allow_bypass()
    rig.ask(cli, shell(cli, "env -0 > host.env"), "--access", "full")
    entries = (entry.partition("=") for entry in (rig.project / "host.env").read_text().split("\0"))
    marks = {
        name: value
        for name, _, value in entries
        if name not in rig.env and re.search(r"^(CLAUDECODE|GEMINI_CLI|QWEN_CODE|OPENCODE)$|_(ID|PID|TOKEN)$", name)
        if not name.startswith("TRINITY")
    }
    assert marks
    rig.env |= marks
    rig.declare("env", cli="sh -c env")
    inherited = {line.partition("=")[0] for line in rig.ask("env", "Hello.")["result"].splitlines()}
    assert "PATH" in inherited
    assert not inherited & set(marks)
