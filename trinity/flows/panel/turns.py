"""One reviewer's turns on one part: its review, and the questions that its answer calls for."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import NamedTuple

from trinity.agents import invocation
from trinity.agents.provider import same_agent
from trinity.engine.launch import Run
from trinity.flows.context import FlowContext, FollowUp, Member
from trinity.flows.panel import directory, reports
from trinity.flows.panel.directory import ReviewerTurns
from trinity.model import Access, Origin, RunResult, Status, Task, Terms, new_id
from trinity.review import earlier, prompt, verdict
from trinity.review.addendum import ADDENDUM
from trinity.review.findings import ReportedFinding
from trinity.review.synthesis import reports_of
from trinity.review.verdict import Decision, ReviewerVerdict
from trinity.text import one_line, storable


@dataclass(frozen=True)
class PanelReviewer:
    """A reviewer, on one part of the change."""

    member: Member
    task_id: str
    answer_read: bool = False  # its answer has been looked at, and calls for no further turn
    second_id: str | None = None  # the turn in which it was asked for its block
    part: int = 0  # from 1, or 0 if the change is not split
    held: bool = False  # its task waits until fewer of the panel's are under way
    correction_id: str | None = None  # the turn in which it was asked to correct its block
    questioned: tuple[str, ...] = ()  # the titles of the findings whose places do not exist
    given_up: tuple[str, ...] = ()  # earlier tasks that gave no usable answer
    restated: tuple[str, ...] = ()  # the titles under which it raised the disputed findings that it was asked about

    @property
    def last_id(self) -> str:
        return self.correction_id or self.second_id or self.task_id


class Grounds(NamedTuple):
    """What an answer is checked against."""

    folder: str  # the review's
    source: str | None  # the copy of the reviewed files
    disputed: Sequence[tuple[str, str]]  # a finding's id, and the name of a member that has to rule on it


def run(ctx: FlowContext, task: Task, member: Member) -> Run:
    """Every run of a panel only reads, and keeps to the panel's own cap."""
    most = ctx.context.registry.config.setting("review", "max_parallel_providers")[0]
    found = ctx.run(task.with_terms(access=Access.READ, allow=()), member)
    cap = int(most.number("a whole number above 0", 1, 1000)) if most.given else found.cap
    return found._replace(cap=min(found.cap, cap))


def following(task: Task, text: str, terms: Terms | None = None, session_id: str | None = None) -> Task:
    """Another task for the reviewer of `task`, in the same folder. `terms` replace those that it had."""
    return Task(new_id(), task.source_agent, task.target_agent, task.task_type, text, task.cwd)._replace(
        route_json=task.route_json,
        run=RunResult(session_id=session_id),
        terms=FollowUp(task.id, terms=terms or Terms()).terms_after(task),
        origin=Origin(task.origin.depth),
        turn=task.turn,
        step=task.step._replace(held=False),
        gate=task.gate,
    )


def speaker(member: Member, task: Task) -> Member:
    """Who ran the member's task: another agent, if that took over when the member was out of quota."""
    return member if same_agent(task.target_agent, member.name) else Member(task.target_agent, member.required)


def read(turns: Sequence[Task]) -> ReviewerVerdict | None:
    """The verdict that these turns come to, as the reports will read it."""
    with suppress(verdict.UnreadableError):
        if all(each.status is Status.COMPLETED for each in turns):
            return verdict.parse(directory.said(turns), turns[0].prompt)
    return None


def has_answered(ctx: FlowContext, reviewer: PanelReviewer) -> bool:
    turns = answer(ctx, reviewer).turns
    found = read(turns)
    return found is not None and not (found.decision(0) is Decision.PASS and directory.prompt_unread(turns[0]))


def answer(ctx: FlowContext, reviewer: PanelReviewer) -> ReviewerTurns:
    first, notes = ctx.task(reviewer.task_id), []
    turns, uncounted = [first], [*map(ctx.task, reviewer.given_up)]
    if reviewer.second_id:
        second = ctx.task(reviewer.second_id)
        (turns if _follows(first, second) else uncounted).append(second)
    if reviewer.correction_id:
        correction = ctx.task(reviewer.correction_id)
        gone = _corrected(turns, correction, reviewer)
        (uncounted if gone is None else turns).append(correction)
        if gone is None:
            notes.append("it was asked to correct its answer and gave no usable one, so the first stands")
        notes += [f"asked about a place that does not exist, it gave up: {one_line(each)}" for each in gone or ()]
    name = speaker(reviewer.member, first).name
    return ReviewerTurns(reviewer.member, name, turns, reviewer.part, uncounted, notes)


def _follows(first: Task, later: Task) -> bool:
    """In any other conversation, the answer would come from a model that has not read the change."""
    whole = later.prompt.startswith(prompt.body(first.prompt)) and not directory.prompt_unread(later)
    resumed = bool(first.run.session_id) and later.run.session_id == first.run.session_id
    return later.status is Status.COMPLETED and (whole or resumed)


