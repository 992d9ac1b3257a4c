"""Beginning a gate for a change that already exists: the working tree, the index, a branch or a pull request."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import replace

from trinity import limits
from trinity.agents.registry import Registry
from trinity.agents.router import DEFAULT_TYPE, ChosenBy, Demands, Route
from trinity.changes.freeze import FrozenChange, Selection, freeze
from trinity.config import jsonfile, paths
from trinity.config.settings import Setting
from trinity.engine import dispatch, launch, tasks
from trinity.engine.context import Context
from trinity.engine.launch import Run
from trinity.engine.recovery import reconcile
from trinity.errors import SelfDelegationError, TrinityError
from trinity.flows import steps
from trinity.flows.context import FlowContext, Step
from trinity.flows.gate import check_runs, unaccepted
from trinity.flows.gate import request as gates
from trinity.flows.gate.candidates import Candidates
from trinity.flows.gate.gate import Gate
from trinity.flows.gate.request import GateRequest
from trinity.flows.gate.rounds import NO_AGENT, GatePlan
from trinity.flows.gate.workspace import Workspace
from trinity.flows.panel import background, memory
from trinity.flows.panel.excerpt import MOST_PARTS, excerpt
from trinity.flows.steps import NewFlow
from trinity.git import repository, snapshot, worktree
from trinity.git.run import git
from trinity.git.store import ABSENT, Difference, Store
from trinity.model import (
    ChangedFile,
    FlowKind,
    FlowStep,
    RunResult,
    Status,
    Task,
    Times,
    Trigger,
    identity,
    new_id,
    now,
)
from trinity.runner import cancelling, liveness
from trinity.text import one_line, storable

NO_TASK = "No task was given. Judge the change on its own merits."
_DEMANDS = Demands(needs_edit=True, reviews_edit=True, reviews_answer=True)
_PRESETS = ("presets", "preset_aliases")
_NAMES = {
    "working-tree": "the uncommitted change",
    "staged": "the staged change",
    "base-head": "the branch's change",
    "pr": "the pull request's change",
}


def begin(
    context: Context, request: GateRequest, selection: Selection, may_run: Callable[[FrozenChange], bool] | None = None
) -> Task:
    """Start the gate, and return its primary task. `may_run` gives the user's word on a pull request's code."""
    context = context.at(request.cwd)
    cwd, root = _check(context, request, selection, may_run)
    in_place = selection.mode == "working-tree"
    ctx = FlowContext.new(context, FlowKind.GATE, checkout=root if in_place else None)
    reconcile(context)
    steps.check_free(context.bus, ctx.flow.checkout)
    workspace, task_id = Workspace(root, cwd, repository.head(root)), new_id()
    # An agent's unaccepted commit is judged with a branch, but would be taken as given under any other change.
    unaccepted.check_head(ctx, root, workspace.base, judged=selection.base is not None or selection.pr is not None)
    with steps.preparing(ctx), ExitStack() as undo:
        store = Store.create(ctx.path("store"), root)
        change = freeze(root, store, selection, cwd, context.db)
        differences = store.differences(change.before, change.after)
        _check_change(change, selection, may_run)
        ctx = _with_settings_from_before(ctx, store, differences, request)
        route = route_of(ctx.context, request)
        plan = replace(plan_of(ctx, request, route, not in_place), commits_from=change.base_oid)
        if in_place:
            workspace = replace(_opened_in_place(ctx, workspace, change), before=change.before)
        else:
            plan = replace(plan, branch=memory.branch_of(root, selection).name)
            commit = in_repository(root, store, change, workspace.base)
            workspace = gates.in_worktree(ctx, request, workspace, task_id, route.agent, undo, commit)
            if plan.setup:
                set_up(ctx, plan.setup, plan.check_seconds, workspace)
            workspace = workspace.opened(ctx)
            # What the set-up has added is no part of the change.
            workspace = replace(workspace, before=store.amended(workspace.before, (old for old, _ in differences)))
        workspace = replace(workspace, earlier_edits=(), left_behind=())
        gate = gates.new_gate(ctx, request, plan, workspace, task_id, [new.path for _, new in differences])
        check_size(store, gate.plan, change, differences)
        return started(context, ctx, gate, primary_of(ctx, request, gate, _NAMES[selection.mode], route, differences))


def check_size(store: Store, plan: GatePlan, change: FrozenChange, differences: list[Difference]) -> None:
    """Refuse a change that reviewers could not read, before its checks run. Only a large one is measured."""
    store.fetch(change.before, change.after)
    if sum(store.sizes([entry for each in differences for entry in each])) > plan.most_diff_bytes * MOST_PARTS // 4:
        background.check_size(excerpt(store, change, plan.most_diff_bytes, plan.exclude))


def started(context: Context, ctx: FlowContext, gate: Gate, primary: Task) -> Task:
    """Put the gate on the bus, and take its first step."""
    # No supervisor ends the primary task, so the flow lives by this process until then.
    lock = liveness.hold_file(liveness.caller_lock_file(ctx.flow))
    try:
        steps.begin(ctx.context, [NewFlow(ctx, Step(Candidates((gate,)), [Run(primary, None)]))])
        steps.advance(context, ctx.flow.id, Trigger.STEP_ENDED)
    finally:
        os.close(lock)
    context.tell_user()
    return context.bus.tasks.get(primary.id)


def _check(
    context: Context, request: GateRequest, selection: Selection, may_run: Callable[[FrozenChange], bool] | None
) -> tuple[str, str]:
    cwd, root = gates.check(context, request)
    if root is None:
        raise TrinityError(f"Nothing to judge: {cwd} is not in a git repository, so there is no change to find.")
    if request.fix_rounds and not request.authors:
        raise TrinityError("--fix-rounds needs --agent, to say who mends the change.")
    terms = request.terms
    hands_over = terms.on_quota not in (None, "wait")
    for_author = {"model": terms.model, "effort": terms.effort, "allow": terms.allow, "on-quota AGENT": hands_over}
    if not request.authors and (option := next((name for name, given in for_author.items() if given), None)):
        raise TrinityError(
            f"--{option} is for the agent that mends the change, so it needs --agent. "
            "A reviewer's model is named as in --reviewers claude@opus."
        )
    if selection.pr and launch.caller():
        raise TrinityError("Refused: only the user can let a pull request's code run, and this is inside a task.")
    if selection.pr and not may_run:
        raise TrinityError(
            f"The gate would run the code of pull request {selection.pr} with your rights. To allow that, confirm it "
            f"on a terminal or give --run-pr-code. `trinity review --pr {selection.pr}` reads it, and runs nothing."
        )
    return cwd, root


def _check_change(change: FrozenChange, selection: Selection, may_run: Callable[[FrozenChange], bool] | None) -> None:
    withheld = "".join(f" Left out: {one_line(each.path)} ({each.reason})." for each in change.left_out[:3])
    if change.before == change.after:
        step = "Name another with --staged, --base or --pr."
        raise TrinityError(f"Nothing to judge: {_NAMES[selection.mode]} is empty.{withheld} {step}")
    if selection.staged and change.left_out:
        raise TrinityError(f"Reviewers cannot be shown all that is staged.{withheld} Unstage it first.")
    if selection.pr and not (may_run and may_run(change)):
        raise TrinityError(f"Nothing of pull request {selection.pr} was run.")


def _with_settings_from_before(
    ctx: FlowContext, store: Store, differences: list[Difference], request: GateRequest
) -> FlowContext:
    """`ctx`, with each config file that the change touches read as it was before."""
    config, touched = ctx.context.registry.config, {old.path.casefold(): old for old, _ in differences}
    files = {}
    for folder in config.project.folders:
        path = paths.config_file(folder)
        old = touched.get(os.path.relpath(os.path.realpath(path), config.project.top).casefold())
        old = old or touched.get(os.path.relpath(path, config.project.top).casefold())
        if old and os.path.realpath(path) != os.path.realpath(config.user.file):
            text = store.read(old).decode("utf-8-sig", "replace").strip()
            files[folder] = Setting(path, "", jsonfile.parse(path, text or "{}"))
            written = config.files.get(folder, Setting(path, "", {}))
            if request.preset and any(written.get(key).value != files[folder].get(key).value for key in _PRESETS):
                raise TrinityError(f"The change edits the presets in {path}. Name the reviewers with --reviewers.")
        elif folder in config.files:
            files[folder] = config.files[folder]
    context = ctx.context.for_flow(ctx.flow)
    context.registry = Registry(config._replace(files=files), context.agents)
    return replace(ctx, context=context)


def route_of(context: Context, request: GateRequest) -> Route:
    """The author is the agent of the fix rounds, or else whoever asks: the user, unless that is a known agent."""
    for agent in request.authors:
        if identity(agent) == identity(request.source):
            raise SelfDelegationError(f"{agent} is the one who asks. Leave out --agent, and mend the change there.")
        dispatch.check_target(context, agent, starting=True)
    author = (*request.authors, request.source if context.registry.find(request.source) else "user")[0]
    return Route(author, DEFAULT_TYPE, True, "explicit", ChosenBy.EXPLICIT, "the change already existed")


def plan_of(
    ctx: FlowContext, request: GateRequest, route: Route, in_worktree: bool, writers: Sequence[str] = ()
) -> GatePlan:
    """Neither the agent that asks, nor that of the fix rounds, nor any of the change's `writers` reviews it."""
    if not request.authors:
        plan = gates.plan_of(ctx, request, route, _DEMANDS, in_worktree)
        return replace(plan, author=replace(plan.author, required=False))  # it is never run
    barred = tuple(dict.fromkeys((route.agent, request.source, *writers)))
    plan = gates.plan_of(ctx, replace(request, authors=barred), route, _DEMANDS, in_worktree)
    assert plan.reviewers
    others = tuple(each for each in plan.reviewers.members if identity(each.name) not in map(identity, barred))
    if not others and not plan.reviewers.independent:  # there is one CLI, and the proof says so
        return plan
    if not others:
        agents = (each for each in (*barred[1:], route.agent) if each != "user")
        raise TrinityError(
            f"Nobody is left to review: {' and '.join(agents)} do not review their own work. "
            "Name a third agent with --reviewers."
        )
    if others == plan.reviewers.members:
        return plan
    named = Route(others[0].name, "code_review", False, "explicit", ChosenBy.EXPLICIT, "it was named")
    return replace(plan, reviewers=replace(plan.reviewers, members=others), review_route=gates.route_json(named))


