"""Faults that users of agent dispatchers have reported, in how runs start and end."""

import json
import os
import signal
import sqlite3
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

from trinity.runner import processes

from support import SENTINEL, above, alive, until

# Starts a child that ignores TERM and one in a session of its own, then reports all three pids.
FAMILY = """
def child(code, **options):
    code = f"import signal, time; {code}; print(flush=True); time.sleep(300)"
    process = subprocess.Popen([sys.executable, "-S", "-c", code], stdout=subprocess.PIPE, **options)
    process.stdout.readline()
    return process.pid
stubborn = "signal.signal(signal.SIGTERM, signal.SIG_IGN)" if "stubborn" in sys.argv[-1] else "pass"
pids = [os.getpid(), child(stubborn), child("pass", start_new_session=True)]
print("partial work", flush=True)
note("pids", pids)
if "exit" not in sys.argv[-1]:
    time.sleep(300)
"""


@pytest.mark.parametrize("victims", [["supervisor"], ["guard"], ["supervisor", "guard"]], ids="+".join)
def test_killing_our_processes_ends_the_agent_and_is_reported_as_lost(user, any_system, victims):
    user.agent("family", FAMILY)
    task = user.dispatch("family", "sleep")
    pids = user.first("pids")
    ours = above(pids[0])
    for name in victims:
        os.kill(ours[name], signal.SIGSTOP)
    for name in victims:
        os.kill(ours[name], signal.SIGKILL)
    if len(victims) == 1:  # the other one sees to it, with nobody reading the bus
        until(lambda: not any(map(alive, pids)))
    elif any_system == "proc":  # the kernel ends the agent's own group, and the next read the rest
        until(lambda: not any(map(alive, pids[:2])))
    ended = user.wait(task, code=1)
    assert (ended["status"], ended["failure"], ended["result"]) == ("failed", "lost", "partial work")
    assert not any(map(alive, pids))
    assert Path(task["output_file"]).read_text() == "partial work\n" + SENTINEL
    assert user.view()["family"]["state"] == "failed"
    until(lambda: not any(map(alive, ours.values())))


@pytest.mark.zipapp
def test_a_wait_that_is_under_way_returns_when_the_supervisor_dies(user):
    user.agent("family", FAMILY)
    waiter = user.start("zc", "--json", "--wait", "family", "sleep")
    os.kill(above(user.first("pids")[0])["supervisor"], signal.SIGKILL)
    assert json.loads(waiter.communicate(timeout=60)[0])["tasks"][0]["failure"] == "lost"


@pytest.mark.zipapp
def test_a_result_survives_a_supervisor_that_dies_while_recording_it(user):
    user.agent("slow", "note('pid', os.getpid()); hold(); print('the answer'); print('aside', file=sys.stderr)")
    task = user.dispatch("slow", "x")
    supervisor = above(user.first("pid"))["supervisor"]
    blocker = sqlite3.connect(user.db)
    blocker.execute("BEGIN IMMEDIATE")
    user.release()
    until(Path(task["output_file"] + ".rc").exists)
    os.kill(supervisor, signal.SIGKILL)
    blocker.close()
    assert user.wait(task, code=0)["result"] == "the answer"
    assert Path(task["output_file"]).read_text() == f"the answer\n{SENTINEL}aside\n"


@pytest.mark.zipapp
def test_the_run_outlives_its_callers_process_group(user):
    user.agent("slow", "note('started'); hold(); print('finished')")
    caller = user.start("zc", "--wait", "slow", "x", start_new_session=True)
    user.first("started")
    os.killpg(caller.pid, signal.SIGKILL)
    caller.wait()
    user.release()
    assert "finished" in user.run("zc", "wait", "slow").stdout


@pytest.mark.zipapp
def test_the_supervisor_is_no_descendant_of_its_caller(user):
    user.agent("slow", "note('pid', os.getpid()); hold()")
    caller = user.start("zc", "--wait", "slow", "x")
    assert processes.find(above(user.first("pid"))["supervisor"]).parent != caller.pid


@pytest.mark.slow
@pytest.mark.parametrize(
    ("how", "outcome"),
    [("cancel", ("cancelled", None)), ("timeout", ("failed", "timeout")), ("exit", ("completed", None))],
)
def test_nothing_is_left_however_a_run_ends(user, any_system, how, outcome):
    user.agent("family", FAMILY)
    task = user.dispatch("--timeout", "4" if how == "timeout" else "100", "family", f"stubborn {how}")
    pids = user.first("pids")
    ended = user.json("cancel", task["id"]) if how == "cancel" else user.wait(task)
    assert (ended["status"], ended["failure"]) == outcome
    assert not any(map(alive, pids))


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can adopt orphans")
@pytest.mark.zipapp
def test_an_orphan_with_a_new_session_and_no_environment_is_ended(user):
    user.agent("hider", "note('pid', subprocess.Popen(['/bin/sleep', '300'], env={}, start_new_session=True).pid)")
    user.finish("hider", "x")
    assert not alive(user.first("pid"))


