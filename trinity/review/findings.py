"""A review's findings, and the places in the code that they cite."""

from __future__ import annotations

import re
from dataclasses import dataclass
from enum import Enum

from trinity.patterns import lazy

MOST_PER_FINDING = 8
LONGEST_PATH = 1000

# Tried only where a run of path characters starts, which keeps the search linear.
_PATH_AND_LINES = r"""
    (?<![{c}])(?P<path>[{c}]+)
    (?:[`'"]?(?:[:：]\ ?L?|\#L|,?\ \(?(?:(?:at|on)\ )?lines?\ |\ ?第\ ?)
       (?P<line>[0-9]{{1,9}})(?![0-9])(?:[-–]L?(?P<end>[0-9]{{1,9}}))?)?
"""
_CITED = lazy(_PATH_AND_LINES.format(c=r"\w./@+\[\]$~-"), re.VERBOSE)
_URL = lazy(r"(?<![a-z])(?!file)[a-z]+://\S+")
# Chinese prose runs into a path without a space.
_PROSE = lazy(r"(?<![\u4e00-\u9fff/])[\u4e00-\u9fff]+(?=[A-Za-z])|\.[A-Za-z]+(?=[\u4e00-\u9fff])")
_SUFFIX = lazy(r"\.([A-Za-z][A-Za-z0-9]{0,9})$")
_NAMED = lazy(r"(?:^|/)(?:[A-Z][a-z]+file|README|LICENSE)$")
_HOSTS = frozenset(("com", "org", "net", "io", "dev", "local", "internal"))


@dataclass(frozen=True, order=True)
class Place:
    """Lines count from 1, and 0 stands for the whole file."""

    path: str
    line: int = 0
    end: int = 0

    def __str__(self) -> str:
        lines = f":{self.line}" + (f"-{self.end}" if self.end > self.line else "")
        return self.path + (lines if self.line else "")

    def same_file(self, other: Place) -> bool:
        """Reviewers shorten paths, or give them whole."""
        one, two = f"/{self.path}", f"/{other.path}"
        return one.endswith(two) or two.endswith(one)

    def lines_from(self, other: Place) -> int:
        """How far apart they are in one file. It is 0 if they overlap, as a whole file does with any line."""
        return max(0, self.line - other.end, other.line - self.end) if self.line and other.line else 0


class CitationState(str, Enum):
    FOUND = "found"
    NO_FILE = "no_such_file"
    NO_LINE = "no_such_line"
    UNCHECKED = "unchecked"


@dataclass(frozen=True)
class Citation:
    """A place, looked up. `file` is its path in the reviewed tree, and `code` starts at line `first`."""

    place: Place
    state: CitationState = CitationState.UNCHECKED
    file: str | None = None
    first: int = 0
    code: tuple[str, ...] = ()

    @property
    def where(self) -> Place:
        return Place(self.file or self.place.path, self.place.line, self.place.end)

    @property
    def fault(self) -> str | None:
        faults = {CitationState.NO_FILE: "file does not exist", CitationState.NO_LINE: "line does not exist"}
        return faults.get(self.state)


def cited_places(title: str, evidence: str) -> tuple[Place, ...]:
    """The places that a finding names, those of its evidence first."""
    found = [*_places(evidence, may_be_bare=True), *_places(title, may_be_bare=False)]
    with_lines = {place.path for place in found if place.line}
    kept = dict.fromkeys(place for place in found if place.line or place.path not in with_lines)
    return tuple(kept)[:MOST_PER_FINDING]


def without_places(text: str) -> str:
    """`text` less the places that it cites."""
    return _CITED.sub(lambda match: " " if _place(match, bare=False) else match[0], _spaced(text))


def _spaced(text: str) -> str:
    return text if text.isascii() else _PROSE.sub(r"\g<0> ", text)


def _places(text: str, may_be_bare: bool) -> list[Place]:
    text = _spaced(_URL.sub(" ", text)).strip()
    whole = text.strip("`.") if may_be_bare else None
    return [place for match in _CITED.finditer(text) if (place := _place(match, match[0].strip(".") == whole))]


def _place(match: re.Match[str], bare: bool) -> Place | None:
    path, line = match["path"].rstrip(".").removeprefix("./"), int(match["line"] or 0)
    if ("." not in path and not line) or len(path) > LONGEST_PATH:
        return None
    if path.count("[") != path.count("]"):
        path = path.strip("[]")
    suffix = _SUFFIX.search(path)
    if line:
        is_host = suffix and suffix[1] in _HOSTS and "/" not in path
        is_file = bool(suffix or _NAMED.search(path) or re.search("/[A-Za-z]", path)) and not is_host
    else:
        # `os.path`, `Node.js` and `json.load/json.dump` look like files too.
        is_file = bool(suffix) and ("/" in path or bare) and not re.search(r"\w\.\w+/", path)
    return Place(path, line, max(line, int(match["end"] or 0)) if line else 0) if is_file else None


@dataclass(frozen=True, order=True)
class ReportedFinding:
    title: str
    evidence: str
    fix: str
    blocking: bool
    provider: str
    places: tuple[Place, ...] = ()


class FindingState(str, Enum):
    NEW = "new"
    OPEN = "open"  # an earlier review of the branch raised it too
    DISMISSED = "dismissed"


@dataclass(frozen=True)
class Dismissal:
    why: str
    at: str


class Stance(str, Enum):
    DISPUTED = "disputed"  # by the change's author
    UPHELD = "upheld"  # by a reviewer, against the author
    WITHDRAWN = "withdrawn"
    CONFIRMED = "confirmed"  # by a second reviewer, to whom it was put
    REFUTED = "refuted"


@dataclass(frozen=True)
class FindingReply:
    """What someone has said about a finding after it was raised."""

    by: str
    stance: Stance
    why: str


@dataclass(frozen=True)
class MergedFinding:
    id: str
    title: str
    reports: tuple[ReportedFinding, ...]
    citations: tuple[Citation, ...]
    state: FindingState = FindingState.NEW
    dismissal: Dismissal | None = None
    replies: tuple[FindingReply, ...] = ()

    @property
    def blocking(self) -> bool:
        """Whether a reviewer called it blocking. `blocks` says whether it still does."""
        return any(report.blocking for report in self.reports)

    @property
    def disputed(self) -> bool:
        """Whether it was put to a second reviewer, who refuted it."""
        stances = {reply.stance for reply in self.replies}
        return Stance.REFUTED in stances and Stance.CONFIRMED not in stances

    @property
    def blocks(self) -> bool:
        return self.blocking and not (self.dismissal or self.disputed)

    @property
    def providers(self) -> tuple[str, ...]:
        return tuple(sorted({report.provider for report in self.reports}))


def severity(finding: MergedFinding | ReportedFinding) -> str:
    return "blocking" if finding.blocking else "advisory"
