"""Gathers what runners have reported into one report, with ids that are the same in every copy of a project."""

from __future__ import annotations

import json
import os
import re
from pathlib import Path

from trinity.checks.results import CaseResult, Ended, RunnerReport
from trinity.checks.runners.hooks.journal import clipped
from trinity.patterns import lazy

_RANKS = {Ended.SKIPPED: 0, Ended.PASSED: 1, Ended.FAILED: 2}
_COLOUR = lazy(r"\x1b(?:\[[0-9;]*[A-Za-z]|\(B)")


def plain(text: str) -> str:
    return _COLOUR.sub("", text)


class Tally:
    def __init__(self, root: str) -> None:
        self._root = os.path.realpath(root)
        spellings = sorted({self._root, os.path.abspath(root)}, key=len, reverse=True)
        self._in_text = re.compile(f"(?:file://)?(?:{'|'.join(map(re.escape, spellings))})(?:/|(?![\\w.-]))")
        self._files: dict[str, str] = {}
        self._tests: dict[str, CaseResult] = {}
        self.runners: set[str] = set()
        self.complete = True

    def add(self, file: str, name: str, ended: Ended, output: str = "", separator: str = "::") -> None:
        """With no name, the result is the file's own. A test that has run twice has failed if it failed once."""
        if file not in self._files:
            self._files[file] = self._relative(file)
        file = self._files[file]
        test = separator.join(filter(None, [file, self._portable(name)]))
        if test and (test not in self._tests or _RANKS[ended] > _RANKS[self._tests[test].ended]):
            output = clipped(self._portable(plain(output)).strip()) if ended is Ended.FAILED else ""
            self._tests[test] = CaseResult(ended, file or None, output)

    def add_journal(self, path: Path, runner: str, separator: str) -> None:
        """Reads what a hook has written. A journal with no end, or with a broken line, is not complete."""
        self.runners.add(runner)
        complete, broken = False, False
        with path.open("rb") as lines:
            for line in lines:
                try:
                    entry = json.loads(line)
                    if "complete" in entry:
                        complete = entry["complete"] is True
                    else:
                        self.add(entry["file"], entry["name"], Ended(entry["ended"]), entry["output"], separator)
                except (ValueError, KeyError, TypeError, RecursionError):
                    broken = True
        self.complete &= complete and not broken

    def report(self) -> RunnerReport:
        return RunnerReport(dict(sorted(self._tests.items())), tuple(sorted(self.runners)), self.complete)

    def _relative(self, file: str) -> str:
        if os.path.isabs(file):
            real = os.path.join(os.path.realpath(os.path.dirname(file)), os.path.basename(file))
            file = os.path.relpath(real, self._root) if Path(real).is_relative_to(self._root) else file
        return self._portable(file)

    def _portable(self, text: str) -> str:
        return self._in_text.sub("", text).encode(errors="replace").decode()
