"""The state of a pipeline's flow: it starts each step once those that it needs are done."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace

from trinity import files
from trinity.agents import routes
from trinity.agents.router import DEFAULT_TYPE
from trinity.engine.launch import Run, check_prompt
from trinity.flows.context import FlowContext, Member, Step
from trinity.flows.pipeline.file import PLACEHOLDER, PipelineStep
from trinity.model import Access, FlowResult, FlowStep, Status, Task, Terms, new_id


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
    started: tuple[tuple[str, str], ...] = ()  # the id of each step that has a task, and that task's

    def advance(self, ctx: FlowContext) -> Step:
        tasks = {step_id: ctx.bus.tasks.peek(task_id) for step_id, task_id in self.started}
        ended = {step_id for step_id, task in tasks.items() if task.status.final}
        done = {step_id for step_id, task in tasks.items() if _gave_result(task)}
        failed = done != ended
        runs = {
            step.id: self._run(ctx, step, member)
            for step, member in zip(self.steps, self.members)
            if not failed and step.id not in tasks and done.issuperset(step.needs)
        }
        if runs or len(ended) < len(tasks):
            started = (*self.started, *((step_id, run.task.id) for step_id, run in runs.items()))
            return Step(replace(self, started=started), list(runs.values()))
        files.delete(ctx.flow.folder)
        return Step(self, result=FlowResult.FAILED if failed else FlowResult.PASSED)

    def give_up(self, ctx: FlowContext, cause: str) -> Step:
        files.delete(ctx.flow.folder)
        return Step(self, result=FlowResult.FAILED)

    def publish(self, ctx: FlowContext) -> None:
        pass

    def _run(self, ctx: FlowContext, step: PipelineStep, member: Member) -> Run:
        tasks = dict(self.started)

        def fill(found: re.Match[str]) -> str:
            if found[1] is None:
                return self.text
            return ctx.task(tasks[found[1]]).run.result or "" if found[1] in step.needs else ""

        # In one pass, so that a placeholder in a result stays as it is.
        prompt = check_prompt(re.sub(PLACEHOLDER, fill, step.template), f"The prompt of step {step.id}")
        task = Task(new_id(), self.source, "", step.task_type, prompt, self.cwd, terms=Terms(self.access, self.timeout))
        return ctx.run(task._replace(step=FlowStep(stands_for_flow=not self.started)), member)


def _gave_result(task: Task) -> bool:
    """A question is no result to build on. But where the step's type asks for an answer, that may end as it likes."""
    wants_answer = task.task_type != DEFAULT_TYPE and task.task_type in routes.load(None).rules
    return task.status is Status.COMPLETED and (wants_answer or not task.run.needs_input)