def _opened_in_place(ctx: FlowContext, workspace: Workspace, change: FrozenChange) -> Workspace:
    """Files that no tree holds are part of the change, unless no commit would ever take them."""
    apart = (snapshot.NESTED, snapshot.FLAGGED)
    workspace = workspace.opened(ctx, None if change.path else change)
    workspace = workspace.forgetting([each.path for each in change.left_out if each.reason not in apart])
    return gates.with_configs(ctx, workspace)


def in_repository(root: str, store: Store, change: FrozenChange, head: str | None) -> str:
    """A commit that holds the change, with its objects copied from `store` so that a worktree can have them."""
    wanted = "\n".join([change.head_oid or change.after, *([f"^{head}"] if head else []), ""]).encode()
    options = ("--quiet", "--stdout", "--revs", "--local", "--missing=allow-any")
    git(root, "unpack-objects", "-q", stdin=git(root, "pack-objects", *options, stdin=wanted, env=store.as_objects))
    return change.head_oid or worktree.commit_tree(root, change.after, [head] if head else [], "What was staged")


def set_up(ctx: FlowContext, command: str, seconds: float, workspace: Workspace) -> None:
    """Run the worktree's set-up to its end, since only then can its files be told from the change's."""
    run = ctx.command(command, workspace.root, "", seconds, workspace.environment())
    (task,) = launch.start(ctx.context, [run._replace(task=run.task._replace(step=FlowStep()))])
    try:
        (task,) = tasks.wait(ctx.context, [task.id])
    except KeyboardInterrupt:
        cancelling.request(ctx.bus, [task])
        tasks.wait(ctx.context, [task.id])
        raise
    if task.status is not Status.COMPLETED:
        raise TrinityError(check_runs.setup_failure(task))


def primary_of(
    ctx: FlowContext, request: GateRequest, gate: Gate, what: str, route: Route, differences: list[Difference]
) -> Task:
    changes = tuple(map(listed, differences[: limits.CHANGES]))
    said = f"No agent ran: the gate was given {what}."
    return Task(
        gate.primary_id, request.source, NO_AGENT, route.task_type, request.prompt, gate.workspace.cwd
    )._replace(
        route_json=gates.route_json(route),
        run=RunResult(Status.COMPLETED, result=said, changes=changes),
        times=Times(finished_at=now()),
        step=FlowStep(ctx.flow.id, stands_for_flow=True),
    )


def listed(difference: Difference) -> ChangedFile:
    old, new = difference
    change = "added" if old.mode == ABSENT else "deleted" if new.mode == ABSENT else "modified"
    return ChangedFile(storable(new.path), change)
