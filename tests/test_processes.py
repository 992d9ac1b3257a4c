"""Finding and ending processes."""

import os
import subprocess

import pytest

from trinity.runner import processes, tree

# As macOS prints it: the start time is padded, and the environment follows the command.
MACOS_PS = """\
    1     0     1 Ss   Mon Jun  1 08:00:00 2026     /sbin/launchd
  501     1   501 S+   Tue Jun 16 14:05:11 2026     node /opt/claude TRINITY_DEPTH=2 HOME=/ TRINITY_TASK_ID=abc
  502   501   501 Z+   Tue Jun 16 14:05:12 2026     <defunct>
"""


def test_macos_ps_is_read(fp, monkeypatch):
    monkeypatch.setattr("sys.platform", "darwin")
    # Fake processes are numbered from 1, and `ps` leaves its own pid out.
    monkeypatch.setattr("pytest_subprocess.process_dispatcher.ProcessDispatcher._pid", 9000)
    fp.register(["/bin/ps", "axeww", fp.any()], stdout=MACOS_PS)
    fp.register(["/bin/ps", "ww", "-p", "501", fp.any()], stdout=MACOS_PS.partition(" HOME=")[0])
    table = processes.table()
    assert sorted(table) == [1, 501]
    assert (table[501].parent, table[501].started) == (1, "Tue Jun 16 14:05:11 2026")
    assert (table[501].variable("TRINITY_TASK_ID"), table[1].variable("TRINITY_TASK_ID")) == ("abc", None)
    assert table[501].variable("TRINITY_DEPTH") is None  # that was its prompt


def test_a_ps_that_was_killed_is_not_believed(fp, monkeypatch):
    monkeypatch.setattr("sys.platform", "darwin")
    monkeypatch.setattr("pytest_subprocess.process_dispatcher.ProcessDispatcher._pid", 9000)
    fp.register(["/bin/ps", fp.any()], returncode=-9)
    fp.register(["/bin/ps", fp.any()], stdout=MACOS_PS.splitlines()[0])
    assert processes.find(1).group == 1
    fp.register(["/bin/ps", fp.any()], returncode=-11, occurrences=3)
    with pytest.raises(OSError, match="signal 11"):
        processes.find(1)


def test_a_stored_pid_is_signalled_only_if_its_start_time_matches(any_system, monkeypatch):
    monkeypatch.setenv("TRINITY_PROCESSES", any_system)
    with subprocess.Popen(["sleep", "300"]) as stranger:
        identity = processes.find(stranger.pid).identity
        tree.end("no-such-task", [identity._replace(started="an earlier process")])
        assert stranger.poll() is None
        tree.end("no-such-task", [identity])
        assert stranger.wait(timeout=30) == -15


def test_ancestors_start_with_the_parent(any_system, monkeypatch):
    monkeypatch.setenv("TRINITY_PROCESSES", any_system)
    assert processes.ancestors()[0].pid == os.getppid()
