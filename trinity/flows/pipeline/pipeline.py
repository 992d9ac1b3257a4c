"""A pipeline at work."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace

from trinity import files
from trinity.engine.launch import Run, check_prompt
from trinity.flows.context import FlowContext, Member, Step
from trinity.flows.pipeline.file import PLACEHOLDER, PipelineStep
from trinity.model import Access, FlowResult, FlowStep, Status, Task, new_id


@dataclass(frozen=True)
class Pipeline:
    name: str
    text: str  # the user's task
    source: str
    cwd: str
    access: Access | None
    timeout: float | None
    stages: tuple[PipelineStep, ...]
    members: tuple[Member, ...]  # of each stage
    started: tuple[tuple[str, str], ...] = ()  # the id of each stage that has a task, and that task's

    def advance(self, ctx: FlowContext) -> Step:
        tasks = {stage_id: ctx.bus.tasks.peek(task_id) for stage_id, task_id in self.started}
        ended = {stage_id for stage_id, task in tasks.items() if task.status.final}
        # A question is no result for a later step to build on.
        done = {name for name, task in tasks.items() if task.status is Status.COMPLETED and not task.run.needs_input}
        failed = done != ended
        runs = {
            stage.id: self._run(ctx, stage, member)
            for stage, member in zip(self.stages, self.members)
            if not failed and stage.id not in tasks and done.issuperset(stage.needs)
        }
        if runs or len(ended) < len(tasks):
            started = (*self.started, *((stage_id, run.task.id) for stage_id, run in runs.items()))
            return Step(replace(self, started=started), list(runs.values()))
        files.delete(ctx.flow.folder)
        return Step(self, result=FlowResult.FAILED if failed else FlowResult.PASSED)

    def give_up(self, ctx: FlowContext, cause: str) -> Step:
        files.delete(ctx.flow.folder)
        return Step(self, result=FlowResult.FAILED)

    def publish(self, ctx: FlowContext) -> None:
        pass

    def _run(self, ctx: FlowContext, stage: PipelineStep, member: Member) -> Run:
        tasks = dict(self.started)

        def fill(found: re.Match[str]) -> str:
            if found[1] is None:
                return self.text
            return ctx.task(tasks[found[1]]).run.result or "" if found[1] in stage.needs else ""

        # In one pass, so that a placeholder in a result stays as it is.
        prompt = check_prompt(re.sub(PLACEHOLDER, fill, stage.template), f"The prompt of step {stage.id}")
        task = Task(
            new_id(),
            self.source,
            "",
            stage.task_type,
            prompt,
            self.cwd,
            step=FlowStep(stands_for_flow=not self.started),
        )
        return ctx.run(task._replace(terms=task.terms._replace(access=self.access, timeout=self.timeout)), member)
