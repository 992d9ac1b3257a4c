"""What is remembered about a project's checks between gates: runs on a tree, and the known failures."""

from __future__ import annotations

import glob
import hashlib
import json
import os
import time
from collections.abc import Collection
from contextlib import suppress
from dataclasses import asdict
from typing import Any

from trinity.checks.results import CaseResult, Ended, RunnerReport
from trinity.checks.rule import CheckRun
from trinity.checks.sides import Sides
from trinity.config import jsonfile, paths
from trinity.errors import TrinityError

KEPT_SECONDS = 24 * 3600  # tests also depend on what no tree holds, such as the date and the machine's programs
_VARIABLES = ("PATH", "VIRTUAL_ENV", "PYTHONPATH", "NODE_PATH", "CI")


def digest(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:24]


def save(path: str, found: CheckRun | Sides) -> None:
    paths.private_dir(os.path.dirname(path))
    jsonfile.replace(path, asdict(found), 0o600, durable=False)


def load(path: str) -> CheckRun | None:
    """None if the file is missing or damaged, since the run can be made again."""
    with suppress(OSError, ValueError, KeyError, TypeError), open(path, "rb") as file:
        data: dict[str, Any] = json.load(file)
        report = data["report"]
        tests = {name: CaseResult(Ended(it["ended"]), it["file"], it["output"]) for name, it in report["tests"].items()}
        return CheckRun(
            data["name"], data["ok"], RunnerReport(tests, tuple(report["runners"]), report["complete"]), data["said"]
        )
    return None


def load_sides(path: str) -> Sides | None:
    with suppress(OSError, ValueError, KeyError, TypeError), open(path, "rb") as file:
        data: dict[str, Any] = json.load(file)
        return Sides(tuple(data["test_paths"]), data["old_tests"], data["new_tests"], data["by_name"])
    return None


class Baselines:
    """Runs on trees of one checkout. They are forgotten after a day, or when its dependencies change."""

    def __init__(self, checkout: str) -> None:
        venvs = {os.path.join(checkout, ".venv"), os.environ.get("VIRTUAL_ENV", "")} - {""}
        installed = [path for venv in sorted(venvs) for path in glob.glob(f"{glob.escape(venv)}/lib/*/site-packages")]
        installed += glob.glob(f"{glob.escape(checkout)}/node_modules")
        self._key = (checkout, [*map(os.environ.get, _VARIABLES)], [*map(os.path.getmtime, installed)])
        self._folder = os.path.join(paths.state_dir(), "baselines")

    def get(self, *key: object) -> CheckRun | None:
        path = os.path.join(self._folder, digest(self._key, key))
        return None if _is_old(path) else load(path)

    def put(self, run: CheckRun, *key: object) -> None:
        with suppress(TrinityError, OSError):  # it only saves a run
            save(os.path.join(self._folder, digest(self._key, key)), run)
            for entry in os.scandir(self._folder):
                if _is_old(entry.path):
                    os.unlink(entry.path)


def _is_old(path: str) -> bool:
    with suppress(OSError):
        return time.time() - os.path.getmtime(path) > KEPT_SECONDS
    return True


class KnownFailures:
    """The failing tests that a person has accepted in one project, until they pass."""

    def __init__(self, project: str) -> None:
        self._project, self._path = project, os.path.join(paths.state_dir(), "known-failures.json")

    def names(self) -> set[str]:
        return self._in(jsonfile.load(self._path))

    def add(self, names: Collection[str]) -> None:
        if names:
            with jsonfile.editing(self._path, 0o600) as data:
                data[self._project] = sorted(self._in(data).union(names))

    def remove(self, names: Collection[str]) -> None:
        if self.names().intersection(names):
            with jsonfile.editing(self._path, 0o600) as data:
                data[self._project] = sorted(self._in(data).difference(names))

    def _in(self, data: dict[str, object]) -> set[str]:
        listed = data.get(self._project)
        return set(map(str, listed)) if isinstance(listed, list) else set()
