"""`--confirm`: putting each blocking finding that one reviewer raised alone to another."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from trinity.engine.launch import Run
from trinity.flows.context import FlowContext, Member
from trinity.flows.panel import directory, turns
from trinity.flows.panel.directory import ReviewerTurns, SecondOpinions
from trinity.model import FlowStep, Task, Terms
from trinity.review import prompt
from trinity.review.addendum import ADDENDUM
from trinity.review.findings import MergedFinding
from trinity.review.metadata import Opinion
from trinity.review.synthesis import Synthesis
from trinity.text import storable


@dataclass(frozen=True)
class Question:
    """Findings that were put to one reviewer."""

    member: Member
    task_id: str
    findings: tuple[str, ...]  # their ids


def ask(
    ctx: FlowContext,
    found: Synthesis,
    answers: Sequence[ReviewerTurns],
    confirmers: Sequence[Member],
    terms: Terms | None = None,
) -> tuple[tuple[Question, ...], list[Run]]:
    """One new conversation for each answer with such findings. It is shown what their reviewer was shown."""
    alone = [each for each in found.findings if each.blocks and len(each.providers) == 1 and not each.replies]
    names = directory.names(answers)
    silent = {each.member for each in answers if not turns.read(each.turns)}
    questions, runs = [], []
    for answer in answers:
        said = turns.read(answer.turns)
        titles = {each.title for each in said.blocking} if said else set()
        its = [each for each in alone if _raised(each, names[answer.member], titles)]
        others = [each for each in confirmers if each != answer.member and each.name != answer.speaker]
        # One that has just failed is the last choice.
        member = min(others, key=silent.__contains__, default=None)
        if its and member:
            alone = [each for each in alone if each not in its]
            own = next((each.turns[0] for each in answers if each.speaker == member.name), None)
            task = _task(answer.turns[0], own, its, terms)
            questions.append(Question(member, task.id, tuple(each.id for each in its)))
            runs.append(turns.run(ctx, task, member))
    return tuple(questions), runs


def _raised(finding: MergedFinding, provider: str, titles: set[str]) -> bool:
    return any(each.provider == provider and each.title in titles for each in finding.reports)


def _task(raiser: Task, own: Task | None, findings: Sequence[MergedFinding], terms: Terms | None) -> Task:
    """`own` is the second reviewer's own review, if it is on the panel."""
    text = storable(prompt.second_opinion(raiser.prompt, findings)) + ADDENDUM
    # The first reviewer's model is not the second's, and the first must not take over and answer for it.
    model = own or raiser.with_terms(model=None, effort=None)
    task = turns.following(model, text + directory.receipt_request(text), terms)
    on_quota = task.terms.on_quota if task.terms.on_quota == "wait" else None
    step = FlowStep(parent_task_id=task.step.parent_task_id)
    return task.with_terms(on_quota=on_quota)._replace(step=step, turn=task.turn._replace(instance=None))


def opinions(ctx: FlowContext, question: Question) -> list[Opinion]:
    """A finding is refuted only with a reason, and by someone who has read the question."""
    task = ctx.task(question.task_id)
    said = None if directory.prompt_unread(task) else turns.read([task])
    rulings = [each for each in said.rulings if each.id in question.findings] if said else []
    # Of two rulings on one finding, the one that upholds it counts.
    by_id = {each.id: each for each in sorted(rulings, key=lambda each: each.upheld)}
    return [
        Opinion(each.id, question.member.name, not each.upheld, each.why)
        for each in by_id.values()
        if each.upheld or each.why.strip()
    ]


def gathered(ctx: FlowContext, questions: Sequence[Question]) -> SecondOpinions:
    given = [opinion for question in questions for opinion in opinions(ctx, question)]
    settled = {each.finding for each in given}
    notes = [
        f"{question.member.name} gave no second opinion on {', '.join(left)}, which still blocks"
        for question in questions
        if (left := [each for each in question.findings if each not in settled])
    ]
    tasks = [(each.member.name, ctx.task(each.task_id)) for each in questions]
    return SecondOpinions(given, tasks, list(dict.fromkeys(notes)))
