"""Telling which findings are about one problem, and which places they cite."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from trinity.review.findings import ReportedFinding, cited_places
from trinity.review.merge import merge


def report(provider, title, evidence=""):
    return ReportedFinding(title, evidence, "", True, provider, cited_places(title, evidence))


def titles(reports):
    return sorted(sorted(each.title for each in group) for group in merge(reports))


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (["SQL injection in get_user"], ["getUser builds its query from input, so SQL can be injected"]),
        (["Cache entries never expire"], ["Nothing expires cached entries, so memory grows"]),
        (["Off by one in the loop", "src/a.py:9"], ["Loop reads past the end", "a.py line 10"]),
        (["Typo", "a.py:1 says recieve"], ["Typo", "the heading of the help text is spelt badly"]),
        (["it"], ["it"]),
        (["数据库连接没有关闭，导致连接泄漏"], ["异常时未关闭数据库连接"]),
        (["get_user存在SQL注入", "见db.py第12行"], ["SQL injection in get_user", "db.py:12"]),
    ],
)
def test_one_problem(one, other):
    assert len(merge([report("a", *one), report("b", *other)])) == 1


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (["SQL injection", "db.py:12 cursor.execute(sql % n)"], ["Cursor leaks", "db.py:12 cursor.execute(sql % n)"]),
        (["SQL injection in get_user", "db.py:12"], ["get_user has no docstring", "db.py:12"]),
        (["Race at src/db.py:12"], ["Typo at src/db.py:12"]),
        (["Missing error handling for timeouts"], ["Missing error handling in the parser"]),
        (["Missing null check", "users.py:3"], ["Missing null check", "orders.py:3"]),
        (["可能导致密码泄露的问题", "a.py:3"], ["可能导致数组越界的问题", "a.py:3"]),
        ([""], [""]),
    ],
)
def test_two_problems(one, other):
    assert len(merge([report("a", *one), report("b", *other)])) == 2


def test_a_finding_without_a_place_does_not_join_two_files():
    reports = [report(name, "Unclosed socket", place) for name, place in zip("abc", ("x.py:1", "y.py:1", ""))]
    assert sorted(map(len, merge(reports))) == [1, 2]


def test_what_reviewers_list_apart_stays_apart():
    said = [f"Unchecked null pointer in {name}" for name in ("parser", "lexer", "printer")]
    assert titles(report(name, title) for name in "abc" for title in said) == [[title] * 3 for title in sorted(said)]


def test_a_whole_panel_that_agrees_makes_one_group():
    endings = ["on retry", "after a crash", "under load", "at shutdown", "in workers", "on timeout", "for admins"]
    assert len(merge(report(end, f"Lock is not released {end}") for end in endings)) == 1


def test_a_large_panel_finds_each_problem():
    reports = [
        report(f"r{reviewer}", f"Unbounded {verb} in handler{n}", f"app.py:{n * 10 + 1}")
        for reviewer, verb in enumerate(["read", "reading", "loop", "reads", "recursion"])
        for n in range(80)
    ]
    groups = merge(reports)
    assert len(groups) == 80 and all(len({each.evidence for each in group}) == 1 for group in groups)


WORDS = st.sampled_from(["lock", "leak", "null", "cache", "get_user", "retry", "the", "越界", "?"])
REPORTS = st.builds(
    report,
    st.sampled_from("abcd"),
    st.lists(WORDS, max_size=5).map(" ".join),
    st.sampled_from(["", "a.py:1", "a.py:90", "b.py:1"]),
)


@given(st.lists(REPORTS, max_size=12), st.randoms())
def test_nothing_is_dropped_and_order_does_not_matter(reports, chance):
    groups = merge(reports)
    assert sorted(each for group in groups for each in group) == sorted(reports)
    chance.shuffle(reports)
    assert merge(reports) == groups


@pytest.mark.parametrize(
    ("evidence", "found"),
    [
        ("`./src/a.py:9-12` and (b.ts:3:14).", ["src/a.py:9-12", "b.ts:3"]),
        ("a.py#L4-L6, `b.py` line 7, c.go (lines 1-2)", ["a.py:4-6", "b.py:7", "c.go:1-2"]),
        ("Makefile:3, bin/run:4, app/[id]/page.tsx:5", ["Makefile:3", "bin/run:4", "app/[id]/page.tsx:5"]),
        ("见src/a.py第3行，以及b.py：4", ["src/a.py:3", "b.py:4"]),
        ("文档/说明.md:2", ["文档/说明.md:2"]),
        ("see docs/a.md.", ["docs/a.md"]),
        ("a.py", ["a.py"]),
        ("os.path, Node.js, json.load/json.dump, and/or, 12:30, 1/2:3, limit:5", []),
        ("https://example.com/a.py:3 example.com:80 127.0.0.1:80", []),
    ],
)
def test_cited_places(evidence, found):
    assert list(map(str, cited_places("", evidence))) == found
