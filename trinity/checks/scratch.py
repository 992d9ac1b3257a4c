"""A copy of the project for the gate's extra runs, which must touch neither the user's checkout nor the agent's."""

from __future__ import annotations

import os
from collections.abc import Collection
from contextlib import suppress

from trinity import limits
from trinity.changes import checkpoint, ignored, kinds
from trinity.changes.worktrees import supplies
from trinity.changes.worktrees.copying import Copier
from trinity.git import repository, snapshot
from trinity.git.borrowing import Borrower
from trinity.git.provided import Provided
from trinity.git.store import ABSENT, Store
from trinity.patterns import lazy

_LONG_AGO = 10**9  # in 2001, since a zip file holds no date before 1980
_FROM_TYPESCRIPT = lazy(r"\.([cm]?js|d\.[cm]?ts)(\.map)?$")


def prepare(store: Store, tree: str, root: str, source: str, folder: str) -> None:
    """Make or update `folder` to hold exactly `tree`, as git would check it out in `root`, ready to run tests.

    `root` is where the agent worked, and `source` the user's checkout. Called again with another tree, it changes
    only what differs and removes what an earlier run left.
    """
    root, source, folder = map(os.path.realpath, (root, source, folder))
    os.makedirs(folder, mode=0o700, exist_ok=True)
    is_repository = os.path.lexists(f"{root}/.git")
    copy = Borrower(folder, f"{folder}/.git" if is_repository else f"{supplies.hide(folder, supplies.OURS)}/git")
    # Git LFS looks for its files beside the objects of each lender, so the user's repository is named as well.
    copy.borrow([*dict.fromkeys((store.path, store.borrowed_from))])
    if is_repository:
        copy.imitate(root)
    present = store.at_hand(tree)
    lacking = set(store.entries(tree)).difference(present)
    tree = store.amended(tree, (each._replace(mode=ABSENT) for each in lacking))
    names = [each.path for each in present]
    # cargo goes by the times of files, and git gives each file that it writes the present time.
    builds = [name.removesuffix("Cargo.toml") + "target" for name in names if os.path.basename(name) == "Cargo.toml"]
    cargos = (name for name in builds if os.path.exists(f"{folder}/{name}/.rustc_info.json"))
    keep = (supplies.OURS, *supplies.installed(root, folder, names), *cargos)
    copy.check_out(tree, repository.head(root) if is_repository else None, keep)
    tracked = copy.with_submodules(root)
    copier, folders = Copier({root: folder, source: folder}), supplies.installed(root, folder, tracked)
    supplies.copy_folders(copier, folder, folders)
    entries = snapshot.ignored(root, store)
    named = [*Provided(root).files, *(supplies.included(root, entries) if is_repository else ())]
    taken = tuple(f"{name}/" for name in (supplies.OURS, *folders))
    for wanted, follow in ((*supplies.generated(folder, entries), *named), True), (_small(root, entries, names), False):
        outside = (name for name in wanted if not name.startswith(taken))
        for name in supplies.copy_files(copier, root, folder, outside, follow):
            # It may have been made from other code. make then remakes an old file, and cargo reads a new one again.
            with suppress(FileNotFoundError):
                os.utime(f"{folder}/{name}", None if builds else (_LONG_AGO, _LONG_AGO), follow_symlinks=False)


def _small(root: str, entries: Collection[str], tracked: Collection[str]) -> Collection[str]:
    """The ignored files, such as a `.env`, but for what was built from the code in `root`."""
    typescript = {os.path.splitext(name)[0] for name in tracked if name.endswith((".ts", ".tsx", ".mts", ".cts"))}
    sizes = {}
    for name in ignored.hand_made(root, entries):
        if not kinds.is_replaceable(name) and _FROM_TYPESCRIPT.sub("", name) not in typescript:
            with suppress(OSError):
                sizes[name] = os.lstat(os.path.join(root, name)).st_size
    return checkpoint.affordable(sizes, limits.IGNORED_FILE_BYTES, limits.IGNORED_BYTES)
