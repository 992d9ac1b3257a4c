"""What a gate is to do, and what each of its rounds has found."""

from __future__ import annotations

from dataclasses import dataclass

from trinity.changes.freeze import FrozenChange, LeftOut
from trinity.checks.rule import Judgement
from trinity.flows.context import Member
from trinity.flows.gate import states
from trinity.flows.gate.states import Checks, GateRow, Review, Work
from trinity.flows.gate.workspace import IGNORED
from trinity.flows.panel.members import Reviewers
from trinity.flows.panel.panel import Panel
from trinity.git.store import Store
from trinity.model import FlowResult, Terms

NO_AGENT = "trinity"  # the target of a primary task that nobody runs


@dataclass(frozen=True)
class Check:
    text: str
    folder: str  # relative to the top of the checkout
    part: bool = False  # it tests only that folder, and runs only if the change bears on it
    added: bool = False  # the change itself declares it, so it has no old tests


@dataclass(frozen=True)
class GatePlan:
    """Fixed before the agent starts, so that nothing it edits can change how it is judged."""

    author: Member
    reviewers: Reviewers | None  # None where the user's routes ask for no review, or nobody can give one
    review_route: str | None  # JSON
    commands: tuple[Check, ...]
    setup: str | None
    needs_edit: bool
    fix_rounds: int
    threshold: float
    most_diff_bytes: int
    check_seconds: float
    has_verifier: bool = False
    reviews_answer: bool = True  # there is a review even if nothing was changed
    no_reviewer: str | None = None  # why an edit could not be reviewed
    answer_type: str | None = None  # the `--type` to advise, where the task's words suggest that it wants an answer
    require_test: bool = False
    junit: str | None = None  # the file in which the checks report, from the folder that each runs in
    terms: Terms = Terms()  # noqa: RUF009  # what the caller asked for the author
    exclude: tuple[str, ...] = ()  # patterns for the files that reviewers are not shown
    commits_from: str | None = None  # where the commits of a change that was given begin
    branch: str | None = None  # whose findings those of a given change are, if it is judged in a worktree


@dataclass(frozen=True)
class CheckResult:
    """The outcome of one check."""

    name: str
    ok: bool
    detail: str
    exit_code: int | None = None
    task_id: str | None = None
    tree: str | None = None
    broken: bool = False  # it could not run, so it says nothing about the work


@dataclass(frozen=True)
class Round:
    task_id: str
    review: Review
    work: Work = Work.PENDING
    checks: Checks = Checks.PENDING
    note: str = ""  # why it did not pass
    frozen: FrozenChange | None = None
    lines_changed: int = 0
    patch_file: str | None = None
    undone: tuple[str, ...] = ()  # the files in which the user's uncommitted work is gone
    losses: tuple[str, ...] = ()  # sentences that name those, and what changed in the checkout beside a worktree
    panel: Panel | None = None
    score: float | None = None
    open_findings: tuple[str, ...] = ()
    checked: tuple[CheckResult, ...] = ()
    check_id: str | None = None  # the task of the check that is running
    awaits_verifier: bool = False
    question: str | None = None  # the end of the agent's answer, if it stopped to ask
    head: str | None = None  # the commit that was checked out after the work
    excluded: str | None = None  # the repository's own ignore rules after the work
    configs: tuple[tuple[str, str], ...] = ()  # the config files that had changed by then, with their new digests
    not_shown: tuple[LeftOut, ...] = ()  # the files that reviewers get only in part, or not at all
    commands: tuple[Check, ...] | None = None  # those that are due, where that depends on the change
    comparing: bool = False  # the commands have run on the work, and any extra runs are under way
    asked: str | None = None  # which extra run `check_id` is
    tests: Judgement | None = None
    cleared: tuple[str, ...] = ()  # those of `tests.changed` that every reviewer has found to be asked for
    set_aside: str | None = None  # says which findings the review passed over, if it passed only so
    resumes: bool = False  # its turn goes on with one that was cut short or asked a question, so it is no fix round
    message: str | None = None  # what the user said with `continue`

    @property
    def row(self) -> GateRow:
        return states.look_up(self.work, self.review, self.checks)

    @property
    def reached_review(self) -> bool:
        return self.review is not Review.PENDING or bool(self.panel) or self.row.result is FlowResult.PENDING

    @property
    def tests_to_clear(self) -> tuple[str, ...]:
        return self.tests.changed if self.tests else ()

    @property
    def uncleared(self) -> list[str]:
        return [name for name in self.tests_to_clear if name not in self.cleared]

    @property
    def changed(self) -> bool:
        return bool(self.frozen and self.frozen.after != self.frozen.before)

    @property
    def tree(self) -> str | None:
        return self.frozen.after if self.frozen else None

    def is_of(self, store: Store, change: FrozenChange) -> bool:
        """Whether it judged this change, even if files that the change leaves alone were different then."""
        if not self.frozen or left_out_work(self.frozen) != left_out_work(change):
            return False
        return store.differences(self.frozen.before, self.frozen.after) == store.differences(
            change.before, change.after
        )


def left_out_work(change: FrozenChange) -> list[LeftOut]:
    """The agent's files that no tree holds. Ignored files come and go with the checks, and do not count."""
    return [each for each in change.left_out if each.reason != IGNORED]
