"""Two machines on one bus: who takes what, and what each can see and do of the other's work."""

import json
import os
import signal

import pytest

from trinity.runner import processes

from repos import commit, reviewer
from support import SENTINEL, above, alive, until

HOST = os.uname().nodename
HOLDER = (
    "note('pid', os.getpid()); print('begun\\0', flush=True); print('grumble', file=sys.stderr); hold(); print('over')"
)
WHERE = "print(os.getcwd(), os.environ['TRINITY_ACCESS'])"
LEASE = {"TRINITY_LEASE_SECONDS": "1"}


def test_a_worker_takes_only_what_it_can_run(laptop, builder):
    for each in (laptop, builder):
        each.agent("a", WHERE)
        (each.project / "both").mkdir()
    for name in ("only-here", "link"):
        (laptop.project / name).mkdir()
    (builder.project / "link").symlink_to(laptop.notes)
    passed = [laptop.json("dispatch", "a", "x", "--cwd", cwd) for cwd in ("only-here", "link", laptop.notes)]
    passed.append(laptop.json("dispatch", "mock", "x"))
    taken = laptop.json("dispatch", "a", "x", "--cwd", "both", "--access", "full")
    assert builder.json("worker", "a", "--once") is None
    builder.run("worker", "a", "--once", *builder.maps(laptop))
    done = laptop.status(taken)
    assert (done["result"], done["host"]) == (f"{builder.project / 'both'} edit", HOST)
    assert "ran with edit access" in done["warnings"][0] and done["output_file"].startswith(f"{HOST}:{builder.state}")
    assert {laptop.row(task, "status, host") for task in passed} == {("queued", None)}
    assert laptop.json("retry", taken["id"], "--wait")["cwd"] == str(laptop.project / "both")
    for wrong, said in (("x", "FROM=TO"), (f"/x={laptop.project}", "allowed roots"), ("/x=absent", "not exist")):
        assert said in builder.refused("worker", "a", "--map", wrong)


def test_a_machines_own_task_keeps_its_folder_and_access(laptop, tmp_path):
    laptop.agent("a", WHERE)
    laptop.run("dispatch", "a", "x", "--access", "full", cwd=tmp_path)
    assert f"Passing over tasks in {tmp_path.resolve()}:" in laptop.run("worker", "a", "--once").stderr
    assert laptop.json("worker", "a", "--once", cwd=tmp_path)["result"] == f"{tmp_path.resolve()} full"


def test_a_run_can_be_followed_and_cancelled_from_another_machine(laptop, builder):
    builder.agent("a", HOLDER)
    builder.serve("a", *builder.maps(laptop))
    task = laptop.json("dispatch", "a", "x")
    assert "notice" not in task
    until(lambda: laptop.run("logs", task["id"]).stdout == f"begun\0\n{SENTINEL}grumble\n")
    shown = laptop.run("zc", "heartbeat", task["id"]).stdout
    assert "🔄 running" in shown and "begun" in shown
    laptop.sql("UPDATE tails SET saved_at = '2020-01-01T00:00:00.000000+00:00'")
    assert "possibly stalled" in laptop.run("zc", "heartbeat", task["id"]).stdout
    (line,) = laptop.json("watch")["tasks"]
    assert (line["status"], line["host"], line["activity"]) == ("running", HOST, "begun")
    assert laptop.json("wait", task["id"], "--timeout", "0", code=124) and laptop.json("tasks")[0]["host"] == HOST
    assert laptop.json("cancel", task["id"])["status"] == "cancelled" and not alive(builder.first("pid"))

    task = laptop.json("dispatch", "a", "-", stdin="x\0y")
    following = laptop.start("logs", task["id"], "-f")
    assert following.stdout.readline() == "begun\0\n"
    builder.release()
    assert following.stdout.read() == f"over\n{SENTINEL}grumble\n"
    assert [laptop.wait(task, 0)[name] for name in ("prompt", "result")] == ["x\0y", "begun\0\nover"]
    assert task["id"] in builder.json("inbox", "user")[0]["message"]


def test_only_the_end_of_long_output_is_on_the_bus(laptop, builder):
    builder.agent("a", "print('x' * 100_000 + 'end')")
    shown = laptop.run("logs", builder.finish("a", "x")["id"]).stdout
    assert shown.startswith(f"[... {100_004 - 32768} bytes are only in {HOST}:") and shown.endswith("xend\n")


