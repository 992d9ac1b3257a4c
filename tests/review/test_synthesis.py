"""From a review directory to its verdict."""

import json
import os
import shutil

import pytest
from review_folders import block, finding, fix, write_review

from trinity.flows.panel.reports import rebuild

FAULT = fix(finding("Off by one", "a.py:2", "use <"))
REPORTS = ("synthesis.md", "synthesis.json", "review.sarif", "report.html")
TOO_LARGE = {"input": {"incomplete": "the diff is too large"}}


@pytest.mark.parametrize(
    ("answers", "metadata", "verdict", "cause"),
    [
        ({"a": block(), "b": block()}, {}, "ALL_PASS", None),
        ({"a": block(), "b": FAULT}, {}, "NEEDS_FIXES", None),
        ({"a": block(blocking=[finding("x")])}, {}, "NEEDS_FIXES", None),
        ({"a": block()}, {"pass_threshold": 9.5}, "NEEDS_FIXES", None),
        ({"a": block(weighted_score=0)}, {"pass_threshold": 0}, "ALL_PASS", None),
        ({"a": block(), "b": {"answer": FAULT, "required": False}}, {}, "NEEDS_FIXES", None),
        ({"a": block(), "b": {"answer": "", "required": False}}, {}, "ALL_PASS", None),
        ({"a": block(), "b": {"answer": "", "required": False, "began": True}}, {}, "INCONCLUSIVE", "b: its answer"),
        ({"a": FAULT, "b": {"answer": "", "required": False, "began": True}}, {}, "NEEDS_FIXES", None),
        ({"a": FAULT.split("\n")[1]}, {}, "NEEDS_FIXES", None),
        ({"a": {"answer": "", "required": False}}, {}, "INCONCLUSIVE", "no reviewer gave a valid verdict"),
        ({}, {}, "INCONCLUSIVE", "no reviewer gave a valid verdict"),
        ({"a": {"answer": block(), "returncode": 124}}, {}, "INCONCLUSIVE", "a: it timed out"),
        ({"a": {"answer": block(), "returncode": None}}, {}, "INCONCLUSIVE", "a: it has no exit code"),
        ({"a": {"returncode": 127, "raw": None, "cause": "not on PATH"}}, {}, "INCONCLUSIVE", "a: not on PATH"),
        ({"a": {"answer": "", "stderr": block()}}, {}, "INCONCLUSIVE", "it is empty"),
        ({"a": block(), "b": {}}, {}, "INCONCLUSIVE", "raw/b.txt is missing"),
        ({"a": block()}, {"providers": ["a", "b"]}, "INCONCLUSIVE", "b: it has no result"),
        ({"a": block()}, {"status": "running"}, "INCONCLUSIVE", "has not ended"),
        ({"a": block()}, TOO_LARGE, "INCONCLUSIVE", "the diff is too large"),
        ({"a": FAULT}, TOO_LARGE, "NEEDS_FIXES", None),
    ],
)
def test_verdicts(tmp_path, answers, metadata, verdict, cause):
    synthesis = rebuild(str(write_review(tmp_path, answers, **metadata)))
    assert synthesis.verdict.value == verdict
    assert [cause in each for each in synthesis.causes] == ([True] if cause else [])


@pytest.mark.parametrize(("changed", "uri"), [(["gone.py", "b.py"], "b.py"), ([], ".")])
def test_every_sarif_result_has_a_location(tmp_path, changed, uri):
    answer = fix(finding("No tests"), finding("Elsewhere", "/etc/x.py:3"))
    rebuild(str(write_review(tmp_path, {"a": answer}, input={"changed_paths": changed}, absent=["gone.py"])))
    results = json.loads((tmp_path / "review.sarif").read_text())["runs"][0]["results"]
    places = [location["physicalLocation"] for result in results for location in result["locations"]]
    assert [(each["artifactLocation"]["uri"], each["region"]["startLine"]) for each in places] == [(uri, 1)] * 2


def test_an_aborted_review_is_no_pass(tmp_path):
    (write_review(tmp_path, {"a": block()}) / "incomplete.json").write_text("{}")
    assert rebuild(str(tmp_path)).causes == ("the review was stopped before it ended",)


def test_each_silent_reviewer_has_a_cause_and_the_others_findings_are_shown(user):
    answers = {"a": {"answer": block(), "returncode": 1}, "b": "", "c": "```json\n{,}\n```", "d": "looks good"}
    folder = write_review(user.home / "review", {**answers, "echo": block(), "e": "\x1b[31m" + FAULT})
    (folder / "prompt.md").write_text("+" + block().replace("\n", "\n+"))
    shown = user.json("synthesize", folder, code=3)
    assert shown == json.loads((folder / "synthesis.json").read_text())
    assert (shown["verdict"], shown["review_dir"]) == ("INCONCLUSIVE", str(folder))
    causes = ["exited with code 1", "empty", "not valid JSON", "no json block", "repeats the prompt"]
    assert [part in cause for part, cause in zip(causes, shown["causes"])] == [True] * 5
    assert [each["decision"] for each in shown["reviewers"]] == [None] * 5 + ["FIX"]
    assert shown["findings"][0]["reports"] == [
        {"provider": "e", "title": "Off by one", "evidence": "a.py:2", "fix": "use <", "severity": "blocking"}
    ]


