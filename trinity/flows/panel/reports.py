"""Turning a review directory into its verdict and reports.

Cited places are looked up in the reviewed files, and what was found is kept for when those are gone.
"""

from __future__ import annotations

import itertools
import json
import os
import posixpath
from collections.abc import Iterable
from functools import cached_property

from trinity import files, limits
from trinity.config import jsonfile
from trinity.config.settings import Setting
from trinity.errors import ConfigError, TrinityError
from trinity.flows.panel import records
from trinity.flows.panel.records import ReviewMemory
from trinity.review import metadata, parts
from trinity.review.findings import Citation, CitationState, Place
from trinity.review.metadata import ReviewerRun
from trinity.review.report_json import sarif_json, synthesis_json
from trinity.review.synthesis import Reviewer, Synthesis, failure, judge, synthesize
from trinity.runner.run_files import SENTINEL
from trinity.text import storable

CITATIONS = "citations.json"
FILE_BYTES = 256 * limits.MB
CONTEXT_LINES = 3
MOST_LINES = 30
LINE_WIDTH = 300
MOST_FOLDERS = 50_000


def read(folder: str, source: str | None = None) -> Synthesis:
    """The outcome of the review in `folder`. `source` holds the reviewed files, if they are still at hand."""
    folder = os.path.abspath(folder)
    if not os.path.isdir(folder):
        raise TrinityError(f"{folder} is not a directory. Name the one that `trinity review` printed.")
    described = object_of(folder, "metadata.json")
    if not described.given:
        raise TrinityError(f"{folder} has no metadata.json. Name the directory that `trinity review` printed.")
    panel = metadata.read(described)
    reviewers = []
    for name in dict.fromkeys(run.prompt for run in panel.runs):  # one prompt in memory at a time
        prompt = text_of(folder, name) or ""
        reviewers += [_reviewer(folder, run, prompt, panel.threshold) for run in panel.runs if run.prompt == name]
    reviewers.sort(key=lambda each: panel.runs.index(each.run))
    places = {place for reviewer in reviewers for report in reviewer.reports for place in report.places}
    if source is None:
        cited = load_citations(places, object_of(folder, CITATIONS))
    else:
        cited = look_up_citations(places, source, panel.absent)
        files.replace(os.path.join(folder, CITATIONS), storable(dump_citations(cited.values())))
    known, aborted = memory_of(folder), os.path.lexists(os.path.join(folder, "incomplete.json"))
    return synthesize(panel, parts.combined(reviewers), cited, aborted, known.recalled if known else None, reviewers)


def rebuild(folder: str, source: str | None = None) -> Synthesis:
    """`read` a review, and write its reports."""
    from trinity.review import markdown, report_page  # of a flow's steps, only a review's last needs them

    folder, synthesis = os.path.abspath(folder), read(folder, source)
    reports = {
        "report.html": report_page.document(synthesis, text_of(folder, "change.diff") or ""),
        "review.sarif": _json(sarif_json(synthesis)),
        "synthesis.md": markdown.document(synthesis),
        # Last, so that whoever finds it finds the others too.
        "synthesis.json": _json(synthesis_json(synthesis, folder)),
    }
    for name, text in reports.items():
        files.replace(os.path.join(folder, name), storable(text))
    return synthesis


def judge_again(folder: str, source: str | None = None) -> Synthesis:
    """`rebuild` a review with the dismissals that have been made or undone since it began. No agent runs."""
    if known := memory_of(folder):
        records.save_review(folder, records.with_present_dismissals(known))
    return rebuild(folder, source)


def conclude(folder: str, source: str | None = None) -> Synthesis:
    """Write the reports of a review that has ended, and have its branch remember it. This can be repeated."""
    from trinity.flows.panel import memory  # `synthesize` needs no git

    synthesis = judge_again(folder, source)
    if known := memory_of(folder):
        panel = metadata.read(object_of(folder, "metadata.json"))
        records.save_review(folder, memory.remember(known, panel, synthesis))
    return synthesis


def memory_of(folder: str) -> ReviewMemory | None:
    saved = object_of(folder, records.EARLIER).value
    return records.of_review(folder, saved) if isinstance(saved, dict) else None


def _reviewer(folder: str, run: ReviewerRun, prompt: str, threshold: float) -> Reviewer:
    if cause := failure(run):
        return Reviewer(run, cause=cause)
    if not run.raw:
        return Reviewer(run, cause="its result names no raw file")
    try:
        raw = files.read_within(folder, run.raw, FILE_BYTES)
    except FileNotFoundError:
        return Reviewer(run, cause=f"its raw file {run.raw} is missing")
    except OSError as error:
        return Reviewer(run, cause=f"its raw file {run.raw} cannot be read: {error.strerror}")
    # What follows the sentinel is stderr, which holds no verdict. With no stdout, the sentinel may come first.
    answer = f"\n{raw}\n".replace("\r\n", "\n").rsplit(SENTINEL.decode(), 1)[0]
    return judge(run, answer, prompt, threshold)


