"""Kill `worktree apply` and `undo` at random moments. After the next command, the checkout is as before or as after."""

import argparse
import os
import random
import signal
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

TESTS = Path(__file__).resolve().parent.parent
sys.path[:1] = [str(TESTS), str(TESTS.parent)]

from checkouts import LINES, shell, state_of  # noqa: E402

from repos import commit, git, write  # noqa: E402
from support import User  # noqa: E402

NAMES = [f"d{n % 5}/f{n}.txt" for n in range(60)]
WORK = "for f in d0/* d1/*; do echo theirs >> $f; done; rm -r d2; echo file > d2; chmod +x d3/*; mv d4 moved; ln -s d0 link"


def prepare(user, command):
    """The arguments that make a change, and those that take it back. The user has edits in the same files."""
    commit(user.project, {name: f"{name}\n{LINES}" for name in NAMES})
    if command == "apply":
        shell(user.json("worktree", "create", "x", "--task-id", "t")["worktree_path"], WORK)
    write(user.project, dict.fromkeys(NAMES[::5], f"mine\n{LINES}"))
    git(user.project, "add", NAMES[0])
    if command == "apply":
        return ["worktree", "apply", "t", "--force"], ["undo", "t"]
    user.declare("a", f"sh -ec 'PATH=/usr/bin:/bin; {WORK}; git add -A' a")
    user.finish("a", "x")
    return ["undo", "a"], ["undo", "a", "--redo"]


def kill_at(user, args, delay, from_journal):
    """Returns whether it left a journal, and so died half-way."""
    journals = user.state / "checkpoints" / "journals"
    with user.start(*args, start_new_session=True) as process:
        while from_journal and process.poll() is None and not os.listdir(journals):
            pass
        time.sleep(delay)
        if process.poll() is None:
            os.killpg(process.pid, signal.SIGKILL)
    return any(journals.glob("*.json"))


def campaign(user, command, kills, chance):
    forward, back = prepare(user, command)
    old, began = state_of(user.project), time.monotonic()
    user.run(*forward)
    seconds, new, counts = time.monotonic() - began, state_of(user.project), Counter()
    user.run(*back)
    for number in range(kills):
        # Most of the time goes on preparing, so every other kill is aimed at the moments when files move.
        aimed = number % 2
        half_way = kill_at(
            user, forward, 10 ** chance.uniform(-3.5, -1.5) if aimed else chance.uniform(0, seconds), aimed
        )
        user.run("tasks")
        found = state_of(user.project)
        counts["rolled back" if half_way and found == old else "old" if found == old else "new"] += 1
        if found == new:
            user.run(*back)
        if found not in (old, new) or state_of(user.project) != old or (user.project / ".git/index.lock").exists():
            sys.exit(f"VIOLATION: kill {number} of {command} left the checkout in a third state")
    print(
        f"{kills} kills of {command}, 0 violations: " + ", ".join(f"{n} {name}" for name, n in sorted(counts.items()))
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--kills", type=int, default=200)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="trinity-chaos-") as name:
        for command in ("apply", "undo"):
            campaign(User(Path(name, command), Path(name, "app")), command, args.kills // 2, random.Random(args.seed))


if __name__ == "__main__":
    main()
