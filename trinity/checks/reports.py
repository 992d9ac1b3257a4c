"""Has the test runners that a check starts report test by test, and reads their reports."""

from __future__ import annotations

import json
import os
import re
from collections import deque
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from trinity.checks.results import RunnerReport
from trinity.checks.runners import cargo, table
from trinity.checks.runners import junit as junit_files
from trinity.checks.runners.hooks.journal import VARIABLE
from trinity.checks.runners.tally import Tally, plain
from trinity.patterns import lazy

_FAILURE = lazy(
    r"\b(FAIL(ED|URE)?|ERROR|Traceback|panicked)\b|(Error|Exception)(:| \[)|^\s*(not ok|E  |[✖✗✕×●]|panic:)"
    r"|\b(error|fatal)(\[\w+\]| TS\d+)?:|\*\*\* "
)
_PERHAPS = lazy(r"(?<!\b0 )\b(fail(ed|s|ure|ing)?|errors?|assert\w*|expected)\b(?!:? 0)", re.IGNORECASE)
_PASS = lazy(r"^\s*(ok|PASS|[✔✓])\s|\bPASSED\b|\.\.\. ok$")
_BEFORE, _AFTER, _WIDTH = 2, 6, 400
_GAP = "..."


def environment(folder: str, env: Mapping[str, str], only: Sequence[str] = ()) -> dict[str, str]:
    """The variables to add to `env`, so that runners leave their reports in `folder`, which is new and private.

    With `only` (test ids from an earlier report), a runner that can runs just those. One that cannot runs more.
    """
    real = Path(folder).resolve()
    real.mkdir(mode=0o700, parents=True, exist_ok=True)
    (real / "only.json").write_text(json.dumps(list(only)), encoding="utf-8")
    added = {VARIABLE: str(real)}
    for prepare in table.PREPARE:
        added.update(prepare(real, {**env, **added}))
    return added


def read(
    folder: str,
    root: str,
    cwd: str,
    stdout: Iterable[bytes],
    stderr: Iterable[bytes],
    junit: str | None = None,
    since: float = 0,
) -> RunnerReport:
    """What was reported by a command that has ended. It ran in `cwd`, in the copy of the project at `root`.

    `junit` is a path or glob from `cwd`, of which only files written after `since` count. If it is given, it is the
    only source of results: the same tests would otherwise be there twice, under two names.
    """
    tally, cwd = Tally(root), os.path.join(root, cwd)
    for runner, separator in table.JOURNALS.items():
        for path in sorted(Path(folder).glob(f"{runner}-*.jsonl")):
            tally.add_journal(path, runner, separator)
    cargo.read_copies(Path(folder), tally)
    if not tally.runners:  # cargo may have been started by its full path
        cargo.read_text(stdout, stderr, cwd, tally)
    if junit:
        named = Tally(root)
        named.complete = tally.complete
        junit_files.read(junit, cwd, since, named)
        tally = named if named.runners else tally
    return tally.report()


class MarkedLines:
    """The first lines that are marked, with those around them, up to a size."""

    def __init__(self, room: int) -> None:
        self.lines: dict[int, str] = {}
        self._room, self._until = room, -1

    def take(self, recent: Sequence[tuple[int, str]], marked: bool) -> None:
        if marked:
            self._until = recent[-1][0] + _AFTER
        for number, line in recent if recent[-1][0] <= self._until else ():
            if number not in self.lines and self._room > 0:
                self.lines[number] = line
                self._room -= len(line) + 1


def telling_lines(output: Iterable[bytes], most: int = 6000) -> str:
    """The lines of a failed command's output that tell what failed, then its end, in at most `most` characters."""
    failures: dict[int, str] = {}
    around_failures, around_hints = MarkedLines(most), MarkedLines(most)
    recent: deque[tuple[int, str]] = deque(maxlen=_BEFORE + 1)
    end: deque[tuple[int, str]] = deque()
    width, size = max(min(_WIDTH, most // 4), 2), 0
    for number, raw in enumerate(output):
        if len(raw) > 8 * width:
            raw = raw[: 4 * width] + raw[-4 * width :]
        line = plain(raw.decode(errors="replace")).rstrip()
        passed = _PASS.search(line)
        failed, hinted = not passed and bool(_FAILURE.search(line)), not passed and bool(_PERHAPS.search(line))
        if len(line) > width:
            line = f"{line[: width // 2]}{_GAP}{line[-(width // 2) :]}"
        if failed and len(failures) < 20:
            failures[number] = line
        recent.append((number, line))
        around_failures.take(recent, failed)
        around_hints.take(recent, hinted)
        end.append((number, line))
        size += len(line) + 1
        while size > most + 1 and end:
            size -= len(end.popleft()[1]) + 1
    if not end or end[0][0] == 0:
        return "\n".join(line for _, line in end)
    kept: dict[int, str] = {}
    telling = [*failures.items(), *around_failures.lines.items(), *around_hints.lines.items()]
    used = _fill(kept, telling, most * 3 // 4)
    _fill(kept, reversed(end), most - used)
    return "\n".join(f"{_GAP}\n{kept[n]}" if n and n - 1 not in kept else kept[n] for n in sorted(kept))


def _fill(kept: dict[int, str], lines: Iterable[tuple[int, str]], room: int) -> int:
    """Keeps lines until there is no room, and gives the room that they take with the marks of their gaps."""
    used = 0
    for number, line in lines:
        if number not in kept:
            cost = len(line) + 1 + (0 if number - 1 in kept or number + 1 in kept else len(_GAP) + 1)
            if used + cost > room:
                break
            kept[number] = line
            used += cost
    return used
