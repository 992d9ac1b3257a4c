"""Running one of the project's commands for a gate, on the agent's work or on a copy, and keeping what it showed.

What a run showed is a file in the flow's folder, since the state on the bus has no room for every test of a project.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from trinity import sensitive
from trinity.agents import cli_string
from trinity.changes.worktrees import dependencies
from trinity.checks import memory, reports
from trinity.checks.results import Ended, RunnerReport
from trinity.checks.rule import CheckRun, Version
from trinity.checks.runners import table
from trinity.checks.sides import Sides
from trinity.engine.launch import Run
from trinity.errors import TrinityError
from trinity.flows import trash
from trinity.flows.context import FlowContext
from trinity.flows.gate.rounds import Check, GatePlan
from trinity.flows.gate.workspace import Workspace
from trinity.model import Failure, Status, Task, moment, new_id
from trinity.patterns import lazy
from trinity.runner import journal, run_files
from trinity.text import one_line, printable, storable

DETAIL_CHARACTERS = 6000
_CANNOT_START = (126, 127)  # the shell's exit codes
_NO_TESTS = 5  # pytest's exit code, and unittest's
_LINE_BYTES = 1 << 20
_VARYING = lazy(r"\d+(\.\d+)? ?m?s\b|\d+\.\d+|\b0x[0-9a-f]+|\d\d:\d\d:\d\d")


@dataclass(frozen=True)
class RoundRuns:
    """What all the runs of one round have in common."""

    ctx: FlowContext
    plan: GatePlan
    workspace: Workspace
    primary_id: str
    tree: str

    @property
    def copy(self) -> str:
        """It has the project's name, which some tools take for the package's."""
        return self.ctx.path(f"scratch-{self.primary_id}", os.path.basename(self.workspace.source))

    @cached_property
    def baselines(self) -> memory.Baselines:
        return memory.Baselines(self.workspace.source)

    def start(self, command: Check, root: str, only: Sequence[str] = (), label: str = "") -> Run:
        task_id, source = new_id(), self.workspace.source
        env = {"CI": os.environ.get("CI", "1"), **dependencies.environment(source, root, os.environ)}
        if cause := dependencies.foreign_code(source, root, {**os.environ, **env}):
            raise TrinityError(f"they would run your checkout's code in place of the work: {cause}")
        env.update(reports.environment(self.ctx.path("reports", task_id), {**os.environ, **env}, only))
        text = self.moved(command.text, root)
        folder = os.path.normpath(os.path.join(root, command.folder))
        os.makedirs(folder, exist_ok=True)
        run = self.ctx.command(text, folder, self.primary_id, self.plan.check_seconds, env)
        shown = cli_string.masked(command.text) + (f"  # {label}" if label else "")
        return run._replace(
            task=run.task._replace(id=task_id, prompt=shown, turn=run.task.turn._replace(project=self.ctx.project))
        )

    def moved(self, text: str, root: str) -> str:
        """A command that names the project's folder in full, as it has to be to test the files in `root`."""

        def there(found: re.Match[str]) -> str:
            return root + found[1] if os.path.lexists(root + found[1]) or "*" in found[1] else found[0]

        folders = "|".join(map(re.escape, sorted({self.workspace.root, self.workspace.source}, reverse=True)))
        return re.sub(rf"""(?:{folders})(?![\w.-])((?:/[^\s'";:&|)]*)?)""", there, text)

    def read(self, command: Check, task: Task, root: str, output: str | None = None) -> CheckRun:
        """What a run that has ended showed. `output` is its `telling_output`. The runners' own files are deleted."""
        folder, began = self.ctx.path("reports", task.id), moment(task.times.created_at).timestamp()
        report = reports.read(folder, root, task.cwd, *_streams(task), self.plan.junit, began)
        trash.put(self.ctx.flow, folder)
        if task.status is not Status.COMPLETED and task.run.failure is not Failure.ERROR:
            report = replace(report, complete=False)
        tests = {storable(name): replace(each, output=_clean(each.output)) for name, each in report.tests.items()}
        has_none = command.added and report.runners and not tests and task.run.returncode == _NO_TESTS
        ok = task.status is Status.COMPLETED or bool(has_none)
        ran = task.run.failure is Failure.ERROR and task.run.returncode not in _CANNOT_START
        output = (telling_output(task) if output is None else output) if ran else ""
        said = _VARYING.sub("", output.replace(root, ""))
        return CheckRun(name_of(command), ok, replace(report, tests=tests), said)

    def path(self, key: str) -> str:
        return self.ctx.path("runs", key)

    def baseline_key(self, command: Check, tree: str) -> tuple[object, ...]:
        return tree, command.text, command.folder, self.plan.junit, self.plan.setup


class MissingRunError(Exception):
    """The rule has asked for a run that has not been made."""

    def __init__(self, runs: CommandRuns, version: Version, only: Sequence[str]) -> None:
        self.runs, self.version, self.only = runs, version, only
        self.key = memory.digest(runs.task_id, version.value, tuple(only))


