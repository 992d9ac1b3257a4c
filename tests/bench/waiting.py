"""What it costs to wait: tasks that are queued for a slot, and a command that waits for them. Linux only."""

import time

from measure import cpu_seconds, megabytes, report

from trinity.runner import processes

from support import until

QUEUED, AWAITED, SLOTS = 120, 32, 8
SETTLE_SECONDS, SECONDS = 4, 8


def supervisors(user, status):
    ids = {row[0] for row in user.sql("SELECT id FROM tasks WHERE status = ?", status)}
    return [each.pid for each in processes.table().values() if each.variable("TRINITY_SUPERVISES") in ids]


def shares(*groups):
    """The percentage of a core that each group of processes uses."""
    time.sleep(SETTLE_SECONDS)
    before = [sum(map(cpu_seconds, pids)) for pids in groups]
    time.sleep(SECONDS)
    return [(sum(map(cpu_seconds, pids)) - used) / SECONDS * 100 for pids, used in zip(groups, before)]


def run(new_user):
    user = new_user()
    user.declare("a", "sh -c 'test -e ~/notes/go || exec sleep 300'")
    user.configure(defaults={"max_parallel": SLOTS})
    calls = [user.json("zc", f"a*{AWAITED}", "x")["tasks"] for _ in range((QUEUED + SLOTS) // AWAITED)]
    until(lambda: [len(supervisors(user, each)) for each in ("running", "queued")] == [SLOTS, QUEUED], 120)
    queued, running = supervisors(user, "queued"), supervisors(user, "running")
    waiter = user.start("zc", "wait", *(task["id"] for task in calls[0]))
    of_queued, of_running, of_waiter = shares(queued, running, [waiter.pid])
    detail = f"{of_queued:.2f}% without the supervisors of the {SLOTS} that run"
    report(f"{QUEUED} queued tasks: share of a core", of_queued + of_running, 3, "%", detail)
    report(f"{QUEUED} queued tasks: memory (PSS) of each", sum(map(megabytes, queued)) / QUEUED, 2, " MB")
    report(f"`zc wait` on {AWAITED} tasks: share of a core", of_waiter, 1, "%")
    user.release()
    for (task_id,) in user.sql("SELECT id FROM tasks WHERE status = 'running'"):
        user.run("cancel", task_id)
    user.run("wait", *(task["id"] for call in calls for task in call), code=None)
    assert user.sql("SELECT count(*) FROM tasks WHERE status = 'completed'") == [(QUEUED,)]
    user.clean_up()
