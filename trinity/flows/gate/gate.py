"""One agent's way through the gate. Each call of `advance` takes at most one step."""

from __future__ import annotations

import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from trinity import limits
from trinity.agents.provider import same_agent
from trinity.changes.freeze import FrozenChange, Selection
from trinity.changes.worktrees import dependencies
from trinity.engine import defaults
from trinity.engine.launch import Run
from trinity.errors import TrinityError
from trinity.flows.context import FlowContext, FollowUp, Member
from trinity.flows.gate import check_runs, checking, lost_work, prompts, turns, wording
from trinity.flows.gate.rounds import GatePlan, Round
from trinity.flows.gate.states import Checks, Review, Work
from trinity.flows.gate.workspace import Workspace
from trinity.flows.panel import memory, panel
from trinity.flows.panel.directory import ReviewSubject
from trinity.flows.panel.excerpt import excerpt
from trinity.flows.panel.panel import ReviewTask
from trinity.model import Evidence, FlowResult, FlowStep, Origin, Status, Task, Terms, now
from trinity.review.synthesis import PanelVerdict, Synthesis
from trinity.text import one_line

_REVIEWS = {
    PanelVerdict.ALL_PASS: Review.PASS,
    PanelVerdict.NEEDS_FIXES: Review.FIX,
    PanelVerdict.INCONCLUSIVE: Review.INCONCLUSIVE,
}