@dataclass(frozen=True)
class CommandRuns:
    """The runs of one command in one round."""

    shared: RoundRuns
    command: Check
    task_id: str  # of the run on the agent's work
    sides: Sides
    _loaded: dict[str, CheckRun] = field(default_factory=dict, compare=False)  # by path

    @cached_property
    def now(self) -> CheckRun:
        shared = self.shared
        return memory.load(shared.path(self.task_id)) or shared.read(
            self.command, shared.ctx.task(self.task_id), shared.workspace.root
        )

    @property
    def names_a_runner(self) -> bool:
        return bool(table.IN_COMMAND.search(self.command.text) or self.shared.plan.junit)

    @property
    def may_have_steps(self) -> bool:
        return not table.IN_COMMAND.search(self.command.text) or bool(re.search(r"[;&|\n]", self.command.text))

    def remembered(self) -> CheckRun | None:
        return self._find(Version.BEFORE, ())

    def of(self, version: Version, only: Sequence[str] = ()) -> CheckRun:
        if found := self._find(version, only):
            return found
        raise MissingRunError(self, version, only)

    def start(self, version: Version, only: Sequence[str]) -> Run:
        from trinity.checks import scratch  # most rounds need no extra run

        shared, workspace = self.shared, self.shared.workspace
        scratch.prepare(workspace.store(shared.ctx), self._tree(version), workspace.root, workspace.source, shared.copy)
        return shared.start(self.command, shared.copy, only, version.value)

    def record(self, version: Version, only: Sequence[str], task: Task) -> None:
        shared, run = self.shared, self.shared.read(self.command, task, self.shared.copy)
        memory.save(self._path(version, only), run)
        if self._is_baseline(version, only) and run.report.complete:
            shared.baselines.put(run, shared.baseline_key(self.command, self._tree(version)))

    def _find(self, version: Version, only: Sequence[str]) -> CheckRun | None:
        if self.command.added and version in (Version.BEFORE, Version.OLD_TESTS):
            return CheckRun(self.now.name, True, RunnerReport())
        if version is not Version.AGAIN and self._tree(version) == self.shared.tree:
            return self.now
        path = self._path(version, only)
        found = self._loaded.get(path) or memory.load(path)
        if found is None and self._is_baseline(version, only):
            found = self.shared.baselines.get(self.shared.baseline_key(self.command, self._tree(version)))
            if found:  # the flow keeps its own, so that every step judges from the same facts
                memory.save(path, found)
        if found:
            self._loaded[path] = found
        return found

    def _is_baseline(self, version: Version, only: Sequence[str]) -> bool:
        return version is not Version.AGAIN and not only and self._tree(version) == self.shared.workspace.before

    def _tree(self, version: Version) -> str:
        return {
            Version.BEFORE: self.shared.workspace.before,
            Version.OLD_TESTS: self.sides.old_tests,
            Version.NEW_TESTS: self.sides.new_tests,
            Version.AGAIN: self.shared.tree,
        }[version]

    def _path(self, version: Version, only: Sequence[str]) -> str:
        of_round = self.task_id if version is Version.AGAIN else None
        return self.shared.path(memory.digest(self._tree(version), self.command, tuple(only), of_round))


def name_of(command: Check) -> str:
    where = f" in {command.folder}" if command.part and command.folder != os.curdir else ""
    return storable(f"`{cli_string.masked(command.text)}`{where}")


def delete_copy(ctx: FlowContext, primary_id: str) -> None:
    if os.path.lexists(folder := ctx.path(f"scratch-{primary_id}")):
        trash.put(ctx.flow, folder)


def failure_text(run: CheckRun, names: Sequence[str]) -> str:
    """These failed tests by name, with as much of their output as there is room for."""
    names = [name for name in names if name in run.report.tests and run.results[name].ended is Ended.FAILED][:30]
    room = DETAIL_CHARACTERS // max(len(names[:6]), 1)
    outputs = (run.results[name].output[-room:] if n < 6 else "" for n, name in enumerate(names))
    return "\n".join(f"FAILED {name}\n{output}".rstrip() for name, output in zip(names, outputs))


def setup_failure(setup: Task) -> str:
    said = one_line(f"{setup.run.error or 'cancelled'} {telling_output(setup)[-300:]}", 500)
    return f"worktree.setup failed (task {setup.id}): {said}"


def telling_output(task: Task) -> str:
    """The lines of a command's output that say what failed, and its end."""
    texts = (reports.telling_lines(stream, DETAIL_CHARACTERS // 2) for stream in _streams(task))
    return _clean("\n".join(filter(None, texts)))


def _clean(text: str) -> str:
    return sensitive.masked_output(storable(printable(text))).strip()


def _streams(task: Task) -> tuple[Iterator[bytes], Iterator[bytes]]:
    """The lines of stdout and of stderr, which one file holds."""
    end = (journal.load(task.output_file).stdout_bytes or 0) if task.output_file else 0
    return _lines(task.output_file, 0, end), _lines(task.output_file, end + len(run_files.SENTINEL), None)


def _lines(path: str | None, start: int, end: int | None) -> Iterator[bytes]:
    if path and os.path.exists(path):
        with open(path, "rb") as file:
            file.seek(start)
            while line := file.readline(_LINE_BYTES if end is None else min(_LINE_BYTES, end - file.tell())):
                yield line
