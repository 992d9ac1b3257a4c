"""Resume pointers."""

import json
import subprocess
import sys

import pytest

from support import ROOT, write_json


def test_write_read_and_clear_keep_the_rest_of_the_config(user):
    write_json(
        user.project_config,
        {"presets": {"p": {"providers": ["中"]}}, "sessions": {"old": {"session_id": None}}},
    )
    user.project_config.chmod(0o640)

    def read(key):
        return user.run("session", "read", user.project, key).stdout

    for key in ("glm", "glm:auth"):
        assert user.run("session", "write", user.project, key, f"id-{key}", "--summary").stdout == ""
    assert [read(key) for key in ("glm", "old", "other")] == ["id-glm\n", "NEW\n", "NEW\n"]
    user.run("session", "clear", user.project, "glm")
    assert [read("glm"), read("glm:auth")] == ["NEW\n", "id-glm:auth\n"]
    user.run("session", "clear", user.project, "all")
    assert json.loads(user.project_config.read_text()) == {
        "presets": {"p": {"providers": ["中"]}},
        "sessions": {},
    }
    assert user.project_config.stat().st_mode & 0o777 == 0o640


def test_reading_and_clearing_create_nothing(user):
    assert user.run("session", "read", user.project, "glm").stdout == "NEW\n"
    user.run("session", "clear", user.project, "all")
    assert not list(user.project.iterdir())


def test_the_version_is_that_of_the_interface(user):
    assert user.run("session", "--version").stdout == "3.3.0\n"


@pytest.mark.parametrize("content", ['{"providers": ', "[]", '{"sessions": 3}'])
@pytest.mark.parametrize("args", [["read", "k"], ["write", "k", "id", "s"], ["clear", "k"]], ids=lambda args: args[0])
def test_a_broken_config_is_an_error_and_stays_as_it_is(user, content, args):
    user.project_config.parent.mkdir()
    user.project_config.write_text(content)
    assert user.run("session", args[0], user.project, *args[1:], code=1).stderr.startswith("trinity-scripts: ")
    assert user.project_config.read_text() == content


def test_an_empty_file_can_be_written_but_not_read(user):
    user.project_config.parent.mkdir()
    user.project_config.touch()
    user.run("session", "read", user.project, "k", code=1)
    user.run("session", "write", user.project, "k", "id", "s")
    assert user.run("session", "read", user.project, "k").stdout == "id\n"


@pytest.mark.parametrize("args", [[], ["read", "."], ["frobnicate"]])
def test_bad_usage_exits_1(user, args):
    assert user.run("session", *args, code=1).stderr.count("\n") == 1


def test_writers_at_once_lose_nothing(user):
    writers = [user.start("session", "write", user.project, f"k{n}", "id", "s") for n in range(16)]
    assert [writer.wait(timeout=60) for writer in writers] == [0] * 16
    assert len(json.loads(user.project_config.read_text())["sessions"]) == 16


@pytest.mark.parametrize(
    "crash",
    [
        "os.fsync = lambda *_: os.kill(os.getpid(), 9)",
        "os.replace = lambda *_: os.kill(os.getpid(), 9)",
        "signal.signal(signal.SIGXFSZ, signal.SIG_DFL); resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))",
    ],
)
def test_a_crash_during_a_write_never_damages_the_config(user, crash):
    before = write_json(user.project_config, {"presets": {"long": "x" * 5000}}).read_text()
    code = f"import os, resource, signal; from trinity.cli.main import main; {crash}; main()"
    command = [sys.executable, "-B", "-c", code, "session", "write", user.project, "k", "id", "s"]
    assert subprocess.run(command, cwd=ROOT, env=user.env).returncode < 0
    assert user.project_config.read_text() == before
    user.run("session", "write", user.project, "k", "id", "s")
    assert [path.name for path in user.project_config.parent.iterdir()] == ["trinity.json"]


def test_a_symlinked_config_stays_a_symlink(user):
    real = write_json(user.home / "dotfiles" / "trinity.json", {})
    user.project_config.parent.mkdir()
    user.project_config.symlink_to(real)
    user.run("session", "write", user.project, "k", "id", "s")
    assert user.project_config.is_symlink() and "k" in json.loads(real.read_text())["sessions"]


@pytest.mark.parametrize(
    ("blocks", "activity"),
    [
        (None, "no assistant activity"),
        ([{"type": "thinking"}, {"type": "text", "text": "x" * 200}], "text: " + "x" * 150),
        ([{"type": "tool_use", "name": "Read", "input": {"path": "a"}}], 'tool: Read | input: {"path": "a"}'),
    ],
)
def test_heartbeat_reads_a_transcript(user, blocks, activity):
    event = {"type": "assistant", "message": {"content": blocks}}
    (user.project / "log").write_text(f'not json\n{json.dumps(event)}\n{{"type": "user"}}\n')
    assert user.run("session", "heartbeat", "log").stdout == f"3 lines\n{activity}\n"
    assert user.run("session", "heartbeat", "absent").stdout == "FILE_NOT_FOUND\n"


def test_a_symlink_to_some_other_file_is_not_written_through(user):
    victim = write_json(user.home / "settings.json", {})
    user.project_config.parent.mkdir()
    user.project_config.symlink_to(victim)
    assert "symlink" in user.run("session", "write", user.project, "k", "id", "s", code=1).stderr
    assert victim.read_text() == "{}"
