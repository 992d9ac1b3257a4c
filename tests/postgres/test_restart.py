"""The server goes away, and comes back."""

import os
import signal
from contextlib import closing
from pathlib import Path

import pytest

from server import Server
from support import above, alive, until

HOLDER = "note('pid', os.getpid()); hold(sys.argv[-1]); print('over')"


@pytest.fixture
def server():
    with closing(Server()) as server:
        yield server


@pytest.mark.parametrize("crash", [False, True])
def test_a_restart_shorter_than_the_lease_loses_nothing(laptop, builder, server, crash):
    for each in (laptop, builder):
        each.agent("a", HOLDER)
    laptop.configure(defaults={"max_parallel": 1})
    builder.serve("a", "--concurrency", "2", *builder.maps(laptop))
    tasks = [laptop.json("dispatch", "a", when) for when in ("meanwhile", "go", "go")]
    tasks += [laptop.dispatch(f"a:{when}", when) for when in ("meanwhile", "go")]
    until(lambda: len(builder.noted("pid")) == 2 and laptop.noted("pid"))
    following = laptop.start("logs", "-f", tasks[1]["id"])
    asked = "SELECT 1 FROM pg_stat_activity WHERE query LIKE '%FROM tails%' AND application_name = 'trinity'"
    until(lambda: laptop.sql(asked))
    ((output_file,),) = [laptop.row(tasks[0], "output_file")]

    server.stop(crash)
    laptop.release("meanwhile"), builder.release("meanwhile")
    until(lambda: all(Path(f"{path}.rc").exists() for path in (output_file, tasks[3]["output_file"])))
    server.start()
    until(lambda: [laptop.row(tasks[n]) for n in (0, 3)] == [("completed",)] * 2)
    laptop.release(), builder.release()
    assert [laptop.wait(task, 0)["result"] for task in tasks] == ["over"] * 5
    assert following.stdout.read() == "over\n" and len(builder.noted("pid")) == 3


def test_an_agent_that_exits_after_its_cancel_is_cancelled_though_the_server_is_away(laptop, server):
    laptop.agent("a", HOLDER)
    task = laptop.dispatch("a", "go")
    agent, rc = laptop.first("pid"), Path(task["output_file"] + ".rc")
    supervisor = above(agent)["supervisor"]
    os.kill(supervisor, signal.SIGSTOP)
    laptop.sql("UPDATE tasks SET cancel_requested_at = created_at")
    server.stop()
    laptop.release()
    until(lambda: not alive(agent))
    os.kill(supervisor, signal.SIGCONT)
    until(rc.exists)
    server.start()
    ended = laptop.wait(task, 1)
    assert (ended["status"], ended["result"], rc.read_text()) == ("cancelled", "over", "1\n")


def test_a_longer_outage_ends_the_agent_and_keeps_a_result_that_was_reached(laptop, server):
    laptop.env["TRINITY_LEASE_SECONDS"] = "1"
    laptop.agent("a", HOLDER)
    quick, slow = (laptop.dispatch(f"a:{when}", when) for when in ("meanwhile", "go"))
    until(lambda: len(laptop.noted("pid")) == 2)
    laptop.release("meanwhile"), server.stop()
    until(lambda: not any(map(alive, laptop.noted("pid"))))
    server.start()
    assert laptop.wait(quick, 0)["result"] == "over"
    lost = laptop.wait(slow, 1)
    assert lost["failure"] == "lost" and "lease" in lost["error"]
