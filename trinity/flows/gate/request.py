"""Beginning a gate: routing the task, and fixing how it will be judged before any agent starts."""

from __future__ import annotations

import json
import os
from collections.abc import Collection
from contextlib import ExitStack
from dataclasses import asdict, dataclass, replace

from trinity import limits
from trinity.agents.provider import same_agent
from trinity.agents.router import DEFAULT_TYPE, ChosenBy, Demands, Route
from trinity.changes import exclusion
from trinity.changes.freeze import check_top
from trinity.changes.worktrees import lifecycle
from trinity.changes.worktrees.records import WorktreeIndex
from trinity.config import paths
from trinity.config.trinity_json import pass_threshold
from trinity.engine import budgets, dispatch, launch, routing
from trinity.engine.context import Context
from trinity.engine.launch import Run
from trinity.engine.recovery import reconcile
from trinity.errors import SelfDelegationError, TrinityError
from trinity.flows import preparation, steps
from trinity.flows.context import FlowContext, Member, Step, check_fix_rounds
from trinity.flows.gate import checking, lost_work, unaccepted
from trinity.flows.gate.candidates import Candidates
from trinity.flows.gate.gate import Gate, Move, first_round
from trinity.flows.gate.rounds import GatePlan
from trinity.flows.gate.turns import check_not_reviewing
from trinity.flows.gate.workspace import Workspace, config_digest
from trinity.flows.panel import members, panel
from trinity.flows.panel.members import Reviewers
from trinity.flows.steps import NewFlow
from trinity.git import repository
from trinity.git.store import Store
from trinity.model import FlowKind, FlowStep, Task, Terms, identity, new_id
from trinity.runner import liveness

CHECK_SECONDS = 900


@dataclass(frozen=True)
class GateRequest:
    prompt: str
    source: str = "user"
    task_type: str | None = None
    previous: str | None = None
    cwd: str | None = None
    authors: tuple[str, ...] = ()  # in place of the routed one. With several, the best candidate wins
    reviewers: tuple[str, ...] = ()
    preset: str | None = None
    verify: tuple[str, ...] = ()
    fix_rounds: int = 0
    worktree: bool = False
    worktree_root: str | None = None
    for_workers: bool = False
    terms: Terms = Terms()  # noqa: RUF009  # the author's
    require_test: bool = False
    exclude: tuple[str, ...] = ()
    confirm: bool = False


def begin(context: Context, request: GateRequest, caller_lock: ExitStack | None = None) -> list[Task]:
    """Start a gate, and return its primary tasks. It awaits the caller's verifier while `caller_lock` stays open."""
    context = context.at(request.cwd)
    cwd, root = check(context, request)
    in_worktrees = request.worktree or len(request.authors) > 1
    checkout = lifecycle.checkout_of(cwd) if in_worktrees else root or cwd
    ctx = FlowContext.new(context, FlowKind.GATE, request.for_workers, None if in_worktrees else checkout)
    demands = demands_of(context, request)
    chosen = routes_of(context, request, demands)
    plans = [plan_of(ctx, request, route, demands, in_worktrees, caller_lock is not None) for route in chosen]
    reconcile(context)
    steps.check_free(context.bus, ctx.flow.checkout)
    if in_worktrees:
        unaccepted.check_head(ctx, checkout, repository.head(checkout))
    with steps.preparing(ctx), ExitStack() as undo:
        Store.create(ctx.path("store"), root)
        if caller_lock:
            caller_lock.callback(os.close, liveness.hold_file(liveness.caller_lock_file(ctx.flow)))
        gates: list[Gate] = []
        runs: list[Run] = []
        for route, plan in zip(chosen, plans):
            task_id, workspace = new_id(), Workspace(checkout, cwd, repository.head(root) if root else None)
            if in_worktrees:
                workspace = in_worktree(ctx, request, workspace, task_id, route.agent, undo)
            gate = new_gate(ctx, request, plan, _opened(ctx, request, plan, workspace), task_id)
            gate, first = first_runs(ctx, request, route, gate)
            gates.append(gate)
            runs += first
        started = steps.begin(context, [NewFlow(ctx, Step(Candidates(tuple(gates)), runs))])
    return [task for task in started if task.step.stands_for_flow]


