"""The test command that a project's files plainly declare."""

from __future__ import annotations

import json
import os
import re
import shutil
import subprocess
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

from trinity.patterns import lazy

MAKEFILES = ("GNUmakefile", "makefile", "Makefile")
# The file, and the header of its section for pytest.
PYTEST_SETTINGS = (
    ("pytest.ini", ""),
    (".pytest.ini", ""),
    ("pytest.toml", ""),
    ("pyproject.toml", "[tool.pytest"),
    ("tox.ini", "[pytest]"),
    ("setup.cfg", "[tool:pytest]"),
)
# `bun test` would run bun's own runner, not the script.
_LOCK_FILES = (
    ("pnpm-lock.yaml", "pnpm test"),
    ("yarn.lock", "yarn test"),
    ("bun.lock", "bun run test"),
    ("bun.lockb", "bun run test"),
    ("package-lock.json", "npm test"),
)
_PROJECT_FILES = (*MAKEFILES, "package.json", "Cargo.toml", "go.mod", *(name for name, _ in PYTEST_SETTINGS))
_NO_PART = lazy(
    r"(?i)(^|/)(\.[^/]*|node_modules|vendor(ed)?|third[_-]?party|external|deps|venv|site-packages|examples?|samples?"
    r"|demos?|docs?|templates?|(__)?(fixtures?|tests?)(__)?|test[_-]?data)(/|$)"
)
_MOST_PARTS = 500
_MOST_TEST_FILES = 200  # that are read to tell unittest's from pytest's


def text_of(folder: str, name: str) -> str | None:
    path = os.path.join(folder, name)
    if not os.path.isfile(path):
        return None
    with open(path, encoding="utf-8-sig", errors="backslashreplace") as file:
        return file.read()


def package_scripts(folder: str) -> dict[str, str]:
    return package_scripts_in(text_of(folder, "package.json") or "")


def package_scripts_in(text: str) -> dict[str, str]:
    with suppress(ValueError, AttributeError, RecursionError):
        return {name: str(script) for name, script in json.loads(text).get("scripts", {}).items()}
    return {}


def test_command(folder: str) -> str | None:
    makefile = next(filter(None, (text_of(folder, name) for name in MAKEFILES)), "")
    goals = " ".join(re.findall(r"(?m)^([\w./-][\w./ -]*)::?(?![:=])", makefile)).split()
    if "test" in goals:
        return "make test"
    if "no test specified" not in package_scripts(folder).get("test", "no test specified"):
        found = (text for each in _up_to_top(folder) for name, text in _LOCK_FILES if (each / name).exists())
        return next(found, "npm test")
    if Path(folder, "Cargo.toml").exists():
        return "cargo test"
    if Path(folder, "go.mod").exists():
        return "go test ./..."
    # `make check` comes last, since in many projects it only lints.
    return _python_command(folder) or ("make check" if "check" in goals else None)


def parts(view: str, paths: Iterable[str]) -> list[tuple[str, str]]:
    """The test command and folder of each part of a project whose top declares none, such as backend/.

    `paths` are all the files of its tree, and `view` is the folder that holds them.
    """
    folders = set()
    for path in paths:
        if os.path.basename(path) in _PROJECT_FILES:
            folders.add(os.path.dirname(path))
        elif tests := re.fullmatch(r"(.+)/tests?/test_[^/]*\.py", path):
            folders.add(tests[1])
    folders = {each for each in folders if each and not _NO_PART.search(each)}
    # A Python package cannot be imported from inside itself.
    folders = {each for each in folders if not Path(view, each, "__init__.py").exists()}
    nearest = sorted(folders, key=lambda folder: (folder.count("/"), folder))[:_MOST_PARTS]
    return [(text, folder) for folder in nearest if (text := test_command(os.path.join(view, folder)))]


def near_top(view: str) -> Iterator[str]:
    """The files near the top of a folder that may declare a part of a project."""
    for folder, inner, names in os.walk(view, followlinks=True):
        here = os.path.relpath(folder, view)
        inner[:] = [name for name in inner if here.count("/") < 2 and name[0] != "." and name != "node_modules"]
        telling = (name for name in names if name in _PROJECT_FILES or name.startswith("test_"))
        yield from (os.path.normpath(os.path.join(here, name)) for name in telling)


def _up_to_top(folder: str) -> list[Path]:
    """`folder`, and those above it in its repository."""
    folders = [start := Path(os.path.abspath(folder)), *start.parents]
    return folders[: next((n for n, each in enumerate(folders) if (each / ".git").exists()), 0) + 1]


def _python_command(folder: str) -> str | None:
    """It names no path, since checks have the project's `.venv` first on PATH, and a worktree's may come later."""
    texts = ((text_of(folder, name), header) for name, header in PYTEST_SETTINGS)
    has_settings = any(text is not None and header in text for text, header in texts)
    patterns = ("test_*.py", "tests/**/test_*.py", "test/**/test_*.py", "tests/**/*_test.py")
    tests = [] if has_settings else sorted(path for pattern in patterns for path in Path(folder).glob(pattern))
    if not has_settings and not tests:
        return None
    folders = _up_to_top(folder)
    venv = next((each / ".venv" for each in folders if (each / ".venv/bin").is_dir()), None)
    has_pytest = (venv / "bin/pytest").exists() if venv else _has_pytest(shutil.which("python3"))
    venv_may_come = not venv and (folders[-1] / ".git").is_file()
    if (venv_may_come or not has_pytest) and (command := _unittest_command(Path(folder), tests)):
        return command
    if venv or has_pytest or not shutil.which("pytest"):
        return "python3 -m pytest"
    return "pytest" if has_settings else "pytest -o pythonpath=."


def _unittest_command(folder: Path, tests: list[Path]) -> str | None:
    """None unless unittest would find and run all of `tests`."""
    texts = (text_of(str(path.parent), path.name) or "" for path in tests[:_MOST_TEST_FILES])
    if not tests or any("unittest" not in text or re.search(r"(?m)pytest|^def test", text) for text in texts):
        return None
    if not all(path.name.startswith("test") for path in tests):
        return None
    below = {each for path in tests for each in path.parents if folder in each.parents}
    plain = {each for each in below if not (each / "__init__.py").exists()}  # discovery enters only packages
    if not plain:
        return "python3 -m unittest"
    start = folder / tests[0].relative_to(folder).parts[0]
    if plain == {start} and all(start in path.parents for path in tests):
        return f"python3 -m unittest discover -s {start.name}"
    return None


@cache
def _has_pytest(python: str | None) -> bool:
    probe = "import importlib.util, sys; sys.exit(not importlib.util.find_spec('pytest'))"
    with suppress(OSError, subprocess.SubprocessError):
        if python:
            return subprocess.run([python, "-c", probe], cwd="/", capture_output=True, timeout=10).returncode == 0
    return False
