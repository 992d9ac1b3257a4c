"""Beginning a gate for what one of zc's instances has done in its worktree."""

from __future__ import annotations

import os
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace

from trinity.agents.provider import same_agent
from trinity.bus.store import Bus
from trinity.changes.worktrees import lifecycle, repair, start
from trinity.changes.worktrees.records import WorktreeIndex, WorktreeRecord
from trinity.changes.worktrees.start import WorktreeStart
from trinity.engine.context import Context
from trinity.engine.recovery import reconcile
from trinity.errors import TrinityError
from trinity.flows import steps
from trinity.flows.context import FlowContext
from trinity.flows.gate import existing
from trinity.flows.gate import request as gates
from trinity.flows.gate.request import GateRequest
from trinity.flows.gate.workspace import Workspace
from trinity.flows.landing import record as landed
from trinity.git import repository, worktree
from trinity.git.run import IDENTITY, git
from trinity.git.store import Store
from trinity.model import FlowKind, Task, Terms, identity, new_id, now
from trinity.runner import takeover


def start_of(context: Context, workspace: Workspace) -> WorktreeStart:
    """Note a new worktree as a gate would, for the gate that may come."""
    ctx = FlowContext.new(context, FlowKind.GATE)
    with Store.temporary(workspace.root) as store:
        opened = workspace.opened(replace(ctx, flow=ctx.flow._replace(folder=os.path.dirname(store.path))))
        set_up = tuple((new.path, new.blob) for _, new in store.differences(store.tree_of(opened.base), opened.before))
    return WorktreeStart(set_up, opened.withheld, opened.ignored, opened.known_source, opened.opened_ns)


def begin(context: Context, request: GateRequest, record: WorktreeRecord, turns: Sequence[Task]) -> Task:
    """Start the gate, and return its primary task. The instance's agent is the author, and works in fix rounds."""
    bus, index = context.bus, WorktreeIndex()
    reconcile(context)
    lifecycle.check_idle(bus, record)
    record = repair.restored(index, repair.reconnected(bus, index, record))
    lifecycle.check_there(record)
    if not turns or moved_up(bus, index, record) != record:
        raise TrinityError(f"Nothing to judge: {record.name} has no turn on this bus whose work has yet to land.")
    last = turns[-1]
    # A host agent may gate the work of another run of its own CLI.
    source = "user" if identity(request.source) == identity(last.target_agent) else request.source
    said = (takeover.message_in(turn) if turn.origin.follows else turn.prompt for turn in turns)
    asked = "\n\nThen:\n\n".join(dict.fromkeys(filter(None, said))) or last.prompt
    request = replace(request, prompt=asked, source=source, authors=request.authors or (last.target_agent,))
    if same_agent(request.authors[0], last.target_agent):  # its fix rounds go on as its last turn was
        kept = Terms(model=last.terms.model, effort=last.terms.effort, allow=last.terms.allow)
        request = replace(request, terms=kept.then(request.terms))
    gates.check(context, request)
    ctx = FlowContext.new(context, FlowKind.GATE)
    with steps.preparing(ctx), ExitStack() as undo:
        store = Store.create(ctx.path("store"), record.repo_path)
        workspace = _as_at_start(ctx, Workspace(record.worktree_path, record.cwd, record.base_commit, record.repo_path))
        change = workspace.freeze(ctx)
        differences = store.differences(change.before, change.after)
        if not differences:
            raise TrinityError(f"Nothing to judge: {last.label} has changed nothing in its worktree.")
        route = existing.route_of(context, request)
        plan = existing.plan_of(ctx, request, route, True, [turn.target_agent for turn in turns])
        gate = gates.new_gate(ctx, request, plan, workspace, new_id(), [new.path for _, new in differences])
        existing.check_size(store, gate.plan, change, differences)
        primary = existing.primary_of(ctx, request, gate, f"the worktree of {last.label}", route, differences)
        if same_agent(route.agent, last.target_agent):
            primary = primary._replace(run=primary.run._replace(session_id=last.run.session_id))
        index.save(replace(record, gate_id=primary.id))
        undo.callback(lambda: None if steps.begun(ctx) else index.save(record))
        return existing.started(context, ctx, gate, primary)


def _as_at_start(ctx: FlowContext, workspace: Workspace) -> Workspace:
    """`workspace` as if it had been opened before the first turn."""
    then, opened, store = start.load(workspace.root), workspace.opened(ctx), workspace.store(ctx)
    base = store.tree_of(workspace.base)
    set_up = (new for _, new in store.differences(base, opened.before) if (new.path, new.blob) in then.set_up)
    return replace(
        opened,
        before=store.amended(base, set_up),
        earlier_edits=(),
        withheld=then.withheld,
        ignored=then.ignored,
        known_source=then.known_source,
        opened_ns=then.opened_ns,
    )


def moved_up(bus: Bus, index: WorktreeIndex, record: WorktreeRecord) -> WorktreeRecord:
    """Once all that the worktree holds has landed, it starts anew from that commit, or it would land twice."""
    if not (record.gate_id and record.applied_tree and bus.tasks.exists(record.gate_id)):
        return record
    path, commit = record.worktree_path, landed.commit_of(bus, record.gate_id)
    if not (commit and repository.find(path, commit)) or any(task.cwd == record.cwd for task in bus.tasks.supervised()):
        return record
    if repository.head(path) != commit:  # else an earlier call got this far
        with lifecycle.contents(record) as (_, _, taken):
            if taken.tree != record.applied_tree or worktree.has_work_only_staged(path):
                return record
        git(path, "reset", "--quiet", "--hard", "--no-recurse-submodules", commit, env=IDENTITY)
    record = replace(record, base_commit=commit, gate_id=None, applied_tree=None, applied_commit=None, moved_at=now())
    index.save(record)
    return record
