"""How a review's time and memory grow with the size of the change, with a reviewer that answers at once."""

import json
import os
import shutil
import subprocess
import time
from contextlib import suppress
from functools import partial
from pathlib import Path

from measure import medians, report

from repos import FIX, PASS, commit, fence, write

FILE_BYTES = 10_000
FAULT = {**FIX, "blocking": [{"title": "Planted", "evidence": "zz/last.py:1"}]}


def prepared(user, megabytes):
    """A change of that size, with a fault in its last file."""
    commit(user.project, {"app.py": ""})
    for n in range(megabytes * 1_000_000 // FILE_BYTES):
        lines = (f"total_{n}_{line} = price({line}) * count".ljust(49) + "\n" for line in range(FILE_BYTES // 50))
        write(user.project, {f"pkg{n // 25}/m{n}.py": "".join(lines)})
    write(user.project, {"zz/last.py": "planted()\n"})
    body = f"if {shutil.which('grep')} -c '^+planted' >&2; then echo '{fence(FAULT)}'; else echo '{fence(PASS)}'; fi"
    agents = {"reader": {"command": [str(user.script("reader", body, "/bin/sh"))]}}
    write(user.home, {"agents.json": json.dumps({"agents": agents})})
    return user


def start(user):
    command = user.command("review", "--agents", user.home / "agents.json", "--providers", "reader")
    return subprocess.Popen(command, env=user.env, cwd=user.project, stdout=subprocess.PIPE, stderr=subprocess.PIPE)


def seconds(user, code=1, said=b"Planted"):
    began, process = time.perf_counter(), start(user)
    _, output = process.communicate()
    assert process.returncode == code and said in output, output
    return time.perf_counter() - began


def megabytes(user):
    """The peak of all of a review's processes together, with shared pages counted once. Linux only."""
    process, peak, mark = start(user), 0, f"HOME={user.home}\0".encode()
    while process.poll() is None:
        total = 0
        for folder in Path("/proc").glob("[0-9]*"):
            with suppress(OSError, IndexError):
                if mark in (folder / "environ").read_bytes():
                    total += int((folder / "smaps_rollup").read_text().split("Pss:")[1].split()[0])
        peak = max(peak, total)
        time.sleep(0.02)
    process.communicate()
    return peak / 1024


def run(new_user):
    users = [prepared(new_user(), size) for size in (3, 9)]
    small, large = medians(*(partial(seconds, user) for user in users), rounds=3)
    report("Time to review 9 MB, against 3 MB", large / small, 3.3, detail=f"{large:.1f} s; {small:.1f} s")
    if Path("/proc/self/smaps_rollup").exists():
        small, large = map(megabytes, users)
        report("Memory to review 9 MB, against 3 MB", large / small, 3, detail=f"{large:.0f} MB; {small:.0f} MB")
    huge = prepared(new_user(), 50)
    before = sum(os.times()[2:4])
    seconds(huge, 2, b"too large")
    report("CPU time to refuse a change of 50 MB", sum(os.times()[2:4]) - before, 10, " s")
