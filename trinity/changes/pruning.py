"""Which checkpoints must outlast their tasks, and removing the copies that none needs."""

from __future__ import annotations

import glob
import os
from collections.abc import Callable, Collection, Iterable

from trinity import files
from trinity.changes import change, losses, places, runs, undoing
from trinity.changes.disk import Copies, Disk
from trinity.config import paths


def only_copies(folder: str, undone_as: Collection[str]) -> list[str]:
    """The lost work that only this run's checkpoints hold. `undone_as` are the ids by which it may be undone."""
    found = []
    for each in filter(None, (change.load(os.path.join(f, runs.CHANGE)) for f in (folder, runs.watch_folder(folder)))):
        with Copies.opened() as copies:
            lost = losses.of(each, copies)
        undone = filter(None, (undoing.merged(name).undone for name in undoing.names() if name[:12] in undone_as))
        back = {path for made in undone for path in made.paths}
        disk, only_staged = Disk(each.root), {edit.path for edit in each.staged if edit.discarded}
        back.update(
            edit.path for edit in each.edits if edit.path not in only_staged and disk.holds(edit.path, edit.old)
        )
        found += [path for path in lost.discarded + lost.overwritten if path not in back and path not in lost.for_good]
    return found


def sweep(is_needed: Callable[[str], bool], before: float, doomed: Collection[str], dry_run: bool) -> int:
    """Remove the records of merges made `before` a time that are not needed, then all unused copies.

    `doomed` are the folders of runs that count as removed already. Returns the bytes freed.
    """
    if not os.path.isdir(places.folder()):
        return 0
    with Copies.opened(alone=True) as copies:
        old = [name for name in undoing.names() if os.path.getmtime(undoing.record(name)) < before]
        spent = [undoing.record(name) for name in old if not is_needed(name)]
        in_runs = os.path.join(glob.escape(paths.state_dir()), "runs", "*")
        records = [
            *(path for below in ("", "*/") for path in glob.glob(f"{in_runs}/{below}checkpoint-*.json")),
            *map(undoing.record, undoing.names()),
            *places.journals(),
        ]
        gone = {*spent, *doomed, *map(runs.watch_folder, doomed)}
        freed = copies.sweep((path for path in records if gone.isdisjoint((path, os.path.dirname(path)))), dry_run)
        if not dry_run:
            for path in (*spent, *_unused()):
                files.delete(path)
    return freed


def _unused() -> Iterable[str]:
    """Journals that were never completed, and what is remembered of checkouts in which nothing runs."""
    yield from set(glob.glob(os.path.join(glob.escape(places.folder("journals")), "*"))) - set(places.journals())
    for folder in glob.glob(os.path.join(glob.escape(places.folder("checkouts")), "*")):
        if not any(entry.is_dir() for entry in os.scandir(folder)):
            yield folder
