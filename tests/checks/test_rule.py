"""The rule, on runs that are given. A run is written as its tests, each with + (passed), - (failed) or ~ (skipped)."""

from dataclasses import asdict

import pytest

from trinity.checks.results import CaseResult, Ended, RunnerReport
from trinity.checks.rule import CheckRun, Version, judge
from trinity.checks.sides import Sides

ENDS = {"+": Ended.PASSED, "-": Ended.FAILED, "~": Ended.SKIPPED}


def run(text):
    """`ok` and `bad` set the exit code, `cut` stops it early, `plain` has no runner, and "said:" is its output."""
    words = text.split()
    tests = {word[1:]: CaseResult(ENDS[word[0]], word[1:].split(":")[0]) for word in words if word[0] in ENDS}
    ok = "ok" in words or not ("bad" in words or any(word[0] == "-" for word in words))
    said = "".join(word for word in words if word.startswith("said:"))
    return CheckRun("`t`", ok, RunnerReport(tests, () if "plain" in words else ("r",), "cut" not in words), said)


class Given:
    names_a_runner = may_have_steps = False

    def __init__(self, now, remembered=None, **others):
        self.now, self.others, self.asked = run(now), others, set()
        self.remembered = lambda: remembered and run(remembered)

    def of(self, version: Version, only=()):
        self.asked.add(version.name.lower())
        return run(self.others[version.name.lower()])


CASES = {
    "passes": ({"now": "+f:a"}, {}),
    "passes, and the baseline is known": ({"now": "+f:a +f:b", "remembered": "-f:a +f:b"}, {"fixed": "f:a"}),
    "skipped by the code": ({"now": "~f:a +f:b", "remembered": "-f:a +f:b"}, {"bent": "f:a"}),
    "a new failure": ({"now": "-f:a", "before": "+f:a", "again": "-f:a"}, {"new": "f:a"}),
    "new beside old": (
        {"now": "-f:a -f:b", "before": "+f:a -f:b", "again": "-f:a -f:b"},
        {"new": "f:a", "old": "f:b"},
    ),
    "new in a file whose tests all failed": (
        {"now": "-f:a -f:b", "before": "-f:a", "again": "-f:a -f:b"},
        {"new": "f:b", "old": "f:a"},
    ),
    "a failure behind exit 0": ({"now": "-f:a ok", "before": "+f:a", "again": "-f:a ok"}, {"new": "f:a"}),
    "a file that no longer loads": ({"now": "-f", "before": "+f:a -f:b", "again": "-f"}, {"new": "f"}),
    "a baseline that cannot run": ({"now": "-f:a", "before": "bad cut", "again": "-f:a"}, {"new": "f:a"}),
    "flaky": ({"now": "-f:a", "before": "+f:a", "again": "+f:a"}, {"flaky": "f:a"}),
    "flaky, and then a later step fails": ({"now": "-f:a", "before": "+f:a", "again": "+f:a bad"}, {"new": "f:a"}),
    "old": ({"now": "-f:a +f:b", "before": "-f:a -f:b", "remembered": "-f:a -f:b"}, {"old": "f:a", "fixed": "f:b"}),
    "known": ({"now": "-k:k", "before": "-k:k", "remembered": "-k:k"}, {"known": "k:k"}),
    "known, but it passed before": ({"now": "-k:k", "before": "+k:k", "again": "-k:k"}, {"new": "k:k"}),
    "stops at an old failure": ({"now": "-f:a cut", "before": "-f:a cut"}, {"old": "f:a", "unclear": "`t`"}),
    "no report": ({"now": "plain bad", "before": "plain"}, {"new": "`t`"}),
    "no report, and failed before": ({"now": "plain bad said:x", "before": "plain bad said:y"}, {"unclear": "`t`"}),
    "no report, and the same": (
        {"now": "plain bad said:x", "before": "plain bad said:x"},
        {"old": "`t`"},
    ),
    "moves an old failure": (
        {"now": "-g:a", "before": "-f:a", "old_tests": "-f:a"},
        {"old": "g:a", "bent": "f:a"},
    ),
    "a passing test skips itself": ({"now": "~f +g:b", "remembered": "+f:a +g:b"}, {"changed": "f:a"}),
    "adds only an import": ({"now": "+f:a", "old_tests": "+f:a", "new_tests": "-f"}, {}),
    "exits early": ({"now": "+f:a cut"}, {"unfinished": "`t`"}),
    "skips all": ({"now": "~f:a", "before": "+f:a"}, {"unfinished": "`t`"}),
    "has no tests": ({"now": "", "before": "", "remembered": "ok"}, {}),
    "starts no runner any more": ({"now": "plain", "old_tests": "+f:a"}, {"unfinished": "`t`"}),
    "adds a test": ({"now": "+f:a +f:b", "old_tests": "+f:a", "new_tests": "+f:a -f:b"}, {"fixed": "f:b"}),
    "adds a file": ({"now": "+f:a +g:b", "old_tests": "+f:a", "new_tests": "+f:a -g"}, {"fixed": "g:b"}),
    "adds an idle test": ({"now": "+f:a +f:b", "old_tests": "+f:a", "new_tests": "+f:a +f:b"}, {}),
    "moves a test": ({"now": "+g:a", "old_tests": "+f:a", "new_tests": "+g:a"}, {"dropped": "f:a"}),
    "deletes a failing test": ({"now": "+f:b", "old_tests": "-f:a +f:b", "before": "-f:a +f:b"}, {"bent": "f:a"}),
    "rewrites a failing test": ({"now": "+f:a", "old_tests": "-f:a", "before": "-f:a"}, {"bent": "f:a"}),
    "hides it behind a rename": (
        {"now": "+f:b +g:c", "old_tests": "-f +g:c", "before": "-f:a +f:b +g:c"},
        {"bent": "f:a", "changed": "f"},
    ),
    "rewrites what a new feature fails": (
        {"now": "+f:a +f:b", "old_tests": "-f:a +f:b", "before": "-f"},
        {"bent": "f:a", "fixed": "f:b"},
    ),
    "changes a passing test": ({"now": "+f:a", "old_tests": "-f:a", "before": "+f:a"}, {"changed": "f:a"}),
    "bends a golden file": ({"now": "plain", "old_tests": "plain bad", "before": "plain bad"}, {"bent": "`t`"}),
    "updates a golden file": ({"now": "plain", "old_tests": "plain bad", "before": "plain"}, {"changed": "`t`"}),
}


