"""JUnit XML files, which most other runners can write."""

from __future__ import annotations

import glob
import os
from collections import Counter
from xml.etree import ElementTree

from trinity.checks.results import Ended
from trinity.checks.runners.tally import Tally

# A file's time comes from a coarser clock than the one that gave `since`.
_CLOCK_TICK = 0.02


def read(pattern: str, cwd: str, since: float, tally: Tally) -> None:
    exact = os.path.join(cwd, pattern)
    paths = [exact] if os.path.isfile(exact) else glob.glob(os.path.join(glob.escape(cwd), pattern), recursive=True)
    for path in sorted(filter(os.path.isfile, paths)):
        try:
            if os.path.getmtime(path) >= since - _CLOCK_TICK:
                tally.runners.add("junit")
                _read_file(path, cwd, tally)
        except (OSError, ElementTree.ParseError, ValueError, LookupError):
            tally.complete = False


def _read_file(path: str, cwd: str, tally: Tally) -> None:
    parents: list[ElementTree.Element] = []
    counts: Counter[tuple[str, str]] = Counter()
    with open(path, "rb") as source:
        for event, element in ElementTree.iterparse(source, ("start", "end")):
            if event == "start":
                element.tag = element.tag.rpartition("}")[2]
                parents.append(element)
                continue
            parents.pop()
            if element.tag == "testcase":
                suite = parents[-1] if parents else element
                file = element.get("file") or suite.get("file") or ""
                name = "::".join(filter(None, [element.get("classname") or suite.get("name"), element.get("name")]))
                counts[file, name] += 1
                number = f" #{counts[file, name]}" if counts[file, name] > 1 else ""
                tally.add(file and os.path.join(cwd, file), name + number, *_result(element))
                element.clear()


def _result(case: ElementTree.Element) -> tuple[Ended, str]:
    if failures := [each for each in case if each.tag in ("failure", "error")]:
        return Ended.FAILED, "\n".join(part for each in failures for part in (each.get("message"), each.text) if part)
    skipped = case.find("skipped") is not None or case.get("status") in ("notrun", "disabled", "skipped")
    return Ended.SKIPPED if skipped else Ended.PASSED, ""