def _corrected(turns: Sequence[Task], correction: Task, reviewer: PanelReviewer) -> list[str] | None:
    """The questioned findings that the correction gives up. None if it does not count: it must lose no other."""
    before, after = read(turns), read([*turns, correction])
    if not (
        before and after and read([correction._replace(prompt=turns[0].prompt)]) and _follows(turns[0], correction)
    ):
        return None
    gone = Counter(each.title for each in before.blocking) - Counter(each.title for each in after.blocking)
    gone -= Counter(reviewer.restated)  # those stand by their ids until they are withdrawn
    return None if gone - Counter(reviewer.questioned) else list(gone)


def next_turn(
    ctx: FlowContext, reviewer: PanelReviewer, grounds: Grounds, terms: Terms | None = None
) -> tuple[PanelReviewer, list[Run]]:
    """Look at the answer of a reviewer whose last turn has ended. It is asked each kind of question once."""
    done: tuple[PanelReviewer, list[Run]] = replace(reviewer, answer_read=True), []
    if reviewer.correction_id or not (ctx.may_start or ctx.flow.for_workers):
        return done
    turns = answer(ctx, reviewer).turns
    first, member = turns[0], speaker(reviewer.member, turns[0])
    if first.status is not Status.COMPLETED:
        return done
    resumes = first.run.session_id and (ctx.flow.for_workers or invocation.can_resume(ctx.provider(member)))
    session_id, said = first.run.session_id if resumes else None, directory.said(turns)
    try:
        found = verdict.parse(said, first.prompt)
    except verdict.UnreadableError as error:
        if reviewer.second_id or not resumes:
            return done
        task = following(first, prompt.ASK_AGAIN.format(why=error) + ADDENDUM, terms, session_id)
        return replace(reviewer, answer_read=False, second_id=task.id), [run(ctx, task, member)]
    blocking = [each for each in reports_of(found, member.name) if each.blocking]
    faults = _false_places(blocking, grounds)
    ruled = {each.id for each in found.rulings}
    unruled = [key for key, name in grounds.disputed if name == reviewer.member.name and key not in ruled]
    if not (faults or unruled):
        return done
    text = prompt.correction(faults, unruled)
    text = storable(text if resumes else prompt.with_earlier_answer(first.prompt, said, text)) + ADDENDUM
    task = following(first, text + directory.receipt_request(text), terms, session_id)
    questioned, restated = tuple(title for title, _ in faults), _restated(blocking, unruled, grounds)
    asked = replace(reviewer, answer_read=False, correction_id=task.id, questioned=questioned, restated=restated)
    return asked, [run(ctx, task, member)]


def _restated(blocking: Sequence[ReportedFinding], disputed: Sequence[str], grounds: Grounds) -> tuple[str, ...]:
    known = reports.memory_of(grounds.folder) if disputed else None
    found = earlier.restated(known.recalled.earlier, blocking) if known else {}
    return tuple(report.title for report, finding in found.items() if finding.id in disputed)


def _false_places(blocking: Sequence[ReportedFinding], grounds: Grounds) -> list[tuple[str, str]]:
    """The title of each finding that cites a file or a line that does not exist, and which."""
    wanted = {place for each in blocking for place in each.places}
    if not (wanted and grounds.source):
        return []
    cited = reports.look_up_citations(wanted, grounds.source, directory.described(grounds.folder).absent)
    faults = (
        [f"{place} (the {cited[place].fault})" for place in each.places if cited[place].fault] for each in blocking
    )
    return [(each.title, ", ".join(places)) for each, places in zip(blocking, faults) if places]


def again(
    ctx: FlowContext, reviewer: PanelReviewer, grounds: Grounds, follow_up: FollowUp, cwd: str | None, held: bool
) -> tuple[PanelReviewer, list[Run]]:
    """What a reviewer that has no usable answer is asked: only for its block, where that is all it lacks."""
    first = ctx.task(reviewer.task_id)
    tried = tuple(filter(None, (reviewer.second_id, reviewer.correction_id)))
    fresh = PanelReviewer(reviewer.member, first.id, part=reviewer.part, given_up=(*reviewer.given_up, *tried))
    if not any(ctx.task(each).status is Status.COMPLETED for each in tried) and not read([first]):
        asked, runs = next_turn(ctx, fresh, grounds, follow_up.terms)
        if runs:
            return asked, runs
    text = first.prompt
    if follow_up.message:
        text = storable(prompt.with_message(text, follow_up.message)) + ADDENDUM
        text += directory.receipt_request(text)
    if speaker(reviewer.member, first) is not reviewer.member:  # its model was the other agent's
        first = first.with_terms(model=None, effort=None)
    task = following(first, text, follow_up.terms).with_origin(follows=first.id)
    task = task._replace(cwd=cwd or task.cwd, step=task.step._replace(held=held))
    fresh = replace(fresh, task_id=task.id, held=held, given_up=(*fresh.given_up, first.id))
    return fresh, [run(ctx, task, reviewer.member)]