def test_an_agent_gets_term_first_and_may_tidy_up(user):
    user.agent("tidy", "signal.signal(signal.SIGTERM, lambda *_: sys.exit(print('tidied'))); note('up', 1); hold()")
    task = user.dispatch("tidy", "x")
    user.first("up")
    ended = user.json("cancel", task["id"])
    assert (ended["status"], ended["result"]) == ("cancelled", "tidied")


def test_the_agent_never_reads_our_stdin(user):
    user.agent("reader", "print(repr(sys.stdin.read()))")
    caller = user.start("zc", "--wait", "reader", "x", stdin=subprocess.PIPE)
    caller.stdin.write("meant for the host\n")
    caller.stdin.flush()
    assert caller.wait(timeout=60) == 0
    assert "\n''\n" in caller.stdout.read()


def test_a_child_that_holds_stdout_does_not_hold_the_task(user):
    user.agent("parent", "note('pid', subprocess.Popen(['sleep', '300']).pid); print('done')")
    assert user.finish("parent", "x")["result"] == "done"
    assert not alive(user.first("pid"))


def test_an_agent_that_stays_after_its_final_event_has_completed(user):
    user.script("claude", "note('pid', os.getpid()); emit(type='result', result='the answer'); time.sleep(300)")
    task = user.finish("claude", "x")
    assert (task["status"], task["result"]) == ("completed", "the answer")
    assert Path(task["output_file"] + ".rc").read_text() == "0\n"
    assert not alive(user.first("pid"))


@pytest.mark.slow
def test_silence_is_no_failure_and_a_deadline_needs_no_watcher(user):
    user.agent("quiet", "hold(); print('at last')")
    user.agent("hung", "note('pid', os.getpid()); time.sleep(300)")
    quiet, hung = user.dispatch("quiet", "x"), user.dispatch("--timeout", "4", "hung", "x")
    until(lambda: user.sql("SELECT failure FROM tasks WHERE id = ?", hung["id"]) == [("timeout",)])
    assert not alive(user.first("pid"))
    assert Path(hung["output_file"] + ".rc").read_text() == "124\n"
    user.release()
    assert user.wait(quiet, code=0)["result"] == "at last"


@pytest.mark.zipapp
def test_a_deadline_holds_while_the_supervisor_is_stopped(user):
    user.agent("hung", "note('pid', os.getpid()); time.sleep(300)")
    task = user.dispatch("--timeout", "3", "hung", "x")
    supervisor = above(user.first("pid"))["supervisor"]
    os.kill(supervisor, signal.SIGSTOP)
    until(lambda: not alive(user.first("pid")))
    os.kill(supervisor, signal.SIGCONT)
    assert user.wait(task)["failure"] == "timeout"


@pytest.mark.slow
@pytest.mark.zipapp
def test_a_home_that_cannot_be_written_names_the_way_out(user, tmp_path):
    # Permissions do not stop root, but nobody can create a folder below a device.
    env = {"HOME": "/dev/null/home", "SHIV_ROOT": ""}
    assert user.run("--version", env=env).stdout.startswith("trinity ")
    assert "usage" in user.run("--help", env=env).stdout
    assert "TRINITY_HOME" in user.refused("zc", "mock", "x", env=env)
    assert "TRINITY_HOME" in user.refused("tasks", env=env)
    task = user.finish("mock", "x", env={**env, "TRINITY_HOME": str(tmp_path / "state")})
    assert task["output_file"].startswith(str(tmp_path / "state"))


def test_codexs_sandbox_is_refused_with_the_way_out(user):
    message = user.refused("zc", "mock", "x", env={"CODEX_SANDBOX_NETWORK_DISABLED": "1"})
    assert "sandbox" in message and "MCP server" in message
    assert not user.db.exists()


def test_thirty_dispatches_at_once_on_a_new_database(user):
    user.agent("counter", "note('runs', sys.argv[-1])")
    callers = [user.start("zc", "--wait", f"counter:{n}", f"job {n}", fork=True) for n in range(30)]
    assert [(caller.communicate(timeout=120)[1], caller.returncode) for caller in callers] == [("", 0)] * 30
    assert sorted(user.noted("runs")) == sorted(f"job {n}" for n in range(30))
    assert user.sql("SELECT status, count(*) FROM tasks GROUP BY status") == [("completed", 30)]
    assert [entry["state"] for entry in user.view().values()] == ["done"] * 30


def peak_megabytes(pid):
    line = next(line for line in Path(f"/proc/{pid}/status").read_text().splitlines() if "VmHWM" in line)
    return int(line.split()[1]) / 1024


