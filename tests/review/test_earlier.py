"""What becomes of a branch's earlier findings in a new review, and what that does to its verdict."""

from dataclasses import replace

import pytest
from review_folders import block, finding, fix

from trinity.flows.gate import prompts
from trinity.flows.gate.rounds import Round
from trinity.flows.gate.states import Review
from trinity.review import markdown, parts
from trinity.review.earlier import Earlier, Recalled
from trinity.review.findings import Dismissal
from trinity.review.metadata import Metadata, Opinion, ReviewerRun
from trinity.review.report_json import sarif_json, synthesis_json
from trinity.review.synthesis import judge, synthesize

LEAK = finding("The socket leaks on timeout", "net.py:7")
RACE = finding("Two writers race for the counter", "count.py:3")
WHY = Dismissal("the pool closes it", "2026-01-01T00:00:00Z")


def reviewed(*earlier, opinions=(), runs=None, changed=(), **answers):
    runs = runs or {name: ReviewerRun(name, returncode=0) for name in answers}
    said = [judge(runs[name], answer, "", 7) for name, answer in answers.items()]
    recalled = Recalled(earlier, {each.finding.id: WHY for each in earlier if each.finding.dismissal})
    metadata = Metadata(tuple(runs.values()), opinions=opinions, changed=changed)
    return synthesize(metadata, parts.combined(said), {}, False, recalled, said)


(OLD,) = reviewed(a=fix(LEAK)).findings
DISMISSED = Earlier(replace(OLD, dismissal=WHY))


def ruling(word, **changes):
    return block(rulings=[{"id": OLD.id, "ruling": word, "why": "I looked again"}], **changes)


@pytest.mark.parametrize(
    ("answers", "verdict"),
    [
        ({"a": fix(LEAK), "b": fix(LEAK, advisories=[RACE])}, "ALL_PASS"),
        ({"a": fix(LEAK, RACE)}, "NEEDS_FIXES"),
        ({"a": fix(LEAK), "b": fix()}, "NEEDS_FIXES"),
        ({"a": fix(LEAK), "b": "no block"}, "INCONCLUSIVE"),
    ],
)
def test_a_dismissal_excuses_only_its_own_finding(answers, verdict):
    found = reviewed(DISMISSED, **answers)
    assert found.verdict.value == verdict and bool(found.set_aside) == (verdict == "ALL_PASS")
    assert [each.id for each in found.findings if each.state.value == "dismissed"] == [OLD.id]


def test_a_dismissal_does_not_pass_what_a_reviewer_has_not_read_or_objects_to_in_another_part():
    unread = {"a": ReviewerRun("a", returncode=0, prompt_unread=True)}
    assert reviewed(DISMISSED, runs=unread, a=fix(LEAK)).verdict.value == "NEEDS_FIXES"
    split = {name: ReviewerRun("a", returncode=0, part=n) for n, name in enumerate(("one", "two"), 1)}
    assert reviewed(DISMISSED, runs=split, one=fix(LEAK), two=fix()).verdict.value == "NEEDS_FIXES"
    assert reviewed(DISMISSED, runs=split, one=fix(LEAK), two=block()).verdict.value == "ALL_PASS"


def test_a_report_that_only_merges_with_a_dismissed_one_is_not_hidden():
    near = finding("A timeout of zero makes the socket spin, burning a core while idle peers wait", "net.py:8")
    assert len(reviewed(a=fix(LEAK), b=fix(near)).findings) == 1
    assert [each.state.value for each in reviewed(DISMISSED, a=fix(LEAK), b=fix(near)).findings] == ["new", "dismissed"]


@pytest.mark.parametrize(("also", "state"), [("net.py:9", "dismissed"), ("old.py:4", "dismissed"), ("new.py:4", "new")])
def test_a_dismissal_does_not_cover_a_further_place_in_the_change(also, state):
    both = finding(LEAK["title"], f"net.py:7 and {also}")
    assert [each.state.value for each in reviewed(DISMISSED, changed=("net.py", "new.py"), a=fix(both)).findings] == [
        state
    ]


