"""The objects that a partial clone lacks. They are fetched into a store, so the user's objects stay as they are."""

from __future__ import annotations

import glob
import os
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from trinity.git.run import GitError, git, names

FETCH = ("fetch", "--quiet", "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules", "--refmap=")


def is_partial(objects: str) -> bool:
    return bool(glob.glob(os.path.join(glob.escape(objects), "pack", "*.promisor")))


class Clone(NamedTuple):
    root: str
    env: Mapping[str, str]  # in which git writes its objects into the store

    def missing(self, *trees: str, blobs: bool = True) -> set[str]:
        options = ("--objects", "--missing=print", "--quiet", *(() if blobs else ("--filter=blob:none",)))
        rows = git(self.root, "rev-list", "--no-walk", *options, *trees, env=self.env).decode().split()
        return {row[1:] for row in rows}

    def fetch(self, objects: Iterable[str]) -> None:
        """In one request, where git left to itself might make one for each."""
        wanted = "".join(f"{each}\n" for each in objects).encode()
        if not wanted:
            return
        env = {**self.env, "GIT_NO_LAZY_FETCH": "1"}
        # Having a commit does not mean having its files, so the server is not told what is here.
        fetch = ("-c", "fetch.negotiationAlgorithm=noop", *FETCH, "--filter=blob:none", "--stdin")
        try:
            git(self.root, *fetch, "--", self._remote(), stdin=wanted, env=env)
        except GitError as error:
            raise GitError(f"This partial clone lacks files of the change, and cannot fetch them: {error}") from None

    def _remote(self) -> str:
        for row in names(git(self.root, "config", "-z", "--list")):
            key, _, value = row.partition("\n")
            if key.startswith("remote.") and key.endswith(".promisor") and value == "true":
                return key.removeprefix("remote.").removesuffix(".promisor")
            if key == "extensions.partialclone":
                return value
        return "origin"
