"""The stored form of findings: a branch's, in the state folder, and what one review knew of them, in its own."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, replace
from enum import Enum
from typing import Any, NamedTuple, TypeVar

from trinity import files
from trinity.config import jsonfile, paths
from trinity.errors import ConfigError
from trinity.review.anchors import Anchor
from trinity.review.earlier import Earlier, Recalled
from trinity.review.findings import (
    Citation,
    CitationState,
    Dismissal,
    FindingReply,
    FindingState,
    MergedFinding,
    Place,
    ReportedFinding,
    Stance,
    cited_places,
)
from trinity.review.report_json import finding_json

VERSION = 1
EARLIER = "earlier.json"
Json = dict[str, Any]
T = TypeVar("T")


class Branch(NamedTuple):
    project: str  # `Project.identity`
    name: str

    @property
    def file(self) -> str:
        return os.path.join(_project_folder(self.project), f"{_digest(self.name)}.json")

    @property
    def pack(self) -> str:
        """The file that holds what the repository lacks of the change that was reviewed last."""
        return self.file.removesuffix(".json") + ".pack"


class FindingEnd(str, Enum):
    FIXED = "fixed"
    WITHDRAWN = "withdrawn"
    LAPSED = "lapsed"  # the branch has gone on to other files, or its worktree is gone


class Raiser(NamedTuple):
    agent: str
    model: str | None
    task_id: str | None


@dataclass(frozen=True)
class Record:
    finding: MergedFinding
    anchors: tuple[Anchor, ...]
    code: str  # names the cited code, and stays the same until that changes
    files: tuple[str, ...]  # those that it cites, or else those of the change in which it was raised
    raisers: tuple[Raiser, ...]
    raised_at: str
    worktree: str | None = None  # the gate's, if it was raised in one
    passed_over: tuple[str, ...] = ()  # the trees that were reviewed since, in changes to other files
    ending: FindingEnd | None = None
    version: str = ""  # without anchors, a dismissal holds only for this version of its `files`

    @property
    def abandoned(self) -> bool:
        """Whether it is still open in a worktree that is gone."""
        return bool(self.worktree and not (self.ending or self.finding.dismissal or os.path.isdir(self.worktree)))


class LastReview(NamedTuple):
    tree: str
    shown: tuple[str, ...]  # the changed files that its reviewers got
    store: str
    before: str  # the tree with which `tree` was compared


@dataclass
class BranchMemory:
    branch: Branch
    records: dict[str, Record] = field(default_factory=dict)  # by id, the oldest first
    last: LastReview | None = None


@dataclass(frozen=True)
class ReviewMemory:
    branch: Branch
    recalled: Recalled
    codes: dict[str, str]  # for each finding, the `Record.code` of what this review has read
    seen: dict[str, str]  # for each earlier finding, its `Record.code` when this review began
    store: str
    before: str
    tree: str
    worktree: str | None


def load(branch: Branch) -> BranchMemory:
    return read(branch.file) or BranchMemory(branch)


def read(path: str) -> BranchMemory | None:
    return _parsed(path, jsonfile.load(path), _branch_memory)


def stored(project: str | None = None) -> Iterator[str]:
    """The file of each branch of a project, or of all projects."""
    for folder in [_project_folder(project)] if project else files.children(_top()):
        yield from (path for path in files.children(folder) if path.endswith(".json"))


def branches(project: str | None = None) -> Iterator[BranchMemory]:
    return filter(None, map(read, stored(project)))


@contextmanager
def editing(branch: Branch) -> Iterator[BranchMemory]:
    """Be the only one who changes a branch's memory."""
    paths.private_dir(_top())
    with jsonfile.locked(branch.file):
        memory = load(branch)
        before = replace(memory, records=dict(memory.records))
        yield memory
        if memory != before:
            records = [_record_json(each) for each in memory.records.values()]
            last = memory.last and memory.last._asdict()
            data = {"version": VERSION, "branch": branch._asdict(), "last": last, "records": records}
            jsonfile.replace(branch.file, data, 0o600)


def of_review(folder: str, data: Json) -> ReviewMemory | None:
    """`data` is what the folder's earlier.json holds."""
    return _parsed(os.path.join(folder, EARLIER), data, _review_memory)


