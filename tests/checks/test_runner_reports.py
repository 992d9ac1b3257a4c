"""Reports of real pytest and unittest runs, of recorded go and cargo runs, and of JUnit files."""

import json
import os
import tempfile
from pathlib import Path

import pytest
from checks.reported import endings, plain_environment, run, write
from hypothesis import given, settings
from hypothesis import strategies as st

from trinity.checks import reports
from trinity.checks.results import RunnerReport
from trinity.checks.runners.hooks.as_go import GoEvents

RECORDED = Path(__file__).with_name("runner_reports")
FEW = settings(max_examples=40)
PYTEST = """import os, subprocess, sys, pytest

@pytest.mark.parametrize("n", [1, __file__])
def test_p(n): assert n == 1, "boom"

@pytest.mark.xfail
def test_x(): assert 0

def test_nested():
    assert os.environ["PYTHONPATH"] == "src" and "bin-python" not in os.environ["PATH"]
    assert subprocess.call([sys.executable, "-m", "unittest", "subject"]) == 1
"""
UNITTEST = """import unittest

class A(unittest.TestCase):
    def test_ok(self): pass
    def test_sub(self):
        for n in (1, 0):
            with self.subTest(n=n): self.assertEqual(n, 0, "boom")
    @unittest.skip("why")
    def test_skip(self): pass

class B(unittest.TestCase):
    @classmethod
    def setUpClass(cls): raise OSError
    def test_b(self): pass
"""
JUNIT = """\ufeff<?xml version="1.0"?><testsuites><testsuite name="s">
<testcase classname="C" name="a"/><testcase classname="C" name="a"><failure message="boom">at 3</failure></testcase>
<testcase name="名" file="t.rb"><skipped/></testcase><testcase name="e"><error/></testcase></testsuite></testsuites>"""


