"""Beginning a gate: routing the task, and fixing how it will be judged before any agent starts."""

from __future__ import annotations

import json
import os
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import asdict, dataclass, replace

from trinity import limits, paths
from trinity.agents.router import DEFAULT_TYPE, Demands, Route, Selection
from trinity.config import pass_threshold
from trinity.errors import SelfDelegationError, TrinityError
from trinity.flows import dispatch, launch, preparation, routing
from trinity.flows.context import Context
from trinity.flows.durable import engine
from trinity.flows.durable.engine import Opening
from trinity.flows.durable.scene import Member, Scene, Step
from trinity.flows.gate import detect, leftovers, lost_work, verifying
from trinity.flows.gate.contest import Contest
from trinity.flows.gate.gate import Gate, first_round
from trinity.flows.gate.rounds import Command, Plan
from trinity.flows.gate.site import Site, config_digest
from trinity.flows.launch import Run
from trinity.flows.panel import seats, sitting
from trinity.flows.panel.freeze import check_top
from trinity.flows.panel.seats import Lineup
from trinity.flows.settle import reconcile
from trinity.flows.worktrees import lifecycle
from trinity.flows.worktrees.records import Index
from trinity.git import repository
from trinity.git.store import Store
from trinity.model import Access, FlowKind, Task, identity, new_id
from trinity.runner import liveness

CHECK_SECONDS = 900


@dataclass(frozen=True)
class Request:
    prompt: str
    source: str = "user"
    task_type: str | None = None
    previous: str | None = None
    cwd: str | None = None
    authors: tuple[str, ...] = ()  # in place of the routed one. Several make a contest
    reviewers: tuple[str, ...] = ()
    preset: str | None = None
    verify: tuple[str, ...] = ()
    fix_rounds: int = 0
    worktree: bool = False
    worktree_root: str | None = None
    for_workers: bool = False
    access: Access | None = None
    timeout: float | None = None


def begin(context: Context, request: Request, keeper: ExitStack | None = None) -> list[Task]:
    """The primary tasks. With a `keeper`, the gate awaits the caller's verifier for as long as that stays open."""
    context = context.at(request.cwd)
    cwd, root = _check(context, request)
    in_worktrees = request.worktree or len(request.authors) > 1
    checkout = lifecycle.checkout_of(cwd) if in_worktrees else root or cwd
    scene = Scene.new(context, FlowKind.GATE, request.for_workers, None if in_worktrees else checkout)
    demands = _demands(context, request)
    chosen = _routes(context, request, demands)
    plans = [_plan(scene, request, route, demands, in_worktrees, keeper is not None) for route in chosen]
    reconcile(context.bus)
    engine.check_free(context.bus, scene.flow.checkout)
    if in_worktrees:
        leftovers.check_worktree(scene, checkout, repository.head(checkout))
    with engine.preparing(scene), ExitStack() as undo:
        Store.create(scene.path("store"), root)
        if keeper:
            keeper.callback(os.close, liveness.hold_file(liveness.keeper_file(scene.flow)))
        gates: list[Gate] = []
        runs: list[Run] = []
        for route, plan in zip(chosen, plans):
            task_id, site = new_id(), Site(checkout, cwd, repository.head(root) if root else None)
            if in_worktrees:
                site = _in_worktree(scene, request, site, task_id, route.agent, undo)
            gate, first = _open(scene, request, route, _gate(scene, request, plan, site, task_id))
            gates.append(gate)
            runs += first
        started = engine.begin(context, [Opening(scene, Step(Contest(tuple(gates)), runs))])
    return [task for task in started if task.fronts]


def _check(context: Context, request: Request) -> tuple[str, str | None]:
    launch.check_host(starting=not request.for_workers)
    launch.caller()
    launch.check_prompt(request.prompt)
    dispatch.check_name("source agent", request.source)
    if not 0 <= request.fix_rounds <= limits.FIX_ROUNDS:
        raise TrinityError(f"--fix-rounds must be from 0 to {limits.FIX_ROUNDS}.")
    if (
        len({identity(name) for name in request.authors}) < len(request.authors)
        or len(request.authors) > limits.CANDIDATES
    ):
        raise TrinityError(f"--best-of takes up to {limits.CANDIDATES} agents, each named once.")
    cwd = paths.allowed_cwd(context.project, context.roots)
    root = repository.top(cwd)
    if root is None and os.path.commonpath([cwd, paths.home()]) == cwd:
        raise TrinityError(f"The gate cannot follow every file in {cwd}. Name the project's folder with --cwd.")
    check_top(root, context.roots)
    return cwd, root


def _demands(context: Context, request: Request) -> Demands:
    demands = routing.demands(context, request.prompt, request.task_type)
    wants_review = request.reviewers or request.preset or len(request.authors) > 1
    return replace(demands, reviews_edit=True, reviews_answer=True) if wants_review else demands