def check(context: Context, request: GateRequest) -> tuple[str, str | None]:
    """Refuse a request that cannot be met. Returns its folder, and the top of the checkout that holds it."""
    launch.check_host(starting=not request.for_workers)
    launch.caller()
    launch.check_prompt(request.prompt)
    dispatch.check_name("source agent", request.source)
    check_fix_rounds(request.fix_rounds)
    authors = request.authors
    if len(set(map(identity, authors))) < len(authors) or len(authors) > limits.CANDIDATES:
        raise TrinityError(f"--best-of takes up to {limits.CANDIDATES} agents, each named once.")
    cwd = paths.allowed_cwd(context.project, context.roots)
    root = repository.top(cwd)
    if root is None and os.path.commonpath([cwd, paths.home()]) == cwd:
        raise TrinityError(f"The gate cannot follow every file in {cwd}. Name the project's folder with --cwd.")
    check_top(root, context.roots)
    return cwd, root


def demands_of(context: Context, request: GateRequest) -> Demands:
    demands = routing.demands(context, request.prompt, request.task_type)
    wants_review = request.reviewers or request.preset or len(request.authors) > 1
    return replace(demands, reviews_edit=True, reviews_answer=True) if wants_review else demands


def routes_of(context: Context, request: GateRequest, demands: Demands) -> list[Route]:
    reviewed = demands.reviews_edit if demands.needs_edit else demands.reviews_answer
    if request.authors:
        kind = routing.kind_of(context, request.prompt, request.task_type)
        how = "explicit" if request.task_type else "pattern/default"
        found = [Route(each, kind, reviewed, how, ChosenBy.EXPLICIT, f"{each} was named") for each in request.authors]
    else:
        found = [routing.route(context, request.prompt, request.task_type, request.previous)]
    for route in found:
        if same_agent(route.agent, request.source):
            raise SelfDelegationError(f"This task routes to {route.agent}, who asked. Do it, then ask for a review.")
        dispatch.check_target(context, route.agent, starting=not request.for_workers)
    return [replace(route, review_required=reviewed) for route in found]


def _opened(ctx: FlowContext, request: GateRequest, plan: GatePlan, workspace: Workspace) -> Workspace:
    """A worktree that has a set-up is opened only after that."""
    if workspace.in_worktree:
        return workspace if plan.setup else workspace.opened(ctx)
    return unaccepted.taken_over(ctx, with_configs(ctx, workspace.opened(ctx)), request.prompt)


def with_configs(ctx: FlowContext, workspace: Workspace) -> Workspace:
    configs = map(paths.config_file, ctx.context.registry.config.project.folders)
    return replace(workspace, configs=tuple((path, config_digest(path)) for path in configs))


def new_gate(
    ctx: FlowContext,
    request: GateRequest,
    plan: GatePlan,
    workspace: Workspace,
    task_id: str,
    changed: Collection[str] = (),
) -> Gate:
    """A gate with its checks chosen. The files that are already `changed` have no say in that."""
    with unaccepted.as_before(ctx, workspace, changed) as view:
        plan = replace(plan, commands=checking.planned(ctx.context, request.verify, workspace, view))
    cwd = os.path.normpath(os.path.join(workspace.source, os.path.relpath(workspace.cwd, workspace.root)))
    plan = replace(plan, exclude=exclusion.from_top(workspace.source, cwd, request.exclude))
    if plan.require_test and not plan.commands:
        raise TrinityError("--require-test needs tests to run, and this project declares none. Give --verify CMD.")
    return Gate(plan, workspace, (first_round(task_id, plan),))


