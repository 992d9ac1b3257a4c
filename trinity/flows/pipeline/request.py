"""Beginning a pipeline. All that judges its gated steps is fixed before any step starts."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import replace

from trinity.changes.worktrees import lifecycle
from trinity.changes.worktrees.records import WorktreeIndex
from trinity.config import paths
from trinity.engine import defaults, dispatch, launch
from trinity.engine.context import Context
from trinity.engine.launch import Run
from trinity.engine.recovery import reconcile
from trinity.errors import SelfDelegationError, StorageError, TrinityError
from trinity.flows import preparation, steps
from trinity.flows.context import FlowContext, Member, Step
from trinity.flows.gate import lost_work, unaccepted
from trinity.flows.gate import request as gates
from trinity.flows.gate.request import GateRequest
from trinity.flows.gate.workspace import Workspace
from trinity.flows.pipeline import file, starting
from trinity.flows.pipeline.file import PipelineStep
from trinity.flows.pipeline.pipeline import Pipeline
from trinity.flows.pipeline.plan import Plan
from trinity.flows.pipeline.plan_step import PlanStep
from trinity.git import repository
from trinity.git.store import Store
from trinity.model import FlowKind, Task, identity, new_id
from trinity.text import one_line

_FOR_GATES = ("reviewers", "preset", "verify", "fix_rounds", "require_test")


def begin(context: Context, path: str, request: GateRequest) -> list[Task]:
    """The tasks that stand for the pipeline. To wait for any of them is to wait for the whole."""
    ctx, pipeline = _loaded(context, path, request)
    with steps.preparing(ctx), ExitStack() as undo:
        state = _state(ctx, pipeline, request)
        first = _first_step(ctx, state, undo) if isinstance(state, Plan) else state.advance(ctx)
        started = steps.begin(ctx.context, [steps.NewFlow(ctx, first)])
    return [task for task in started if task.step.stands_for_flow]


def dry_run(context: Context, path: str, request: GateRequest) -> Pipeline | Plan:
    """What `begin` would start. It makes the same refusals, and leaves nothing behind."""
    ctx, pipeline = _loaded(context, path, request)
    with Store.temporary(None) as spare:
        return _state(replace(ctx, flow=ctx.flow._replace(folder=spare.path)), pipeline, request)


def _loaded(context: Context, path: str, request: GateRequest) -> tuple[FlowContext, Pipeline]:
    context = context.at(request.cwd)
    launch.check_prompt(request.prompt)
    dispatch.check_name("source agent", request.source)
    name, listed = file.load(paths.absolute(path))
    given = [each for each in _FOR_GATES if getattr(request, each)]
    if given and not any(step.gate for step in listed):
        raise TrinityError(f"--{given[0].replace('_', '-')} is for steps with `gate: true`, and {path} has none.")
    for step in listed:
        dispatch.check_name("task type", step.task_type)
        if identity(step.agent) == identity(request.source):
            raise SelfDelegationError(f"Step {step.id} is for {step.agent}, who asked. Name another agent or source.")
        dispatch.check_target(context, step.agent, not request.for_workers)
    cwd, terms = paths.allowed_cwd(context.project), request.terms
    defaults.check_ahead(context.registry, terms, [step.agent for step in listed])
    members = tuple(Member.of(context, step.agent) for step in listed)
    pipeline = Pipeline(name, request.prompt, request.source, cwd, terms.access, terms.timeout, listed, members)
    return FlowContext.new(context, FlowKind.PIPELINE, request.for_workers), replace(pipeline, other_terms=terms)


def _state(ctx: FlowContext, pipeline: Pipeline, request: GateRequest) -> Pipeline | Plan:
    if not any(step.gate for step in pipeline.steps):
        return pipeline
    cwd, _ = gates.check(ctx.context, request)
    checkout = lifecycle.checkout_of(cwd)
    head = repository.head(checkout)
    if head is None:
        raise TrinityError(f"A plan's steps start from a commit, and {checkout} has none. Make the first one.")
    reconcile(ctx.context)
    unaccepted.check_head(ctx, checkout, head)
    store = Store.create(ctx.path("store"), checkout)
    at_head = Workspace(checkout, cwd, head, before=store.tree_of(head), left_behind=lost_work.uncommitted(checkout))
    planned = tuple(_planned(ctx, pipeline, request, at_head))
    root = request.worktree_root and paths.absolute(request.worktree_root)
    return Plan(pipeline, planned, checkout, head, head, request.fix_rounds, root, at_head.left_behind)


def _planned(ctx: FlowContext, pipeline: Pipeline, request: GateRequest, at_head: Workspace) -> Iterator[PlanStep]:
    """Every step has the checks that the project declares at HEAD, so no step chooses how a later one is judged."""
    commands = None
    for listed in pipeline.steps:
        step = _gated(ctx, listed, request) if listed.gate else PlanStep(listed.id, new_id())
        if step.plan and commands is None:
            commands = gates.new_gate(ctx, request, step.plan, at_head, step.task_id, at_head.left_behind).plan.commands
        yield replace(step, plan=step.plan and replace(step.plan, commands=commands or ()))


def _gated(ctx: FlowContext, listed: PipelineStep, request: GateRequest) -> PlanStep:
    text = listed.template.replace("{task}", request.prompt)
    asked = replace(request, prompt=text, task_type=listed.task_type, authors=(listed.agent,))
    # The file has asked for the gate, so an edit is reviewed whatever the route of the step's type says.
    demands = replace(gates.demands_of(ctx.context, asked), reviews_edit=True)
    try:
        (route,) = gates.routes_of(ctx.context, asked, demands)
        return PlanStep(listed.id, new_id(), gates.plan_of(ctx, asked, route, demands, True), gates.route_json(route))
    except StorageError:
        raise
    except TrinityError as error:
        raise TrinityError(f"Step {one_line(listed.id, 60)}: {error}") from None


def _first_step(ctx: FlowContext, plan: Plan, undo: ExitStack) -> Step:
    runs: list[Run] = []
    task_ids, root = [step.task_id for step in plan.steps], plan.worktree_root
    undo.callback(lambda: None if steps.begun(ctx) else starting.discard(root, task_ids))
    for listed in plan.pipeline.due(()):
        preparation.note_worktree(ctx.flow, WorktreeIndex(root).root, plan.step(listed.id).task_id)
        plan, started = plan.with_started(ctx, listed)
        runs += started
    return Step(plan, runs)
