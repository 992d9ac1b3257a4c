"""Beginning a gate: routing the task, and fixing how it will be judged before any agent starts."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import asdict, dataclass, replace

from trinity import limits, paths
from trinity.agents import routes
from trinity.agents.router import Route, Selection
from trinity.config import pass_threshold
from trinity.errors import SelfDelegationError, TrinityError
from trinity.flows import dispatch, launch, routing
from trinity.flows.context import Context
from trinity.flows.durable import engine
from trinity.flows.durable.engine import Opening
from trinity.flows.durable.scene import Member, Scene, Step
from trinity.flows.gate import detect
from trinity.flows.gate.contest import Contest
from trinity.flows.gate.gate import Gate, first_round
from trinity.flows.gate.rounds import Command, Plan
from trinity.flows.gate.site import Site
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
    cwd, root = _check(context, request)
    in_worktrees = request.worktree or len(request.authors) > 1
    checkout = lifecycle.checkout_of(cwd) if in_worktrees else root or cwd
    scene = Scene.new(context, FlowKind.GATE, request.for_workers, None if in_worktrees else checkout)
    chosen = _routes(context, request)
    plans = [_plan(scene, request, route, in_worktrees, keeper is not None) for route in chosen]
    reconcile(context.bus)
    engine.check_free(context.bus, scene.flow.checkout)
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
            plan = replace(plan, commands=_commands(context, request, site.cwd, site.root))
            gate, first = _open(scene, request, route, Gate(plan, site, (first_round(task_id, plan),)))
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
    cwd = paths.allowed_cwd(request.cwd or context.project, context.roots)
    root = repository.top(cwd)
    if root is None and os.path.commonpath([cwd, paths.home()]) == cwd:
        raise TrinityError(f"The gate cannot follow every file in {cwd}. Name the project's folder with --cwd.")
    check_top(root, context.roots)
    return cwd, root


def _routes(context: Context, request: Request) -> list[Route]:
    if request.authors:
        kind, rule = routing.kind_of(context, request.prompt, request.task_type)
        source = "explicit" if request.task_type else "pattern/default"
        found = [
            Route(name, kind, rule.review_required, source, Selection.EXPLICIT, f"{name} was named")
            for name in request.authors
        ]
    else:
        found = [routing.route(context, request.prompt, request.task_type, request.previous)]
    for route in found:
        if identity(route.agent) == identity(request.source):
            raise SelfDelegationError(f"This task routes to {route.agent}, who asked. Do it, then ask for a review.")
        dispatch.check_target(context, route.agent, starting=not request.for_workers)
    wanted = bool(request.reviewers or request.preset or len(request.authors) > 1)
    return [replace(route, review_required=route.review_required or wanted) for route in found]


def _commands(context: Context, request: Request, cwd: str, top: str) -> tuple[Command, ...]:
    given = request.verify
    if not given and (setting := context.registry.guarded_setting("verify")).given:
        given = setting.texts()
    elif not given:
        declared = ((detect.test_command(folder), os.path.relpath(folder, top)) for folder in (cwd, top))
        return tuple(Command(text, folder) for text, folder in declared if text)[:1]
    if not all(text.strip() for text in given):
        raise TrinityError("A check's command cannot be empty.")
    return tuple(Command(text, os.path.relpath(cwd, top)) for text in given)


def _plan(scene: Scene, request: Request, route: Route, in_worktree: bool, has_verifier: bool) -> Plan:
    context = scene.context
    lineup, review_route = _reviewers(context, request, route.agent) if route.review_required else (None, None)
    setup = context.registry.guarded_setting("worktree", "setup").texts() if in_worktree else ()
    # "Fix the audit log" routes to an audit, and still asks for an edit.
    asks_for_edit = not request.task_type and re.match(
        r"(?ai)\s*(please )?((fix|implement)\b|请?(修复|实现))", request.prompt
    )
    edits = routes.load(context.routes).rules[route.task_type].edits
    return Plan(
        author=Member.of(context, route.agent),
        lineup=lineup,
        review_route=_json(review_route) if review_route else None,
        commands=(),
        setup=" && ".join(setup) or None,
        needs_edit=bool(asks_for_edit or route.task_type == "implementation") if edits is None else edits,
        fix_rounds=request.fix_rounds,
        threshold=pass_threshold(context.registry.config),
        most_diff_bytes=sitting.most_diff_bytes(scene),
        check_seconds=context.registry.config.setting("verify_timeout")[0].seconds() or CHECK_SECONDS,
        has_verifier=has_verifier,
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
    record = lifecycle.create(index, site.root, request.prompt[:2000], agent, task_id)
    undo.callback(lambda: None if engine.begun(scene) else lifecycle.discard(index, record))
    cwd = os.path.normpath(os.path.join(record.worktree_path, os.path.relpath(site.cwd, site.root)))
    os.makedirs(cwd, exist_ok=True)
    return Site(record.worktree_path, cwd, record.base_commit, checkout=site.root)


def _open(scene: Scene, request: Request, route: Route, gate: Gate) -> tuple[Gate, Sequence[Run]]:
    task = Task(gate.primary_id, request.source, "", route.task_type, request.prompt, gate.site.cwd, fronts=True)
    task = task._replace(route_json=_json(route), access=request.access, timeout=request.timeout)
    if not gate.plan.setup:
        return gate.opened(scene), [scene.run(task, gate.plan.author)]
    setup = scene.command(gate.plan.setup, gate.site.root, task.id, gate.plan.check_seconds)
    return replace(gate, setup_id=setup.task.id), [scene.run(task._replace(held=True), gate.plan.author), setup]


def _json(route: Route) -> str:
    return json.dumps(asdict(route), sort_keys=True, ensure_ascii=False)