def test_instances_slots_and_pruning_are_each_machines_own(laptop, builder):
    for each in (laptop, builder):
        each.agent("a", HOLDER)
        each.configure(defaults={"max_parallel": 1})
        each.env["TRINITY_LITE_ALLOWED_ROOTS"] = str(laptop.project)
    ours, theirs = laptop.dispatch("a", "x"), builder.dispatch("a", "y", cwd=laptop.project)
    assert laptop.first("pid") and builder.first("pid")
    waiting = laptop.dispatch("a:next", "z")
    assert builder.json("worker", "a", "--once") is None
    assert [task["id"] for task in laptop.json("zc", "status")["tasks"]] == [ours["id"], waiting["id"]]
    laptop.release(), builder.release()
    laptop.wait(waiting, 0), builder.wait(theirs, 0)
    assert laptop.json("prune", "--older-than", "0s")["tasks"] == 2
    assert builder.status(theirs)["status"] == "completed" and os.path.exists(theirs["output_file"])


def test_turns_of_a_mapped_instance_run_one_at_a_time(laptop, builder):
    for each in (laptop, builder):
        each.agent("a", HOLDER)
    first, second = (laptop.json("dispatch", "a", "x") for _ in range(2))
    laptop.sql("UPDATE tasks SET instance = 'a:i', conversation = 'resume'")
    builder.serve("a", "--concurrency", "2", *builder.maps(laptop))
    builder.first("pid")
    assert builder.json("worker", "a", "--once", *builder.maps(laptop)) is None
    builder.release()
    assert laptop.wait(second, 0)["started_at"] > laptop.wait(first, 0)["finished_at"]


def gate(member, *options, code=None):
    commit(member.project, {"app.py": "x = 1\n"})
    member.agent("judge", reviewer())
    member.agent("author", "open('new.txt', 'w').write('x'); note('pid', os.getpid()); hold(); print('done')")
    command = ["orchestrate", "add a file", "--agent", "author", "--reviewers", "judge", "--verify", "env", *options]
    return member.json(*command, code=code)["primary_task"]


def test_a_gate_stays_on_the_machine_that_began_it(laptop, builder, server):
    task = gate(laptop, "--no-run", "--worktree")
    builder.agent("author", "print('wrong machine')")
    builder.env["TRINITY_LITE_ALLOWED_ROOTS"] = str(laptop.home)
    assert builder.json("worker", "author", "--once") is None
    laptop.release(), laptop.serve("author"), laptop.serve("judge")
    assert builder.wait(task, 0)["acceptance_status"] == "accepted"
    ((environment,),) = laptop.sql("SELECT result FROM tasks WHERE target_agent = 'check'")
    assert "TRINITY_DB=" in environment and server.secret[3:] not in environment


def test_a_machine_that_dies_leaves_nothing_unfinished(machine, laptop):
    dying = machine("dying", **LEASE)
    laptop.env.update(LEASE)
    dying.configure(defaults={"max_parallel": 1})
    primary = gate(dying, "--start")
    agent = dying.first("pid")
    waiting = dying.dispatch("author", "x")
    until(lambda: dying.row(waiting, "heartbeat_at > created_at") == (True,))  # its supervisor has detached
    supervisors = [
        each.pid
        for each in processes.table().values()
        if each.variable("TRINITY_SUPERVISES") in (primary["id"], waiting["id"])
    ]
    for number in (signal.SIGSTOP, signal.SIGKILL):  # so that neither rescues the other
        for pid in supervisors:
            os.kill(pid, number)
    assert laptop.wait(waiting, 1)["failure"] == "lost"
    ended = laptop.wait(primary, 1)
    assert (ended["failure"], ended["acceptance_status"]) == ("lost", "blocked") and not alive(agent)
    assert laptop.sql("SELECT result FROM flows") == [("failed",)]


def test_the_guard_ends_the_agent_of_a_stopped_supervisor_before_the_task_is_lost(machine, laptop):
    builder = machine("builder", **LEASE)
    builder.agent("a", f"signal.signal(signal.SIGTERM, signal.SIG_IGN); {HOLDER}")
    worker = builder.serve("a", *builder.maps(laptop))
    task = laptop.json("dispatch", "a", "x")
    agent = builder.first("pid")
    worker.send_signal(signal.SIGSTOP)
    lost = laptop.wait(task, 1)
    assert lost["failure"] == "lost" and not alive(agent)
    until(lambda: laptop.sql("SELECT 1 FROM workers WHERE lease_until::timestamptz < clock_timestamp()"))
    assert "notice" in laptop.json("dispatch", "a", "y")
    builder.release(), worker.send_signal(signal.SIGCONT)
    assert task["id"] in next(line for line in worker.stderr if " after " in line)
    assert laptop.status(task) == lost


NESTED = """
if os.environ['TRINITY_DEPTH'] == '2':
    note('deepest', [subprocess.run([*TRINITY, 'zc', 'a', 'x'], capture_output=True, text=True).stderr, os.environ['TRINITY_ACCESS'], os.getpid()])
    hold()
else:
    subprocess.run([*TRINITY, 'zc', '--wait', '--access', 'full', 'a', 'x'])
"""


