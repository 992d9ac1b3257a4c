"""Which checks a project declares."""

import json

import pytest

from trinity.checks import detect

from repos import write

MAKEFILE = "test: lint\n\tsh run.sh\n"
PACKAGE = json.dumps({"scripts": {"test": "node --test"}})
UNIT = "import unittest\nclass A(unittest.TestCase):\n    def test_a(self): pass\n"
PLAIN = "def test_a(): pass\n"


@pytest.fixture(autouse=True)
def programs(tmp_path, monkeypatch):
    """All that is on PATH."""
    (tmp_path / "bin").mkdir()
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    return tmp_path / "bin"


@pytest.mark.parametrize(
    ("files", "command"),
    [
        ({"Makefile": MAKEFILE, "go.mod": ""}, "make test"),
        ({"Makefile": "test := 1\ntest ::= 2\nunit-test:\n"}, None),
        ({"Makefile": "all check: a\n"}, "make check"),
        ({"Makefile": "check:\n\tgo vet\n", "go.mod": ""}, "go test ./..."),
        ({"package.json": "\ufeff" + PACKAGE, "yarn.lock": ""}, "yarn test"),
        ({"package.json": PACKAGE, "bun.lock": ""}, "bun run test"),
        ({"package.json": PACKAGE, "../pnpm-lock.yaml": "", "../.git/HEAD": ""}, "pnpm test"),
        ({"package.json": PACKAGE, "../pnpm-lock.yaml": "", ".git/HEAD": ""}, "npm test"),
        ({"package.json": PACKAGE.replace("node --test", "echo 'Error: no test specified' && exit 1")}, None),
        ({"package.json": "{"}, None),
        ({"Cargo.toml": ""}, "cargo test"),
        ({"pyproject.toml": "[tool.pytest.ini_options]\n"}, "python3 -m pytest"),
        ({"pyproject.toml": "[project]\n"}, None),
        ({"tests/unit/test_a.py": PLAIN}, "python3 -m pytest"),
        ({"tests/test_a.py": UNIT, "tests/__init__.py": ""}, "python3 -m unittest"),
        ({"tests/test_a.py": UNIT}, "python3 -m unittest discover -s tests"),
        ({"tests/test_a.py": UNIT, "tests/test_b.py": PLAIN}, "python3 -m pytest"),
        ({"tests/test_a.py": UNIT, "tests/more/test_b.py": UNIT}, "python3 -m pytest"),
        ({"test_a.py": UNIT, ".venv/bin/pytest": ""}, "python3 -m pytest"),
    ],
)
def test_detection(tmp_path, files, command):
    (tmp_path / "project").mkdir()
    write(tmp_path / "project", files)
    assert detect.test_command(str(tmp_path / "project")) == command


@pytest.mark.parametrize(
    ("program", "files", "command"),
    [
        ("python3", {"test_a.py": UNIT}, "python3 -m pytest"),
        ("python3", {"test_a.py": UNIT, ".venv/bin/python": ""}, "python3 -m unittest"),
        ("python3", {"test_a.py": UNIT, ".git": "gitdir: elsewhere"}, "python3 -m unittest"),
        ("pytest", {"test_a.py": PLAIN}, "pytest -o pythonpath=."),
        ("pytest", {"pytest.ini": ""}, "pytest"),
    ],
)
def test_the_command_fits_where_pytest_is_installed(tmp_path, programs, program, files, command):
    write(programs, {program: "#!/bin/sh\n"})
    (programs / program).chmod(0o755)
    write(tmp_path, files)
    assert detect.test_command(str(tmp_path)) == command


def test_parts(tmp_path):
    files = {
        **{f"{folder}/Makefile": MAKEFILE for folder in ("backend", "vendor/x", "examples/a", "web/tests/fixtures/a")},
        "web/package.json": PACKAGE,
        "services/mail/tests/test_a.py": PLAIN,
        "assets/Makefile": "all:\n",
    }
    write(tmp_path, files)
    expected = [("make test", "backend"), ("npm test", "web"), ("python3 -m pytest", "services/mail")]
    assert detect.parts(str(tmp_path), files) == expected
