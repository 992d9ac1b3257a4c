"""Finding and ending processes."""

import os
import subprocess

import pytest

from trinity.admin.doctor import checkup
from trinity.app import App
from trinity.config import paths
from trinity.engine import tasks
from trinity.model import Failure, Terms
from trinity.runner import processes, tree
from trinity.zc import dispatching

from support import alive, until

pytestmark = pytest.mark.zipapp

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


# Stand-ins for macOS's `ps`: in a sandbox, and as it treats programs in /bin.
LIMITED = {
    "refused": None,
    "fails": "exit 1",
    "no rows": "exit 0",
    "no environments": 'selection=$(echo "$1" | sed s/e//); shift; exec /bin/ps "$selection" "$@"',
}


@pytest.mark.slow
@pytest.mark.parametrize("how", LIMITED)
def test_with_a_limited_ps_work_runs_and_a_deadline_ends_the_group(user, monkeypatch, how):
    ps = user.script("ps", LIMITED[how] or "", interpreter="/bin/sh")
    ps.chmod(0o755 if LIMITED[how] else 0o644)
    own_process = paths.own_process

    def with_that_ps(*args, **options):
        """Trinity's own processes get it too, and pass it on."""
        *start, code, root = own_process(*args, **options)
        patch = f"from trinity.runner import processes; processes.PS = {str(ps)!r}; "
        guard = own_process("trinity.runner.guard_process")
        guard[-2] = guard[-2].replace("from trinity", patch + "from trinity")
        patch += f"from trinity.config import paths; paths.own_process = lambda _: {guard!r}; "
        return [*start, code.replace("from trinity", patch + "from trinity"), root]

    user.agent("slow", "note('pids', [os.getpid(), subprocess.Popen(['sleep', '300']).pid]); time.sleep(300)")
    with monkeypatch.context() as patched, App() as context:
        patched.setenv("TRINITY_PROCESSES", "ps")
        patched.setattr(processes, "PS", str(ps))
        patched.setattr(paths, "own_process", with_that_ps)
        started = dispatching.dispatch(
            context, [("mock", "x"), ("slow", "x")], dispatching.ZcOptions(terms=Terms(timeout=3))
        ).tasks
        ended = tasks.wait(context, [task.id for task in started], 60)
        report = checkup.run(context, checkup.DoctorOptions())
    assert [task.run.failure for task in ended] == [None, Failure.TIMEOUT] and ended[0].run.result
    assert not any(map(alive, user.first("pids")))
    assert report.healthy and ("processes" in [check.name for check in report.checks]) == (how != "no environments")


def test_the_group_of_a_known_process_ends_with_it(user):
    command = ["sh", "-c", "(sleep 300 & echo $!); exec sleep 300"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, start_new_session=True) as leader:
        orphan = int(leader.stdout.readline())
        until(lambda: processes.find(processes.find(orphan).parent or 1).group != leader.pid)
        tree.end("no-such-task", [processes.identify(leader.pid)])
        assert not alive(orphan)
