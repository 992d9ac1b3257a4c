"""The end of a campaign: the user prunes, gives up what `prune` has kept for them, and prunes again."""

import json
import os
import re
import shutil
from pathlib import Path

from chaos import repositories

# The newest event stays, since waiting processes watch its number.
EVENTS = "events WHERE id < (SELECT max(id) FROM events)"
TABLES = ("tasks", "flows", EVENTS, "turns", "tails", "notices")
# What outlasts every task: the bus, the findings of each branch, and the folders that hold one kind of thing.
LASTING = r"bus\.db(-wal|-shm)?|findings/\w+/(\w+\.json)?|(\w+|checkpoints/\w+|worktrees/_\w+)/"


def prune(world):
    return json.loads(world.user.run("prune", "--json", "--older-than", "0s").stdout)


def give_up(world, kept):
    for name in kept["kept_worktrees"]:
        world.user.run("worktree", "cleanup", name, "--force", "--delete-branch", code=None)
    for checkout in set(kept["kept_gates"].values()):
        repositories.discard_work(Path(checkout))
    for folder in world.temporary.iterdir():  # an empty one has to be a minute old
        os.utime(folder, (0, 0))
    for folder in kept["kept_folders"]:
        shutil.rmtree(folder)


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
