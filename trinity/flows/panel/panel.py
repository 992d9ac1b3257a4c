"""Running a panel: starting its reviewers, taking their further turns, and writing the synthesis."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import NamedTuple

from trinity import files, limits
from trinity.agents.provider import same_agent
from trinity.changes.freeze import FrozenChange, LeftOut
from trinity.engine.launch import Run
from trinity.errors import TrinityError
from trinity.flows import preparation, trash
from trinity.flows.context import FlowContext, FollowUp, Member, Step
from trinity.flows.panel import background, confirming, copies, directory, memory, reports, spare_copies, turns
from trinity.flows.panel.confirming import Question
from trinity.flows.panel.directory import ReviewerTurns, ReviewSubject
from trinity.flows.panel.excerpt import MOST_PARTS
from trinity.flows.panel.turns import Grounds, PanelReviewer
from trinity.git.store import Store
from trinity.model import FlowResult, Status, Task, Terms, new_id
from trinity.review import prompt
from trinity.review.addendum import ADDENDUM
from trinity.review.synthesis import PanelVerdict, Synthesis
from trinity.runner import cancelling, liveness
from trinity.text import one_line, storable

_SHARED = "shared"  # the copy of those that only read, which the reports quote
RESULTS = {
    PanelVerdict.ALL_PASS: FlowResult.PASSED,
    PanelVerdict.NEEDS_FIXES: FlowResult.FAILED,
    PanelVerdict.INCONCLUSIVE: FlowResult.INCONCLUSIVE,
}


@dataclass(frozen=True)
class Panel:
    directory: str
    reviewers: tuple[PanelReviewer, ...]  # one for each member and part
    copies: str | None  # the folder that holds the frozen copies
    trees: tuple[str, ...] = ()  # before and after, in the flow's store, from which the copies are made
    disputed: tuple[tuple[str, str], ...] = ()  # a finding's id, and the name of a member that has to rule on it
    confirmers: tuple[Member, ...] = ()  # who may be asked about another's finding
    questions: tuple[Question, ...] = ()
    asked: bool = False  # the findings that need a second opinion have been put

    @property
    def members(self) -> tuple[Member, ...]:
        return tuple(dict.fromkeys(each.member for each in self.reviewers))

    def advance(self, ctx: FlowContext) -> Step:
        panel, runs, found = self.collect(ctx)
        # The frozen change is kept only while `continue` has a use for it.
        if found and (found.verdict is PanelVerdict.ALL_PASS or not panel._lacks_something(ctx)):
            trash.put(ctx.flow, ctx.flow.folder)
        return Step(panel, runs, RESULTS[found.verdict] if found else FlowResult.PENDING)

    def give_up(self, ctx: FlowContext, cause: str) -> Step:
        self.stop(ctx, cause)
        return Step(self, result=FlowResult.INCONCLUSIVE)

    def publish(self, ctx: FlowContext) -> None:
        pass

    def continued(self, ctx: FlowContext, follow_up: FollowUp) -> Step:
        if follow_up.agent or follow_up.fix_rounds:
            raise TrinityError("A panel keeps its reviewers, and has no author. Leave out --agent and --fix-rounds.")
        if ctx.flow.result is FlowResult.PASSED or not (ctx.flow.stopped or self._lacks_something(ctx)):
            raise TrinityError("Every reviewer that counts has answered. For a new verdict, run the review again.")
        if step := self._as_set_up_now(ctx).resumed(ctx, follow_up):
            return Step(step.panel, step.runs)
        raise TrinityError("The review's folder or its frozen change is no longer kept. Run the review again.")

    def resumed(self, ctx: FlowContext, follow_up: FollowUp) -> PanelStep | None:
        """Go on after the end, with only what has no usable answer. None if the review's files are gone.

        The step has no synthesis, even if no agent has to run: `collect` follows.
        """
        store = Store(ctx.path("store"))
        if not os.path.isdir(self.directory) or (self.copies and not (self.trees and os.path.isdir(store.path))):
            return None
        cwds: dict[Member, str] = {}
        if self.copies:  # in the same folders as before, where the reviewers' conversations were held
            files.delete(self.copies)
            cwds, _ = _copy(ctx, store, FrozenChange(self.trees[0], self.trees[1]), self.copies, self.members)
        reviewers, runs, room = [], list[Run](), _room(ctx, self.members)
        for reviewer in self.reviewers:
            if not turns.has_answered(ctx, reviewer):
                cwd, held = cwds.get(reviewer.member), len(runs) >= room
                reviewer, more = turns.again(ctx, reviewer, self._grounds, follow_up, cwd, held)
            else:
                if reviewer.correction_id and ctx.task(reviewer.correction_id).status is not Status.COMPLETED:
                    reviewer = replace(reviewer, correction_id=None, given_up=(*reviewer.given_up, reviewer.last_id))
                reviewer, more = turns.next_turn(ctx, reviewer, self._grounds, follow_up.terms)
            reviewers.append(reviewer)
            runs += more
        panel = replace(self, reviewers=tuple(reviewers), asked=False)
        return PanelStep(panel, runs, None) if runs else panel._confirm(ctx, follow_up.terms)

    def collect(self, ctx: FlowContext) -> PanelStep:
        """Take the turns that are due. Once all have ended, write the synthesis."""
        self._pass_on_cancels(ctx)
        reviewers, runs = [], []
        for reviewer in self.reviewers:
            if not reviewer.answer_read and ctx.ended(reviewer.last_id):
                reviewer, more = turns.next_turn(ctx, replace(reviewer, held=False), self._grounds)
                runs += more
            reviewers.append(reviewer)
        busy = sum(not (each.held or each.answer_read) for each in reviewers)
        waiting = [n for n, each in enumerate(reviewers) if each.held]
        for n in waiting[: self._free(ctx, busy)] if waiting else ():
            reviewers[n], task = replace(reviewers[n], held=False), ctx.task(reviewers[n].task_id)
            runs.append(turns.run(ctx, task._replace(step=task.step._replace(held=False)), reviewers[n].member))
        panel = replace(self, reviewers=tuple(reviewers))
        if runs or not all(each.answer_read and ctx.ended(each.last_id) for each in reviewers):
            return PanelStep(panel, runs, None)
        if not all(ctx.ended(each.task_id) for each in self.questions):
            return PanelStep(panel, (), None)
        step = panel._confirm(ctx)
        if step.runs:
            return step
        panel._record(ctx)
        return PanelStep(step.panel, (), panel._write_reports(ctx, all_ended=True))

    def stop(self, ctx: FlowContext, cause: str) -> None:
        with suppress(TrinityError, OSError):  # the directory itself may be what went wrong
            self._record(ctx, cause)
            self._write_reports(ctx)

    def _free(self, ctx: FlowContext, busy: int) -> int:
        """How many waiting parts may start, with `busy` under way. Each of those takes a step when it ends."""
        if busy and not ctx.may_start:
            return 0
        # Supervisors that queue for the flow's lock take room too. One of them is this process.
        ended = (ctx.bus.tasks.peek(each.last_id).output_file for each in self.reviewers if each.answer_read)
        queueing = sum(liveness.held(output) for output in ended if output)
        return max(0 if busy else 1, _room(ctx, self.members) - busy - max(0, queueing - 1))

    def _pass_on_cancels(self, ctx: FlowContext) -> None:
        """A reviewer that was cancelled on one part can give no verdict, so its other parts are not paid for."""
        due = [(each.member, ctx.bus.tasks.peek(each.task_id)) for each in self.reviewers if each.part]
        cancelled = {member for member, task in due if task.status is Status.CANCELLED}
        if others := [task for member, task in due if member in cancelled and not task.status.final]:
            cancelling.request(ctx.bus, others)

    def _as_set_up_now(self, ctx: FlowContext) -> Panel:
        """The user may have mended a reviewer's command or key. Unlike in a gate, no author can have edited it."""

        def now(member: Member) -> Member:
            return Member.of(ctx.context, member.name, member.required)

        reviewers = tuple(replace(each, member=now(each.member)) for each in self.reviewers)
        return replace(self, reviewers=reviewers, confirmers=tuple(map(now, self.confirmers)))

    def _confirm(self, ctx: FlowContext, terms: Terms | None = None) -> PanelStep:
        """Once all have answered, ask for the second opinions that could change the verdict."""
        if self.asked or not self.confirmers:
            return PanelStep(self, (), None)
        answers = self._record(ctx)
        found = reports.read(self.directory, self._grounds.source)
        if found.verdict is not PanelVerdict.NEEDS_FIXES:
            return PanelStep(self, (), None)
        questions, runs = confirming.ask(ctx, found, answers, self.confirmers, terms)
        return PanelStep(replace(self, questions=(*self.questions, *questions), asked=True), runs, None)

    def _record(self, ctx: FlowContext, stopped: str | None = None) -> list[ReviewerTurns]:
        answers = [turns.answer(ctx, reviewer) for reviewer in self.reviewers]
        directory.close(self.directory, answers, confirming.gathered(ctx, self.questions), stopped)
        return answers

    def _write_reports(self, ctx: FlowContext, all_ended: bool = False) -> Synthesis:
        found = reports.conclude(self.directory, self._grounds.source)
        if self.copies:
            if all_ended:
                spare_copies.keep(ctx.flow, Store(ctx.path("store")), self.copies)
            trash.put(ctx.flow, self.copies)
        return found

    def _lacks_something(self, ctx: FlowContext) -> bool:
        answered = all(turns.has_answered(ctx, each) for each in self.reviewers)
        return not answered or bool(confirming.gathered(ctx, self.questions).notes)

    @property
    def _grounds(self) -> Grounds:
        # Reports quote what reviewers cite, so never from the user's own folder, where a secret may lie.
        source = os.path.join(self.copies or "", _SHARED)
        return Grounds(self.directory, source if self.copies and os.path.isdir(source) else None, self.disputed)


