"""A pytest plugin that keeps a journal. With xdist, the controlling process keeps it for all workers."""

from __future__ import annotations

import os
from collections.abc import Callable, Generator
from typing import Any

from .journal import RunJournal, chosen, is_outermost


def attach(config_module: Any) -> None:
    """Joins pytest's own plugins. Naming one in PYTEST_ADDOPTS would fail every run that cannot import it."""
    get_config = config_module.get_config

    def with_plugin(*args: Any, **options: Any) -> Any:
        config = get_config(*args, **options)
        if is_outermost():
            config.pluginmanager.register(PytestReporter(config), "trinity-reporter")
        elif "PYTEST_XDIST_WORKER" in os.environ and "PYTEST_CURRENT_TEST" not in os.environ:
            config.pluginmanager.register(PytestChooser(config), "trinity-chooser")
        return config

    config_module.get_config = with_plugin


def _hook(**options: bool) -> Callable[[Any], Any]:
    """What `pytest.hookimpl` does, which cannot be imported yet."""

    def marked(function: Any) -> Any:
        function.pytest_impl = options
        return function

    return marked


class PytestChooser:
    def __init__(self, config: Any) -> None:
        self.config = config

    def place(self, node_id: str) -> tuple[str, str]:
        file, _, name = node_id.partition("::")
        top = getattr(self.config, "rootpath", None) or self.config.rootdir
        return file if file.startswith("/") else f"{top}/{file}", name

    @_hook(trylast=True)
    def pytest_collection_modifyitems(self, items: list[Any]) -> None:
        keep = chosen([self.place(item.nodeid) for item in items])
        items[:] = [item for item, kept in zip(items, keep) if kept]


class PytestReporter(PytestChooser):
    def __init__(self, config: Any) -> None:
        super().__init__(config)
        self.journal: RunJournal | None = None
        self.session: Any = None
        self.finished: set[str] = set()
        self.collected: set[str] = set()
        self.stopped = False

    @_hook(hookwrapper=True)
    def pytest_load_initial_conftests(self) -> Generator[None, Any, None]:
        self.journal = RunJournal("pytest")
        outcome = yield
        if outcome.excinfo:
            error = outcome.excinfo[1]
            if hasattr(error, "path"):
                self.journal.add(str(error.path), "", "failed", str(error))
            self.journal.close(False)

    @_hook(hookwrapper=True)
    def pytest_cmdline_main(self, config: Any) -> Generator[None, Any, None]:
        config.option.continue_on_collection_errors = True
        outcome = yield
        asked = ("collectonly", "help", "version", "markers", "showfixtures", "show_fixtures_per_test", "setuponly")
        if self.journal and any(getattr(config.option, name, None) for name in asked):
            self.journal.discard()
        elif self.journal:
            began = self.session is not None and not outcome.excinfo
            self.journal.close(began and not self.stopped and self.collected <= self.finished)

    def pytest_sessionstart(self, session: Any) -> None:
        self.session = session

    def pytest_collection_finish(self, session: Any) -> None:
        self.collected.update(item.nodeid for item in session.items)
        self.stopped = self.stopped or bool(session.shouldfail)

    @_hook(optionalhook=True)
    def pytest_xdist_node_collection_finished(self, ids: list[str]) -> None:
        self.collected.update(ids)

    def pytest_keyboard_interrupt(self) -> None:
        self.stopped = True

    def pytest_internalerror(self) -> None:
        self.stopped = True

    def pytest_collectreport(self, report: Any) -> None:
        if not report.passed:
            self._add(report)

    def pytest_runtest_logreport(self, report: Any) -> None:
        # A subtest that passes says nothing of its test. A plugin that tries again has an outcome of its own.
        if report.failed or report.skipped or (report.passed and report.when == "call" and not _is_subtest(report)):
            self.finished.add(report.nodeid)
            self._add(report)

    def _add(self, report: Any) -> None:
        if self.journal:
            printed = [f"{title}\n{text}" for title, text in report.sections] if report.failed else []
            output = "\n".join([report.longreprtext, *printed]) if report.failed else ""
            self.journal.add(*self.place(report.nodeid), report.outcome, output)


def _is_subtest(report: Any) -> bool:
    return hasattr(report, "context")