def judged(runs, by_name=False, require_test=False):
    given = Given(**runs)
    sides = Sides(("f",) * ("old_tests" in runs), "", "", by_name)
    found = judge([given], sides, {"k:k"}, require_test)
    assert given.asked == set(given.others), "it asks for exactly the runs that are given"
    return {kind: " ".join(names) for kind, names in asdict(found).items() if names}


@pytest.mark.parametrize(("runs", "found"), CASES.values(), ids=CASES)
def test_the_rule(runs, found):
    said = judged(runs)
    on_old_code = "new_tests" in runs or ("remembered" in runs and "old_tests" not in runs)
    is_blocked = found.keys() & {"new", "unfinished", "unclear"}
    assert bool(said.pop("unmeasured", None)) == (not on_old_code and not is_blocked) and said == found
    assert len(runs.keys() - {"remembered"}) <= 3


def test_tests_inside_source_files_are_compared_by_name():
    runs = {"now": "~f:a +f:c", "old_tests": "~f:a +f:c", "before": "-f:a +f:b -f:c"}
    assert judged(runs, by_name=True) == {"bent": "f:a", "changed": "f:b", "fixed": "f:c", "unmeasured": "`t`"}


@pytest.mark.parametrize(("again", "found"), [("+f:a", {"fixed": "f:a"}), ("-f:a", {})])
def test_a_demanded_test_does_not_count_if_it_always_fails_in_the_copy(again, found):
    assert judged({"now": "+f:a", "before": "-f:a", "again": again}, require_test=True) == found
