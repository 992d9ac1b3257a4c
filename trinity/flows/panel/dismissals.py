"""A branch's findings as the user sees them: listing them, dismissing one, and how each has ended."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from trinity.changes.freeze import Selection
from trinity.config import project
from trinity.errors import TrinityError
from trinity.flows.panel import records
from trinity.flows.panel.memory import branch_of, is_gone, is_pull_request
from trinity.flows.panel.records import Branch, Raiser, Record
from trinity.model import now
from trinity.review.findings import Dismissal, FindingState, MergedFinding
from trinity.runner.rights import only_the_user
from trinity.text import one_line, storable

MOST_WHY = 2000
SHORTEST_ID = 4


class BranchFindings(NamedTuple):
    branch: str
    findings: list[MergedFinding]


class Raised(NamedTuple):
    """One reviewer's part in one finding."""

    finding_id: str
    raiser: Raiser
    blocking: bool
    outcome: str  # open, dismissed, refuted, fixed, withdrawn or lapsed
    raised_at: str
    project: str  # `Project.identity`


def findings(folder: str, branch: str | None = None, pr: int | None = None) -> BranchFindings:
    """The open and dismissed findings of a branch, by default the one that is checked out, or of a pull request."""
    which = _branch(folder, branch, pr)
    known = records.load(which).records
    if branch and not known and is_gone(which):
        raise TrinityError(f"There is no branch {one_line(branch, 100)!r}, and no findings are kept for one.")
    listed = [each.finding for each in known.values() if not (each.ending or each.abandoned)]
    return BranchFindings(which.name, sorted(listed, key=lambda each: (bool(each.dismissal), not each.blocks)))


def _branch(folder: str, name: str | None, pr: int | None) -> Branch:
    return Branch(project.find(folder).identity, name) if name else branch_of(folder, Selection(pr=pr))


def dismiss(
    folder: str, finding_id: str, why: str | None, undo: bool = False, branch: str | None = None, pr: int | None = None
) -> MergedFinding:
    """Dismiss a finding of the project that holds `folder`, or take that back. The id may be cut short."""
    only_the_user("undo a dismissal" if undo else "dismiss a finding")
    if not undo and not (why and why.strip() and len(why) <= MOST_WHY):
        raise TrinityError(f"--why must give your reason, in up to {MOST_WHY} characters. Reviewers are told it.")
    found = _find(_branch(folder, branch, pr), finding_id, anywhere=not (branch or pr))
    record, name = found[0].record, found[0].record.finding.id
    if record.ending:
        raise TrinityError(f"Finding {name} has ended: it is {record.ending.value}.")
    if undo and not any(each.record.finding.dismissal for each in found):
        raise TrinityError(f"Finding {name} is not dismissed.")
    dismissal = None if undo else Dismissal(storable(one_line(why or "", MOST_WHY)), now())
    state = FindingState.OPEN if undo else FindingState.DISMISSED
    for each in found:
        with records.editing(each.branch) as memory:
            kept = memory.records[name]
            memory.records[name] = replace(kept, finding=replace(kept.finding, state=state, dismissal=dismissal))
    return replace(record.finding, state=state, dismissal=dismissal)


class _BranchRecord(NamedTuple):
    branch: Branch
    record: Record


def _find(here: Branch, finding_id: str, anywhere: bool) -> list[_BranchRecord]:
    """This branch's finding, or else the only one of that id in the project, as a pull request's review gives.

    After it come the pull requests that have the same finding on the same code, since the id may be from one of those.
    """
    start = finding_id.strip().lower()
    memories = records.branches(here.project) if anywhere else [records.load(here)]
    every = [
        _BranchRecord(each.branch, record)
        for each in memories
        for name, record in each.records.items()
        if name.startswith(start)
    ]
    live = [each for each in every if not each.record.ending] or every
    found = [each for each in live if each.branch == here] or live
    if not found or len(start) < SHORTEST_ID:
        raise TrinityError(f"No finding has the id {one_line(finding_id, 40)!r}. `trinity findings` lists them.")
    if found[1:]:
        names = ", ".join(f"{record.finding.id} ({one_line(branch.name)})" for branch, record in found[:5])
        raise TrinityError(f"Several findings fit {start}: {names}. Give the whole id, with --branch or --pr.")

    def identity(record: Record) -> object:
        return record.finding.id, record.version, [each.code for each in record.anchors]

    pulls = (each for each in live if each not in found and is_pull_request(each.branch))
    return [*found, *(each for each in pulls if identity(each.record) == identity(found[0].record))]


def history(project_identity: str | None = None) -> Iterator[Raised]:
    """Who raised each remembered finding of a project, or of all projects, and what became of it."""
    for memory in records.branches(project_identity):
        for name, record in memory.records.items():
            finding = record.finding
            outcome = "refuted" if finding.disputed else record.ending.value if record.ending else "open"
            outcome = "dismissed" if finding.dismissal else outcome
            for raiser in record.raisers:
                yield Raised(name, raiser, finding.blocking, outcome, record.raised_at, memory.branch.project)
