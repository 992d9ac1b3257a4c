"""Every state of the gate, as one table. Nothing else decides what is accepted."""

from __future__ import annotations

from enum import Enum
from typing import NamedTuple

from trinity.model import FlowResult


class Work(Enum):
    PENDING = "pending"
    FAILED = "failed"
    UNCHANGED = "unchanged"  # a change was asked for, or the agent stopped to ask, and there is none
    DONE = "done"


class Review(Enum):
    NOT_REQUIRED = "not_required"
    PENDING = "pending"
    INCONCLUSIVE = "inconclusive"
    FIX = "fix"
    PASS = "pass"


class Checks(Enum):
    PENDING = "pending"
    REWRITTEN = "rewritten"  # the agent changed the rules that keep files out of every diff
    BROKEN = "broken"  # they could not be run to the end on the tree that the agent left
    FAILED = "failed"
    PASSED = "passed"
    HELD = "held"  # nothing blocks the work, and a person has to decide all the same


class GateRow(NamedTuple):
    work: Work
    review: Review | None  # None matches any
    checks: Checks | None
    gate_status: str
    acceptance_status: str
    result: FlowResult
    fixable: bool = False  # a fix round may follow


_DONE, _PENDING, _FAILED = Work.DONE, FlowResult.PENDING, FlowResult.FAILED
_UNDECIDED, _PASSED = FlowResult.INCONCLUSIVE, FlowResult.PASSED
# The first row that matches applies.
# fmt: off
TABLE = (
    GateRow(Work.PENDING,   None,       None,             "primary_pending",     "queued",           _PENDING),
    GateRow(Work.FAILED,    None,       None,             "primary_failed",      "blocked",          _FAILED),
    GateRow(Work.UNCHANGED, None,       None,             "primary_failed",      "blocked",          _FAILED),
    GateRow(_DONE, Review.INCONCLUSIVE, None,             "review_failed",       "blocked",          _UNDECIDED),
    GateRow(_DONE, Review.FIX,          None,             "review_attention",    "review_attention", _FAILED, True),
    GateRow(_DONE, None,                Checks.REWRITTEN, "review_attention",    "review_attention", _FAILED, True),
    GateRow(_DONE, None,                Checks.BROKEN,    "verification_failed", "blocked",          _FAILED),
    GateRow(_DONE, None,                Checks.FAILED,    "verification_failed", "blocked",          _FAILED, True),
    GateRow(_DONE, Review.NOT_REQUIRED, Checks.PENDING,   "primary_pending",     "queued",           _PENDING),
    GateRow(_DONE, None,                Checks.PENDING,   "review_pending",      "needs_review",     _PENDING),
    GateRow(_DONE, Review.PENDING,      None,             "review_pending",      "needs_review",     _PENDING),
    GateRow(_DONE, None,                Checks.HELD,      "review_attention",    "review_attention", _UNDECIDED),
    GateRow(_DONE, Review.PASS,         Checks.PASSED,    "review_passed",       "accepted",         _PASSED),
    GateRow(_DONE, Review.NOT_REQUIRED, Checks.PASSED,    "accepted",            "accepted",         _PASSED),
)
# fmt: on


def look_up(work: Work, review: Review, checks: Checks) -> GateRow:
    rows = (row for row in TABLE if row.work is work)
    return next(row for row in rows if row.review in (None, review) and row.checks in (None, checks))
