"""A reviewer's copy of a frozen change: a repository of its own, which may be made out of an earlier copy.

Of an earlier copy, only files are used that the new one needs just so, and that nothing has touched since it was
sealed. Their ctime tells that, since it moves with every write, link, rename or chmod, and no program can set it back.
"""

from __future__ import annotations

import os
import shutil
import time
from collections.abc import Collection, Sequence
from contextlib import suppress

from trinity import files
from trinity.git.run import IDENTITY, GitError, folders_above, git, line, listing, names
from trinity.git.store import Store, init

# A symlink becomes a file that names its target, so that nothing here leads out to the user's files.
# A file is written the same way whatever the user has set, so one from an earlier copy is as good as a new one.
_CONFIG = "[core]\n\tsymlinks = false\n\tautocrlf = false\n"
_CLOCK = getattr(time, "CLOCK_BOOTTIME", time.CLOCK_MONOTONIC)
_DRIFT_SECONDS = 1


class ReviewCopy:
    def __init__(self, folder: str) -> None:
        self.folder = folder
        self.notes = f"{folder}.notes"  # what is known of the folder, where its reviewer does not work
        self._index, self._seal = (os.path.join(self.notes, name) for name in ("index", "seal"))
        self._own_index = os.path.join(folder, ".git", "index")

    @property
    def is_sealed(self) -> bool:
        return os.path.isfile(self._seal)

    def prepare(self, store: Store, before: str, after: str) -> list[str]:
        """Make it a repository with `after` staged as a change to `before`. Returns the files yet to be written.

        As a repository, it stops a `git checkout` inside it from finding a repository of the user's above it.
        """
        sealed = self._unseal()
        git_dir = os.path.join(self.folder, ".git")
        if not (sealed and _reset(self.folder) and _deleted(git_dir)):
            sealed = 0
            if not _deleted(self.folder):
                os.rename(self.folder, f"{self.folder}.{os.urandom(6).hex()}")
        init(self.folder, git_dir, "sha1" if len(after) == 40 else "sha256", store.lender)
        with open(os.path.join(git_dir, "config"), "a", encoding="ascii") as config:
            config.write(_CONFIG)
        at_hand = store.at_hand(after) if store.is_partial else None  # which fetches what the pack must hold
        # Only what these trees hold. The store also has the files as they were before their secrets were masked.
        store.pack_own((before, after), os.path.join(git_dir, "objects/pack/pack"))
        commit = line(git(self.folder, "commit-tree", "-m", "Before the change", before, env=IDENTITY))
        git(self.folder, "update-ref", "HEAD", commit, env=IDENTITY)
        outdated = self._outdated(after) if sealed else []
        if outdated is None:
            return self.prepare(store, before, after)  # it has no seal now
        git(self.folder, "read-tree", "--reset", after)
        wanted = names(git(self.folder, "ls-files", "-z")) if at_hand is None else [each.path for each in at_hand]
        kept = _sweep(self.folder, set(wanted).difference(outdated), sealed) if sealed else set()
        if kept is None:
            return self.prepare(store, before, after)
        return [path for path in wanted if path not in kept]

    def write(self, paths: Sequence[str]) -> None:
        if paths:
            git(self.folder, "checkout-index", "--force", "--index", "-z", "--stdin", stdin=listing(paths))

    def seal(self) -> None:
        """Note a time that is later than all that has been written, and no later than any change from now on."""
        os.makedirs(self.notes, mode=0o700, exist_ok=True)
        shutil.copyfile(self._own_index, self._index)
        written = os.stat(self._index).st_ctime_ns
        while (now := _disk_time(self.notes)) == written:
            time.sleep(0.001)
        files.replace(self._seal, f"{now} {_booted()}")

    def _unseal(self) -> int:
        """The time of its seal, or 0 if that proves nothing, as after a power cut or once the clock has been set."""
        try:
            with open(self._seal, encoding="ascii") as file:
                at, booted = file.read().split()
            os.unlink(self._seal)
            sound = abs(float(booted) - _booted()) < _DRIFT_SECONDS and os.lstat(self._index).st_ctime_ns < int(at)
            return int(at) if sound else 0
        except (OSError, ValueError):
            return 0

    def _outdated(self, tree: str) -> list[str] | None:
        """Put the earlier index back, and name its files that `tree` does not have just so. None if git cannot tell."""
        shutil.copyfile(self._index, self._own_index)
        with suppress(GitError):
            return names(git(self.folder, "diff-index", "-z", "--cached", "--name-only", "--no-renames", tree))
        return None


def _booted() -> float:
    return time.time() - time.clock_gettime(_CLOCK)


def _disk_time(path: str) -> int:
    os.utime(path)
    return os.stat(path).st_ctime_ns


def _deleted(path: str) -> bool:
    files.delete(path)
    return not os.path.lexists(path)


def _reset(folder: str) -> bool:
    """Make the top folder as a new one is. Its ctime tells nothing, since it has been moved."""
    with suppress(OSError):
        if os.path.isdir(folder) and not os.path.islink(folder):
            os.chmod(folder, 0o700)
            for name in os.listxattr(folder) if hasattr(os, "listxattr") else ():
                if not name.startswith("security."):  # which the system gives to every file
                    os.removexattr(folder, name)
            return True
    return False


def _sweep(top: str, wanted: Collection[str], sealed: int) -> set[str] | None:
    """Delete all but the `wanted` files that are older than the seal, and return those. None if something stays.

    A folder that is newer goes whole, since it may be another one that was renamed.
    """
    folders, kept, waiting = folders_above(wanted), set(), [""]
    for prefix in waiting:
        descriptor = os.open(os.path.join(top, prefix), os.O_RDONLY | os.O_DIRECTORY)
        try:
            for entry in list(os.scandir(descriptor)):
                path, is_folder = prefix + entry.name, entry.is_dir(follow_symlinks=False)
                needed = path in (folders if is_folder else wanted)
                if not (needed and entry.stat(follow_symlinks=False).st_ctime_ns < sealed):
                    if path != ".git" and not _deleted(os.path.join(top, path)):
                        return None
                elif is_folder:
                    waiting.append(f"{path}/")
                else:
                    kept.add(path)
        finally:
            os.close(descriptor)
    return kept
