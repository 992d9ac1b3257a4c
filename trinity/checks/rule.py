"""The rule that turns runs of the checks into a judgement of a change. It starts nothing itself.

It asks for an extra run only when the answer depends on it. The caller starts that run, and judges again from the
beginning once it has ended.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import astuple, dataclass
from enum import Enum
from functools import cached_property
from typing import Protocol

from trinity.checks.results import CaseResult, Ended, RunnerReport
from trinity.checks.runners import table
from trinity.checks.sides import Sides

MOST_RERUN = 50  # more new failures than this are not put down to chance


class Version(Enum):
    """The files on which an extra run is made."""

    BEFORE = "before the change"
    OLD_TESTS = "the old tests on the new code"
    NEW_TESTS = "the new tests on the old code"
    AGAIN = "once more"


@dataclass(frozen=True)
class CheckRun:
    """One run of one command."""

    name: str  # it stands for the command as a whole, beside the ids of its tests
    ok: bool  # it exited with 0
    report: RunnerReport
    said: str = ""  # what it printed if it failed, less times and paths

    @cached_property
    def results(self) -> Mapping[str, CaseResult]:
        """Its tests, and the command itself as one more, unless failed tests explain how that ended."""
        if self.report.complete and not self.ok and self.report.that(Ended.FAILED):
            return self.report.tests
        whole = Ended.PASSED if self.ok and self.report.complete else Ended.FAILED
        return {**self.report.tests, self.name: CaseResult(whole)}

    @cached_property
    def failed(self) -> frozenset[str]:
        return frozenset(name for name, each in self.results.items() if each.ended is Ended.FAILED)

    @cached_property
    def passed(self) -> frozenset[str]:
        return frozenset(name for name, each in self.results.items() if each.ended is Ended.PASSED)

    @property
    def can_choose(self) -> bool:
        return bool(self.report.runners) and table.CAN_CHOOSE.issuperset(self.report.runners)

    def own_name(self, name: str) -> str:
        """A test's id less its file, which stays the same when the file is moved."""
        return name.removeprefix(self.results[name].file or "")

    def also_failed(self, other: CheckRun, names: Iterable[str]) -> set[str]:
        """Which of `other`'s tests failed here too. A file that could not be loaded fails for all of its tests."""
        files = {self.results[name].file for name in self.failed if name not in other.results}
        files -= {None, *(self.results[name].file for name in self.passed)}
        unloaded = {name for name in other.results.keys() - self.results.keys() if other.results[name].file in files}
        return (unloaded | self.failed).intersection(names)


class Runs(Protocol):
    """The runs of one command. Asking for one that has not been made raises an exception of the caller's."""

    @property
    def now(self) -> CheckRun:
        """The run on the work as the agent left it."""

    @property
    def names_a_runner(self) -> bool:
        """Whether the command itself names a test runner, so that a run without a report needs explaining."""

    @property
    def may_have_steps(self) -> bool:
        """Whether it may go on to something else once its tests have passed."""

    def remembered(self) -> CheckRun | None:
        """The run from before the change, if it takes no new run to have it."""

    def of(self, version: Version, only: Sequence[str] = ()) -> CheckRun: ...


@dataclass(frozen=True)
class Judgement:
    """Each field lists tests by id, or commands that report none by name."""

    new: tuple[str, ...] = ()  # they fail, and did not before
    unfinished: tuple[str, ...] = ()  # commands that exited with 0 and did not run their tests to the end
    unclear: tuple[str, ...] = ()  # commands that failed before too, and do not show that it is in the same way
    old: tuple[str, ...] = ()  # they failed before too
    known: tuple[str, ...] = ()  # they failed before too, and a person has accepted that
    flaky: tuple[str, ...] = ()
    bent: tuple[str, ...] = ()  # they failed before, and were removed, skipped or rewritten instead of mended
    changed: tuple[str, ...] = ()  # they passed before, and as they were then they no longer do
    dropped: tuple[str, ...] = ()  # they would still pass, and no longer run under that id
    fixed: tuple[str, ...] = ()  # they fail without the change, and pass with it
    unmeasured: tuple[str, ...] = ()  # commands that were not run on the old code, so that `fixed` says nothing of them

    def __add__(self, other: Judgement) -> Judgement:
        return Judgement(*(tuple(sorted({*ours, *theirs})) for ours, theirs in zip(astuple(self), astuple(other))))

    @property
    def blocks(self) -> bool:
        return bool(self.new or self.unfinished or self.unclear)

    @property
    def needs_a_person(self) -> bool:
        return bool(self.old or self.bent)


def judge(commands: Sequence[Runs], sides: Sides, known: Collection[str], require_test: bool) -> Judgement:
    """Failures come first, since work that they block needs no further run."""
    failures = [_failures(runs, sides, known) for runs in commands]
    found = sum(failures, Judgement())
    if found.blocks:
        return found
    return sum((_tests(runs, sides, require_test) for runs in commands), found)


