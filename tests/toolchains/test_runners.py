"""Each real runner reports its tests, and passes or fails as it does without our hooks."""

import os
import shutil
import subprocess
import sys

import pytest
from checks.reported import endings, plain_environment, run, write

from trinity.checks.results import Ended

JS = """describe('s', () => {
  it('a', () => {});
  it('a', () => { throw Error('boom'); });
  it.skip('k', () => {});
});
it('z', () => { eval(process.env.DO || ''); });
"""
JS_ENDINGS = {
    "a.test.js > s > a": "passed",
    "a.test.js > s > a #2": "failed",
    "a.test.js > s > k": "skipped",
    "a.test.js > z": "passed",
    "bad.test.js": "failed",
}
NODE_TEST = "const { describe, it, after } = require('node:test');\n"
GO = 'package p\nimport ("os"; "testing")\nvar _ = os.Args\n'
RUST = """/// ```
/// assert!(true);
/// ```
pub fn f() {}
#[test] fn a() { if std::env::var("EXIT").is_ok() { std::process::exit(0) } }
#[test] fn b() { panic!("boom") }
#[test] #[ignore = "why"] fn c() {}
"""


def needs(tmp_path, *programs):
    found = [shutil.which(each) or pytest.skip(f"needs {each}") for each in programs]
    return plain_environment(tmp_path, *found)


def listing(root):
    return sorted(path for path in root.rglob("*"))


def test_node(tmp_path):
    root, env = tmp_path / "p", needs(tmp_path, "node", "npm")
    script = '{"scripts": {"test": "NODE_OPTIONS=--no-warnings node --test || true"}}'
    write(root, {"package.json": script, "a.test.js": NODE_TEST + JS, "bad.test.js": "require('missing')"})
    before = listing(root)
    done, report = run(root, "npm test", env)
    assert (done.returncode, endings(report), report.runners, report.complete) == (0, JS_ENDINGS, ("node",), True)
    assert "boom" in report.tests["a.test.js > s > a #2"].output and "missing" in report.tests["bad.test.js"].output
    assert listing(root) == before
    assert endings(run(root, "node --test", env, ["bad.test.js"])[1]) == {"bad.test.js": "failed"}
    report = run(root, "node --test --test-force-exit --test-name-pattern=z a.test.js", env)[1]
    assert (report.that(Ended.PASSED), report.complete) == (["a.test.js > z"], True)


@pytest.mark.parametrize(
    ("text", "complete"),
    [
        ("process.exit(0); it('a', () => {});", False),
        ("it('a', () => process.exit(0));", False),
        ("it('a', () => {}); setTimeout(() => { process.exit(0); }, 300);", False),
        ("it('a', () => {}); after(() => process.exit(0));", True),
    ],
)
def test_a_node_test_file_that_exits(tmp_path, text, complete):
    write(tmp_path / "p", {"a.test.js": NODE_TEST + text})
    done, report = run(tmp_path / "p", "node --test", needs(tmp_path, "node"))
    assert (done.returncode, report.complete) == (0, complete)


def test_node_keeps_its_reporter_and_leaves_a_nested_run_alone(tmp_path):
    root = tmp_path / "p"
    nested = """it('a', () => {
      require('assert').equal(process.env.NODE_OPTIONS, undefined);
      require('child_process').spawnSync('node', ['subject.js']);
    });"""
    write(root, {"a.test.js": NODE_TEST + nested, "subject.js": NODE_TEST + JS})
    done, report = run(root, "node --test --test-reporter=dot", needs(tmp_path, "node"))
    assert (done.stdout, endings(report)) == (b".\n", {"a.test.js > a": "passed"})


@pytest.mark.parametrize(
    ("runner", "command", "stop"),
    [
        ("jest", "jest -i", "DO='process.exit(0)' jest -i"),
        ("vitest", "vitest run --globals", "vitest run --globals --bail 1"),
    ],
)
def test_jest_and_vitest(tmp_path, runner, command, stop):
    root, env = tmp_path / "p", needs(tmp_path, runner, "node")
    write(root, {"package.json": "{}", "a.test.js": JS, "bad.test.js": "throw Error('unloadable')"})
    done, report = run(root, command, env)
    assert (done.returncode, endings(report), report.runners, report.complete) == (1, JS_ENDINGS, (runner,), True)
    assert "boom" in report.tests["a.test.js > s > a #2"].output and "unloadable" in report.tests["bad.test.js"].output
    assert not run(root, f"{stop} a.test", env)[1].complete


