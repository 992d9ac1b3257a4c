"""Every state of the gate, as one table. Nothing else decides what is accepted."""

from __future__ import annotations

from enum import Enum

from trinity.flows.durable.codec import stored
from trinity.model import Result
from trinity.records import NamedTuple


@stored
class Work(Enum):
    PENDING = "pending"
    FAILED = "failed"
    UNCHANGED = "unchanged"  # a change was asked for, or the agent stopped to ask, and there is none
    DONE = "done"


@stored
class Review(Enum):
    NOT_REQUIRED = "not_required"
    PENDING = "pending"
    INCONCLUSIVE = "inconclusive"
    FIX = "fix"
    PASS = "pass"


@stored
class Checks(Enum):
    PENDING = "pending"
    REWRITTEN = "rewritten"  # the agent changed what a check does
    BROKEN = "broken"  # they could not be run to the end on the tree that was reviewed
    FAILED = "failed"
    PASSED = "passed"
    HELD = "held"  # they passed, and a person has to decide all the same


class Row(NamedTuple):
    work: Work
    review: Review | None  # None matches any
    checks: Checks | None
    gate_status: str
    acceptance_status: str
    result: Result
    fixable: bool = False  # a fix round may follow


_DONE, _PENDING, _FAILED = Work.DONE, Result.PENDING, Result.FAILED
# The first row that matches applies.
# fmt: off
TABLE = (
    Row(Work.PENDING,   None,       None,             "primary_pending",     "queued",           _PENDING),
    Row(Work.FAILED,    None,       None,             "primary_failed",      "blocked",          _FAILED),
    Row(Work.UNCHANGED, None,       None,             "primary_failed",      "blocked",          _FAILED),
    Row(_DONE, Review.PENDING,      None,             "review_pending",      "needs_review",     _PENDING),
    Row(_DONE, Review.INCONCLUSIVE, None,             "review_failed",       "blocked",          Result.INCONCLUSIVE),
    Row(_DONE, Review.FIX,          None,             "review_attention",    "review_attention", _FAILED, True),
    Row(_DONE, None,                Checks.REWRITTEN, "review_attention",    "review_attention", _FAILED, True),
    Row(_DONE, None,                Checks.BROKEN,    "verification_failed", "blocked",          _FAILED),
    Row(_DONE, None,                Checks.FAILED,    "verification_failed", "blocked",          _FAILED, True),
    Row(_DONE, None,                Checks.HELD,      "review_attention",    "review_attention", Result.INCONCLUSIVE),
    Row(_DONE, Review.PASS,         Checks.PENDING,   "review_pending",      "needs_review",     _PENDING),
    Row(_DONE, Review.NOT_REQUIRED, Checks.PENDING,   "primary_pending",     "queued",           _PENDING),
    Row(_DONE, Review.PASS,         Checks.PASSED,    "review_passed",       "accepted",         Result.PASSED),
    Row(_DONE, Review.NOT_REQUIRED, Checks.PASSED,    "accepted",            "accepted",         Result.PASSED),
)
# fmt: on


def look_up(work: Work, review: Review, checks: Checks) -> Row:
    return next(
        row for row in TABLE if row.work is work and row.review in (None, review) and row.checks in (None, checks)
    )
