"""What goes wrong during a campaign."""

import os
import shutil
import signal
import sqlite3
import subprocess
import threading
import time
from contextlib import closing, suppress

from chaos import herd

DISK_MEGABYTES = 4096
MB = 1024 * 1024


def strike(world, chance):
    """Kill or stop a process of a role drawn at random. A stopped one is later continued, or killed."""
    found = {}
    for pid, command in sorted(herd.members(world).items()):
        found.setdefault(herd.role(world, pid, command), []).append(pid)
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


def kill_everything(world, _):
    """As a power cut does. All are stopped first, so that none sees another die."""
    stopped = []
    while found := [pid for pid in herd.members(world) if pid not in stopped]:
        stopped += found
        for pid in found:
            herd.send(world, pid, signal.SIGSTOP)
    world.killed.update(stopped)
    for pid in sorted(stopped, reverse=True):
        herd.send(world, pid, signal.SIGKILL)
    world.counts["fault: every process killed"] += 1


def lock_database(world, seconds):
    with closing(sqlite3.connect(world.user.db, timeout=60, isolation_level=None)) as connection:
        connection.execute("BEGIN IMMEDIATE")
        time.sleep(seconds)
    world.counts["fault: database locked"] += 1


def fill_disk(world, seconds):
    """Take every free block of the home's own tmpfs, and each that is freed meanwhile."""
    disk = world.user.home.parent
    assert os.path.ismount(disk)
    # As after an idle spell. A long log has room for many more writes, and the bus would seldom feel the fault.
    world.user.sql("PRAGMA wal_checkpoint(TRUNCATE)")
    with world.room:
        _resize(disk, shutil.disk_usage(disk).used // MB + 32)  # so that it fills at once, and takes little memory
        path, until = disk / "ballast", time.monotonic() + seconds
        with open(path, "wb", buffering=0) as ballast:
            while time.monotonic() < until:
                with suppress(OSError):
                    while True:
                        ballast.write(bytes(MB))
                time.sleep(0.02)
        path.unlink()
        _resize(disk, DISK_MEGABYTES)
    world.counts["fault: disk full"] += 1


def _resize(disk, megabytes):
    subprocess.run(["mount", "--options-mode=ignore", "-o", f"remount,size={megabytes}m", disk], check=True)