def _failures(runs: Runs, sides: Sides, known: Collection[str]) -> Judgement:
    now = runs.now
    if now.ok and (not now.report.complete or _ran_nothing(runs)):
        return Judgement(unfinished=(now.name,))
    if not now.failed:
        return Judgement()
    before = runs.of(Version.BEFORE)
    gone = {before.own_name(name) for name in before.failed - now.results.keys()} - {""}
    moved = {name for name in now.failed - before.results.keys() if now.own_name(name) in gone}
    old = before.also_failed(now, now.failed) | moved
    new, flaky = now.failed - old, frozenset[str]()
    if new and now.name not in now.failed and len(new) <= MOST_RERUN:
        again = runs.of(Version.AGAIN)  # all the tests, since one may fail only after another
        flaky = new & again.passed if again.failed <= now.failed else flaky
    unclear = set() if now.said and now.said == before.said else old & {now.name}
    accepted = old.intersection(known) - {now.name}
    if accepted == now.failed and _later_step_fails(runs):
        new = frozenset([now.name])
    return Judgement(
        new=tuple(new - flaky),
        unclear=tuple(unclear),
        old=tuple(old - unclear - accepted),
        known=tuple(accepted),
        flaky=tuple(flaky),
    )


def _later_step_fails(runs: Runs) -> bool:
    """A known failure stops a command before its next step. With one passing test alone, it gets there."""
    one = sorted(runs.now.passed & runs.of(Version.BEFORE).passed)[:1]
    if not (one and runs.may_have_steps and runs.now.can_choose):
        return False
    return not runs.of(Version.AGAIN, one).ok and runs.of(Version.BEFORE, one).ok


def _ran_nothing(runs: Runs) -> bool:
    """Whether no test ran where some did before. A project may simply have none."""
    report = runs.now.report
    if _ran(report) or not (report.runners or runs.names_a_runner or runs.remembered()):
        return False
    return _ran(runs.of(Version.BEFORE).report)


def _ran(report: RunnerReport) -> bool:
    return any(each.ended is not Ended.SKIPPED for each in report.tests.values())


def _tests(runs: Runs, sides: Sides, require_test: bool) -> Judgement:
    """What the change has done to the tests, and which it has made pass."""
    now = runs.now
    as_written = runs.of(Version.OLD_TESTS) if sides.test_paths else now
    if _ran(as_written.report) and not _ran(now.report):
        return Judgement(unfinished=(now.name,))
    broken = as_written.failed - now.failed
    needed = broken or sides.by_name or (require_test and not sides.test_paths)
    before = runs.of(Version.BEFORE) if needed else runs.remembered()
    bent, changed, fixed = set[str](), set(broken), set[str]()
    if before:
        bent = {name for name in before.failed - now.failed if not _mended(name, before, as_written)}
        # If the command failed as a whole, any of its tests may have.
        bent |= broken if before.name in before.failed else before.also_failed(as_written, broken)
        fixed = _fixed(before, now) - bent
    if earlier := before or _skipped_before(runs, as_written):
        skipped = _skipped(as_written, earlier)
        bent |= skipped & earlier.failed
        changed |= skipped & earlier.passed
        if sides.by_name:
            changed |= earlier.passed.difference(now.passed, now.failed, [now.name])
    # The third run is the last, unless a test is demanded and there is none yet.
    is_last = not (broken or sides.by_name or now.failed)
    measured = bool(before) and not sides.test_paths
    added = now.passed - as_written.passed - bent - ({now.name} if now.report.tests else set())
    if sides.test_paths and (is_last or (require_test and added and not fixed)):
        without = runs.of(Version.NEW_TESTS, () if is_last else sorted(added - {now.name}))
        # An old test does not count for sharing a file with a new one that cannot be loaded.
        fixed |= (without.failed & now.passed | _fixed(without, now) & added) - bent
        measured = True
    elif require_test and fixed and not sides.test_paths:
        # What fails in the copy for want of something in the agent's folder was not fixed by the change.
        fixed &= runs.of(Version.AGAIN).passed
    if fixed - {now.name}:
        fixed.discard(now.name)
    return Judgement(
        bent=tuple(bent),
        changed=tuple(changed - bent),
        dropped=tuple(as_written.passed.difference(now.passed, now.failed, [now.name])),
        fixed=tuple(fixed),
        unmeasured=() if measured else (now.name,),
    )


def _skipped_before(runs: Runs, as_written: CheckRun) -> CheckRun | None:
    """A run of just the skipped tests on the old code. The code under test can make a test skip itself."""
    skipped = sorted(as_written.report.that(Ended.SKIPPED))
    return runs.of(Version.BEFORE, skipped) if skipped and as_written.can_choose else None


def _skipped(run: CheckRun, earlier: CheckRun) -> set[str]:
    """The tests of `earlier` that `run` has skipped, singly or with their whole file."""
    names = set(run.report.that(Ended.SKIPPED))
    return {name for name, each in earlier.results.items() if name in names or each.file in names}


def _mended(name: str, before: CheckRun, as_written: CheckRun) -> bool:
    """Whether a failure is gone with the tests as they were. One that was a file's goes when its tests are found."""
    if name in as_written.results:
        return name in as_written.passed
    found = as_written.passed.difference(before.results, [as_written.name])
    return any(as_written.results[each].file == before.results[name].file for each in found)


def _fixed(without: CheckRun, now: CheckRun) -> set[str]:
    return without.also_failed(now, now.passed)