def save_review(folder: str, memory: ReviewMemory) -> None:
    recalled = memory.recalled
    data = {
        "version": VERSION,
        "branch": memory.branch._asdict(),
        "earlier": [_earlier_json(each) for each in recalled.earlier],
        "dismissals": {name: asdict(each) for name, each in recalled.dismissals.items()},
        "taken": sorted(recalled.taken),
        "codes": memory.codes,
        "seen": memory.seen,
        "store": memory.store,
        "before": memory.before,
        "tree": memory.tree,
        "worktree": memory.worktree,
    }
    jsonfile.replace(os.path.join(folder, EARLIER), data, 0o600, durable=False)


def with_present_dismissals(review: ReviewMemory) -> ReviewMemory:
    """`review`, with the dismissals that are in force now on the code that it has read."""
    dismissals = {
        name: record.finding.dismissal
        for name, record in load(review.branch).records.items()
        if record.finding.dismissal and review.codes.get(name) == record.code
    }
    return replace(review, recalled=replace(review.recalled, dismissals=dismissals))


def _top() -> str:
    return os.path.join(paths.state_dir(), "findings")


def _project_folder(project: str) -> str:
    return os.path.join(_top(), _digest(project))


def _digest(name: str) -> str:
    return hashlib.sha256(os.fsencode(name)).hexdigest()[:16]


def _parsed(path: str, data: Json, build: Callable[[Json], T]) -> T | None:
    try:
        if data and data["version"] > VERSION:
            raise ConfigError(f"A newer Trinity wrote {path}. Use that one.")
        return build(data) if data else None
    except (KeyError, TypeError, ValueError, AttributeError):
        raise ConfigError(f"{path} is damaged. Remove it to forget the findings that it holds.") from None


def _branch_memory(data: Json) -> BranchMemory:
    last = data["last"] and LastReview(**{**data["last"], "shown": tuple(data["last"]["shown"])})
    return BranchMemory(Branch(**data["branch"]), {each["id"]: _record(each) for each in data["records"]}, last)


def _review_memory(data: Json) -> ReviewMemory:
    recalled = Recalled(
        tuple(map(_earlier, data["earlier"])),
        {name: Dismissal(**each) for name, each in data["dismissals"].items()},
        frozenset(data["taken"]),
        data["worktree"] or "",
    )
    rest = (data[key] for key in ("codes", "seen", "store", "before", "tree", "worktree"))
    return ReviewMemory(Branch(**data["branch"]), recalled, *rest)


def _earlier_json(earlier: Earlier) -> Json:
    facts = {"changed": earlier.changed, "covered": earlier.covered, "dispute": earlier.dispute}
    return {**finding_json(earlier.finding), **facts, "newly_beside": [asdict(each) for each in earlier.newly_beside]}


def _earlier(data: Json) -> Earlier:
    newly_beside = tuple(Place(**each) for each in data["newly_beside"])
    return Earlier(_finding(data), data["changed"], data["covered"], data["dispute"], newly_beside)


def _record_json(record: Record) -> Json:
    return {
        **finding_json(record.finding),
        "anchors": [asdict(each) for each in record.anchors],
        "code": record.code,
        "files": record.files,
        "raisers": [each._asdict() for each in record.raisers],
        "raised_at": record.raised_at,
        "worktree": record.worktree,
        "passed_over": record.passed_over,
        "ending": record.ending and record.ending.value,
        "version": record.version,
    }


def _record(data: Json) -> Record:
    return Record(
        _finding(data),
        tuple(
            Anchor(**{**each, "place": Place(**each["place"]), "near": tuple(each["near"])}) for each in data["anchors"]
        ),
        data["code"],
        tuple(data["files"]),
        tuple(Raiser(**each) for each in data["raisers"]),
        data["raised_at"],
        data["worktree"],
        tuple(data["passed_over"]),
        data["ending"] and FindingEnd(data["ending"]),
        data["version"],
    )


def _finding(data: Json) -> MergedFinding:
    """The inverse of `finding_json`, less the cited code."""
    citations = tuple(
        Citation(Place(each["path"], each["line"] or 0, each["end_line"] or 0), CitationState(each["state"]))
        for each in data["citations"]
    )
    return MergedFinding(
        data["id"],
        data["title"],
        tuple(map(_report, data["reports"])),
        citations,
        FindingState(data["state"]),
        data["dismissal"] and Dismissal(**data["dismissal"]),
        tuple(FindingReply(each["by"], Stance(each["stance"]), each["why"]) for each in data["replies"]),
    )


def _report(data: Json) -> ReportedFinding:
    title, evidence, blocking = data["title"], data["evidence"], data["severity"] == "blocking"
    return ReportedFinding(title, evidence, data["fix"], blocking, data["provider"], cited_places(title, evidence))
