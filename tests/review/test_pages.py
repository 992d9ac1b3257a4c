"""The diff on a page, and the findings at its lines."""

import re
from dataclasses import replace

from hypothesis import given
from hypothesis import strategies as st
from review_folders import finding, fix, write_review

from trinity.flows.panel import reports
from trinity.review import diff_view, hunks, page, report_page
from trinity.review.findings import Dismissal, FindingReply, FindingState, Stance

from repos import commit, git


def text_of(html):
    return " ".join(re.sub("<[^>]*>", " ", html.partition("<main>")[2] or html).split())


def added(path, count):
    return f"diff --git a/{path} b/{path}\n@@ -0,0 +1,{count} @@\n" + "".join(f"+line{n + 1}\n" for n in range(count))


def test_gits_own_patch_is_read_whatever_the_files_are_called(tmp_path):
    names = ["a b/c d.py", 'quo"te\t.py', "né b/中.py", "b/x.py"]
    moved = "the same text\n" * 5
    commit(tmp_path, {**dict.fromkeys(names, "one\n-- two\nthree"), "old é.txt": moved, "gone": "x\n"})
    git(tmp_path, "rm", "-q", "old é.txt", "gone")
    commit(tmp_path, {**dict.fromkeys(names, "one\n++ b/2\f\nthree\n"), "new é.txt": moved, "logo.png": b"\0"})
    for quoted in ("true", "false"):
        patch = git(tmp_path, "-c", f"core.quotePath={quoted}", "diff", "-M", "HEAD~")
        files = {each.path: each for each in hunks.parse(patch)}
        facts = {"new é.txt": ["renamed from old é.txt"], "gone": ["deleted"], "logo.png": ["added", "binary"]}
        assert {path: each.facts for path, each in files.items()} == {**{name: [] for name in names}, **facts}
        for name in names:
            lines = [(1, 1, "one"), (2, 0, "-- two"), (3, 0, "three"), (0, 2, "++ b/2\f"), (0, 3, "three")]
            assert [each[1:] for each in files[name].lines[1:]] == lines


@given(
    st.lists(
        st.sampled_from(["diff --git ", "\n", "@@ -1 +2,3 @@", "+", '"', "\\", "rename to ", "<u>", "`", "```", "é"])
    )
)
def test_any_patch_or_prose_stays_text(pieces):
    text = "".join(pieces)
    assert "<u>" not in diff_view.html(hunks.parse(text)) + page.paragraphs(text)


def test_a_file_that_was_split_into_parts_is_shown_once():
    (file,) = hunks.parse(added("a.py", 2) + added("a.py", 1).replace("+1,1", "+3,1"))
    assert hunks.shown_lines([file]) == {"a.py": {1: 1, 2: 1, 3: 2}}


def test_a_finding_is_under_its_line_with_its_state(tmp_path):
    said = [finding("Alpha `x` leaks", "a.py:2-3"), finding("Beta is slow", "a.py:50"), finding("Gamma", "z.py:1")]
    found = reports.read(str(write_review(tmp_path / "review", {"a": fix(*said)})))
    alpha, beta, gamma = found.findings
    alpha = replace(alpha, state=FindingState.DISMISSED, dismissal=Dismissal("It is meant", "now"))
    beta = replace(beta, state=FindingState.OPEN)
    gamma = replace(gamma, replies=(FindingReply("b", Stance.REFUTED, "It is checked above"),))
    found = replace(found, findings=(alpha, beta, gamma), fixed=(replace(beta, id="old", title="Delta"),))
    html = report_page.document(found, added("a.py", 4))
    before, _, diff = text_of(html).rpartition(" Diff ")
    assert "line3 blocking dismissed Alpha x leaks Dismissed: It is meant 4 +line4" in diff
    assert "blocking open Beta is slow Outside the lines below: a.py:50 @@" in diff and "Gamma" not in diff
    assert all(part in before for part in ("fixed Delta", "blocking disputed", "Refuted by b: It is checked above"))
    assert set(re.findall('href="#([^"]*)"', html)) <= set(re.findall(' id="([^"]*)"', html))


def test_a_long_diff_keeps_the_lines_around_its_findings(tmp_path, monkeypatch):
    monkeypatch.setattr(diff_view, "MOST_LINES", 50)
    found = reports.read(str(write_review(tmp_path / "review", {"a": fix(finding("Late", "z.py:90"))})))
    text = text_of(report_page.document(found, added("a.py", 40) + added("z.py", 99)))
    assert "line90 blocking new Late" in text and "line70" not in text and "too long" in text
