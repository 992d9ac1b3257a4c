"""Running a panel: starting its reviewers, asking again for a missing verdict, and writing the synthesis."""

from __future__ import annotations

import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import NamedTuple

from trinity import files, limits
from trinity.agents import invocation
from trinity.engine.launch import Run
from trinity.errors import TrinityError
from trinity.flows import trash
from trinity.flows.context import FlowContext, Member, Step
from trinity.flows.panel import copies, directory, reports
from trinity.flows.panel.directory import ReviewerTurns, ReviewSubject
from trinity.git.store import Store
from trinity.model import Access, FlowResult, Origin, RunResult, Status, Task, Terms, identity, new_id
from trinity.review import prompt, verdict
from trinity.review.addendum import ADDENDUM
from trinity.review.synthesis import PanelVerdict, Synthesis
from trinity.text import one_line, storable

RESULTS = {
    PanelVerdict.ALL_PASS: FlowResult.PASSED,
    PanelVerdict.NEEDS_FIXES: FlowResult.FAILED,
    PanelVerdict.INCONCLUSIVE: FlowResult.INCONCLUSIVE,
}


@dataclass(frozen=True)
class PanelReviewer:
    member: Member
    task_id: str
    answer_read: bool = False  # its answer has been looked at, and needs no second turn or has been given one
    second_id: str | None = None


@dataclass(frozen=True)
class Panel:
    directory: str
    reviewers: tuple[PanelReviewer, ...]
    copies: str | None  # the folder that holds the frozen copies

    def advance(self, ctx: FlowContext) -> Step:
        panel, runs, found = self.collect(ctx)
        if found:
            trash.put(ctx.flow, ctx.flow.folder)
        return Step(panel, runs, RESULTS[found.verdict] if found else FlowResult.PENDING)

    def give_up(self, ctx: FlowContext, cause: str) -> Step:
        self.stop(ctx, cause)
        trash.put(ctx.flow, ctx.flow.folder)
        return Step(self, result=FlowResult.INCONCLUSIVE)

    def publish(self, ctx: FlowContext) -> None:
        pass

    def collect(self, ctx: FlowContext) -> PanelStep:
        """Ask again those whose block is unreadable; once all have ended, write the synthesis."""
        reviewers, runs = [], []
        for reviewer in self.reviewers:
            if not reviewer.answer_read and ctx.ended(reviewer.task_id):
                again = _ask_again(ctx, reviewer)
                runs += [again] if again else []
                reviewer = replace(reviewer, answer_read=True, second_id=again.task.id if again else None)
            reviewers.append(reviewer)
        panel = replace(self, reviewers=tuple(reviewers))
        if runs or not all(each.answer_read and ctx.ended(each.second_id or each.task_id) for each in reviewers):
            return PanelStep(panel, runs, None)
        return PanelStep(panel, (), panel._write_reports(ctx))

    def stop(self, ctx: FlowContext, cause: str) -> None:
        with suppress(TrinityError, OSError):  # the directory itself may be what went wrong
            self._write_reports(ctx, cause)

    def _write_reports(self, ctx: FlowContext, stopped: str | None = None) -> Synthesis:
        directory.close(self.directory, [_answer(ctx, reviewer) for reviewer in self.reviewers], stopped)
        # Reports quote what reviewers cite, so never from the user's own folder, where a secret may lie.
        source = os.path.join(self.copies or "", "shared")
        found = reports.rebuild(self.directory, source if self.copies and os.path.isdir(source) else None)
        if self.copies:
            trash.put(ctx.flow, self.copies)
        return found


class PanelStep(NamedTuple):
    panel: Panel
    runs: Sequence[Run]
    synthesis: Synthesis | None


class ReviewTask(NamedTuple):
    focus: str
    background: Sequence[str]  # further sections of the prompt
    template: Task  # what every reviewer's task has in common
    out_dir: str


def start(ctx: FlowContext, store: Store | None, subject: ReviewSubject, review: ReviewTask) -> PanelStep:
    """Make the copies and the review's directory, and the runs that are to read them."""
    folder = ctx.path(f"copies-{new_id()}") if store and subject.shown.trees else None
    try:
        return _start(ctx, store, subject, review, folder)
    except BaseException:
        if folder:  # it is deleted at once, since it may have filled the disk on which the error is to be recorded
            files.delete(folder)
        raise


