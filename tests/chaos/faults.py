"""What goes wrong during a campaign."""

import os
import signal
import sqlite3
import threading
import time
from contextlib import closing, suppress

from chaos import herd

DISK_MEGABYTES = 256


def strike(world, chance):
    """Kill or stop a process of a role drawn at random. A stopped one is later continued, or killed."""
    found = {}
    for pid, command in sorted(herd.members(world).items()):
        found.setdefault(herd.role(pid, command), []).append(pid)
    # Workers and servers are few and always there, so they are drawn less often.
    roles = [role for role in ("caller", "supervisor", "guard") * 2 + ("worker", "server") if role in found]
    if not roles:
        return None
    role = chance.choice(roles)
    pid = chance.choice(found[role])
    if chance.random() < 0.6:
        return _kill(world, role, pid)
    if not herd.send(world, pid, signal.SIGSTOP):
        return None
    world.counts[f"fault: stop {role}"] += 1
    then = (_kill, [world, role, pid]) if chance.random() < 0.25 else (herd.send, [world, pid, signal.SIGCONT])
    timer = threading.Timer(chance.uniform(0.1, 1.5), *then)
    timer.start()
    return timer


def _kill(world, role, pid):
    if herd.send(world, pid, signal.SIGKILL):
        world.killed.add(pid)
        world.counts[f"fault: kill {role}"] += 1


def lock_database(world, seconds):
    with closing(sqlite3.connect(world.user.db, timeout=60, isolation_level=None)) as connection:
        connection.execute("BEGIN IMMEDIATE")
        time.sleep(seconds)
    world.counts["fault: database locked"] += 1


def fill_disk(world, seconds):
    """Take every free block of the state's own tmpfs, and each that is freed meanwhile."""
    assert os.path.ismount(world.user.state)
    # As after an idle spell. A long log has room for many more writes, and the bus would seldom feel the fault.
    world.user.sql("PRAGMA wal_checkpoint(TRUNCATE)")
    path, until = world.user.state / "ballast", time.monotonic() + seconds
    with open(path, "wb", buffering=0) as ballast:
        while time.monotonic() < until:
            with suppress(OSError):
                while True:
                    ballast.write(bytes(1024 * 1024))
            time.sleep(0.02)
    path.unlink()
    world.counts["fault: disk full"] += 1
