"""A pipeline at work."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace

from trinity import folders
from trinity.flows.durable.codec import stored
from trinity.flows.durable.scene import Member, Scene, Step
from trinity.flows.launch import Run, check_prompt
from trinity.flows.pipeline.file import PLACEHOLDER, Stage
from trinity.model import Access, Result, Status, Task, new_id


@stored
@dataclass(frozen=True)
class Progress:
    name: str
    text: str  # the user's task
    source: str
    cwd: str
    access: Access | None
    timeout: float | None
    stages: tuple[Stage, ...]
    members: tuple[Member, ...]  # of each stage
    started: tuple[tuple[str, str], ...] = ()  # the id of each stage that has a task, and that task's

    def advance(self, scene: Scene) -> Step:
        tasks = {stage_id: scene.context.bus.tasks.peek(task_id) for stage_id, task_id in self.started}
        ended = {stage_id for stage_id, task in tasks.items() if task.status.final}
        # A question is no result for a later step to build on.
        done = {name for name, task in tasks.items() if task.status is Status.COMPLETED and not task.needs_input}
        failed = done != ended
        runs = {
            stage.id: self._run(scene, stage, member)
            for stage, member in zip(self.stages, self.members)
            if not failed and stage.id not in tasks and done.issuperset(stage.needs)
        }
        if runs or len(ended) < len(tasks):
            started = (*self.started, *((stage_id, run.task.id) for stage_id, run in runs.items()))
            return Step(replace(self, started=started), list(runs.values()))
        folders.delete(scene.flow.folder)
        return Step(self, result=Result.FAILED if failed else Result.PASSED)

    def give_up(self, scene: Scene, cause: str) -> Step:
        folders.delete(scene.flow.folder)
        return Step(self, result=Result.FAILED)

    def publish(self, scene: Scene) -> None:
        pass

    def _run(self, scene: Scene, stage: Stage, member: Member) -> Run:
        tasks = dict(self.started)

        def fill(found: re.Match[str]) -> str:
            if found[1] is None:
                return self.text
            return scene.task(tasks[found[1]]).result or "" if found[1] in stage.needs else ""

        # In one pass, so that a placeholder in a result stays as it is.
        prompt = check_prompt(re.sub(PLACEHOLDER, fill, stage.template), f"The prompt of step {stage.id}")
        task = Task(new_id(), self.source, "", stage.task_type, prompt, self.cwd, fronts=not self.started)
        return scene.run(task._replace(access=self.access, timeout=self.timeout), member)
