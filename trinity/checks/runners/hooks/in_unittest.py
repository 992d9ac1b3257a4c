"""Keeps a journal of what unittest's text runner is told. `unittest.main` and Django both use that runner."""

from __future__ import annotations

import os
import re
import sys
import traceback
from typing import Any

from .journal import RunJournal, chosen, is_outermost

ENDINGS = {
    "addSuccess": "passed",
    "addFailure": "failed",
    "addError": "failed",
    "addUnexpectedSuccess": "failed",
    "addSubTest": "failed",
    "addSkip": "skipped",
    "addExpectedFailure": "skipped",
}


def attach(main: Any) -> None:
    load, run = main.TestProgram.parseArgs, main.runner.TextTestRunner.run

    def parse_args(self: Any, argv: list[str]) -> None:
        """This imports the tests, and so may be where the process exits."""
        journal = RunJournal("unittest") if is_outermost() and not {"-h", "--help"} & set(argv) else None
        load(self, argv)
        if journal:
            journal.discard()

    def run_tests(self: Any, test: Any) -> Any:
        if not is_outermost():
            return run(self, test)
        reporter, complete = UnittestReporter(test), False
        make = self._makeResult
        self._makeResult = lambda: reporter.listen(make())
        try:
            result = run(self, test)
            complete = not result.shouldStop or reporter.finished >= set(reporter.places)
            return result
        finally:
            del self._makeResult
            reporter.journal.close(complete)

    main.TestProgram.parseArgs, main.runner.TextTestRunner.run = parse_args, run_tests


class UnittestReporter:
    def __init__(self, suite: Any) -> None:
        self.journal = RunJournal("unittest")
        tests = _cases(suite)
        _keep(suite, {id(test) for test, kept in zip(tests, chosen([_place(each) for each in tests])) if kept})
        self.places = {test.id(): _place(test) for test in _cases(suite)}
        self.finished: set[str] = set()

    def listen(self, result: Any) -> Any:
        for method in ENDINGS:
            if hasattr(result, method):
                setattr(result, method, self._listener(method, getattr(result, method)))
        return result

    def _listener(self, method: str, tell: Any) -> Any:
        def listener(test: Any, *args: Any, **options: Any) -> Any:
            error = args[-1] if args and isinstance(args[-1], tuple) else None
            if method != "addSubTest" or error:
                output = "".join(traceback.format_exception(*error)) if error and ENDINGS[method] == "failed" else ""
                self._add(getattr(test, "test_case", test), ENDINGS[method], output)
            return tell(test, *args, **options)

        return listener

    def _add(self, test: Any, ended: str, output: str) -> None:
        """What becomes of a class's or module's set-up becomes of each of its tests."""
        shared = re.fullmatch(r"(?:setUp|tearDown)(?:Class|Module) \((.+)\)", test.id())
        names = [each for each in self.places if each.startswith(f"{shared[1]}.")] if shared else []
        for name in names or [test.id()]:
            self.finished.add(name)
            self.journal.add(*(self.places.get(name) or _place(test)), ended, output)


def _cases(suite: Any) -> list[Any]:
    if hasattr(suite, "_tests"):
        return [case for each in suite._tests for case in _cases(each)]
    return [suite] if hasattr(suite, "id") else []


def _keep(suite: Any, kept: set[int]) -> None:
    if isinstance(getattr(suite, "_tests", None), list):
        suite._tests[:] = [each for each in suite._tests if not hasattr(each, "id") or id(each) in kept]
        for each in suite._tests:
            _keep(each, kept)


def _place(test: Any) -> tuple[str, str]:
    """A test's file, and its name in that file."""
    module = type(test).__module__
    if module == "unittest.loader":  # it stands for a module that was skipped, or could not be imported
        return _file_of(test._testMethodName, str(getattr(test, "_exception", ""))), ""
    file = getattr(sys.modules.get(module), "__file__", None)
    if not file or not test.id().startswith(f"{module}."):
        return "", test.id()
    return os.path.abspath(file), test.id()[len(module) + 1 :].replace(".", "::", 1)


def _file_of(module: str, error: str) -> str:
    endings = tuple(f"/{module.replace('.', '/')}{ending}" for ending in (".py", "/__init__.py"))
    named = [each for each in re.findall(r'File "(.+)", line', error) if each.endswith(endings)]
    on_path = [os.path.abspath(folder) + ending for folder in sys.path for ending in endings]
    return next(filter(os.path.isfile, named + on_path), module)