@pytest.mark.parametrize(("role", "on_the_bus"), [("team", 1), ("trusted", 3)])
def test_nested_calls_keep_their_limits_with_or_without_a_password(laptop, builder, server, role, on_the_bus):
    for each in (laptop, builder):
        each.database = laptop.database if each is builder else server.new_database(role)
        each.env["TRINITY_DB"] = server.url(each.database, role, secret=role == "team")
    builder.agent("a", NESTED)
    task = builder.dispatch("--access", "read", "a", "x")
    refusal, access, pid = builder.first("deepest")
    assert "depth limit" in refusal and access == "read" and len(laptop.json("tasks")) == on_the_bus
    assert laptop.json("cancel", task["id"])["status"] == "cancelled"
    until(lambda: not alive(pid))


@pytest.mark.parametrize("supervisor", ["alive", "killed"])
def test_a_cancel_returns_when_what_is_on_the_machines_own_bus_has_gone(laptop, builder, supervisor):
    builder.agent(
        "child",
        "signal.signal(signal.SIGTERM, lambda *_: time.sleep(1) or sys.exit()); note('child', os.getpid()); hold()",
    )
    builder.agent(
        "parent",
        """
        signal.signal(signal.SIGTERM, lambda *_: note('told'))
        note('parent', os.getpid())
        subprocess.run([*TRINITY, 'zc', 'child', 'x'], capture_output=True)
        hold('leave')
        """,
    )
    task = builder.dispatch("parent", "x")
    child, ours = builder.first("child"), above(builder.first("parent"))
    cancel = (laptop if supervisor == "alive" else builder).start("cancel", task["id"])
    builder.first("told")
    if supervisor == "killed":
        os.kill(ours["supervisor"], signal.SIGKILL)
    builder.release("leave")
    assert json.loads(cancel.communicate()[0])["status"] == "cancelled" and not alive(child)


@pytest.mark.parametrize("change", ["prompt = 'other'", "access = 'full'"])
def test_an_edited_row_is_run_as_another_machines(laptop, change):
    laptop.agent("a", WHERE)
    task = laptop.json("dispatch", "a", "x", *(["--access", "full"] if "prompt" in change else []))
    laptop.sql(f"UPDATE tasks SET {change}")
    assert laptop.json("worker", "a", "--once")["result"] == f"{task['cwd']} edit"


def test_an_edited_row_chooses_no_folder_or_file(laptop, tmp_path):
    laptop.agent("a", WHERE)
    kept = tmp_path / "runs" / "kept" / "notes.txt"
    kept.parent.mkdir(parents=True), kept.write_text("mine")
    done = laptop.json("dispatch", "a", "x")
    laptop.run("worker", "a", "--once")
    outside, renamed, running, old = (laptop.json("dispatch", "a", "x") for _ in range(4))
    for task, change in (
        (done, "status = 'queued', output_file = NULL"),
        (outside, f"cwd = '{tmp_path}'"),
        (renamed, "id = '../../elsewhere'"),
        (running, f"status = 'running', output_file = '{kept}'"),
        (old, f"id = 'kept', status = 'failed', output_file = '{kept}'"),
    ):
        laptop.sql(f"UPDATE tasks SET {change} WHERE id = ?", task["id"])
    laptop.sql("INSERT INTO workers SELECT 'w', 'a', 1, '', ?, machine FROM tasks LIMIT 1", str(kept))
    assert laptop.json("worker", "a", "--once") is None and laptop.run("logs", running["id"]).stdout == ""
    laptop.serve("a"), laptop.run("prune", "--older-than", "0s")
    assert list(kept.parent.iterdir()) == [kept] and kept.read_text() == "mine"


def test_an_edited_flow_runs_no_command(laptop):
    laptop.env.update(LEASE)
    task = gate(laptop, "--start")
    laptop.first("pid")
    laptop.sql("UPDATE flows SET state = replace(state, ?, ?)", json.dumps("env"), json.dumps("echo edited"))
    laptop.release()
    assert laptop.wait(task, 1)["acceptance_status"] == "blocked"
    assert laptop.sql("SELECT count(*) FROM tasks") == [(1,)]


def test_the_other_commands_work_on_a_shared_bus(laptop, builder):
    laptop.release()
    task = gate(laptop, "--worktree", code=0)
    assert builder.json("latest", "user")["id"] == task["id"]
    assert {each["agent"] for each in builder.json("usage")} == {"author", "judge"}
    builder.run("proof", task["id"])
    laptop.run("worktree", "apply", task["id"])
    assert (laptop.project / "new.txt").exists()
    laptop.run("review", "--providers", "judge")
    builder.run("send", "author", "hello")
    assert "hello" in [each["message"] for each in laptop.json("inbox", "author", "--mark-read")]
    assert laptop.json("inbox", "author") == []
    assert laptop.json("prune", "--older-than", "0s")["flows"] == 2
