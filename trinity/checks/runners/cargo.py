"""`cargo test`, read from its text, since stable Rust has no other report.

Cargo names each target on stderr, and the target's program prints its tests on stdout. The two are paired in order.
"""

from __future__ import annotations

import json
import mmap
import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from trinity.checks.results import Ended
from trinity.checks.runners import reach
from trinity.checks.runners.hooks.journal import MOST_OUTPUT
from trinity.checks.runners.tally import Tally, plain
from trinity.patterns import lazy

_TARGET = lazy(r" +Running (?:unittests )?(.+\.rs) \((.+)\)$")
_VERBOSE_TARGET = lazy(r" +Running `(?:.* )?(\S+/deps/[\w-]+-[0-9a-f]{16})(?: .*)?`$")
_NOT_BUILT = lazy(r'error: could not compile `(.+?)`(?: \((\w+)(?: "(.+?)")?)?')
_BEGIN = lazy(r"running (\d{1,9}) tests?$")
_TEST = lazy(r"test (.+?)(?: - (?:should panic|compile fail|compile))? \.\.\. ?(.*)")
_OUTPUT = lazy(r"---- (.+) stdout ----$")
_END = lazy(r"test result: \w+\. (\d{1,9}) passed; (\d{1,9}) failed; (\d{1,9}) ignored; (\d{1,9}) measured")
_DOC_TEST = lazy(r"(.+?) - (.*?) ?\(line \d+\)$")


@dataclass
class CargoTarget:
    """What one test program has printed."""

    count: int
    tests: dict[str, Ended] = field(default_factory=dict)
    outputs: dict[str, str] = field(default_factory=dict)
    complete: bool = False


def prepare(folder: Path, env: Mapping[str, str]) -> dict[str, str]:
    return reach.stand_in(folder, env, "cargo")


def read_copies(folder: Path, tally: Tally) -> None:
    """Reads each run whose text the shim has kept."""
    for run in sorted(folder.glob("cargo-*")):
        try:
            about = json.loads((run / "about").read_bytes())
            with (run / "stdout").open("rb") as stdout, (run / "stderr").open("rb") as stderr:
                read_text(stdout, stderr, about["cwd"], tally, json.loads(about["metadata"] or "{}"))
        except (OSError, ValueError, LookupError, TypeError):
            tally.runners.add("cargo")
            tally.complete = False


def read_text(
    stdout: Iterable[bytes], stderr: Iterable[bytes], cwd: str, tally: Tally, metadata: object = None
) -> None:
    top, sources = _workspace(metadata, cwd)
    files: list[str] = []
    errors, has_docs = "", False
    for line in _lines(stderr):
        if found := _TARGET.match(line) or _VERBOSE_TARGET.match(line):
            program = os.path.join(cwd, found.groups()[-1])
            if _lists_tests(program):
                files.append(os.path.join(top, _main_file(program) or found[1]))
        elif found := _NOT_BUILT.match(line):
            tally.add(sources.get((found[1], found[2], found[3]), found[1]), "", Ended.FAILED, errors + line)
            tally.runners.add("cargo")
            tally.complete = False  # no target runs unless all are built
        elif line.startswith("   Doc-tests "):
            has_docs = True
        elif line.startswith("error: test failed") and metadata is None:
            tally.complete = False  # with no shim, cargo stops at this target
        elif (errors or line.startswith("error")) and len(errors) < MOST_OUTPUT:
            errors += f"{line}\n"
    if not files and not has_docs:
        return
    tally.runners.add("cargo")
    remaining = iter(files)
    for target in _targets(_lines(stdout)):
        _add(target, next(remaining, None), top, tally)
    tally.complete &= next(remaining, None) is None


def _add(target: CargoTarget, file: str | None, top: str, tally: Tally) -> None:
    tally.complete &= target.complete
    counts: Counter[tuple[str, str]] = Counter()
    for name in sorted(target.tests, key=lambda name: (len(name), name)):
        place = (file or "", name)
        if doc := _DOC_TEST.match(name):  # its line would change with every edit above it
            place = (os.path.join(top, doc[1]), f"{doc[2]} (doc)".strip())
        counts[place] += 1
        number = f" #{counts[place]}" if counts[place] > 1 else ""
        tally.add(place[0], place[1] + number, target.tests[name], target.outputs.get(name, ""))


def _targets(lines: Iterable[str]) -> Iterator[CargoTarget]:
    target: CargoTarget | None = None
    shown: str | None = None  # the test whose output is being shown, once the results are over
    heading = ""
    unsure: list[str] = []  # tests whose own printing has pushed their result off the line
    for line in lines:
        if shown is None and (found := _BEGIN.search(line)):
            if target:
                yield target
            target, unsure = CargoTarget(int(found[1])), []
        elif target is None:
            continue
        elif (found := _END.match(line)) and (shown is None or sum(map(int, found.groups())) == target.count):
            target.tests = {**dict.fromkeys(unsure, Ended.PASSED), **target.tests}
            target.complete = sum(map(int, found.groups())) == target.count
            yield target
            target, shown = None, None
        elif line in ("failures:", "successes:"):
            shown, heading = "", line
        elif shown is None:
            if found := _TEST.search(line):
                word = found[2].partition(",")[0]
                ended = {"ok": Ended.PASSED, "FAILED": Ended.FAILED, "ignored": Ended.SKIPPED}.get(word)
                if ended:
                    target.tests[found[1]] = ended
                else:
                    unsure.append(found[1])
        elif found := _OUTPUT.match(line):
            shown = found[1]
        elif not shown and heading == "failures:" and line.startswith("    "):
            target.tests[line[4:]] = Ended.FAILED
        elif len(target.outputs.setdefault(shown, "")) < MOST_OUTPUT:
            target.outputs[shown] += f"{line}\n"
    if target:
        yield target


def _lines(stream: Iterable[bytes]) -> Iterator[str]:
    return (plain(line[:MOST_OUTPUT].decode(errors="replace")).rstrip("\r\n") for line in stream)


def _workspace(metadata: object, cwd: str) -> tuple[str, dict[tuple[str, str, str | None], str]]:
    """The workspace's folder, and the file of each target by the words in which cargo names it."""
    if not isinstance(metadata, dict) or not metadata:
        return cwd, {}
    sources: dict[tuple[str, str, str | None], str] = {}
    for package in metadata["packages"]:
        for target in package["targets"]:
            kind = target["kind"][0]
            named = (kind, target["name"]) if kind in ("bin", "test", "example", "bench") else ("lib", None)
            if kind != "custom-build":
                sources[package["name"], named[0], named[1]] = target["src_path"]
    return metadata["workspace_root"], sources


def _main_file(program: str) -> str | None:
    """From the workspace's top, as rustc has recorded it. Cargo's own line does not tell packages apart."""
    with suppress(OSError, ValueError), open(f"{program}.d", encoding="utf-8", errors="replace") as file:
        if found := re.search(r": ((?:\\ |\S)+)", file.readline()):
            return found[1].replace("\\ ", " ")
    return None


def _lists_tests(program: str) -> bool:
    """False for a target with `harness = false`, which has no part of stdout to be paired with."""
    with suppress(OSError, ValueError), open(program, "rb") as file:  # noqa: SIM117
        with mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
            return content.find(b"test result: ") >= 0
    return True
