"""Kill `worktree apply`, `undo` and `land` at random moments. The checkout is then as before or as after."""

import argparse
import os
import random
import shutil
import signal
import sys
import tempfile
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

TESTS = Path(__file__).resolve().parent.parent
sys.path[:1] = [str(TESTS), str(TESTS.parent), str(TESTS / "flows")]

import landings  # noqa: E402
from checkouts import LINES, shell, state_of  # noqa: E402

from trinity.runner import processes  # noqa: E402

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


def kill_at(user, args, delay, from_journal, children=False):
    """Returns whether it left a journal, and so died half-way. `children` are killed even outside its group."""
    journals = user.state / "checkpoints" / "journals"
    with user.start(*args, start_new_session=True) as process:
        while from_journal and process.poll() is None and not any(journals.glob("*.json")):
            pass
        doomed = [each.pid for each in processes.table().values() if each.parent == process.pid] if children else []
        time.sleep(delay)
        if process.poll() is None:
            os.killpg(process.pid, signal.SIGKILL)
            for pid in doomed:
                with suppress(ProcessLookupError):
                    os.kill(pid, signal.SIGKILL)
        process.communicate()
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


class Queue:
    """Two accepted changes to land through a hook. The user has staged and unstaged edits in the same files."""

    def __init__(self, user):
        self.user, self.repo = user, landings.prepare(user, {name: f"{name}\n{LINES}" for name in NAMES})
        self.base = git(self.repo, "rev-parse", "HEAD")
        works = (WORK, "for f in d3/*; do echo more >> $f; done")
        self.ids = [landings.accepted(user, "Work", f"PATH=/usr/bin:/bin; {each}") for each in works]
        landings.hook(self.repo, "pre-commit", "git diff --cached --check")
        self.states = [self.reset()]
        for each in self.ids:
            user.run("land", each)
            self.states.append(self.state())

    def reset(self):
        git(self.repo, "reset", "-q", "--hard", self.base)
        mine = [name for name in NAMES[::7] if name[1] in "013"]
        write(self.repo, {"untracked": "mine", **{name: f"mine\n{name}\n{LINES}" for name in mine}})
        git(self.repo, "add", mine[0])
        shutil.rmtree(self.user.state / "baselines", ignore_errors=True)  # so that the combined tree is checked again
        return self.state()

    def state(self):
        return git(self.repo, "log", "--format=%T", "main"), state_of(self.repo)

    def check(self, what, allowed):
        if self.state() not in allowed or any((self.repo / ".git").glob("*.lock")):
            sys.exit(f"VIOLATION: {what} left the branch, the files or the index in another state")


def land_campaign(user, kills, chance):
    queue, counts = Queue(user), Counter()
    command = ["land", *queue.ids]
    queue.reset()
    began = time.monotonic()
    user.run(*command)
    seconds = time.monotonic() - began
    for number in range(kills):
        queue.reset()
        aimed, children = number % 2, number % 4 == 3
        delay = 10 ** chance.uniform(-3.5, -1.5) if aimed else chance.uniform(0, seconds)
        half_way = kill_at(user, command, delay, aimed, children)
        if children:  # otherwise nothing needs repair
            user.run("tasks")
        queue.check(f"kill {number} of land", queue.states)
        counts[f"{queue.states.index(queue.state())} landed{' after a repair' * half_way}"] += 1
        rivals = [user.start(*command) for _ in range(1 + (number % 3 == 0))]
        if any(each.communicate() and each.returncode for each in rivals):
            sys.exit(f"VIOLATION: land failed after kill {number}")
        queue.check(f"{len(rivals)} at once after kill {number}", queue.states[-1:])
    found = ", ".join(f"{n} with {name}" for name, n in sorted(counts.items()))
    print(f"{kills} kills of land, each followed by one land or by two at once, 0 violations: {found}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--land-kills", type=int, default=20)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="trinity-chaos-") as name:
        for command in ("apply", "undo"):
            campaign(User(Path(name, command), Path(name, "app")), command, args.kills // 2, random.Random(args.seed))
        land_campaign(User(Path(name, "land"), Path(name, "app")), args.land_kills, random.Random(args.seed))


if __name__ == "__main__":
    main()