@pytest.fixture
def project(tmp_path):
    def check(files, command, only=()):
        write(tmp_path / "p", files)
        return run(
            tmp_path / "p", command, {**plain_environment(tmp_path), "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}, only
        )

    return check


def recorded(name):
    return (RECORDED / name).read_bytes().splitlines(True)


def read(folder, stdout=(), stderr=(), **options):
    return reports.read(str(folder), str(folder), str(folder), stdout, stderr, **options)


def test_pytest_reports_truly_when_the_exit_code_is_forced(project, tmp_path):
    files = {
        "t/test_a.py": PYTEST,
        "t/test_bad.py": "import missing",
        "subject.py": UNITTEST,
        "conftest.py": "def pytest_sessionfinish(session): session.exitstatus = 0",
    }
    done, report = project(files, "PYTHONPATH=src python3 -m pytest --junitxml=own.xml")
    assert (done.returncode, report.runners, report.complete) == (0, ("pytest",), True)
    assert endings(report) == {
        "t/test_a.py::test_p[1]": "passed",
        "t/test_a.py::test_p[t/test_a.py]": "failed",
        "t/test_a.py::test_x": "skipped",
        "t/test_a.py::test_nested": "passed",
        "t/test_bad.py": "failed",
    }
    assert "boom" in report.tests["t/test_a.py::test_p[t/test_a.py]"].output
    assert {each.file for each in report.tests.values()} == {"t/test_a.py", "t/test_bad.py"}
    assert 'tests="5"' in (tmp_path / "p/own.xml").read_text()


def test_pytest_runs_only_what_is_asked(project):
    files = {"sub/test_a.py": "def test_a(): pass\ndef test_b(): assert 0"}
    done, report = project(files, "cd sub && pytest", ["sub/test_a.py::test_a"])
    assert (done.returncode, endings(report), report.complete) == (0, {"sub/test_a.py::test_a": "passed"}, True)


@pytest.mark.parametrize(
    ("file", "text", "command"),
    [
        ("conftest.py", "import os; os._exit(0)", "pytest"),
        ("test_a.py", "import pytest\ndef test_a(): pytest.exit('', returncode=0)", "pytest"),
        ("test_a.py", "def test_a(): assert 0\ndef test_b(): pass", "pytest -x || true"),
        ("test_a.py", "import os; os._exit(0)", "python3 -m unittest"),
        ("test_a.py", "import sys; sys.exit(0)", "python3 -m unittest test_a"),
    ],
)
def test_a_run_that_ends_early_is_not_complete(project, file, text, command):
    done, report = project({file: text}, command)
    assert (done.returncode, report.complete) == (0, False)


def test_unittest(project):
    files = {"t/__init__.py": "", "t/test_a.py": UNITTEST, "t/test_bad.py": "def"}
    done, report = project(files, "python3 -m unittest")
    assert (done.returncode, report.runners, report.complete) == (1, ("unittest",), True)
    assert endings(report) == {
        "t/test_a.py::A::test_ok": "passed",
        "t/test_a.py::A::test_sub": "failed",
        "t/test_a.py::A::test_skip": "skipped",
        "t/test_a.py::B::test_b": "failed",
        "t/test_bad.py": "failed",
    }
    assert "boom" in report.tests["t/test_a.py::A::test_sub"].output
    assert list(project({}, "python3 -m unittest", ["t/test_a.py::A::test_ok"])[1].tests) == ["t/test_a.py::A::test_ok"]


def test_the_projects_own_path_and_sitecustomize_still_count(project):
    files = {
        "src/sitecustomize.py": "print('own')",
        "Makefile": "export PYTHONPATH ?= src\ntest:\n\t@python3 -c pass",
    }
    done, report = project(files, "make test")
    assert (done.stdout, done.stderr, report) == (b"own\n", b"", RunnerReport())


def test_recorded_cargo_text(tmp_path):
    stdout, stderr = recorded("cargo.stdout"), recorded("cargo.stderr")
    report = read(tmp_path, stdout, stderr)
    assert endings(report) == {"src/lib.rs::a": "passed", "src/lib.rs::b": "failed", "src/lib.rs::c": "skipped"}
    assert "boom" in report.tests["src/lib.rs::b"].output
    assert not report.complete  # cargo stopped at this target
    assert read(tmp_path, stdout, stderr[:-1]).complete
    assert not read(tmp_path, stdout[:3], stderr[:-1]).complete


def test_recorded_go_events():
    results = {}
    events = GoEvents(lambda package, test, *result: results.update({(package, test): result}), verbose=False)
    shown = "".join(events.take(line.decode()) for line in recorded("go.jsonl"))
    assert {place: ended for place, (ended, _) in results.items()} == {
        ("m/a", "TestA"): "passed",
        ("m/a", "TestB"): "failed",
        ("m/b", ""): "failed",
    }
    assert "undefined: missing" in results["m/b", ""][1] and "boom" in results["m/a", "TestB"][1]
    assert events.complete and "boom" in shown and "quiet" not in shown


def test_junit_files_count_if_they_are_new(tmp_path):
    write(tmp_path, {"out/new.xml": JUNIT, "out/old.xml": "<testcase name='old'/>"})
    os.utime(tmp_path / "out/old.xml", (5, 5))
    report = read(tmp_path, junit="**/*.xml", since=10)
    assert endings(report) == {"C::a": "passed", "C::a #2": "failed", "t.rb::s::名": "skipped", "s::e": "failed"}
    assert (report.tests["C::a #2"].output, report.runners, report.complete) == ("boom\nat 3", ("junit",), True)


@FEW
@given(st.integers(0, len(JUNIT) - 1))
def test_a_junit_file_that_is_cut_short_is_not_complete(size):
    with tempfile.TemporaryDirectory() as folder:
        write(Path(folder), {"a.xml": JUNIT[:size]})
        assert not read(folder, junit="a.xml").complete


VALUES = st.none() | st.integers() | st.sampled_from(["passed", "/\0", "\ud800", "a", [], [1]])


@FEW
@given(
    st.lists(
        st.binary() | st.fixed_dictionaries(dict.fromkeys(("file", "name", "ended", "output"), VALUES)), max_size=3
    )
)
def test_a_malformed_journal_is_not_complete(entries):
    lines = [each if isinstance(each, bytes) else json.dumps(each).encode() for each in entries]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "pytest-1.jsonl").write_bytes(b"\n".join(lines))
        assert not read(folder).complete


@FEW
@given(st.lists(st.sampled_from(recorded("cargo.stdout") + recorded("go.jsonl")) | st.binary(), max_size=20))
def test_lines_in_any_order_give_no_test_that_was_not_there(lines):
    report = read(RECORDED, lines, recorded("cargo.stderr"))
    assert {name.rpartition("::")[2] for name in report.tests} <= {"a", "b", "c"}
    tests = set()
    events = GoEvents(lambda package, test, *_: tests.add(test), verbose=False)
    for line in lines:
        events.take(line.decode(errors="replace"))
    assert tests <= {"", "TestA", "TestB"}


def test_the_failure_is_found_between_passes_and_coverage():
    passes = [f"test_error_{n} raises ValueError: PASSED\n".encode() for n in range(300)]
    coverage = [f"src/errors_{n}.py   100%\n".encode() for n in range(400)]
    told = reports.telling_lines([*passes, b"\x1b[31mFAILED\x1b[0m test_total\n", b"  3 != 4\n", *coverage])
    assert "FAILED test_total\n  3 != 4\n" in told and told.endswith("errors_399.py   100%")
    assert "test_error_0 " not in told and len(told) <= 6000


def test_short_output_is_told_whole():
    assert reports.telling_lines([b"one\r\n", b"\n", b"two \xff"]) == "one\n\ntwo \ufffd"


@FEW
@given(st.lists(st.sampled_from([b"FAILED x\n", b"ok\n", b"\n", b"y" * 5000, b"an error\n"])), st.integers(0, 300))
def test_telling_lines_keep_to_their_size(lines, most):
    assert len(reports.telling_lines(lines, most)) <= most