def text_of(folder: str, name: str) -> str | None:
    try:
        return files.read_within(folder, name, FILE_BYTES)
    except FileNotFoundError:
        return None
    except OSError as error:
        raise ConfigError(f"Cannot read {os.path.join(folder, name)}: {error.strerror}.") from None


def object_of(folder: str, name: str) -> Setting:
    path, text = os.path.join(folder, name), text_of(folder, name)
    return Setting(path, "", None if text is None else jsonfile.parse(path, text))


def _json(value: object) -> str:
    return json.dumps(value, indent=2, ensure_ascii=False) + "\n"


def look_up_citations(places: Iterable[Place], source: str, absent: frozenset[str]) -> dict[Place, Citation]:
    """`absent` holds the names and folders that are real, although `source` may lack them."""
    tree = _Tree(source, frozenset(path.rstrip("/") for path in absent))
    found: dict[Place, Citation] = {}
    for path, same_file in itertools.groupby(sorted(set(places)), lambda place: place.path):
        names = tree.matches(path)
        lines = tree.lines(names[0]) if names and len(names) == 1 else None
        for place in same_file:
            if names and lines is not None:
                found[place] = _excerpt(place, names[0], lines)
            else:
                found[place] = Citation(place, CitationState.NO_FILE if names == [] else CitationState.UNCHECKED)
    return found


def _excerpt(place: Place, file: str, lines: list[str]) -> Citation:
    if place.line > len(lines):
        return Citation(place, CitationState.NO_LINE, file)
    if not place.line:
        return Citation(place, CitationState.FOUND, file)
    first = max(1, place.line - CONTEXT_LINES)
    code = lines[first - 1 : min(place.end + CONTEXT_LINES, first - 1 + MOST_LINES)]
    shown = (line if len(line) <= LINE_WIDTH else line[:LINE_WIDTH] + "…" for line in code)
    return Citation(place, CitationState.FOUND, file, first, tuple(shown))


class _Tree:
    def __init__(self, root: str, absent: frozenset[str]) -> None:
        self._root, self._absent = root, absent

    def matches(self, cited: str) -> list[str] | None:
        """The files that a reviewer may have meant, or None if this tree cannot tell."""
        parts = posixpath.normpath(cited).split("/")
        if parts[0] in ("..", "~"):
            return None
        if not parts[0]:  # a full path, which may start in the reviewer's own copy
            tails = ("/".join(parts[n:]) for n in range(1, len(parts)))
            return next(([tail] for tail in tails if self._has(tail)), None)
        # A diff puts a/ or b/ before a path.
        paths = ["/".join(parts), *(["/".join(parts[1:])] if parts[0] in ("a", "b") and parts[1:] else [])]
        if exact := [path for path in paths if self._has(path)]:
            return exact[:1]
        if self._by_name is None:
            return None
        return [path for path in self._by_name.get(parts[-1], []) if path.endswith(f"/{paths[-1]}")]

    def lines(self, path: str) -> list[str] | None:
        """None for what is not there to be read, or is not text."""
        if ".git" in path.split("/") or path in self._absent:
            return None
        try:
            text = files.read_within(self._root, path, limits.INPUT_BYTES)
        except OSError:
            return None
        if "\0" in text:
            return None
        return text.replace("\r\n", "\n").removesuffix("\n").split("\n") if text else []

    def _has(self, path: str) -> bool:
        """Whether the path is there, or leads into what is absent or behind a symlink."""
        steps = itertools.accumulate(path.split("/"), posixpath.join)
        hidden = (step in self._absent or os.path.islink(os.path.join(self._root, step)) for step in steps)
        return any(hidden) or os.path.lexists(os.path.join(self._root, path))

    @cached_property
    def _by_name(self) -> dict[str, list[str]] | None:
        """Every path under its last part, unless the tree is too large to list."""
        paths = set(self._absent)
        for count, (folder, folders, names) in enumerate(os.walk(self._root)):
            if count > MOST_FOLDERS:
                return None
            folders[:] = [name for name in folders if name != ".git"]
            inside = os.path.relpath(folder, self._root)
            paths.update(f"{inside}/{name}" for name in names)
        index: dict[str, list[str]] = {}
        for path in paths:
            index.setdefault(posixpath.basename(path), []).append(path)
        return index


def dump_citations(citations: Iterable[Citation]) -> str:
    entries = {
        str(each.place): {"state": each.state.value, "file": each.file, "first": each.first, "code": each.code}
        for each in citations
    }
    return json.dumps(entries, ensure_ascii=False) + "\n"


def load_citations(places: Iterable[Place], saved: Setting) -> dict[Place, Citation]:
    """What `dump` kept of these places."""
    return {place: _loaded(place, entry) for place in places if (entry := saved.get(str(place))).given}


def _loaded(place: Place, entry: Setting) -> Citation:
    file = entry.get("file")
    return Citation(
        place,
        entry.get("state").choice(CitationState) or CitationState.UNCHECKED,
        file.text() if file.given else None,
        int(entry.get("first").number("a line number", 0, 10**9)),
        entry.get("code").texts(),
    )
