"""The state of a plan: a pipeline with gated steps.

Accepted steps are joined one at a time onto `tip`, which is therefore always a checked commit. A step starts from the
tip once all that it needs is there. Each call of `advance` takes at most one step.
"""

from __future__ import annotations

import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from trinity.engine.launch import Run
from trinity.engine.outcome import gave_result
from trinity.errors import StorageError, TrinityError
from trinity.flows.context import FlowContext, FollowUp, Step
from trinity.flows.gate import candidates, check_runs, continuing
from trinity.flows.gate.gate import Gate
from trinity.flows.landing import accepted
from trinity.flows.landing.joining import Joining
from trinity.flows.pipeline import file, starting
from trinity.flows.pipeline.file import PipelineStep
from trinity.flows.pipeline.pipeline import Pipeline, continue_each
from trinity.flows.pipeline.plan_step import PlanStep
from trinity.git import worktree
from trinity.git.run import IDENTITY, GitError, git
from trinity.model import FlowResult, Status, Task
from trinity.runner import liveness
from trinity.text import one_line, storable


@dataclass(frozen=True)
class Plan:
    pipeline: Pipeline
    steps: tuple[PlanStep, ...]
    checkout: str
    base: str  # the commit that was checked out there
    tip: str
    fix_rounds: int
    worktree_root: str | None = None
    left_behind: tuple[str, ...] = ()  # the checkout's uncommitted files, which no worktree has
    joined: tuple[str, ...] = ()  # the ids of the steps whose work is in `tip`, in that order
    ended: bool = False

    @property
    def gates(self) -> tuple[Gate, ...]:
        return tuple(step.gate for step in self.steps if step.gate)

    @property
    def branch(self) -> str | None:
        return f"trinity/{self.pipeline.handle}/plan" if self.tip != self.base else None

    @property
    def _installed_in(self) -> str | None:
        return accepted.last_installed([each.joining.joined for each in map(self.step, self.joined) if each.joining])

    def step(self, step_id: str) -> PlanStep:
        return next(step for step in self.steps if step.id == step_id)

    def advance(self, ctx: FlowContext) -> Step:
        tasks = ctx.bus.tasks.of_flow(ctx.flow.id)
        for step in self._movable(ctx, tasks):
            state, runs = self._moved(ctx, step)
            if state != self:
                return Step(state, runs)
        due, waiting = self._due(tasks), [step for step in self.steps if step.awaits_joining]
        if ctx.may_start and due:
            return Step(*self.with_started(ctx, due[0]))
        if ctx.may_start and waiting and not any(step.is_joining for step in self.steps):
            assert waiting[0].gate
            return Step(self._joining(waiting[0], accepted.of_gate(ctx.flow, waiting[0].gate), self.fix_rounds))
        is_anothers = not ctx.may_start and liveness.has_live_process(ctx.flow, tasks)
        if is_anothers or not all(task.status.final for task in tasks):
            return Step(self)
        if due or waiting:
            raise TrinityError("its supervisor was ended before it could start the next step")
        for step in self.steps:
            if step.obstacle:
                raise TrinityError(f"step {step.id} could not be started: {step.obstacle}")
        self._move_branch()
        return self._finish(ctx, self._result(tasks))

    def give_up(self, ctx: FlowContext, cause: str) -> Step:
        return self._stopped(ctx, cause)._finish(ctx, FlowResult.FAILED)

    def publish(self, ctx: FlowContext) -> None:
        for step in self.steps:
            if step.gate:
                candidates.record(ctx, step.task_id, step.evidence(step.id not in self.joined and not self.ended))

    def continued(self, ctx: FlowContext, follow_up: FollowUp) -> Step:
        if not os.path.isdir(ctx.path("store")):
            raise TrinityError(f"What plan {self.pipeline.handle} had recorded is gone, so it cannot go on.")
        was = self._stopped(ctx, ctx.flow.stopped or "it was stopped")
        fix_rounds = was.fix_rounds if follow_up.fix_rounds is None else follow_up.fix_rounds
        steps, runs = tuple(step.on_terms(follow_up) for step in was.steps), list[Run]()
        state = replace(was, pipeline=was.pipeline.on_terms(follow_up), steps=steps, fix_rounds=fix_rounds, ended=False)
        tasks = ctx.bus.tasks.of_flow(ctx.flow.id)

        def go_on(step_id: str) -> None:
            nonlocal state
            state, started = state._continued(ctx, state.step(step_id), follow_up)
            runs.extend(started)

        stopped = state._stopped_steps(tasks)
        unjoined = [step for step in steps if step.gate and step.id not in (*state.joined, *stopped)]
        # One that was stopped at its very end has still to take its last step.
        is_left = bool(unjoined or state._due(tasks)) or not (stopped or ctx.flow.result is FlowResult.PASSED)
        continue_each(state.pipeline.meant(ctx, follow_up, stopped), go_on, follow_up, is_left)
        return Step(state, runs)

    def with_accepted(self, ctx: FlowContext, gate: Gate) -> Plan:
        """With a person's acceptance of one of its gates."""
        step = next(step for step in self.steps if gate.primary_id in step.primary_ids)
        if step.joining:
            return self._with(replace(step, joining=step.joining.with_accepted(ctx, gate)))
        return self._with(replace(step, gate=gate))

    def with_started(self, ctx: FlowContext, listed: PipelineStep) -> tuple[Plan, Sequence[Run]]:
        step, gated = self.step(listed.id), {each.id for each in self.steps if each.plan}
        apart = bool(step.plan or gated & file.all_needs(self.pipeline.steps)[step.id])
        place = starting.WorktreeBase(self.checkout, self.tip, self.worktree_root, self._installed_in)
        try:
            task = self.pipeline.first_task(ctx, listed, self._answers(ctx, listed))
            step, runs = starting.start(
                ctx, step, task._replace(id=step.task_id), self.pipeline.member(step.id), place if apart else None
            )
        except (TrinityError, OSError) as error:
            if isinstance(error, StorageError) or not self.pipeline.started:
                raise
            return self._with(replace(step, obstacle=storable(one_line(str(error), 400)))), ()
        return replace(self._with(step), pipeline=self.pipeline.with_tasks({step.id: step.task_id})), runs

    def _with(self, step: PlanStep) -> Plan:
        return replace(self, steps=tuple(step if each.id == step.id else each for each in self.steps))

    def _movable(self, ctx: FlowContext, tasks: list[Task]) -> list[PlanStep]:
        """A process that may start nothing leaves a step to its own supervisor, if that is alive."""
        going = [step for step in self.steps if step.gate and step.id not in self.joined and not step.has_stopped]
        if ctx.may_start:
            return going
        step_ids = self.pipeline.step_ids(tasks)
        live = {step_ids.get(task.id) for task in tasks if task.output_file and liveness.held(task.output_file)}
        return [step for step in going if step.id not in live]

    def _moved(self, ctx: FlowContext, step: PlanStep) -> tuple[Plan, Sequence[Run]]:
        assert step.gate
        if not step.joining:
            gate, runs = candidates.advance(step.gate, ctx)
            return self._with(replace(step, gate=gate)), runs
        if not step.joining.commit:
            joining, runs = step.joining.advance(ctx)
            return self._with(replace(step, joining=joining)), runs
        if step.joining.onto != self.tip:  # it had stopped, and other steps were joined meanwhile
            return self._joining(step, step.joining.joined, step.joining.fix_rounds), ()
        state = replace(self, tip=step.joining.commit, joined=(*self.joined, step.id))
        with suppress(GitError):  # it is tried again at the end
            state._move_branch()
        return state, ()

    def _joining(self, step: PlanStep, change: accepted.Accepted, fix_rounds: int) -> Plan:
        change = replace(change, installed_in=change.installed_in or self._installed_in)
        joining = Joining(change, self.checkout, self.tip, fix_rounds, self.worktree_root)
        return self._with(replace(step, joining=joining))

    def _continued(self, ctx: FlowContext, step: PlanStep, follow_up: FollowUp) -> tuple[Plan, Sequence[Run]]:
        if step.id in self.joined:
            raise TrinityError("It is accepted, and on the plan's branch. Land that, and ask for more as a new task.")
        if step.joining:
            is_mending = step.joining.gate and step.joining.gate.fixes
            joining = step.joining if is_mending else replace(step.joining, onto=self.tip)
            joining, runs = joining.continued(ctx, follow_up)
            return self._with(replace(step, joining=joining)), runs
        if step.gate:
            gate, runs = continuing.continued(ctx, step.gate, follow_up)
            return self._with(replace(step, gate=gate)), runs
        env = step.workspace.environment() if step.workspace else None
        pipeline, run = self.pipeline.next_turn(ctx, step.id, follow_up, env)
        return replace(self, pipeline=pipeline), [run]

    def _done(self, tasks: list[Task]) -> set[str]:
        results, last = {task.id for task in tasks if gave_result(task)}, self.pipeline.task_ids
        return {*self.joined, *(step.id for step in self.steps if not step.plan and last.get(step.id) in results)}

    def _due(self, tasks: list[Task]) -> list[PipelineStep]:
        return [each for each in self.pipeline.due(self._done(tasks)) if not self.step(each.id).obstacle]

    def _stopped_steps(self, tasks: list[Task]) -> list[str]:
        undone = self.pipeline.task_ids.keys() - self._done(tasks)
        return [step.id for step in self.steps if step.id in undone and (step.has_stopped or not step.plan)]

    def _answers(self, ctx: FlowContext, listed: PipelineStep) -> dict[str, str]:
        """A gated step's result is the last answer of its author."""
        answers = self.pipeline.task_ids
        for step in map(self.step, listed.needs):
            turns = [each.task_id for each in step.gate.rounds] if step.gate else []
            answers.update((step.id, each) for each in turns if ctx.bus.tasks.peek(each).status is Status.COMPLETED)
        return answers

    def _result(self, tasks: list[Task]) -> FlowResult:
        if not (stopped := self._stopped_steps(tasks)):
            return FlowResult.PASSED
        return FlowResult.INCONCLUSIVE if all(self.step(each).is_undecided for each in stopped) else FlowResult.FAILED

    def _stopped(self, ctx: FlowContext, cause: str) -> Plan:
        return replace(self, steps=tuple(step.stopped(ctx, cause) for step in self.steps))

    def _finish(self, ctx: FlowContext, result: FlowResult) -> Step:
        for gate in self.gates:
            check_runs.delete_copy(ctx, gate.primary_id)
        return Step(replace(self, ended=True), result=result)

    def _move_branch(self) -> None:
        """Only forward. A branch that the user has committed to is left as it is."""
        if not self.branch or (at := worktree.tip(self.checkout, self.branch)) == self.tip:
            return
        if not (at and git(self.checkout, "rev-list", "-1", at, f"^{self.tip}")):
            git(self.checkout, "branch", "--force", "--no-track", "--", self.branch, self.tip, env=IDENTITY)
