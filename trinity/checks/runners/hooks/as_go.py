"""Stands in for `go test`: runs it with `-json`, keeps a journal, and prints the text that was asked for."""

from __future__ import annotations

import json
import os
import re
import subprocess
import sys
from collections import defaultdict, deque
from collections.abc import Callable
from typing import Any

from .journal import RunJournal, wanted

ENDINGS = {"pass": "passed", "fail": "failed", "skip": "skipped"}
RUNS_NO_TESTS = {"c", "n", "h", "help", "list", "bench", "fuzz"}
PROGRESS = re.compile(r"=== (RUN|PAUSE|CONT|NAME) ")
NOT_BUILT = re.compile(r"FAIL\s+(\S+) \[(build|setup) failed\]")


class GoEvents:
    """Turns the events of `go test -json` into results, and back into what it prints without that flag."""

    def __init__(self, add: Callable[[str, str, str, str], None], verbose: bool) -> None:
        self.add, self.verbose = add, verbose
        self.complete = True
        self.failed: set[str] = set()
        self._ended: set[str] = set()
        self._printed: dict[str, dict[str, deque[str]]] = defaultdict(lambda: defaultdict(lambda: deque(maxlen=2000)))

    def take(self, line: str) -> str:
        try:
            event: Any = json.loads(line)
            action, text = str(event["Action"]), str(event.get("Output", ""))
        except (ValueError, TypeError, KeyError, RecursionError):
            unbuilt = NOT_BUILT.match(line)  # before Go 1.24, this is no event
            if unbuilt:
                self.failed.add(unbuilt[1])
                self.add(unbuilt[1], "", "failed", line)
            return line
        package, test = str(event.get("Package") or event.get("ImportPath")), str(event.get("Test", ""))
        if action in ENDINGS:
            if test:
                return self._end_test(package, test, action)
            return self._end_package(package, action, str(event.get("FailedBuild")))
        lines = self._printed[package][test]
        if text and not PROGRESS.match(text):
            lines.append(text)
        if not test and text in ("PASS\n", "FAIL\n"):
            self._ended.add(package)
        return text if self.verbose or action == "build-output" else ""

    def _end_test(self, package: str, test: str, action: str) -> str:
        lines = self._printed[package].pop(test, ())
        output = "".join(sorted(lines, key=lambda line: "--- FAIL: " not in line)) if action == "fail" else ""
        if action == "fail":
            self.failed.add(package)
        self.add(package, test, ENDINGS[action], output)
        return "" if self.verbose else output

    def _end_package(self, package: str, action: str, build: str) -> str:
        cut_short = [test for test in self._printed[package] if test]
        shown = "".join(self._end_test(package, test, "fail") for test in cut_short)
        lines = self._printed.pop(package)[""]
        text = "".join(lines)
        if action == "fail" and package not in self.failed:
            self.failed.add(package)
            self.add(package, "", "failed", "".join(self._printed[build][""]) + text)
        ran = action != "skip" and not NOT_BUILT.search(text) and (action == "fail" or re.search(r"(?m)^ok\s", text))
        if cut_short or (ran and package not in self._ended):
            self.complete = False
        return "" if self.verbose else shown + (text if action == "fail" else "".join(list(lines)[-1:]))


def main(program: str, *args: str) -> int:
    at = 2 if args[0] == "-C" else 1 if args[0].startswith("-C=") else 0
    words = [*os.environ.get("GOFLAGS", "").split(), *args]
    flags = {re.sub(r"^-+(test\.)?|=.*", "", word) for word in words if word[:1] == "-" and word[-6:] != "=false"}
    if args[at : at + 1] != ("test",) or flags & RUNS_NO_TESTS or "-json=false" in words:
        return subprocess.call([program, *args], close_fds=False)
    at += 3 if args[at + 1 : at + 2] == ("-C",) else 1  # -C must be the first flag
    journal = RunJournal("go")
    events = GoEvents(journal.add, "v" in flags)
    command = [program, *args[:at], "-json", *([] if "run" in flags else _run_flag()), *args[at:]]
    with subprocess.Popen(command, stdout=subprocess.PIPE, close_fds=False) as go:
        for line in go.stdout or ():
            text = events.take(line.decode(errors="replace"))
            sys.stdout.buffer.write(line if "json" in flags else text.encode(errors="replace"))
            sys.stdout.buffer.flush()
    stopped = go.returncode != 0 and ("failfast" in flags or not events.failed)
    journal.close(events.complete and not stopped)
    return go.returncode


def _run_flag() -> list[str]:
    names = {each.partition("::")[2].partition("/")[0] for each in wanted()}
    usable = 0 < len(names) < 500 and all(re.fullmatch(r"(Test|Example|Fuzz)\w*", name) for name in names)
    return [f"-run=^({'|'.join(sorted(names))})$"] if usable else []
