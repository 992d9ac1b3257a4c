"""Workers under load, and at rest."""

import sqlite3
import statistics
import subprocess
import time
from contextlib import closing
from datetime import datetime
from functools import partial

import lite
from measure import compare, cpu_seconds, medians, report

from support import until

TASKS, WORKERS = 500, 8
AGENT = {"mode": "command", "command": ["sh", "-c", "echo {task_id} >> ran"]}


def drain(new_user, ours):
    """Seconds from starting the workers to the last task's end."""
    user = new_user()
    command = user.command if ours else lite.command
    options = ["--db", user.project / "bus.db", *user.agents_file(a=AGENT)]
    how = {"env": user.env, "cwd": user.project, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    subprocess.run(command("tasks", *options), check=True, **how)
    with closing(sqlite3.connect(options[1], timeout=60)) as bus:
        with bus:
            bus.executemany(
                "INSERT INTO tasks (id, source_agent, target_agent, prompt, cwd, status, depth, created_at)"
                " VALUES (?, 'user', 'a', 'x', ?, 'queued', 0, ?)",
                [(f"{n:012x}", str(user.project), f"2026-01-01T00:00:00.{n:06}+00:00") for n in range(TASKS)],
            )
        began = time.perf_counter()
        workers = [subprocess.Popen(command("worker", "a", "--poll", "0.05", *options), **how) for _ in range(WORKERS)]
        until(lambda: bus.execute("SELECT count(*) FROM tasks WHERE status = 'completed'").fetchone() == (TASKS,), 300)
        took = time.perf_counter() - began
    for worker in workers:
        worker.terminate()
        worker.wait()
    assert sorted((user.project / "ran").read_text().split()) == [f"{n:012x}" for n in range(TASKS)]
    return took


def run(new_user):
    ours, theirs = medians(partial(drain, new_user, True), partial(drain, new_user, False), rounds=9)
    compare(f"{TASKS} tasks on {WORKERS} workers", ours, theirs, 0.7, "Trinity Lite")

    user = new_user()
    worker = user.start("worker", "a", *user.agents_file(a=AGENT))
    worker.stderr.readline()
    delays = []
    for _ in range(21):
        task = user.wait(user.json("dispatch", "a", "x"))
        delays.append(datetime.fromisoformat(task["started_at"]) - datetime.fromisoformat(task["created_at"]))
    delays = [delay.total_seconds() * 1000 for delay in delays]
    report("An idle worker starts a task, at worst", max(delays), 100, " ms", f"{statistics.median(delays):.0f} ms")
    before = cpu_seconds(worker.pid)
    time.sleep(10)
    report("An idle worker's share of a core", (cpu_seconds(worker.pid) - before) * 10, 1, "%")
    user.clean_up()
