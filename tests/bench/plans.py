"""Whether a plan's independent gated steps really run side by side."""

import json
import sqlite3
import subprocess
import time
from contextlib import closing

from measure import report

from repos import PASS, commit, fence, write

AUTHOR_SECONDS, REVIEWER_SECONDS = 8, 2
CHECK = "sleep 0.2"


def plan_seconds(user, count):
    """The time of the whole plan, and that of all its checks."""
    commit(user.project, {"app.py": "x = 1\n"})
    bodies = {
        "author": f'read -r name; sleep {AUTHOR_SECONDS}; echo "x = 1" > "$name.py"; echo Done.',
        "reviewer": f"sleep {REVIEWER_SECONDS}; echo '{fence(PASS)}'",
    }
    agents = {name: {"command": [str(user.script(name, body, "/bin/sh"))]} for name, body in bodies.items()}
    step = {"agent": "author", "task_type": "implementation", "gate": True, "needs": []}
    steps = [{**step, "id": f"s{n}", "prompt_template": f"s{n}\n"} for n in range(count)]
    documents = {"agents.json": {"agents": agents}, "plan.json": {"name": "bench", "steps": steps}}
    write(user.home, {name: json.dumps(document) for name, document in documents.items()})
    files = ("--agents", user.home / "agents.json", "--pipeline", user.home / "plan.json")
    command = user.command("orchestrate", "x", "--verify", CHECK, "--reviewers", "reviewer", *files)
    user.run("tasks")  # the zipapp unpacks itself on its first run
    began = time.perf_counter()
    done = subprocess.run(command, env=user.env, cwd=user.project, capture_output=True, text=True)
    whole = time.perf_counter() - began
    assert done.returncode == 0, done.stdout + done.stderr
    ran = "(julianday(finished_at) - julianday(started_at)) * 86400"
    with closing(sqlite3.connect(user.db)) as bus:
        ((checks, seconds),) = bus.execute(f"SELECT count(*), sum({ran}) FROM tasks WHERE target_agent = 'check'")
    assert checks == 2 * count - 1  # each step alone, and each but the first together with those before it
    return whole, seconds


def run(new_user):
    (one, _), (eight, checks) = plan_seconds(new_user(), 1), plan_seconds(new_user(), 8)
    sleep = AUTHOR_SECONDS + REVIEWER_SECONDS
    detail = f"{eight:.1f} s, of which checks {checks:.1f} s; one step {one:.1f} s, of which its agents sleep {sleep} s"
    report("Eight independent gated steps less their checks, against one", (eight - checks) / one, 1.5, detail=detail)
