"""What Trinity's processes use while every agent sleeps."""

import os
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from chaos import herd
from chaos.jobs import Job
from chaos.world import PANEL

from support import until

SLOTS = 10


class Use(NamedTuple):
    what: str
    cpu: float  # its share of a core, with the children that it has waited for
    written: int  # bytes


def _counters(pid):
    process = Path(f"/proc/{pid}")
    own = sum(int(each.read_text().split()[0]) for each in process.glob("task/*/schedstat")) / 1e9
    children = sum(map(int, (process / "stat").read_text().rpartition(")")[2].split()[13:15]))
    written = int((process / "io").read_text().partition("wchar:")[2].split()[0])
    return time.monotonic(), own + children / os.sysconf("SC_CLK_TCK"), written


def measure(names, seconds):
    """Each process's least use in three spells, so that neither its start nor a heartbeat counts."""
    readings = {pid: [] for pid in names}
    for spell in range(4):
        time.sleep(seconds * bool(spell))
        for pid, found in readings.items():
            with suppress(OSError):
                found.append(_counters(pid))
    uses = []
    for pid, found in readings.items():
        if spells := [[new - old for old, new in zip(*pair)] for pair in zip(found, found[1:])]:
            uses.append(Use(names[pid], min(cpu / wall for wall, cpu, _ in spells), min(each[2] for each in spells)))
    return uses


def watch(world, first_number, seconds):
    """Beside the idle workers and server, leave a caller waiting at each stage of each flow, and tasks for a slot."""
    gate = ["--agent", "author-a", "--reviewers", PANEL]
    calls = [
        ("author-a", 1, "orchestrate", *gate),
        ("check", 1, "orchestrate", *gate, "--worktree"),
        ("reviewer-b", 1, "orchestrate", *gate),
        ("reviewer-b", 1, "review", "--providers", PANEL),
        ("author-a", 2, "orchestrate", "--pipeline", world.plan, "--reviewers", PANEL),
        ("plain", 1, "zc"),
    ]
    jobs, callers = [], []
    for number, (slow, count, command, *options) in enumerate(calls, first_number):
        jobs.append(job := Job(world, None, 0, number))
        job.planned(nap=0, stray=0, quirk="none", checks_from=1, slow=slow)
        folder = world.repository(job.name)
        args = [command, f"implement {job.name}", *options]
        if command == "zc":  # more than there are slots
            args = ["zc", "--wait", *(word for n in range(SLOTS) for word in (f"plain:{n}", f"{job.name} {n}"))]
        callers.append(world.start(args, job.changed(folder) if command == "review" else folder))
        until(lambda: sum((each.job, each.part) == (job.name, slow) for each in world.ledger()) >= count, 120)  # noqa: B023
    roles = {pid: herd.role(world, pid, command) for pid, command in herd.members(world).items()}
    roles.update({process.pid: f"caller of {call[2]}, while {call[0]} works" for process, call in zip(callers, calls)})
    uses = measure({pid: role for pid, role in roles.items() if role}, seconds)
    world.cancelled.update(job.name for job in jobs)
    query = "SELECT id, flow_id FROM tasks WHERE status IN ('queued', 'running') ORDER BY status LIMIT 1"
    while unfinished := world.sql(query):
        world.cancelled.update(filter(None, unfinished[0]))
        world.user.run("cancel", unfinished[0][0], code=None)
    for process in callers:
        process.communicate()
    return uses
