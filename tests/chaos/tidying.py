"""The end of a campaign: the user prunes, gives up what `prune` has kept for them, and prunes again."""

import json
import os
import re
import shutil
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from chaos import repositories

from repos import git

# The newest event stays, since waiting processes watch its number.
EVENTS = "events WHERE id < (SELECT max(id) FROM events)"
TABLES = ("tasks", "flows", EVENTS, "turns", "tails", "notices")
# What outlasts every task: the bus, the findings of each branch, and the folders that hold one kind of thing.
LASTING = r"bus\.db(-wal|-shm)?|findings/\w+/(\w+\.json)?|(\w+|checkpoints/\w+|worktrees/_\w+)/"


def prune(world):
    """With no time limit, since a long campaign leaves hundreds of worktrees."""
    with world.start(["prune", "--json", "--older-than", "0s"]) as process:
        text, errors = process.communicate()
    if process.returncode:
        world.stuck.append(f"prune: {text}{errors}")
    return defaultdict(dict, {} if process.returncode else json.loads(text))


def give_up(world, kept):
    def clean_up(name):
        world.start(["worktree", "cleanup", name, "--force", "--delete-branch"]).communicate()

    with ThreadPoolExecutor(2) as pool:
        list(pool.map(clean_up, kept["kept_worktrees"]))
    for checkout in set(kept["kept_gates"].values()):
        repositories.discard_work(Path(checkout))
    for folder in world.temporary.iterdir():  # an empty one has to be a minute old
        os.utime(folder, (0, 0))
    for folder in kept["kept_folders"]:
        shutil.rmtree(folder)


def delete_branches(*reports):
    """Only the `prune` that removes a plan names its branch."""
    for kept in reports:
        for branch, checkout in kept["kept_branches"].items():
            git(Path(checkout), "branch", "-D", branch)


def _paths(folder, above):
    for each in sorted(folder.iterdir()):
        name = above + each.name + "/" * each.is_dir()
        if not re.fullmatch(LASTING, name):
            yield f"{name} {[inner.name for inner in each.glob('*')][:5] or ''}"
        elif each.is_dir():
            yield from _paths(each, name)


def left(world):
    user = world.user
    found = [f"{count} rows of {name}" for name in TABLES if (count := user.sql(f"SELECT count(*) FROM {name}")[0][0])]
    found += [*_paths(user.state, ""), *map(str, world.temporary.iterdir())]
    return found + [trace for folder in world.repositories() for trace in repositories.traces(folder)]
