"""Whether time and memory stay in proportion at ten times the usual size, and whether limits refuse quickly."""

import os
import subprocess
import threading
import time
from contextlib import suppress
from functools import partial
from pathlib import Path
from statistics import median

from chaos import oversize
from commands import READS
from history import FILL
from measure import compare, medians, report

from repos import PASS, commit, fence, write

ROUNDS = 3


def prompt(user, times):
    user.declare("a", "true")
    (user.home / "stdin").write_text("Fix the date parser, and test it. " * 3000 * times)
    return ["zc", "--wait", "--json", "a", "-"]


def _review(user, reviewers, files):
    commit(user.project, {f"m{n}.py": "" for n in range(files)})
    write(user.project, {f"m{n}.py": "".join(f"value_{n}_{k} = {k}\n" for k in range(150)) for n in range(files)})
    (user.home / "answer").write_text(fence(PASS))
    names = [f"r{n}" for n in range(reviewers)]
    for name in names:
        user.declare(name, f"sh -c '{READS}; cat ~/answer' {name}")
    return ["review", "--providers", ",".join(names)]


def diff(user, times):
    return _review(user, 3, 10 * times)


def panel(user, times):
    return _review(user, 3 * times, 10)


def history(user, times):
    user.declare("a", "true")
    user.run("tasks")
    user.sql(FILL, 10_000 * times)
    return ["zc", "--wait", "--json", "a", "x"]


SIZES = {
    prompt: "a prompt of 1 MB, against 100 KB",
    diff: "a diff of 100 files and 15,000 lines, against a tenth",
    panel: "a panel of 30, against 3",
    history: "`zc --wait` after 100,000 tasks, against 10,000",
}


def proportional_megabytes(user):
    """Of all this user's processes together. Linux only."""
    total, mark = 0, f"\0HOME={user.home}\0".encode()
    for process in filter(str.isdigit, os.listdir("/proc")):
        with suppress(OSError, IndexError):
            if mark in b"\0" + Path(f"/proc/{process}/environ").read_bytes():
                total += int(Path(f"/proc/{process}/smaps_rollup").read_text().split("Pss:")[1].split()[0])
    return total / 1024


def seconds(user, args):
    (user.home / "stdin").touch()
    with open(user.home / "stdin") as stdin:
        began = time.perf_counter()
        subprocess.run(
            user.command(*args), stdin=stdin, capture_output=True, env=user.env, cwd=user.project, check=True
        )
    return time.perf_counter() - began


def peak_megabytes(user, args):
    """Sampled in a run of its own, since looking slows it."""
    running, peak = threading.Thread(target=seconds, args=[user, args]), 0
    running.start()
    while running.is_alive():
        peak = max(peak, proportional_megabytes(user))
        running.join(0.01)
    return peak


def refusal_seconds(user, request):
    args = request(oversize.cap_memory(user))
    began = time.perf_counter()
    assert oversize.attempt(user, args).returncode == 2
    return time.perf_counter() - began


def run(new_user):
    for prepare, name in SIZES.items():
        sides = [(user := new_user(), prepare(user, times)) for times in (10, 1)]
        large, usual = medians(*(partial(seconds, *side) for side in sides), rounds=ROUNDS)
        compare(f"Time for {name}", large, usual, 10, "the usual")
        large, usual = medians(*(partial(peak_megabytes, *side) for side in sides), rounds=1)
        report(f"Memory for {name}", large / usual, 10, detail=f"{large:.0f} MB; the usual {usual:.0f} MB")
    refusals = {
        name: median(refusal_seconds(new_user(), request) for _ in range(ROUNDS))
        for name, (_, request) in oversize.REQUESTS.items()
    }
    slowest = max(refusals, key=refusals.get)
    report(f"The slowest of {len(refusals)} refusals, under a memory cap", refusals[slowest], 1, " s", slowest)
