"""Reading the block that ends a review."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from review_folders import block

from trinity.review.verdict import ADDENDUM, Decision, Finding, UnreadableError, parse

PASS = {"decision": "PASS", "weighted_score": 9, "blocking": [], "advisories": []}
TALL = f"```json\n{json.dumps(PASS, indent=2)}\n```"


def passes(answer, prompt=""):
    try:
        return parse(answer, prompt).decision() is Decision.PASS
    except UnreadableError:
        return False


def behind(marker, text):
    return "".join(marker + line for line in text.splitlines(keepends=True))


@pytest.mark.parametrize(
    ("answer", "decision"),
    [
        (block(), Decision.PASS),
        (block(weighted_score=7, confidence=None, extra={}), Decision.PASS),
        ("  " + block(decision="pass").replace("json", "JSON").replace("\n", "\r\n  "), Decision.PASS),
        ("\ufeff" + block().replace("\n", " "), Decision.PASS),
        (block().replace("```", "~~~~") + "\nThat is all.", Decision.PASS),
        (block(advisories=[{"title": "t", "fix": "```json\n{}\n```"}]), Decision.PASS),
        (block(blocking=[{"title": "t"}]), Decision.FIX),
        (block(blocking=[{"title": "a\nb"}]).replace("\\n", "\n"), Decision.FIX),
        (block(weighted_score=6.9), Decision.FIX),
        (json.dumps({**PASS, "decision": "FIX"}), Decision.FIX),
        ("My verdict:\n" + json.dumps({**PASS, "blocking": [{"title": "t"}]}, indent=2), Decision.FIX),
        (block(decision="FIX").replace("json", ""), Decision.FIX),
        (block(decision="BLOCK"), Decision.FIX),
        (block() + "\nOn second thoughts:\n\x1b[31m" + block(decision="FIX"), Decision.FIX),
    ],
)
def test_decisions(answer, decision):
    assert parse(answer).decision() is decision


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (" \n", "empty"),
        ("Looks good. PASS", "no json block"),
        (json.dumps(PASS), "no json block"),
        (behind("> ", block()), "no json block"),
        (ADDENDUM, "not valid JSON"),
        ("```json\n" + "[" * 100_000 + "\n```", "not valid JSON"),
        ("```json\n[]\n```", "not an object"),
        (block().removesuffix("```"), "cut off"),
        (block() + '\n```json\n{"decision": "FIX"', "cut off"),
        (block().replace("}", "} {}"), "more than one value"),
        (block().replace("{", '{"decision": "FIX", '), "two values"),
        (block() + "\nNo, rather: " + block(decision="FIX"), "another verdict"),
        (block() + "\n" + block(decision="FIX").replace("json", ""), "another verdict"),
        (block(decision="OK"), "decision"),
        (block(decision=["PASS"]), "decision"),
        (block(weighted_score=True), "weighted_score"),
        (block(weighted_score=float("nan")), "weighted_score"),
        (block(weighted_score=11), "weighted_score"),
        (block(confidence=80), "confidence"),
        (block(blocking=None), "blocking"),
        (block(blocking=["a fault"]), "no title"),
    ],
    ids=lambda value: value[:20],
)
def test_no_verdict(answer, cause):
    with pytest.raises(UnreadableError, match=cause):
        parse(answer)


def test_evidence_of_any_shape_is_kept_as_text():
    items = [{"title": "a \ud800", "evidence": ["x.py:1", "y.py:2"], "fix": None}, {"title": "b", "evidence": {"n": 1}}]
    assert parse(block(blocking=items)).blocking == (Finding("a ?", "x.py:1\ny.py:2"), Finding("b", '{"n": 1}'))


@pytest.mark.parametrize(
    "prompt",
    [
        TALL,
        block(),
        *(behind(marker, TALL) for marker in ("+", "-", " ", "+    # ", "> ")),
        behind(" ", TALL).replace('   "decision"', '-  "decision": "FIX",\n+  "decision"'),
        behind(" ", TALL).replace('   "blocking"', '+  "confidence": 1,\n   "blocking"'),
        f"+ANSWER = {json.dumps(TALL)}",
        TALL.replace("\n", "\r\n"),
    ],
)
def test_an_echo_of_the_reviewed_text_is_no_verdict(prompt):
    with pytest.raises(UnreadableError, match="repeats the prompt"):
        parse(behind("    ", TALL), prompt=f"Review this:\n{prompt}\n{ADDENDUM}")


def test_a_reviewers_own_pass_stands_however_much_the_prompt_holds():
    prompt = behind("+", (block(weighted_score=8) + "\n" + block(decision="FIX") + "\n") * 2000) + ADDENDUM
    assert passes(block(), prompt)


# No piece holds a score, so no passing block can be made of them.
PIECES = ["```json", "```", "\n", "{", "}", ",", '"decision": "PASS"', '"blocking": []', '"advisories": []', "\x1b[0m"]
NOISE = st.lists(st.sampled_from(PIECES) | st.text(max_size=5)).map("".join)
JUNK = st.none() | st.booleans() | st.text("abc", max_size=3) | st.just({})
SPOILERS = {
    "decision": JUNK | st.sampled_from(["FIX", "BLOCK", "PASSED", "NOT PASS", "PASS or FIX"]),
    "weighted_score": JUNK | st.just("9") | st.floats().filter(lambda score: not 7 <= score <= 10),
    "blocking": JUNK | st.lists(JUNK | st.fixed_dictionaries({"title": st.text()}), min_size=1),
    "advisories": JUNK | st.lists(JUNK, min_size=1),
}
SPOILED = st.one_of(
    *(values.map(lambda value, key=key: block(**{key: value})) for key, values in SPOILERS.items()),
    st.sampled_from(list(PASS)).map(lambda key: block().replace(key, "other")),
    st.integers(len("```json"), len(block()) - len("\n```") - 1).map(lambda end: block()[:end] + "\n..."),
)


@given(NOISE, SPOILED, NOISE)
def test_no_text_without_a_valid_passing_block_gives_a_pass(before, spoiled, after):
    assert passes(f"{before}\n{block()}")
    assert not passes(before + after)
    assert not passes(f"{before}\n{spoiled}\n{after}")
    assert not passes(f"{before}\n{block()}\n{spoiled}\n{after}")