def plan_of(
    ctx: FlowContext,
    request: GateRequest,
    route: Route,
    demands: Demands,
    in_worktree: bool,
    has_verifier: bool = False,
) -> GatePlan:
    context = ctx.context
    reviewers, review_route, no_reviewer = None, None, None
    try:
        if demands.reviews_edit:
            reviewers, review_route = _reviewers(context, request, route.agent)
    except TrinityError as error:
        if route.review_required:
            raise
        no_reviewer = str(error)  # the task may still be answered, which needs no reviewer
    if reviewers and request.confirm:
        reviewers = members.with_confirmers(context, reviewers, route.agent, request.source)
    if reviewers:
        if not same_agent(request.terms.on_quota or "", route.agent):  # else the author stays, on another model
            check_not_reviewing(reviewers, request.terms.on_quota)
        budgets.check(request.terms, map(ctx.provider, reviewers.members))
    setup = context.registry.guarded_setting("worktree", "setup").texts() if in_worktree else ()
    junit = context.registry.config.setting("junit")[0]
    guessed = route.task_type != DEFAULT_TYPE and not request.task_type
    hint = guessed and not routing.demands(context, request.prompt, route.task_type).needs_edit
    return GatePlan(
        author=Member.of(context, route.agent),
        reviewers=reviewers,
        review_route=route_json(review_route) if review_route else None,
        commands=(),
        setup=" && ".join(setup) or None,
        needs_edit=demands.needs_edit,
        fix_rounds=request.fix_rounds,
        threshold=pass_threshold(context.registry.config),
        most_diff_bytes=panel.most_diff_bytes(ctx),
        check_seconds=context.registry.config.setting("verify_timeout")[0].seconds() or CHECK_SECONDS,
        has_verifier=has_verifier,
        reviews_answer=demands.reviews_answer,
        no_reviewer=no_reviewer,
        answer_type=route.task_type if hint else None,
        require_test=request.require_test,
        junit=junit.text() if junit.given else None,
        terms=request.terms,
    )


def _reviewers(context: Context, request: GateRequest, author: str) -> tuple[Reviewers, Route]:
    if request.reviewers or request.preset:
        reviewers = members.choose(context, request.reviewers, request.preset, author)
        first = reviewers.members[0].name
        return reviewers, Route(first, "code_review", False, "explicit", ChosenBy.EXPLICIT, "it was named")
    may_take_over = (author, request.terms.on_quota) if request.terms.on_quota not in (None, "wait") else ()
    route = routing.reviewer(context, author, (*request.authors, *filter(None, may_take_over)))
    return members.named(context, [route.agent], "route", author), route


def in_worktree(
    ctx: FlowContext,
    request: GateRequest,
    workspace: Workspace,
    task_id: str,
    agent: str,
    undo: ExitStack,
    base: str = "HEAD",
) -> Workspace:
    index = WorktreeIndex(request.worktree_root)
    preparation.note_worktree(ctx.flow, index.root, task_id)
    record = lifecycle.create(index, workspace.root, request.prompt[:2000], agent, task_id, base)
    undo.callback(lambda: None if steps.begun(ctx) else lifecycle.discard(index, record))
    cwd = os.path.normpath(os.path.join(record.worktree_path, os.path.relpath(workspace.cwd, workspace.root)))
    os.makedirs(cwd, exist_ok=True)
    left_behind = lost_work.uncommitted(workspace.root) if workspace.base and record.dirty_at_create else ()
    return Workspace(record.worktree_path, cwd, record.base_commit, checkout=workspace.root, left_behind=left_behind)


def first_runs(ctx: FlowContext, request: GateRequest, route: Route, gate: Gate) -> Move:
    """The author's run, which is held back if a worktree's set-up has to run first."""
    plan, workspace = gate.plan, gate.workspace
    task = Task(gate.primary_id, request.source, "", route.task_type, request.prompt, workspace.cwd)._replace(
        route_json=route_json(route),
        terms=plan.terms,
        step=FlowStep(stands_for_flow=True, held=bool(plan.setup)),
    )
    if not plan.setup:
        return gate, [gate.author_run(ctx, task)]
    setup = ctx.command(plan.setup, workspace.root, task.id, plan.check_seconds, workspace.environment())
    return replace(gate, setup_id=setup.task.id), [gate.author_run(ctx, task), setup]


def route_json(route: Route) -> str:
    return json.dumps(asdict(route), sort_keys=True, ensure_ascii=False)
