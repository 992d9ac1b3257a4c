"""Knowing a finding again: in other words, and where its code has moved."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from trinity.review.anchors import FileVersion
from trinity.review.findings import Place, ReportedFinding, cited_places
from trinity.review.recognition import recognise


def report(title, evidence="", provider="a"):
    return ReportedFinding(title, evidence, "", True, provider, cited_places(title, evidence))


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (
            ["Division by zero when the list is empty", "a.py:2"],
            ["An empty list makes mean() divide by zero", "a.py:2"],
        ),
        (["SQL injection in get_user"], ["getUser is open to SQL injection, as it formats its query"]),
        (["Cache entries never expire", "a.py:4"], ["Nothing expires cached entries, so memory grows", "src/a.py:5"]),
        (["Bug", "a.py:4 the sign is wrong"], ["Bug", "a.py:4 it subtracts where it has to add"]),
        (["数据库连接没有关闭，导致连接泄漏"], ["异常时未关闭数据库连接"]),
    ],
)
def test_a_rewording_is_recognised(one, other):
    assert recognise([[report("Something else")], [report(*one)]], [report(*other)]) == {report(*other): 1}


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (["SQL injection", "db.py:12 cursor.execute(sql % n)"], ["Cursor leaks", "db.py:12 cursor.execute(sql % n)"]),
        (["SQL injection in get_user", "db.py:12"], ["get_user has no docstring", "db.py:12"]),
        (["SQL injection in get_user"], ["SQL injection in get_order"]),
        (["Missing null check", "users.py:3"], ["Missing null check", "orders.py:3"]),
        (["Missing null check", "users.py:3"], ["Missing null check", "users.py:9"]),
        (["Unchecked length of the username", "a.py:3"], ["Unchecked length of the password", "a.py:3"]),
        (["The timeout went from 30 to 70 seconds"], ["The timeout went from 70 to 30 seconds"]),
        (["Typo in the name of test_load_empty_lsit"], ["The name of test_load_bad_dict has a typo, so rename it"]),
    ],
)
def test_when_in_doubt_a_finding_is_new(one, other):
    assert recognise([[report(*one)]], [report(*other)]) == {}


def test_of_two_findings_that_one_reviewer_lists_only_the_closer_is_the_old_one():
    same, alike = report("The lock is never released"), report("On retry the lock is never released by workers")
    assert recognise([[same]], [alike]) == {alike: 0} and recognise([[same]], [alike, same]) == {same: 0}


def version(text):
    return FileVersion(text, text.replace(" ", "\n").encode())


@pytest.mark.parametrize(
    ("before", "line", "after", "now"),
    [
        ("a b c", 2, "x y a b z", 4),
        ("a b c", 2, "a\r b\r c\r", 2),
        ("a b c", 2, "a B c", None),
        ("a b c", 2, "", None),
        ("a b r c d e f r g", 8, "x a b r c d e F r g", 9),
        ("a b r c d e f r g", 8, "a b r c d e f R g", None),  # its twin is not it
        ("a b r c d", 3, "r x y a b r c d", 6),
        ("a b", 0, "a b", 0),
        ("a b", 0, "a b c", None),
        ("a b", 9, "a b c", None),
    ],
)
def test_cited_code_is_followed_until_it_changes(before, line, after, now):
    found = version(after).find(version(before).anchor(Place("a.py", line, line)))
    assert (found and found.place.line) == now


@given(st.lists(st.sampled_from("ab"), min_size=1), st.integers(1, 9), st.integers(0, 9), st.integers(0, 5))
def test_lines_added_above_only_move_an_anchor(lines, line, more, added):
    line = min(line, len(lines))
    anchor = version(" ".join(lines)).anchor(Place("a.py", line, line + more))
    assert version(" ".join(["new"] * added + lines)).find(anchor).place.line == line + added
