"""Timing whole processes, interleaved so that a busy machine slows every side alike."""

import random
import statistics
import subprocess
import time
from pathlib import Path


def seconds(command, user):
    began = time.perf_counter()
    subprocess.run(command, env=user.env, cwd=user.project, stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - began


def medians(*sides, rounds=41, between=lambda: None):
    """The median of what each side returns, after one round to warm up.

    The order is shuffled. In strict turns each side can keep landing on one core, and a virtual core may be slow.
    """
    samples, chance = [[] for _ in sides], random.Random(1)
    for _ in range(rounds + 1):
        for side, found in chance.sample(list(zip(sides, samples)), len(sides)):
            found.append(side())
            between()
    return [statistics.median(found[1:]) for found in samples]


def report(name, value, target, unit="x", detail=""):
    verdict = "ok" if value <= target else "MISSED"
    print(f"| {name} | {value:.2f}{unit} | {target:g}{unit} | {verdict} | {detail} |", flush=True)


def compare(name, ours, theirs, target, other):
    report(name, ours / theirs, target, detail=f"{ours * 1000:.1f} ms; {other} {theirs * 1000:.1f} ms")


def cpu_seconds(pid):
    """Of all of a process's threads. Linux only."""
    return sum(int(path.read_text().split()[0]) for path in Path(f"/proc/{pid}/task").glob("*/schedstat")) / 1e9


def megabytes(pid):
    """A process's own memory, and its part of what it shares (PSS). Linux only."""
    return int(Path(f"/proc/{pid}/smaps_rollup").read_text().split("Pss:")[1].split()[0]) * 1024 / 1e6