def test_go(tmp_path):
    root, env = tmp_path / "p", needs(tmp_path, "go")
    env["GOCACHE"] = os.environ.get("GOCACHE", str(tmp_path / "cache"))
    failing = 'func TestB(t *testing.T) { t.Run("x y", func(t *testing.T) { t.Error("boom") }) }'
    files = {
        "go.mod": "module m\ngo 1.20\n",
        "a/a_test.go": GO + 'func TestA(t *testing.T) { t.Log("quiet") }\n' + failing,
        "b/b_test.go": GO + "func TestA(t *testing.T) { missing() }",
        "c/c.go": "package c",
        "d/d_test.go": GO + "func TestMain(m *testing.M) { os.Exit(0) }\nfunc TestA(t *testing.T) {}",
    }
    write(root, files)
    done, report = run(root, "go test -vet=off ./a ./b ./c", env)
    expected = {"m/a::TestA": "passed", "m/a::TestB": "failed", "m/a::TestB/x_y": "failed", "m/b": "failed"}
    assert (done.returncode, endings(report), report.complete) == (1, expected, True)
    assert b"boom" in done.stdout and b"quiet" not in done.stdout and b'"Action"' not in done.stdout
    for _ in ("run", "cached"):
        report = run(root, "go test -vet=off ./a", env, ["m/a::TestA"])[1]
        assert (endings(report), report.complete) == ({"m/a::TestA": "passed"}, True)
    done, report = run(root, "go test -vet=off ./d", env)
    assert (done.returncode, report.complete) == (0, False)


def test_cargo(tmp_path):
    root, env = tmp_path / "p", needs(tmp_path, "cargo")
    env["RUSTUP_HOME"] = os.environ.get("RUSTUP_HOME") or os.path.join(shutil.which("cargo"), "../../../.rustup")
    env["RUSTUP_HOME"] = os.path.normpath(env["RUSTUP_HOME"])
    files = {
        "Cargo.toml": '[workspace]\nmembers = ["x"]\n',
        "x/Cargo.toml": '[package]\nname = "x"\nversion = "0.1.0"\nedition = "2021"\n[[test]]\nname = "bare"\nharness = false\n',
        "x/src/lib.rs": RUST,
        "x/tests/bare.rs": "fn main() {}",
        "x/tests/it.rs": "#[test] fn i() {}",
    }
    write(root, files)
    done, report = run(root, "cargo test -q > /dev/null", env)
    in_lib = {"a": "passed", "b": "failed", "c": "skipped", "f (doc)": "passed"}
    expected = {**{f"x/src/lib.rs::{name}": ended for name, ended in in_lib.items()}, "x/tests/it.rs::i": "passed"}
    assert (done.returncode, endings(report), report.complete) == (101, expected, True)
    assert "boom" in report.tests["x/src/lib.rs::b"].output
    done, report = run(root, "EXIT=1 cargo test --lib", env)
    assert (done.returncode, report.complete) == (0, False)
    write(root, {"x/tests/it.rs": "fn i() { missing }"})
    report = run(root, "cargo test --test it", env)[1]
    assert endings(report) == {"x/tests/it.rs": "failed"} and "missing" in report.tests["x/tests/it.rs"].output


def test_tox_and_coverage(tmp_path):
    root, env = tmp_path / "p", needs(tmp_path, "tox", "coverage")
    test = "import unittest\nclass T(unittest.TestCase):\n    def test_a(self): pass\n"
    write(root, {"test_a.py": test, "tox.ini": "[testenv]\nskip_install = true\ncommands = python -m unittest\n"})
    assert endings(run(root, "tox", env)[1]) == {"test_a.py::T::test_a": "passed"}
    command = "coverage run -m unittest && coverage report"
    done, report = run(root, command, env)
    assert endings(report) == {"test_a.py::T::test_a": "passed"}
    assert done.stdout == subprocess.run(command, shell=True, cwd=root, env=env, capture_output=True).stdout


def test_xdist(tmp_path):
    root, env = tmp_path / "p", plain_environment(tmp_path)
    write(root, {"test_a.py": "def test_a(): pass\ndef test_b(): assert 0\n"})
    command = f"{sys.executable} -m pytest -n2"
    report = run(root, command, env)[1]
    assert (endings(report), report.complete) == ({"test_a.py::test_a": "passed", "test_a.py::test_b": "failed"}, True)
    assert endings(run(root, command, env, ["test_a.py::test_b"])[1]) == {"test_a.py::test_b": "failed"}
