"""Writes the journal of one run of a runner: a JSON object on each line, as `docs/runners.md` describes."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from contextlib import suppress
from json import dumps, load
from os import getpid

VARIABLE = "TRINITY_REPORTS"
FOLDER = os.path.dirname(os.path.dirname(os.path.dirname(__file__)))
MOST_OUTPUT = 4000


def is_outermost() -> bool:
    """False below a runner that has begun: one that a test starts is that test's subject."""
    return os.environ.get(VARIABLE) == FOLDER


def leave_children_alone() -> dict[str, str]:
    """Takes our hooks out of the environment that tests will see, and gives the variables as they were."""
    before = {name: os.environ[name] for name in (VARIABLE, "PATH", "PYTHONPATH", "NODE_OPTIONS") if name in os.environ}
    for name, value in before.items():
        if name == "NODE_OPTIONS":
            value = re.sub(r'--require "(?:[^"\\]|\\.)*/node_modules/preload\.cjs" ?', "", value)
        elif name != "PYTHONPATH" or not wanted():  # xdist's workers need the hook to choose their tests
            value = ":".join(each for each in value.split(":") if not each.startswith(FOLDER))
        os.environ[name] = value
        if not value:
            del os.environ[name]
    return before


def clipped(text: str) -> str:
    half = MOST_OUTPUT // 2
    return text if len(text) <= MOST_OUTPUT else f"{text[: half - 3]}\n...\n{text[2 - half :]}"


def wanted() -> list[str]:
    """The ids of the only tests that are to run, if there are such."""
    with open(os.path.join(FOLDER, "only.json"), encoding="utf-8") as file:
        return list(load(file))


def chosen(tests: Sequence[tuple[str, str]]) -> list[bool]:
    """Whether to run each (file, name). A name that is not there stands for its file, and no file for all files."""
    names: dict[str, set[str]] = {}
    for file, name in tests:
        names.setdefault(file, set()).add(name)
    keep: set[tuple[str, str]] = set()
    for each in wanted():
        ending, _, name = each.partition("::")
        for file in names:
            if file.endswith(f"/{ending}"):
                keep.update((file, kept) for kept in ([name] if name in names[file] else names[file]))
    return [not keep or each in keep for each in tests]


class RunJournal:
    """While one is open, no other runner in this process or below it reports."""

    def __init__(self, runner: str) -> None:
        self.path = os.path.join(FOLDER, f"{runner}-{os.urandom(8).hex()}.jsonl")
        self._file = open(self.path, "ab", buffering=0)  # noqa: SIM115
        self._pid = getpid()
        self._variables = {name: (old, os.environ.get(name)) for name, old in leave_children_alone().items()}

    def add(self, file: str, name: str, ended: str, output: str = "") -> None:
        self._write({"file": file, "name": name, "ended": ended, "output": clipped(output)})

    def close(self, complete: bool) -> None:
        self._write({"complete": complete})
        with suppress(OSError):
            self._file.close()
        for name, (old, left) in self._variables.items():
            if os.environ.get(name) == left:  # what the tests have set is theirs
                os.environ[name] = old

    def discard(self) -> None:
        """For a run that was never to run tests, such as `--version`."""
        self.close(True)
        os.unlink(self.path)

    def _write(self, entry: object) -> None:
        with suppress(OSError, ValueError):  # a full disk must not fail a test
            if getpid() == self._pid:  # nor does a test's fork speak for the run
                self._file.write(f"{dumps(entry)}\n".encode())
