"""Three hosts in network namespaces drain one queue, and then meet with every fault at once."""

import os
import subprocess
import sys
from contextlib import ExitStack, closing
from datetime import datetime

import pytest

from hosts import Host, Network
from server import Server
from support import ROOT, until

pytestmark = pytest.mark.skipif(sys.platform != "linux" or os.geteuid() != 0, reason="namespaces need Linux and root")

TASKS, THREADS, LEASE_SECONDS = 1000, 4, 10
QUICK = {"command": ["sh", "-c", "echo {task_id} >> ran"]}
# It ignores TERM, and writes down each moment at which it is alive.
STUBBORN = """
signal.signal(signal.SIGTERM, signal.SIG_IGN)
note(os.environ["TRINITY_TASK_ID"], time.time())
note("began", os.environ["TRINITY_TASK_ID"])
while not os.path.exists(os.path.join(NOTES, "go")):
    note(os.environ["TRINITY_TASK_ID"], time.time())
    time.sleep(0.1)
print("over")
"""
QUEUE = """
import os, sys
from trinity.app import App
from trinity.engine import launch
from trinity.model import Task, new_id
with App() as context:
    for _ in range(int(sys.argv[2])):
        launch.start(context, [launch.Run(Task(new_id(), "user", sys.argv[1], None, "x", os.getcwd()), None)])
"""


@pytest.fixture
def hosts(tmp_path, unpacked):
    """The first dispatches and watches. The other three work."""
    with ExitStack() as stack:
        network = stack.enter_context(closing(Network()))
        server = stack.enter_context(closing(Server(network.address, network.enter, fsync=True)))
        database, made = server.new_database(), []
        for number in range(1, 5):
            made.append(Host(tmp_path / str(number), unpacked, server, database, network, number))
            made[-1].env["TRINITY_LEASE_SECONDS"] = str(LEASE_SECONDS)
            stack.callback(made[-1].clean_up)
        yield made


def queue(host, agent, count):
    command = [*host.command()[:-1], "-c", QUEUE, agent, str(count)]
    subprocess.run(command, env={**host.env, "PYTHONPATH": str(ROOT)}, check=True)


def serve(desk, host, agent, entry, threads):
    options = [*host.agents_file(f"{agent}.json", **{agent: entry}), *host.maps(desk), "--concurrency", threads]
    host.start("worker", agent, *options, stderr=subprocess.DEVNULL)


def seconds(stamp):
    return datetime.fromisoformat(stamp).timestamp()


def test_a_thousand_tasks_each_run_once_and_faults_leave_every_state_true(hosts):
    desk, *workers = hosts
    queue(desk, "quick", TASKS)
    for host in workers:
        serve(desk, host, "quick", QUICK, THREADS)
    with closing(desk.server.connect(desk.database)) as watcher:
        until(
            lambda: (
                not watcher.execute_simple("SELECT pg_sleep(0.2) FROM tasks WHERE finished_at IS NULL LIMIT 1").rows
            ),
            300,
        )
    ran = [(line, host.name, "completed") for host in workers for line in (host.project / "ran").read_text().split()]
    assert len(ran) == TASKS and sorted(ran) == sorted(desk.sql("SELECT id, host, status FROM tasks"))
    ((first, last),) = desk.sql("SELECT min(started_at), max(finished_at) FROM tasks")
    print(f"\n{TASKS / (seconds(last) - seconds(first)):.0f} tasks a second")

    killed, cut, survivor = workers
    queue(desk, "slow", 9)
    for host in workers:
        serve(desk, host, "slow", STUBBORN, 2)
    until(lambda: all(len(host.noted("began")) == 2 for host in workers), 60)
    killed.kill(), cut.cut_off(), desk.server.stop(), desk.server.start()
    interrupted = {task_id: host for host in (killed, cut) for task_id in host.noted("began")}
    lost = desk.json("wait", *interrupted, "--timeout", "90", code=1)["tasks"]
    assert [(task["failure"], task["host"]) for task in lost] == [("lost", host.name) for host in interrupted.values()]

    # The survivor's runs have by now outlasted a lease, and the restart.
    assert {desk.status({"id": task_id})["status"] for task_id in survivor.noted("began")} == {"running"}
    survivor.release()
    others = [
        task_id for (task_id,) in desk.sql("SELECT id FROM tasks WHERE target_agent = 'slow' AND failure IS NULL")
    ]
    assert [task["result"] for task in desk.json("wait", *others, "--timeout", "90")["tasks"]] == ["over"] * 5
    assert sorted(survivor.noted("began")) == sorted(others)

    cut.reconnect()
    back = "SELECT 1 FROM workers WHERE host = ? AND agent = 'slow' AND lease_until > ?"
    until(lambda: desk.sql(back, cut.name, lost[-1]["finished_at"]), 90)
    until(lambda: len(list(cut.state.glob("runs/*/slow.out.rc"))) == 2, 90)
    assert [desk.status(task) for task in lost] == [{**task, "prompt": "x"} for task in lost]
    for task_id, host in interrupted.items():
        lease_until, finished_at = desk.row({"id": task_id}, "lease_until, finished_at")
        assert host.noted(task_id)[-1] < seconds(lease_until) < seconds(finished_at)
    live = next(check for check in desk.json("doctor")["checks"] if check["name"] == "workers")["detail"]
    assert {line.split()[-1] for line in live} == {f"{cut.name})", f"{survivor.name})"}