def test_a_dismissed_finding_that_nobody_raises_stays_in_the_reports():
    found = reviewed(DISMISSED, a=block())
    (result,) = sarif_json(found)["runs"][0]["results"]
    assert result["suppressions"] == [{"kind": "external", "status": "accepted", "justification": WHY.why}]
    assert WHY.why in markdown.document(found) and WHY.why in markdown.summary(found, ".")
    assert [each["state"] for each in synthesis_json(found, ".")["not_repeated"]] == ["dismissed"]


@pytest.mark.parametrize(
    ("earlier", "answer", "fixed"),
    [
        (Earlier(OLD, changed=True), block(), True),
        (Earlier(OLD), block(), False),
        (Earlier(OLD, changed=True, covered=False), block(), False),
        (Earlier(OLD, changed=True), "no block", False),
    ],
)
def test_a_finding_is_fixed_only_if_its_code_has_changed_and_was_reviewed(earlier, answer, fixed):
    found = reviewed(earlier, a=answer)
    assert (len(found.fixed), len(found.not_repeated)) == (fixed, not fixed)


@pytest.mark.parametrize(
    ("answers", "withdrawn"),
    [
        ({"a": ruling("withdraw"), "b": block()}, True),
        ({"b": ruling("Withdrawn")}, True),
        ({"a": ruling("uphold")}, False),
        ({"a": ruling("maybe")}, False),
        ({"a": block(), "b": ruling("withdraw")}, False),
        ({"a": ruling("withdraw"), "b": ruling("uphold")}, False),
        ({"a": ruling("withdraw", blocking=[LEAK])}, False),
    ],
)
def test_a_disputed_finding_stands_until_its_reviewer_withdraws_it(answers, withdrawn):
    found = reviewed(Earlier(OLD, dispute="the pool closes it"), **answers)
    assert found.verdict.value == ("ALL_PASS" if withdrawn else "NEEDS_FIXES")
    assert [each.id for each in (found.withdrawn if withdrawn else found.findings)] == [OLD.id]
    assert "Disputed by the author: the pool closes it" in markdown.document(found)


def test_the_author_is_told_why_a_finding_was_upheld():
    (line,) = prompts.open_findings(reviewed(Earlier(OLD, dispute="no"), a=ruling("uphold")))
    assert line.startswith(f"`{OLD.id}`") and "a upholds it: I looked again" in line


def test_a_refuted_finding_is_shown_with_both_sides_and_does_not_block():
    refuted = (Opinion(OLD.id, "b", True, "line 9 closes it"),)
    found = reviewed(opinions=refuted, a=fix(LEAK), b=block())
    assert found.verdict.value == "ALL_PASS" and "refuted" in found.notes[0] and prompts.open_findings(found) == ()
    for text in (markdown.document(found), markdown.summary(found, "."), str(sarif_json(found))):
        assert LEAK["title"] in text and "Refuted by b: line 9 closes it" in text and "disputed" in text
    assert reviewed(opinions=refuted, a=fix(LEAK), c=fix(LEAK)).verdict.value == "NEEDS_FIXES"
    assert reviewed(opinions=(replace(refuted[0], refuted=False),), a=fix(LEAK)).verdict.value == "NEEDS_FIXES"


@pytest.mark.parametrize(
    ("answer", "why"),
    [
        ("Done.\r\nDISPUTE {}: it is closed\r\n", "it is closed"),
        ("- **Dispute `{}`:** it is closed", "it is closed"),
        ("1. `DISPUTE {}: it is closed`", "it is closed"),
        ("DISPUTE {}:\nit is closed", "it is closed"),
        ("DISPUTE {}:", None),
        ("I do not dispute {}: it is mended", None),
        ("DISPUTE 0123456789: no such finding", None),
    ],
)
def test_the_disputes_in_an_answer(answer, why):
    last = Round("task", Review.FIX, open_findings=prompts.open_findings(reviewed(a=fix(LEAK))))
    assert prompts.disputes(answer.format(OLD.id), last) == ({OLD.id: why} if why else {})