@dataclass(frozen=True)
class Gate:
    plan: GatePlan
    workspace: Workspace
    rounds: tuple[Round, ...]
    setup_id: str | None = None
    ended: bool = False
    accepted_at: str | None = None
    decision: str | None = None  # why a person accepted the work that was held
    takeovers: tuple[str, ...] = ()  # a clause for each change of its author

    @property
    def primary_id(self) -> str:
        return self.rounds[0].task_id

    @property
    def round(self) -> Round:
        return self.rounds[-1]

    @property
    def fixes(self) -> int:
        turns = {each.task_id for each in self.rounds}
        return len(turns - {each.task_id for each in self.rounds if each.resumes}) - 1

    @property
    def last_judged(self) -> Round | None:
        """The latest round before this one whose turn came to an end with work to judge."""
        return next((each for each in reversed(self.rounds[:-1]) if each.work is Work.DONE), None)

    @property
    def history(self) -> tuple[Round, ...]:
        """What ran in each round. One that changed nothing had no review or checks of its own."""
        return self.rounds[:1] + tuple(
            Round(this.task_id, Review.PENDING, Work.UNCHANGED, note=this.note, frozen=this.frozen)
            if this.patch_file and any(this.patch_file == each.patch_file for each in self.rounds[:position])
            else this
            for position, this in enumerate(self.rounds[1:], 1)
        )

    def with_round(self, **changes: object) -> Gate:
        return replace(self, rounds=(*self.rounds[:-1], replace(self.round, **changes)))  # type: ignore[arg-type]

    def opened(self, ctx: FlowContext) -> Gate:
        return replace(self, workspace=self.workspace.opened(ctx))

    def advance(self, ctx: FlowContext) -> Move:
        this = self.round
        if self.ended:
            return self, ()
        if this.row.result is not FlowResult.PENDING:
            return self._close_round(ctx)
        if not self.workspace.before:
            return self._after_setup(ctx)
        if this.work is Work.PENDING:
            return (self._after_hand_over(ctx)._judge_work(ctx) if ctx.ended(this.task_id) else self), ()
        if this.checks is not Checks.PENDING:
            return self._read_review(ctx) if this.panel else self._start_review(ctx)
        workspace, this, runs = checking.step(ctx, self.plan, self.workspace, self.primary_id, this)
        return replace(self, workspace=workspace, rounds=(*self.rounds[:-1], this)), runs

    def stopped(self, ctx: FlowContext, cause: str) -> Gate:
        """End the gate, as a failure of whatever was under way."""
        this = self.round
        if self.ended:
            return self
        if this.row.result is not FlowResult.PENDING and this.row.result is not FlowResult.PASSED:
            gate = self.with_round(note=f"{this.note}; no fix round followed, because {cause}")
        elif this.work is Work.PENDING:
            gate = self.with_round(work=Work.FAILED, note=cause)._with_unfinished_work(ctx)
        elif this.review is Review.PENDING and (this.panel or this.checks is not Checks.PENDING):
            if this.panel:
                this.panel.stop(ctx, cause)
            gate = self.with_round(review=Review.INCONCLUSIVE, note=f"the review did not end, because {cause}")
        else:
            gate = self.with_round(checks=Checks.BROKEN, note=f"the checks did not end, because {cause}")
        return replace(gate, ended=True)

    def author_run(self, ctx: FlowContext, task: Task) -> Run:
        """The author may run the checks, where its CLI can be held to those commands."""
        checks = [each.text for each in self.plan.commands]
        granted = defaults.grantable(ctx.provider(self.plan.author), ctx.context.registry, task.terms.access, checks)
        task = task.with_terms(allow=tuple(dict.fromkeys((*task.terms.allow, *granted))))
        workspace = self.workspace
        # A check names no path, so it needs the project's `.venv` on PATH in the user's checkout too.
        env = dependencies.environment(workspace.source, workspace.root, os.environ) if granted else None
        return ctx.run(task, self.plan.author, env or workspace.environment())

    def _after_setup(self, ctx: FlowContext) -> Move:
        assert self.setup_id
        if not ctx.ended(self.setup_id):
            return self, ()
        setup = ctx.task(self.setup_id)
        if setup.status is not Status.COMPLETED:
            return self.with_round(work=Work.FAILED, note=check_runs.setup_failure(setup)), ()
        turn = ctx.task(self.round.task_id)
        released = turn._replace(step=turn.step._replace(held=False))
        return self.opened(ctx), [self.author_run(ctx, released)]

    def _after_hand_over(self, ctx: FlowContext) -> Gate:
        """An agent that took the turn over when the author ran out of quota is the author from then on."""
        plan, turn = self.plan, ctx.bus.tasks.peek(self.round.task_id)
        # A turn keeps its `on_quota` until it is handed over.
        if turn.terms.on_quota or not plan.terms.on_quota or not same_agent(turn.target_agent, plan.terms.on_quota):
            return self
        author = Member.of(ctx.context, plan.terms.on_quota)
        handed_over = f"{author.name} took the work over when {plan.author.name} ran out of quota"
        terms = plan.terms.then(Terms(), other_agent=True)
        return replace(self, plan=replace(plan, author=author, terms=terms), takeovers=(*self.takeovers, handed_over))

    def _judge_work(self, ctx: FlowContext) -> Gate:
        turn = ctx.task(self.round.task_id)
        if turn.status is not Status.COMPLETED:
            run = turn.run
            cause = f"{run.failure.value}: {one_line(run.error or '', 400)}" if run.failure else "it was cancelled"
            failed = self.with_round(work=Work.FAILED, note=f"task {turn.id} did not complete ({cause})")
            return failed._with_unfinished_work(ctx)
        frozen, unaccepted = self.workspace.freeze(ctx), self.workspace.unaccepted
        unchanged = frozen.after == frozen.before
        question = (turn.run.result or "")[-500:] if turn.run.needs_input else None
        last = self.last_judged
        same = last if last and last.tree == frozen.after and last.is_of(self.workspace.store(ctx), frozen) else None
        if same and (same.row.fixable or _failed_before(same)) and self._adds_nothing(ctx, turn, same, unchanged):
            note = f"{same.note}; fix round {self.fixes} changed nothing"
            this = replace(same, task_id=turn.id, note=note, question=question, head=self.workspace.head())
            this = replace(this, resumes=self.round.resumes, message=self.round.message)
            return replace(self, rounds=(*self.rounds[:-1], this), ended=True)
        gate = self.with_round(question=question)._with_patch(ctx, frozen)
        if same and same.checks in (Checks.PASSED, Checks.HELD):  # they have passed on these very files
            gate = gate.with_round(checks=Checks.PASSED, checked=same.checked, commands=same.commands, tests=same.tests)
        idle = unchanged or bool(unaccepted and frozen.after == unaccepted.tree)
        # An answer may end in an offer. A reviewer can tell that from a question, if there is one.
        if idle and (self.plan.needs_edit or (turn.run.needs_input and not self.plan.reviewers)):
            return gate.with_round(work=Work.UNCHANGED, note=self._idle_note(turn, frozen), not_shown=frozen.left_out)
        if unchanged and not (frozen.left_out or self.plan.reviews_answer or turn.run.needs_input):
            return gate.with_round(work=Work.DONE, review=Review.NOT_REQUIRED)
        if self.plan.no_reviewer:
            note = f"files were changed, and nobody can review them: {self.plan.no_reviewer}"
            return gate.with_round(work=Work.DONE, review=Review.INCONCLUSIVE, note=note)
        return gate.with_round(work=Work.DONE)

    def _adds_nothing(self, ctx: FlowContext, turn: Task, last: Round, is_answer: bool) -> bool:
        """Whether a turn that changed no file has also said nothing that is to be judged."""
        new_answer = is_answer and turn.run.result != ctx.task(last.task_id).run.result
        return turn.id != last.task_id and not (new_answer or prompts.disputes(turn.run.result or "", last))

    def _idle_note(self, turn: Task, frozen: FrozenChange) -> str:
        what = "no file that reviewers can be shown" if frozen.left_out else "nothing"
        note = " ".join([f"the agent changed {what}.", *turn.run.warnings])
        if self.plan.answer_type and not turn.run.needs_input:
            note += f" If you want an answer and no change, give the task's type, as in --type {self.plan.answer_type}."
        return note

    def _with_unfinished_work(self, ctx: FlowContext) -> Gate:
        """An agent that did not finish may have changed files all the same."""
        with suppress(TrinityError, OSError):
            if self.workspace.before:
                return self._with_patch(ctx, self.workspace.freeze(ctx))
        return self

    def _with_patch(self, ctx: FlowContext, frozen: FrozenChange) -> Gate:
        store, patch_file = self.workspace.store(ctx), ctx.path(f"{self.primary_id}-{len(self.rounds)}.patch")
        with open(patch_file, "wb") as patch:
            store.write_patch(frozen.before, frozen.after, patch, binary=True)
        lines = store.lines_changed(frozen.before, frozen.after)
        undone, losses = lost_work.find(ctx, self.workspace, [each.task_id for each in self.rounds], frozen.after)
        gate = self.with_round(frozen=frozen, patch_file=patch_file, lines_changed=lines, undone=undone, losses=losses)
        return gate.with_round(
            head=self.workspace.head(), excluded=self.workspace.excludes(), configs=self.workspace.changed_configs()
        )

    def _start_review(self, ctx: FlowContext) -> Move:
        plan, frozen, store = self.plan, self.round.frozen, self.workspace.store(ctx)
        assert plan.reviewers and frozen
        if move := self._earlier_review(ctx):
            return move
        primary, turn, last = turns.asked(ctx, self.rounds), ctx.task(self.round.task_id), self.last_judged
        since = ""
        if last and last.frozen:
            theirs = (new for _, new in store.differences(last.frozen.before, frozen.before))  # the user's later edits
            between = FrozenChange(store.amended(last.frozen.after, theirs), frozen.after)
            since = excerpt(store, between, plan.most_diff_bytes, plan.exclude).diff
        frozen = replace(frozen, base_oid=plan.commits_from or self.workspace.base, head_oid=self.round.head)
        shown = excerpt(store, frozen, plan.most_diff_bytes, plan.exclude)
        template = Task("", plan.author.name, "", "code_review", "", "", plan.review_route)._replace(
            step=FlowStep(parent_task_id=primary.id),
            terms=plan.terms.for_reviewers,
            origin=Origin(depth=min(primary.origin.depth + 1, limits.DEPTH)),
            gate=Evidence(acceptance_status="queued", acceptance_reason="a review is not itself gated"),
        )
        background = prompts.background(primary, turn, self.workspace, self.round, last, since)
        focus = prompts.focus(primary, bool(shown.changed or shown.left_out))
        disputes = prompts.disputes(turn.run.result or "", last) if last else {}
        edited = turn.id != self.primary_id and frozen.after != self.rounds[0].tree
        given = memory.Given(plan.branch, edited) if plan.branch else None
        brief = ReviewTask(focus, background, template, ctx.path("reviews"), disputes, self.workspace.checkout, given)
        selection = Selection(scope=f"task {primary.id}", exclude=plan.exclude)
        subject = ReviewSubject(self.workspace.root, selection, frozen, shown, plan.reviewers, plan.threshold)
        started = panel.start(ctx, store, subject, brief)
        return self.with_round(panel=started.panel, not_shown=shown.left_out), started.runs

    def _earlier_review(self, ctx: FlowContext) -> Move | None:
        """If this very change has been reviewed, the same panel again. Only those who gave no answer are run."""
        this = self.round
        last = next((each for each in reversed(self.rounds) if each.panel and each.task_id == this.task_id), None)
        if not (last and last.panel and this.frozen and this.tests_to_clear == last.tests_to_clear):
            return None
        if not last.is_of(self.workspace.store(ctx), this.frozen):
            return None
        step = last.panel.resumed(ctx, FollowUp(self.primary_id, terms=self.plan.terms.for_reviewers))
        return (self.with_round(panel=step.panel, not_shown=last.not_shown), step.runs) if step else None

    def _read_review(self, ctx: FlowContext) -> Move:
        assert self.round.panel
        panel_now, runs, found = self.round.panel.collect(ctx)
        gate = self.with_round(panel=panel_now)
        return (gate.with_review(found), ()) if found else (gate, runs)

    def with_review(self, found: Synthesis) -> Gate:
        review = _REVIEWS[found.verdict]
        findings = prompts.open_findings(found) if review is not Review.PASS else ()
        note = {
            Review.FIX: f"the review asks for fixes: {'; '.join(findings) or 'its score is too low'}",
            Review.INCONCLUSIVE: f"the review is inconclusive: {'; '.join(found.causes)}",
        }.get(review, "")
        gate = self.with_round(review=review, score=found.score, cleared=prompts.cleared(self.round, found))
        return gate.with_round(open_findings=findings, note=one_line(note, 1500), set_aside=found.set_aside)

    def _close_round(self, ctx: FlowContext) -> Move:
        this, fixes = self.round, self.fixes
        # A check has changed a reviewed file, such as a lockfile. The new tree is checked and reviewed, once.
        if checking.only_moved(this) and sum(each.task_id == this.task_id for each in self.rounds) == 1:
            return replace(self, rounds=(*self.rounds, first_round(this.task_id, self.plan))), ()
        if this.row.result is FlowResult.PASSED:
            this = _held(checking.on_same_tree(ctx, self.workspace, this))
        gate = replace(self, rounds=(*self.rounds[:-1], this))
        if not self._is_fixable(this) or fixes >= self.plan.fix_rounds:
            at_cap = f"; still open after {fixes} fix round{'s' * (fixes > 1)}" if this.row.fixable and fixes else ""
            accepted_at = now() if this.row.result is FlowResult.PASSED else None
            return replace(gate.with_round(note=this.note + at_cap), ended=True, accepted_at=accepted_at), ()
        turn = turns.next_turn(ctx, self.plan, self.rounds, prompts.fix(turns.asked(ctx, self.rounds), this))
        return replace(self, rounds=(*gate.rounds, first_round(turn.id, self.plan))), [self.author_run(ctx, turn)]

    def _is_fixable(self, this: Round) -> bool:
        """The task may be to mend what failed before it, so that gets a round. It gets only one."""
        if _failed_before(this):
            return not any(map(_failed_before, self.rounds[:-1]))
        return this.row.fixable


Move = tuple[Gate, Sequence[Run]]


def _held(this: Round) -> Round:
    """`this`, or if it passed and still needs a person, the same round held."""
    causes = list(wording.held(this.tests, this.uncleared)) if this.tests else []
    causes += ["it cost you uncommitted work"] * bool(this.undone)
    if this.row.result is not FlowResult.PASSED or not causes:
        return this
    return replace(this, checks=Checks.HELD, note=f"it is held for you, since {', and '.join(causes)}")


def _failed_before(this: Round) -> bool:
    """Whether all that stands in the round's way are failures from before the work."""
    return this.checks is Checks.HELD and this.tests is not None and this.tests.needs_a_person


def first_round(task_id: str, plan: GatePlan) -> Round:
    return Round(task_id, Review.PENDING if plan.reviewers or plan.no_reviewer else Review.NOT_REQUIRED)