def _start(
    ctx: FlowContext, store: Store | None, subject: ReviewSubject, review: ReviewTask, folder: str | None
) -> PanelStep:
    shown, members = subject.shown, subject.reviewers.members
    cwds = [subject.root] * len(members)
    not_shown = [f"{one_line(each.path)}: {each.reason}" for each in shown.left_out]
    as_before = []
    if store and shown.trees and folder:
        shared = os.path.join(folder, "shared")
        cwds = [shared if _only_reads(ctx, each) else os.path.join(folder, str(n)) for n, each in enumerate(members)]
        altered = copies.make(store, shown.trees, list(dict.fromkeys([shared, *cwds])))
        as_before = [one_line(each.path) for each in altered if each.path in shown.changed]
        subject = subject._replace(shown=shown._replace(left_out=(*shown.left_out, *altered)))
    text = storable(prompt.build(review.focus, review.background, shown.diff, not_shown, as_before)) + ADDENDUM
    text += directory.receipt_request(text)
    most = ctx.context.registry.config.setting("review", "max_parallel_providers")[0]
    cap = int(most.number("a whole number above 0", 1, 1000)) if most.given else None
    runs = []
    for member, cwd in zip(members, cwds):
        source = review.template.source_agent
        task = review.template._replace(
            id=new_id(),
            source_agent="trinity" if identity(source) == identity(member.name) else source,
            prompt=text,
            cwd=cwd,
            turn=review.template.turn._replace(instance=member.name if review.template.turn.project else None),
            terms=review.template.terms._replace(access=Access.READ),
        )
        run = ctx.run(task, member)
        runs.append(run._replace(cap=min(run.cap, cap or run.cap)))
    reviewers = tuple(PanelReviewer(member, run.task.id) for member, run in zip(members, runs))
    return PanelStep(Panel(directory.create(review.out_dir, subject, text), reviewers, folder), runs, None)


def _only_reads(ctx: FlowContext, member: Member) -> bool:
    """Whether it can share a copy. A program that we cannot limit to reading gets a copy of its own."""
    provider = ctx.provider(member)
    return not ctx.flow.for_workers and bool(provider.cli or provider.obstacle)


def most_diff_bytes(ctx: FlowContext) -> int:
    setting = ctx.context.registry.config.setting("review", "max_diff_bytes")[0]
    most = limits.INPUT_BYTES // 2
    return int(setting.number(f"a number from 1000 to {most}", 1000, most)) if setting.given else limits.DIFF_BYTES


def _ask_again(ctx: FlowContext, reviewer: PanelReviewer) -> Run | None:
    task = ctx.task(reviewer.task_id)
    if task.status is not Status.COMPLETED or not task.run.session_id or not (ctx.may_start or ctx.flow.for_workers):
        return None
    try:
        verdict.parse(task.run.result or "", task.prompt)
    except verdict.UnreadableError as error:
        if ctx.flow.for_workers or invocation.can_resume(ctx.provider(reviewer.member)):
            text = prompt.ASK_AGAIN.format(why=error) + ADDENDUM
            again = Task(new_id(), task.source_agent, task.target_agent, task.task_type, text, task.cwd)._replace(
                run=RunResult(session_id=task.run.session_id),
                terms=Terms(task.terms.access, task.terms.timeout),
                origin=Origin(task.origin.depth),
                turn=task.turn,
                step=task.step,
            )
            return ctx.run(again, reviewer.member)
    return None


def _answer(ctx: FlowContext, reviewer: PanelReviewer) -> ReviewerTurns:
    first = ctx.task(reviewer.task_id)
    second = ctx.task(reviewer.second_id) if reviewer.second_id else None
    # In any other conversation, the block would come from a model that has not read the change.
    counts = second and second.status is Status.COMPLETED and second.run.session_id == first.run.session_id
    return ReviewerTurns(reviewer.member.required, [first, second] if second and counts else [first])