def test_a_pipe_gets_the_directory_and_one_line(user):
    folder = write_review(user.project / "review", {"a": block(weighted_score=9.8), "b": FAULT})
    done = user.run("synthesize", "review", code=1)
    assert done.stdout == f"{folder}\n"
    tally = "1/2 PASS · 1 FIX · 0 FAIL (mean 6.90)"
    assert done.stderr == f"trinity review: NEEDS_FIXES — {tally} — synthesis: {folder}/synthesis.md\n"
    user.run("synthesize", write_review(user.project / "clean", {"a": block()}), code=0)


@pytest.mark.parametrize(
    ("metadata", "message"),
    [
        (None, "has no metadata.json"),
        ("{", "invalid JSON at line 1"),
        ('{"results": {}}', "results must be a list"),
        ('{"results": [{"provider": "a", "returncode": false}]}', "results[0].returncode must be a whole number"),
        ('{"results": [{"provider": "a"}, {"provider": "a"}]}', "repeats the provider a"),
        ('{"pass_threshold": -1}', "pass_threshold must be a number from 0 to 10"),
    ],
)
def test_bad_metadata_is_refused_with_its_cause(user, metadata, message):
    if metadata:
        (user.project / "metadata.json").write_text(metadata)
    assert message in user.refused("synthesize", ".")


def test_groups_rank_by_blocking_then_agreement_whatever_the_order_of_reviewers(tmp_path):
    leak, race, typo = (finding(title) for title in ("Socket leaks", "Counter races", "Heading misspelt"))
    answers = {
        "a": fix(leak, advisories=[typo]),
        "b": fix(race, advisories=[typo, leak]),
        "c": block(advisories=[typo]),
    }
    groups = rebuild(str(write_review(tmp_path / "one", answers))).findings
    assert [(group.title, group.blocking, group.providers) for group in groups] == [
        ("Socket leaks", True, ("a", "b")),
        ("Counter races", True, ("b",)),
        ("Heading misspelt", False, ("a", "b", "c")),
    ]
    assert rebuild(str(write_review(tmp_path / "other", dict(reversed(answers.items()))))).findings == groups
    assert rebuild(str(write_review(tmp_path / "alone", {"d": fix(race)}))).findings[0].id == groups[1].id


def test_findings_with_one_title_get_distinct_ids(tmp_path):
    answer = fix(*(finding("Unused import", f"a.py:{line}") for line in (1, 2, 3)))
    assert len({group.id for group in rebuild(str(write_review(tmp_path, {"a": answer}))).findings}) == 3


def test_nothing_is_read_or_written_outside_the_directory(tmp_path):
    outside = tmp_path / "a.txt"
    outside.write_text(block())
    paths = {"up": "../a.txt", "full": str(outside), "link": "raw/link", "via": "raw/via/a.txt", "fifo": "raw/fifo"}
    folder = write_review(tmp_path / "review", {name: {"raw": path} for name, path in paths.items()})
    os.mkfifo(folder / "raw/fifo")
    (folder / "raw/via").symlink_to(tmp_path)
    for name in ("raw/link", *REPORTS):
        (folder / name).symlink_to(outside)
    assert ["cannot be read" in cause for cause in rebuild(str(folder)).causes] == [True] * 5
    assert outside.read_text() == block() and not any((folder / name).is_symlink() for name in REPORTS)


def test_citations_are_checked_once_and_kept(tmp_path):
    source = tmp_path / "source"
    for name in ("src/a.py", "src/twin.py", "lib/twin.py"):
        (source / name).parent.mkdir(parents=True, exist_ok=True)
        (source / name).write_text("first\r\nsecond\fline\r\n")
    (tmp_path / "private.py").write_text("not for reports\n")
    (source / "link.py").symlink_to(tmp_path / "private.py")
    (source / "up").symlink_to(tmp_path)
    expected = {
        "found": ["src/a.py:2", "a.py:1", "b/src/a.py:1-9", "/copy/of/src/a.py:2"],
        "no_such_line": ["src/a.py:3"],
        "no_such_file": ["src/b.py:1", "other/a.py"],
        "unchecked": [
            *("gone.py:4", "old/gone.py:4", "vendor/x.py:1", "twin.py:1"),
            *("link.py:1", "up/private.py:1", "../private.py:1", f"{tmp_path}/private.py:1"),
        ],
    }
    states = {place: state for state, cited in expected.items() for place in cited}
    answer = fix(*(finding(f"Fault {n}", place) for n, place in enumerate(states)))
    folder = write_review(tmp_path / "review", {"a": answer}, absent=["old/gone.py", "vendor/"])

    def found(*source):
        groups = rebuild(str(folder), *source).findings
        return {group.reports[0].evidence: group.citations[0].state.value for group in groups}

    assert found() == dict.fromkeys(states, "unchecked")
    assert found(str(source)) == states
    written = [(folder / name).read_text() for name in REPORTS]
    assert "src/b.py:1 (file does not exist)" in written[0] and "secondline" in written[3]
    assert "not for reports" not in (folder / "citations.json").read_text()
    shutil.rmtree(source)
    assert found() == states and [(folder / name).read_text() for name in REPORTS] == written
