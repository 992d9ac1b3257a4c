"""Which files are tests, fixtures or a runner's settings, by the conventions of each language."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from functools import cached_property
from posixpath import basename, dirname

from trinity.patterns import lazy

_CODE = r"(py|[cm]?[jt]sx?|go|rs|rb|java|kt|scala|groovy|c|cc|cpp|cxx|h|hpp|cs|fs|php|swift|dart|exs?|lua|pl|(ba|z)?sh)"
_TEST = lazy(
    rf"tests?[_-].*\.{_CODE}|.*[._-](tests?|unittest)\.{_CODE}|.*\.(spec|cy|e2e-spec|test-d)\.[cm]?[jt]sx?"
    r"|.*_spec\.(rb|lua|sh)|.*(Spec|[_-]spec)\.[cm]?js|tests?(\.([cm]?[jt]sx?|rs|rb|c|cc|cpp|php|lua|pl|(ba)?sh))?"
    r"|(.*Tests?|Test[A-Z].*|.*[a-z]IT)\.(java|kt|scala|groovy|cs|fs|php|swift)|.*\.(bats|t|feature|phpt)"
)
_FIXTURE = lazy(
    r".*\.(snap|snapshot|ambr|golden|expected|approved|verified)(\.\w+)?|.*\.(mock|fixtures?)\.\w+"
    rf"|(?!.*\.({_CODE}|md|rst)$)(.*[._-])?(expected|golden|fixtures?|test[_-]?(data|cases|vectors))([._-].*)?"
)
_SETTINGS = lazy(
    r"conftest\.py|(site|user)customize\.py|\.?pytest\.(ini|toml)|tox\.(ini|toml)|noxfile\.py|\.coveragerc"
    r"|(jest|vitest|vite|ava|karma|playwright|cypress)[.-](.*\.)?(conf|config|setup|workspace|preset)(\..*)?"
    r"|setup-?[tT]ests\.\w+|\.(mocha|tap|nyc|c8|npm|yarn)rc(\.\w+)?|bunfig\.toml|\.env\.test(ing)?|\.?nextest\.toml"
    r"|\.?[jJ]ustfile|Rakefile|Taskfile\.ya?ml|\.rspec|phpunit\.(dist\.)?xml(\.dist)?|.*\.runsettings"
    r"|junit-platform\.properties|testng\.xml"
)
_SETTINGS_PATH = lazy(r"(^|/)(\.cargo/config(\.toml)?|\.mvn/\w+\.config|[^/]+-info/entry_points\.txt)$")
_TEST_FOLDER = lazy(
    r"__(tests?|mocks?|fixtures?|\w*snapshots)__|.*[._-][tT]ests|.*\.(\w*Tests?|Specs)|\w*Tests|tests|.*-snapshots"
    r"|(unit|integration|android|common|jvm)[_-]?[tT]ests?"
    r"|tests?[_-]?(data|[fF]ixtures|suite|cases|utils?|helpers?|support)"
)
_FIXTURE_FOLDER = lazy(r"fixtures?|goldens?|snapshots?|expected|cassettes|baselines?")
# Each of these names is also used for code, so the folder must hold a test.
_MAYBE_TEST_FOLDER = lazy(r"test|testing|specs?|e2e|t|qa")
# Python would import one of these in place of the runner.
_RUNNER_MODULE = lazy(r"(_?pytest|pluggy|unittest|doctest)(\.py)?")


def folders_of(path: str) -> Iterator[str]:
    """The folders that hold `path`, nearest first, without the top."""
    while (path := dirname(path)).strip("/"):
        yield path


def steers_tests(path: str) -> bool:
    """Whether a runner takes settings or code from this file unasked. Those that may hold secrets do not count."""
    name = basename(path.rstrip("/"))
    return bool(_SETTINGS.fullmatch(name) or _RUNNER_MODULE.fullmatch(name)) and not name.startswith((".env", ".npmrc"))


def holds_only_tests(paths: Collection[str]) -> bool:
    """Whether a folder of `paths` that a runner is pointed at is for tests, rather than code with tests beside it."""
    code = [path for path in paths if re.search(rf"\.{_CODE}$", path) and basename(path) != "__init__.py"]
    layout = Layout(paths)
    return len({layout.is_test(path) for path in code}) < 2


class Layout:
    def __init__(self, paths: Collection[str]) -> None:
        self._paths = paths

    @cached_property
    def _packages(self) -> set[str]:
        return {dirname(path) for path in self._paths if path.endswith("/__init__.py")}

    @cached_property
    def _with_tests(self) -> set[str]:
        found = set()
        for path in self._paths:
            if _TEST.fullmatch(basename(path)):
                for folder in folders_of(path):
                    found.add(folder)
                    if _TEST_FOLDER.fullmatch(basename(folder)):
                        break  # numpy/testing/tests does not make numpy/testing a folder of tests
        return found

    def is_test(self, path: str) -> bool:
        name = basename(path)
        return bool(
            any(pattern.fullmatch(name) for pattern in (_TEST, _FIXTURE, _SETTINGS))
            or _SETTINGS_PATH.search(path)
            or _RUNNER_MODULE.fullmatch(path.partition("/")[0])
            or (_RUNNER_MODULE.fullmatch(name) and dirname(path) not in self._packages)
            or any(self._is_for_tests(folder, name) for folder in folders_of(path))
        )

    def _is_for_tests(self, folder: str, file: str) -> bool:
        parent, name = dirname(folder), basename(folder)
        if _TEST_FOLDER.fullmatch(name) or (_MAYBE_TEST_FOLDER.fullmatch(name) and folder in self._with_tests):
            return True
        if _FIXTURE_FOLDER.fullmatch(name):
            return not parent or not re.search(rf"\.{_CODE}$", file)
        is_in_library = parent in self._packages or re.search(r"(^|/)(src/main|lib|include)/", folder)
        return name in ("test", "Test", "mocks") and not is_in_library
