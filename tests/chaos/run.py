"""Run one campaign on the built zipapp, and print what it did and found. Exits 1 on any violation."""

import argparse
import math
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import ExitStack
from pathlib import Path

TESTS = Path(__file__).resolve().parent.parent
sys.path[:1] = [str(TESTS), str(TESTS.parent)]

from chaos import audit, facts, herd  # noqa: E402
from chaos.campaign import Campaign  # noqa: E402
from chaos.faults import DISK_MEGABYTES  # noqa: E402
from chaos.world import World  # noqa: E402

import forks  # noqa: E402
from support import User  # noqa: E402

UNSHARE = ["unshare", "--map-root-user", "--mount"]
MOUNT = ["mount", "-t", "tmpfs", "-o", f"size={DISK_MEGABYTES}m,mode=700", "chaos"]


def options():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--tasks", type=int, default=300, help="go on until this many agents have started")
    parser.add_argument("--minutes", type=float, default=math.inf, help="begin no job after this long")
    parser.add_argument("--users", type=int, default=6, help="how many work at once")
    parser.add_argument("--plain", type=int, default=0, help="more zc and queue jobs for each one of the other kinds")
    parser.add_argument("--processes", choices=["proc", "ps"], default="proc", help="how Trinity finds processes")
    parser.add_argument("--lock-seconds", type=float, default=10)
    parser.add_argument("--idle-seconds", type=float, default=1, help="a spell of waiting; 0 leaves that part out")
    parser.add_argument("--forks", action="store_true", help="start commands as forks of one loaded process")
    parser.add_argument("--keep", metavar="DIR", help="run in this new folder, and leave it as it was before prune")
    parser.add_argument("--unshared", action="store_true", help=argparse.SUPPRESS)
    return parser.parse_args()


def may_mount():
    trial = [*UNSHARE, *MOUNT, tempfile.gettempdir()]
    return shutil.which("unshare") and subprocess.run(trial, capture_output=True).returncode == 0


def show(found, counts):
    counts = counts + Counter(f"task: {task['failure'] or task['status']}" for task in found.tasks.values())
    counts += Counter(f"flow: {flow['kind']} {flow['result']}" for flow in found.flows.values())
    for group in ("job", "command", "fault", "task", "flow"):
        mine = {key.partition(": ")[2]: count for key, count in sorted(counts.items()) if key.startswith(group)}
        print(f"{sum(mine.values())} {group}s: " + ", ".join(f"{name} {count}" for name, count in mine.items()))
    print(f"{sum(len(each.commits) - 1 for each in found.checkouts.values())} commits landed")
    if found.waiting:
        busiest, total = max(found.waiting, key=lambda use: use.cpu), sum(use.cpu for use in found.waiting)
        print(
            f"{len(found.waiting)} waiting processes: {total:.1%} of a core in all, {busiest.cpu:.1%} for the busiest "
            f"(a {busiest.what}), {sum(use.written for use in found.waiting)} bytes written"
        )


def fork_server(folder):
    User(folder / "first", folder / "app").run("tasks")  # it unpacks the zipapp
    return forks.server(next(folder.glob("app/*/site-packages")))


def main():
    args = options()
    if sys.platform != "linux":
        sys.exit("The campaign needs Linux.")
    if not args.unshared:
        if may_mount():
            os.execvp("unshare", [*UNSHARE, sys.executable, *sys.argv, "--unshared"])
        print("No private mount is permitted here, so THE DISK DOES NOT FILL in this run.")
    print(f"Seed {args.seed}, {args.tasks} runs or more, TRINITY_PROCESSES={args.processes}", flush=True)
    began = time.monotonic()
    with ExitStack() as stack:
        folder = Path(args.keep or stack.enter_context(tempfile.TemporaryDirectory(prefix="trinity-chaos-"))).resolve()
        disk, saved = folder / "disk", folder / "saved"
        disk.mkdir(parents=True)
        if args.keep:
            stack.callback(lambda: shutil.rmtree(disk) or saved.rename(disk))
        if args.unshared:
            subprocess.run([*MOUNT, disk], check=True)
            stack.callback(subprocess.run, ["umount", "--lazy", disk], check=True)
        world = World(folder, folder / "app", args.processes, args.forks and stack.enter_context(fork_server(folder)))
        stack.callback(herd.end_all, world)
        try:
            Campaign(world, args).run()
        finally:
            if args.keep:
                subprocess.run(["cp", "-a", disk, saved], check=True)
                (folder / "replies").write_text("".join(f"{each}\n" for each in world.replies))
        found, runs = facts.gather(world), world.runs()
    show(found, world.counts)
    violations = audit.violations(found)
    for check, line in violations:
        print(f"VIOLATION of {check}: {line}")
    print(f"{runs} runs in {time.monotonic() - began:.0f} s, {len(violations)} violations")
    sys.exit(bool(violations))


if __name__ == "__main__":
    main()
