"""What an instance's worktree held before its agent's first turn. That is no part of the agent's change."""

from __future__ import annotations

import json
from typing import NamedTuple

from trinity import files
from trinity.config import jsonfile
from trinity.git import repository


class WorktreeStart(NamedTuple):
    set_up: tuple[tuple[str, str], ...] = ()  # the path and blob of each file that `worktree.setup` changed
    withheld: tuple[str, ...] = ()  # this and the rest are what a gate notes before its agent starts
    ignored: tuple[str, ...] = ()
    known_source: tuple[str, ...] = ()
    opened_ns: int = 0


def _file(worktree: str) -> str:
    """In the worktree's git folder, so that it goes with the worktree."""
    return repository.path_of(worktree, "trinity-start.json")


def save(worktree: str, start: WorktreeStart) -> None:
    files.replace(_file(worktree), json.dumps(start))


def load(worktree: str) -> WorktreeStart:
    text = jsonfile.read_text(_file(worktree))
    if not text:
        return WorktreeStart()
    set_up, withheld, ignored, known_source, opened_ns = json.loads(text)
    pairs = tuple((path, blob) for path, blob in set_up)
    return WorktreeStart(pairs, tuple(withheld), tuple(ignored), tuple(known_source), opened_ns)