@pytest.mark.skipif(sys.platform != "linux", reason="reads peak memory from /proc")
@pytest.mark.parametrize("name", ["flood", "gemini"])
@pytest.mark.zipapp
def test_200_mb_of_output_keeps_memory_flat(user, name):
    flood = """
    note("pid", os.getpid())
    line = {"type": "message", "role": "assistant", "delta": True, "content": "x" * 100_000}
    print(json.dumps({**line, "content": "HEAD"}))
    for _ in range(1000):
        print(json.dumps(line))
    sys.stdout.write("{")
    for _ in range(100):  # one line, far too long to be an event
        sys.stdout.write("y" * 1_000_000)
    print("\\n" + json.dumps({**line, "content": "TAIL"}))
    emit(type="result", status="success")
    hold()
    """
    user.agent(name, flood) if name == "flood" else user.script(name, flood)
    waiter = user.start("zc", "--json", "--wait", name, "x")
    watched = [waiter.pid, *above(user.first("pid")).values()]
    user.release()
    peaks = []

    def supervisor_has_gone():
        for pid in watched:
            with suppress(OSError, StopIteration):
                peaks.append(peak_megabytes(pid))
        return not alive(watched[-1])

    until(supervisor_has_gone, 120)
    (task,) = json.loads(waiter.communicate(timeout=120)[0])["tasks"]
    assert task["status"] == "completed" and max(peaks) < 40
    assert len(task["result"].encode()) <= 1024 * 1024
    assert "HEAD" in task["result"][:100] and "TAIL" in task["result"][-100:] and task["output_file"] in task["result"]
    assert os.path.getsize(task["output_file"]) > 200_000_000
    os.unlink(task["output_file"])


def test_bytes_that_are_not_utf8_complete_the_task_and_stay_in_the_file(user):
    user.agent("binary", r"sys.stdout.buffer.write(b'caf\xe9 \x00 \xff ok')")
    task = user.finish("binary", "x")
    assert task["result"] == "caf\ufffd \x00 \ufffd ok"
    assert Path(task["output_file"]).read_bytes().startswith(b"caf\xe9 \x00 \xff ok")


def test_a_run_that_prints_past_the_limit_is_stopped(user):
    user.agent("flood", "os.ftruncate(1, 1025 * 1024 * 1024); hold()")
    task = user.finish("flood", "x", code=1)
    assert task["failure"] == "error" and "1024 MB" in task["error"]
    os.unlink(task["output_file"])


# Every resume is too long: at once, or after some work.
FULL_CONTEXT = """
prompt, resumed = sys.stdin.read(), "--resume" in sys.argv
session = sys.argv[-1] if resumed else "s-" + os.urandom(4).hex()
note("runs", resumed)
emit(type="system", subtype="init", session_id=session)
if resumed and "work" in prompt:
    emit(type="assistant", message={"content": [{"type": "tool_use", "name": "Bash", "input": {}}]})
if resumed or "huge" in prompt:
    emit(type="result", is_error=True, result="Prompt is too long")
    sys.exit(1)
emit(type="result", result="OK", session_id=session)
"""


def test_a_conversation_that_outgrew_the_context_is_left_but_no_work_is_run_twice(user):
    user.script("claude", FULL_CONTEXT)
    first = user.finish("claude", "hello")
    second = user.finish("claude", "go on")
    assert "outgrown" in second["warnings"][0]
    assert (second["result"], user.noted("runs")) == ("OK", [False, True, False])
    assert user.status(first)["session_id"] != user.status(second)["session_id"]
    # Too long for a new conversation too, so the old one is not given up.
    assert user.finish("claude", "huge", code=1)["warnings"] == []
    assert "next turn starts a new" in user.finish("claude", "work", code=1)["warnings"][0]
    assert user.finish("claude", "again")["result"] == "OK"
    assert user.noted("runs")[3:] == [True, False, True, False]


OPENCODE_2 = """
note("calls", sys.argv[1:])
if "--version" in sys.argv:
    print("opencode v2.2.5")
elif "api" in sys.argv:
    emit(_tag="SessionNotFoundError")
else:
    emit(type="text", sessionID="ses_1", part={"text": "OK"})
    emit(type="step_finish", part={"reason": "stop"})
"""


def test_opencode_2_gets_its_own_flags_and_no_session_that_it_has_lost(user):
    user.script("opencode", OPENCODE_2)
    assert user.finish("opencode", "hello")["result"] == "OK"
    assert "is stale" in user.finish("opencode", "go on")["warnings"][0]
    runs = [call for call in user.noted("calls") if call[0] == "run"]
    assert runs == [["run", "--format", "json", "--standalone"]] * 2


def test_hermes_runs_only_with_full_access(user):
    user.script("hermes", "note('ran'); print('OK')")
    for access in ("read", "edit"):
        assert "--access full" in user.run("zc", "--wait", "--access", access, "hermes", "x", code=None).stdout
    assert not user.noted("ran")
    assert user.finish("--access", "full", "hermes", "x")["result"] == "OK"


def test_gemini_starts_anew_when_a_resume_succeeds_without_a_word(user):
    """That is all that it prints when a conversation is too long to send."""
    user.script(
        "gemini",
        """
        emit(type="init", session_id="s-1")
        if "--resume" not in sys.argv:
            emit(type="message", role="assistant", content="OK")
        emit(type="result", status="success")
        """,
    )
    user.finish("gemini", "hello")
    second = user.finish("gemini", "go on")
    assert (second["result"], "started a new conversation" in second["warnings"][0]) == ("OK", True)
