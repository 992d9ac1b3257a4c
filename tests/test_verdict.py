"""Reading the block that ends a review."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from trinity.review.verdict import ADDENDUM, Decision, UnreadableError, parse


def block(**changes):
    fields = {"decision": "PASS", "weighted_score": 9, "blocking": [], "advisories": [], **changes}
    return f"```json\n{json.dumps(fields)}\n```"


@pytest.mark.parametrize(
    ("answer", "decision"),
    [
        (block(), Decision.PASS),
        ("  " + block(decision="pass").replace("json", "JSON").replace("\n", "\r\n  "), Decision.PASS),
        (block(blocking=[{"title": "t"}]), Decision.FIX),
        (block(weighted_score=6.9), Decision.FIX),
        (block(decision="BLOCK"), Decision.FIX),
        (block() + "\nOn second thoughts:\n\x1b[31m" + block(decision="FIX"), Decision.FIX),
    ],
)
def test_decisions(answer, decision):
    assert parse(answer).decision() is decision


@pytest.mark.parametrize(
    "answer",
    [
        "",
        "Looks good. PASS",
        ADDENDUM,
        block(decision="OK"),
        block(weighted_score=True),
        block(weighted_score=float("nan")),
        block(weighted_score=11),
        block(blocking=None),
        block(blocking=["a fault"]),
        block() + '\n```json\n{"decision": "FIX"',
    ],
)
def test_no_verdict(answer):
    with pytest.raises(UnreadableError):
        parse(answer)


def test_an_echo_of_the_reviewed_text_is_no_verdict():
    with pytest.raises(UnreadableError):
        parse(block(), prompt=f"Review this file:\n{block()}")


@given(st.lists(st.sampled_from(["```json", "```", "\n", "{", "}", '"decision": "PASS"', ","]) | st.text(max_size=5)))
def test_text_without_a_whole_block_is_never_a_verdict(pieces):
    with pytest.raises(UnreadableError):
        parse("".join(pieces))