class PanelStep(NamedTuple):
    panel: Panel
    runs: Sequence[Run]
    synthesis: Synthesis | None


def _room(ctx: FlowContext, members: Sequence[Member]) -> int:
    """How many of a panel's runs may be under way. Each has a process, even while it waits for a slot."""
    if ctx.flow.for_workers:
        return limits.TASKS_PER_CALL * MOST_PARTS
    return max(len(members), min(ctx.context.registry.config.max_parallel, limits.TASKS_PER_CALL // 2))


class ReviewTask(NamedTuple):
    focus: str
    background: Sequence[str]  # further sections of the prompt
    template: Task  # what every reviewer's task has in common
    out_dir: str
    disputes: Mapping[str, str] = {}  # the author's reason, by the id of each finding that it disputes
    checkout: str | None = None  # the user's, if the review is of a gate's worktree
    given: memory.Given | None = None


def start(ctx: FlowContext, store: Store | None, subject: ReviewSubject, review: ReviewTask) -> PanelStep:
    """Make the copies and the review's directory, and the runs that are to read them."""
    background.check_size(subject.shown)
    copied = ctx.path(f"copies-{new_id()}") if store and subject.shown.trees else None
    folder = directory.create(review.out_dir, subject)
    try:
        if not ctx.flow.created_at:  # it is not on the bus yet, so a kill would leave the folder unknown to `prune`
            preparation.note_review(ctx.flow, folder)
        return _start(ctx, store, subject, review, folder, copied)
    except BaseException:
        for each in filter(None, (copied, folder)):
            files.delete(each)  # at once, since it may have filled the disk on which the error is to be recorded
        raise


def _start(
    ctx: FlowContext, store: Store | None, subject: ReviewSubject, review: ReviewTask, folder: str, copied: str | None
) -> PanelStep:
    shown, members = subject.shown, subject.reviewers.members
    cwds = dict.fromkeys(members, subject.root)
    as_before, trees = [], tuple[str, ...]()
    if store and shown.trees and copied:
        cwds, altered = _copy(ctx, store, shown.trees, copied, members)
        changed = set(shown.changed)
        as_before = [one_line(each.path) for each in altered if each.path in changed]
        subject = subject._replace(shown=shown._replace(left_out=(*shown.left_out, *altered)))
        trees = (shown.trees.before, shown.trees.after)
    sections = [*background.sections(store, subject), *review.background]
    sections += memory.recall(store, subject, folder, review.checkout, review.disputes, review.given)
    texts = []
    for text in prompt.build(review.focus, sections, background.change(shown, as_before)):
        text = storable(text) + ADDENDUM
        texts.append(text + directory.receipt_request(text))
    reviewers, runs, room = [], list[Run](), _room(ctx, members)
    for part, text in enumerate(texts, start=1 if texts[1:] else 0):
        for member, cwd in cwds.items():
            held = len(runs) >= room
            task = _task(review.template, member, members, part, held)._replace(prompt=text, cwd=cwd)
            runs.append(turns.run(ctx, task, member))
            reviewers.append(PanelReviewer(member, task.id, part=part, held=held))
    disputed = _who_rules(folder, review.disputes, members)
    directory.describe(folder, subject, texts)
    return PanelStep(Panel(folder, tuple(reviewers), copied, trees, disputed, subject.reviewers.confirmers), runs, None)


def _who_rules(folder: str, disputes: Mapping[str, str], members: Sequence[Member]) -> tuple[tuple[str, str], ...]:
    """A disputed finding goes back to those who raised it, or to everyone if none of them is on the panel."""
    known = reports.memory_of(folder) if disputes else None
    raisers = {each.finding.id: each.finding.providers for each in known.recalled.earlier} if known else {}
    names = [each.name for each in members]
    return tuple((key, name) for key in disputes for name in sorted({*raisers.get(key, ())} & {*names}) or names)


def _task(template: Task, member: Member, members: Sequence[Member], part: int, held: bool) -> Task:
    """A reviewer's first part stands for the others in lists and waits."""
    source, first = template.source_agent, part <= 1
    # Neither the author nor another of the reviewers takes over a review.
    if any(same_agent(template.terms.on_quota or "", name) for name in (source, *(each.name for each in members))):
        template = template.with_terms(on_quota=None)
    return template._replace(
        id=new_id(),
        source_agent="trinity" if same_agent(source, member.name) else source,
        turn=template.turn._replace(instance=member.name if template.turn.project and first else None),
        step=template.step._replace(stands_for_flow=template.step.stands_for_flow and first, held=held),
    )


def _copy(
    ctx: FlowContext, store: Store, trees: FrozenChange, folder: str, members: Sequence[Member]
) -> tuple[dict[Member, str], list[LeftOut]]:
    """Make the copies. Returns each member's, and the files that are not there as the change has them."""
    shared = os.path.join(folder, _SHARED)
    cwds = {each: shared if _only_reads(ctx, each) else os.path.join(folder, str(n)) for n, each in enumerate(members)}
    return cwds, copies.make(store, trees, list(dict.fromkeys([shared, *cwds.values()])))


def _only_reads(ctx: FlowContext, member: Member) -> bool:
    """Whether it can share a copy. A program that we cannot limit to reading gets a copy of its own."""
    provider = ctx.provider(member)
    return not ctx.flow.for_workers and bool(provider.cli or provider.obstacle)


def most_diff_bytes(ctx: FlowContext) -> int:
    setting = ctx.context.registry.config.setting("review", "max_diff_bytes")[0]
    most = limits.INPUT_BYTES // 2
    return int(setting.number(f"a number from 1000 to {most}", 1000, most)) if setting.given else limits.DIFF_BYTES
