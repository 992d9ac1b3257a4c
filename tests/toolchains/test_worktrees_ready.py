"""With the real installers and build tools, a worktree and a scratch copy run their own code."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from trinity.changes.worktrees import dependencies, lifecycle, removal
from trinity.changes.worktrees.records import WorktreeIndex
from trinity.checks import scratch

from repos import commit, write

PYPROJECT = """
[build-system]
requires = ["setuptools>=64"]
build-backend = "setuptools.build_meta"
[project]
name = "calc"
version = "1"
scripts = {calc = "calc:main"}
"""
PYTHON = {"pyproject.toml": PYPROJECT, ".gitignore": "*.egg-info\n__pycache__\nuv.lock\nbuild\n"}
MAIN = "def main():\n    print('old')\n"
WORKSPACES = {
    "package.json": '{"name": "top", "workspaces": ["packages/*"]}',
    "packages/a/package.json": '{"name": "@my/a", "version": "1.0.0"}',
    ".gitignore": "package-lock.json\n",
}
CRATE = {
    "Cargo.toml": '[package]\nname = "calc"\nversion = "1.0.0"\nedition = "2021"\n',
    ".gitignore": "/target\n*.lock",
}
RUST = ("src/main.rs", 'fn main() { println!("old"); }\n')
OUTSIDE = {"VIRTUAL_ENV": "{tmp}/env"}
PIP = f"{sys.executable} -m venv ../env && ../env/bin/pip install -q"
# The program, the project's files, its one source file, how it is installed, how it is run, and the user's variables.
PROJECTS = {
    "pip editable": ("sh", PYTHON, ("calc/__init__.py", MAIN), f"{PIP} -e .", "calc", OUTSIDE),
    "pip copy": ("sh", PYTHON, ("src/calc/__init__.py", MAIN), f"{PIP} .", "calc", OUTSIDE),
    "uv": ("uv", PYTHON, ("src/calc/__init__.py", MAIN), f"uv sync -q -p {sys.executable}", "uv run -q calc", {}),
    "npm workspaces": (
        *("npm", WORKSPACES, ("packages/a/index.js", "console.log('old')")),
        *("npm install --offline --no-audit", "node -e 'require(\"@my/a\")'", {}),
    ),
    "cargo": ("cargo", CRATE, RUST, "cargo build -q", "cargo run -q", {}),
    "cargo shared": ("cargo", CRATE, RUST, "cargo build -q", "cargo run -q", {"CARGO_TARGET_DIR": "{tmp}/target"}),
    "go": (
        *(
            "go",
            {"go.mod": "module calc\n"},
            ("main.go", 'package main\nimport "fmt"\nfunc main() { fmt.Println("old") }'),
        ),
        *("true", "go run .", {}),
    ),
}


@pytest.mark.parametrize("name", PROJECTS)
def test_each_copy_runs_its_own_code(name, tmp_path, monkeypatch):
    program, others, (file, text), install, command, variables = PROJECTS[name]
    if not shutil.which(program):
        pytest.skip(f"needs {program}")
    source, copy = tmp_path / "project", tmp_path / "scratch"
    monkeypatch.delenv("VIRTUAL_ENV", raising=False)
    for key, value in {"TRINITY_HOME": "{tmp}/state", **variables}.items():
        monkeypatch.setenv(key, value.format(tmp=tmp_path))
    monkeypatch.setenv("PATH", f"{tmp_path}/env/bin:{os.environ['PATH']}")

    def run(folder):
        env = {**os.environ, **dependencies.environment(str(source), str(folder), os.environ)}
        assert dependencies.foreign_code(str(source), str(folder), env) is None
        return subprocess.check_output(command, shell=True, cwd=folder, env=env, text=True).strip()

    commit(source, {**others, file: text})
    subprocess.run(install, shell=True, cwd=source, check=True)
    record = lifecycle.create(WorktreeIndex(), str(source), "a task", "agent", "t")
    tree = Path(record.worktree_path)
    write(tree, {file: text.replace("old", "new")})
    assert (run(tree), run(source)) == ("new", "old")
    with lifecycle.contents(record) as (store, before, taken):
        assert [new.path for _, new in store.differences(before, taken.tree)] == [file]
        for each, expected in ((taken.tree, "new"), (before, "old")):
            scratch.prepare(store, each, str(tree), str(source), str(copy))
            assert run(copy) == expected
    write(tree, {file: text})
    assert removal.only_there(record) is None
