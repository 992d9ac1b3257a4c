"""Copying files that git does not hold into another checkout, so that nothing in the copy leads back."""

from __future__ import annotations

import fcntl
import os
import re
import shutil
import stat
import sys
from collections.abc import Mapping
from contextlib import suppress

from trinity import files, limits
from trinity.config import paths
from trinity.patterns import lazy

_FICLONE = 0x40049409
# What an installer writes full paths into: scripts, the files of an editable install, and pnpm's notes.
_HOLDS_PATHS = lazy(
    r"/(\.?bin/[^/]+|site-packages/([^/]+\.(pth|egg-link)|_[^/]*\.py|[^/]+/direct_url\.json)|node_modules/\.[^/]+)$"
)
_INTERPRETER = lazy(r"/bin/(python|pypy)[^/]*$")
_CACHE = lazy(r"/node_modules/\.(cache|vite|vitest)$")


class Relocation:
    """Folders, and where each has a counterpart."""

    def __init__(self, moves: Mapping[str, str]) -> None:
        self.moves = {spelling: new for old, new in moves.items() for spelling in (old, os.path.realpath(old))}
        # A counterpart may lie inside a folder that moves, and stays where it is.
        self.moves.update({new: new for new in moves.values()})
        self._longest_first = sorted(self.moves, key=len, reverse=True)
        choices = b"|".join(re.escape(os.fsencode(old)) for old in self._longest_first)
        self._in_text = re.compile(rb"(?<![\w.-])(?:" + choices + rb")(?=[/\s'\":;]|$)")

    def path(self, path: str) -> str | None:
        """None if it lies in none of the folders, by its spelling or through symlinks."""
        for spelling in (os.path.normpath(path), os.path.realpath(path)) if os.path.isabs(path) else ():
            for old in self._longest_first:
                if paths.within(spelling, old):
                    return self.moves[old] + spelling[len(old) :]
        return None

    def text(self, data: bytes) -> bytes:
        moved = self._in_text.sub(lambda found: os.fsencode(self.moves[os.fsdecode(found[0])]), data)
        first, _, rest = moved.partition(b"\n")
        if data.startswith(b"#!") and not data.startswith(first + b"\n") and (b" " in first or len(first) > 127):
            # The kernel splits the first line at a space, and cuts a long one short. These lines are sh and Python.
            program, name, options = re.split(rb"(/bin/[^/ ]+)(?=[^/]*$)|$", first[2:], maxsplit=1)
            return b"#!/bin/sh\n'''exec' \"%s%s\"%s \"$0\" \"$@\"\n' '''\n%s" % (program, name or b"", options, rest)
        return moved


class Copier:
    """It writes only what differs, and removes from a folder what the original lacks."""

    def __init__(self, moves: Mapping[str, str]) -> None:
        self.moves, self.relocation = moves, Relocation(moves)
        self._may_clone = True

    def folder(self, old: str, new: str) -> None:
        """A folder of dependencies, whose scripts and links are then made to name the copy."""
        Copier({**self.moves, old: new})._folder(os.path.realpath(old), new, True)

    def entry(self, old: str, new: str, follow: bool) -> None:
        """With `follow`, a symlink that leads out of the project is replaced by a copy of its target."""
        with suppress(FileNotFoundError, PermissionError):  # the user may be at work there
            facts = os.lstat(old)
            if stat.S_ISLNK(facts.st_mode):
                self._link(old, new, follow)
            elif stat.S_ISDIR(facts.st_mode):
                self._folder(old, new, follow)
            elif stat.S_ISREG(facts.st_mode):
                self._file(old, new, facts)

    def _folder(self, old: str, new: str, follow: bool) -> None:
        if os.path.islink(new) or not os.path.isdir(new):
            files.delete(new)
            os.makedirs(new)
        names = {name for name in os.listdir(old) if not _CACHE.search(f"{new}/{name}")}
        for name in set(os.listdir(new)) - names - {"__pycache__"}:
            files.delete(f"{new}/{name}")
        for name in names:
            self.entry(f"{old}/{name}", f"{new}/{name}", follow)

    def _link(self, old: str, new: str, follow: bool) -> None:
        named = os.path.join(os.path.realpath(os.path.dirname(old)), os.readlink(old))
        is_installed_python = _INTERPRETER.search(old) and os.path.dirname(named) != os.path.dirname(old)
        moved, real = None if is_installed_python else self.relocation.path(named), os.path.realpath(old)
        holds_us = paths.within(old, real) or paths.within(new, real)
        if follow and not (moved or holds_us or is_installed_python) and os.path.exists(real):
            Copier({**self.moves, real: new}).entry(real, new, False)
        else:
            files.delete(new)
            os.symlink(os.path.relpath(moved, os.path.dirname(new)) if moved else named, new)

    def _file(self, old: str, new: str, facts: os.stat_result) -> None:
        with suppress(FileNotFoundError):
            there = os.lstat(new)
            if (there.st_mode, there.st_size, there.st_mtime_ns) == (facts.st_mode, facts.st_size, facts.st_mtime_ns):
                return
            files.delete(new)
        if moved := self._relocated(old, new, facts.st_size):
            with open(new, "wb") as file:
                file.write(moved)
        else:
            self._may_clone = self._may_clone and _clone(old, new)
            if not self._may_clone:
                shutil.copyfile(old, new)
            os.utime(new, ns=(facts.st_atime_ns, facts.st_mtime_ns))  # so that compiled Python stays valid
        os.chmod(new, stat.S_IMODE(facts.st_mode))

    def _relocated(self, old: str, new: str, size: int) -> bytes | None:
        """The file's text with the new paths, if it names any of the old."""
        if size > limits.MB or not _HOLDS_PATHS.search(new):
            return None
        with open(old, "rb") as file:
            data = file.read()
        return None if b"\0" in data or (moved := self.relocation.text(data)) == data else moved


def _clone(old: str, new: str) -> bool:
    """Make a copy that shares its blocks until either is written to. False if the disk cannot."""
    if sys.platform == "darwin":
        import ctypes  # slow to load, and only needed here

        return bool(ctypes.CDLL(None).clonefile(os.fsencode(old), os.fsencode(new), 0) == 0)
    with open(old, "rb") as original, open(new, "wb") as copy, suppress(OSError):
        fcntl.ioctl(copy, _FICLONE, original.fileno())
        return True
    return False