def _routes(context: Context, request: Request, demands: Demands) -> list[Route]:
    reviewed = demands.reviews_edit if demands.needs_edit else demands.reviews_answer
    if request.authors:
        kind = routing.kind_of(context, request.prompt, request.task_type)
        source = "explicit" if request.task_type else "pattern/default"
        found = [
            Route(name, kind, reviewed, source, Selection.EXPLICIT, f"{name} was named") for name in request.authors
        ]
    else:
        found = [routing.route(context, request.prompt, request.task_type, request.previous)]
    for route in found:
        if identity(route.agent) == identity(request.source):
            raise SelfDelegationError(f"This task routes to {route.agent}, who asked. Do it, then ask for a review.")
        dispatch.check_target(context, route.agent, starting=not request.for_workers)
    return [replace(route, review_required=reviewed) for route in found]


def _gate(scene: Scene, request: Request, plan: Plan, site: Site, task_id: str) -> Gate:
    """With its checks. A worktree that has a set-up is opened only after that."""
    if not plan.setup:
        site = site.opened(scene)
    if not site.in_worktree:
        configs = map(paths.config_file, scene.context.registry.config.project.folders)
        site = replace(site, configs=tuple((path, config_digest(path)) for path in configs))
        site = leftovers.taken_over(scene, site, request.prompt)
    with leftovers.as_before(scene, site) as view:
        plan = replace(plan, commands=_commands(scene.context, request, site, view))
        definitions = verifying.fingerprints(plan, site, view) if site.before else ()
    return Gate(plan, site, (first_round(task_id, plan),), definitions=definitions)


def _commands(context: Context, request: Request, site: Site, view: str) -> tuple[Command, ...]:
    given, folder = request.verify, os.path.relpath(site.cwd, site.root)
    if not given and (setting := context.registry.guarded_setting("verify")).given:
        given = setting.texts()
        folder = os.path.relpath(context.registry.config.folder_of("verify"), site.checkout or site.root)
    elif not given:
        declared = ((detect.test_command(os.path.join(view, each)), each) for each in (folder, os.curdir))
        return tuple(Command(text, each) for text, each in declared if text)[:1]
    if not all(text.strip() for text in given):
        raise TrinityError("A check's command cannot be empty.")
    return tuple(Command(text, folder) for text in given)


def _plan(
    scene: Scene, request: Request, route: Route, demands: Demands, in_worktree: bool, has_verifier: bool
) -> Plan:
    context = scene.context
    lineup, review_route, no_reviewer = None, None, None
    try:
        if demands.reviews_edit:
            lineup, review_route = _reviewers(context, request, route.agent)
    except TrinityError as error:
        if route.review_required:
            raise
        no_reviewer = str(error)  # an answer needs none
    setup = context.registry.guarded_setting("worktree", "setup").texts() if in_worktree else ()
    guessed = route.task_type != DEFAULT_TYPE and not request.task_type
    hint = guessed and not routing.demands(context, request.prompt, route.task_type).needs_edit
    return Plan(
        author=Member.of(context, route.agent),
        lineup=lineup,
        review_route=_json(review_route) if review_route else None,
        commands=(),
        setup=" && ".join(setup) or None,
        needs_edit=demands.needs_edit,
        fix_rounds=request.fix_rounds,
        threshold=pass_threshold(context.registry.config),
        most_diff_bytes=sitting.most_diff_bytes(scene),
        check_seconds=context.registry.config.setting("verify_timeout")[0].seconds() or CHECK_SECONDS,
        has_verifier=has_verifier,
        reviews_answer=demands.reviews_answer,
        no_reviewer=no_reviewer,
        answer_type=route.task_type if hint else None,
    )


def _reviewers(context: Context, request: Request, author: str) -> tuple[Lineup, Route]:
    if request.reviewers or request.preset:
        lineup = seats.choose(context, request.reviewers, request.preset, author)
        return lineup, Route(
            lineup.members[0].name, "code_review", False, "explicit", Selection.EXPLICIT, "it was named"
        )
    route = routing.reviewer(context, author, request.authors)
    return seats.named(context, [route.agent], "route", author), route


def _in_worktree(scene: Scene, request: Request, site: Site, task_id: str, agent: str, undo: ExitStack) -> Site:
    index = Index(request.worktree_root)
    preparation.note_worktree(scene.flow, index.root, task_id)
    record = lifecycle.create(index, site.root, request.prompt[:2000], agent, task_id)
    undo.callback(lambda: None if engine.begun(scene) else lifecycle.discard(index, record))
    cwd = os.path.normpath(os.path.join(record.worktree_path, os.path.relpath(site.cwd, site.root)))
    os.makedirs(cwd, exist_ok=True)
    left_behind = lost_work.uncommitted(site.root) if site.base else ()
    return Site(record.worktree_path, cwd, record.base_commit, checkout=site.root, left_behind=left_behind)


def _open(scene: Scene, request: Request, route: Route, gate: Gate) -> tuple[Gate, Sequence[Run]]:
    task = Task(gate.primary_id, request.source, "", route.task_type, request.prompt, gate.site.cwd, fronts=True)
    task = task._replace(route_json=_json(route), access=request.access, timeout=request.timeout)
    if not gate.plan.setup:
        return gate, [scene.run(task, gate.plan.author)]
    setup = scene.command(gate.plan.setup, gate.site.root, task.id, gate.plan.check_seconds)
    return replace(gate, setup_id=setup.task.id), [scene.run(task._replace(held=True), gate.plan.author), setup]


def _json(route: Route) -> str:
    return json.dumps(asdict(route), sort_keys=True, ensure_ascii=False)
