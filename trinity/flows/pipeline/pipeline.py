"""The state of a pipeline's flow: it starts each step once those that it needs are done."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, replace

from trinity import files
from trinity.engine import follow_up as later_turns
from trinity.engine import outcome
from trinity.engine.launch import Run, check_prompt
from trinity.engine.outcome import Verdict, gave_result
from trinity.errors import StorageError, TrinityError
from trinity.flows.context import FlowContext, FollowUp, Member, Step
from trinity.flows.pipeline.file import PLACEHOLDER, PipelineStep
from trinity.model import Access, FlowResult, FlowStep, Task, Terms, new_id
from trinity.text import one_line


@dataclass(frozen=True)
class Pipeline:
    name: str
    text: str  # the user's task
    source: str
    cwd: str
    access: Access | None
    timeout: float | None
    steps: tuple[PipelineStep, ...]
    members: tuple[Member, ...]  # the agent of each step
    started: tuple[tuple[str, str], ...] = ()  # a step's id and its task's. One that was continued has several
    other_terms: Terms = Terms()  # noqa: RUF009

    @property
    def terms(self) -> Terms:
        return self.other_terms._replace(access=self.access, timeout=self.timeout)

    @property
    def task_ids(self) -> dict[str, str]:
        """The last task of each step that has been started."""
        return dict(self.started)

    def advance(self, ctx: FlowContext) -> Step:
        tasks = {step_id: ctx.bus.tasks.peek(task_id) for step_id, task_id in self.task_ids.items()}
        ended = {step_id for step_id, task in tasks.items() if task.status.final}
        done = {step_id for step_id, task in tasks.items() if gave_result(task)}
        failed = done != ended
        runs = {step.id: self._run(ctx, step) for step in self.due(done) if not failed}
        if runs or len(ended) < len(tasks):
            return Step(self.with_tasks({step_id: run.task.id for step_id, run in runs.items()}), list(runs.values()))
        files.delete(ctx.flow.folder)
        return Step(self, result=FlowResult.FAILED if failed else FlowResult.PASSED)

    def give_up(self, ctx: FlowContext, cause: str) -> Step:
        files.delete(ctx.flow.folder)
        return Step(self, result=FlowResult.FAILED)

    def publish(self, ctx: FlowContext) -> None:
        pass

    def continued(self, ctx: FlowContext, follow_up: FollowUp) -> Step:
        if follow_up.fix_rounds:
            raise TrinityError("No step of this pipeline has a gate, so it has no fix rounds.")
        done = {step_id for step_id, task_id in self.task_ids.items() if gave_result(ctx.bus.tasks.peek(task_id))}
        stopped = [step_id for step_id in self.task_ids if step_id not in done]
        state, runs = self.on_terms(follow_up), list[Run]()

        def go_on(step_id: str) -> None:
            nonlocal state
            state, run = state.next_turn(ctx, step_id, follow_up)
            runs.append(run)

        is_left = not stopped and ctx.flow.result is not FlowResult.PASSED
        continue_each(self.meant(ctx, follow_up, stopped), go_on, follow_up, is_left)
        return Step(state, runs)

    def due(self, done: Collection[str]) -> list[PipelineStep]:
        """The steps that can start."""
        started = self.task_ids
        return [step for step in self.steps if step.id not in started and set(step.needs).issubset(done)]

    def member(self, step_id: str) -> Member:
        return next(member for step, member in zip(self.steps, self.members) if step.id == step_id)

    def with_tasks(self, task_ids: Mapping[str, str]) -> Pipeline:
        return replace(self, started=(*self.started, *task_ids.items()))

    def on_terms(self, follow_up: FollowUp) -> Pipeline:
        terms = self.terms.then(follow_up.terms)
        return replace(self, access=terms.access, timeout=terms.timeout, other_terms=terms)

    def first_task(self, ctx: FlowContext, step: PipelineStep, answers: Mapping[str, str]) -> Task:
        """`answers` names the task that has each earlier step's result."""

        def fill(found: re.Match[str]) -> str:
            if found[1] is None:
                return self.text
            return ctx.task(answers[found[1]]).run.result or "" if found[1] in step.needs else ""

        # In one pass, so that a placeholder in a result stays as it is.
        prompt = check_prompt(re.sub(PLACEHOLDER, fill, step.template), f"The prompt of step {step.id}")
        task = Task(new_id(), self.source, "", step.task_type, prompt, self.cwd, terms=self.terms)
        return task._replace(step=FlowStep(stands_for_flow=not self.started))

    def next_turn(
        self, ctx: FlowContext, step_id: str, follow_up: FollowUp, env: Mapping[str, str] | None = None
    ) -> tuple[Pipeline, Run]:
        """Go on with a step that has no gate, in its conversation."""
        last, member = ctx.task(self.task_ids[step_id]), follow_up.agent or self.member(step_id)
        task = later_turns.next_turn(ctx.bus, last, follow_up.message, member.name, follow_up.terms)
        run = ctx.run(task._replace(step=last.step), member, env)
        members = tuple(member if step.id == step_id else each for step, each in zip(self.steps, self.members))
        return replace(self.with_tasks({step_id: task.id}), members=members), run

    def step_ids(self, tasks: Iterable[Task]) -> dict[str, str]:
        """For each of the flow's tasks, such as a check or a review, the step that it belongs to."""
        found = {task_id: step_id for step_id, task_id in self.started}
        for task in tasks:  # oldest first, so each comes after its parent
            if task.step.parent_task_id in found:
                found[task.id] = found[task.step.parent_task_id]
        return found

    def meant(self, ctx: FlowContext, follow_up: FollowUp, stopped: list[str]) -> list[str]:
        """The steps that a follow-up is for. The pipeline's id means all that stopped, unless the first one asks."""
        tasks = ctx.bus.tasks.of_flow(ctx.flow.id)
        own = self.step_ids(tasks)[follow_up.task_id]
        is_whole = own == self.started[0][0] and ctx.bus.tasks.peek(follow_up.task_id).step.stands_for_flow
        if not (follow_up.message or follow_up.agent):
            return [own] if own in stopped and not is_whole else stopped
        asks = outcome.of_step(ctx.bus.tasks.peek(self.task_ids[own]), tasks).verdict is Verdict.NEEDS_INPUT
        return stopped if is_whole and stopped and not (asks and follow_up.message) else [own]

    @property
    def handle(self) -> str:
        """The id by which the whole is known."""
        return self.started[0][1]

    def _run(self, ctx: FlowContext, step: PipelineStep) -> Run:
        return ctx.run(self.first_task(ctx, step, self.task_ids), self.member(step.id))


def continue_each(step_ids: Collection[str], go_on: Callable[[str], None], follow_up: FollowUp, is_left: bool) -> None:
    """A step that cannot go on is passed over, as long as something else can, and no agent was to take it over.

    `is_left` says whether there is work besides these steps.
    """
    refusals = []
    for step_id in step_ids:
        try:
            go_on(step_id)
        except StorageError:
            raise
        except TrinityError as error:
            refusals.append(f"Step {one_line(step_id, 60)}: {error}")
    is_idle = len(refusals) == len(step_ids) and (follow_up.message or not is_left)
    if is_idle or (refusals and follow_up.agent):
        raise TrinityError(refusals[0] if refusals else "Every step is done, so nothing is left to run.")
