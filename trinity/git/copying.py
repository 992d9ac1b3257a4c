"""A reviewer's copy of a frozen change: a repository of its own, which may be made out of an earlier copy.

Of an earlier copy, only files are used that the new one needs just so, and that nothing has touched since it was
sealed. Their ctime tells that, since it moves with every write, link, rename or chmod, and no program can set it back.
"""

from __future__ import annotations

import os
import shutil
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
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
        if sealed and _reset(self.folder) and _deleted(os.path.join(self.folder, ".git")):
            with suppress(OSError, GitError):  # a new copy then succeeds, or fails with the real cause
                return self._update(store, before, after, sealed)
        if not _deleted(self.folder):
            os.rename(self.folder, f"{self.folder}.{os.urandom(6).hex()}")
        self._init(store, before, after)
        return self._stage(store, after)

    def _update(self, store: Store, before: str, after: str, sealed: int) -> list[str]:
        with ThreadPoolExecutor(1) as pool:
            swept = pool.submit(_sweep, self.folder, sealed)
            self._init(store, before, after)
            shutil.copyfile(self._index, self._own_index)
            outdated = names(git(self.folder, "diff-index", "-z", "--cached", "--name-only", "--no-renames", after))
            wanted = self._stage(store, after)
        present, folders = swept.result()
        usable = set(wanted).difference(outdated)
        for path in (*(present - usable), *(folders - folders_above(usable))):
            _delete(os.path.join(self.folder, path))
        present &= usable
        return [path for path in wanted if path not in present]

    def _init(self, store: Store, before: str, after: str) -> None:
        git_dir = os.path.join(self.folder, ".git")
        init(self.folder, git_dir, "sha1" if len(after) == 40 else "sha256", store.lender)
        with open(os.path.join(git_dir, "config"), "a", encoding="ascii") as config:
            config.write(_CONFIG)
        if store.is_partial:
            store.at_hand(after)  # which fetches what the pack must hold
        # Only what these trees hold. The store also has the files as they were before their secrets were masked.
        store.pack_own((before, after), os.path.join(git_dir, "objects/pack/pack"))
        commit = line(git(self.folder, "commit-tree", "-m", "Before the change", before, env=IDENTITY))
        git(self.folder, "update-ref", "HEAD", commit, env=IDENTITY)

    def _stage(self, store: Store, tree: str) -> list[str]:
        """Returns the files that the copy is to have."""
        git(self.folder, "read-tree", "--reset", tree)
        if store.is_partial:
            return [each.path for each in store.at_hand(tree)]
        return names(git(self.folder, "ls-files", "-z"))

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


def _booted() -> float:
    return time.time() - time.clock_gettime(_CLOCK)


def _disk_time(path: str) -> int:
    os.utime(path)
    return os.stat(path).st_ctime_ns


def _deleted(path: str) -> bool:
    files.delete(path)
    return not os.path.lexists(path)


def _delete(path: str) -> None:
    if not _deleted(path):
        raise OSError(f"{path} cannot be deleted")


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


def _sweep(top: str, sealed: int) -> tuple[set[str], set[str]]:
    """Delete all that is newer than the seal, but for `.git`. Returns the files and the folders that are left.

    A folder that is newer goes whole, since it may be another one that was renamed.
    """
    found, prefixes = set(), [""]
    for prefix in prefixes:
        descriptor = os.open(os.path.join(top, prefix), os.O_RDONLY | os.O_DIRECTORY)
        try:
            for entry in list(os.scandir(descriptor)):
                path = prefix + entry.name
                if path == ".git":
                    continue
                if entry.stat(follow_symlinks=False).st_ctime_ns >= sealed:
                    _delete(os.path.join(top, path))
                elif entry.is_dir(follow_symlinks=False):
                    prefixes.append(f"{path}/")
                else:
                    found.add(path)
        finally:
            os.close(descriptor)
    return found, {prefix[:-1] for prefix in prefixes[1:]}
