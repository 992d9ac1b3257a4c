"""The test command that a project's files plainly declare."""

from __future__ import annotations

import json
import os
import re
import shutil
from contextlib import suppress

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


def text_of(folder: str, name: str) -> str | None:
    path = os.path.join(folder, name)
    if not os.path.isfile(path):
        return None
    with open(path, encoding="utf-8-sig", errors="backslashreplace") as file:
        return file.read()


def package_scripts(folder: str) -> dict[str, str]:
    with suppress(ValueError, AttributeError, RecursionError):
        scripts = json.loads(text_of(folder, "package.json") or "{}").get("scripts", {})
        return {name: str(script) for name, script in scripts.items()}
    return {}


def test_command(folder: str) -> str | None:
    def has(name: str) -> bool:
        return os.path.exists(os.path.join(folder, name))

    makefile = next(filter(None, (text_of(folder, name) for name in MAKEFILES)), "")
    if re.search(r"^([\w./-]+ +)*test( +[\w./-]+)* *::?(?!=)", makefile, re.MULTILINE):
        return "make test"
    if "no test specified" not in package_scripts(folder).get("test", "no test specified"):
        return "pnpm test" if has("pnpm-lock.yaml") else "yarn test" if has("yarn.lock") else "npm test"
    if has("Cargo.toml"):
        return "cargo test"
    if has("go.mod"):
        return "go test ./..."
    if any(has(name) and header in (text_of(folder, name) or "") for name, header in PYTEST_SETTINGS):
        if has(".venv/bin/pytest"):
            return ".venv/bin/python -m pytest"
        return "pytest" if shutil.which("pytest") else "python3 -m pytest"
    return None
