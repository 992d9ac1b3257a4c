"""Whether the user has dealt with a gate, a panel or a pipeline that has ended."""

from __future__ import annotations

import os
from typing import NamedTuple

from trinity.admin.attention.checkouts import Checkouts, merged_since
from trinity.admin.attention.entries import TopWork
from trinity.changes import merge
from trinity.changes.worktrees.records import WorktreeIndex, WorktreeRecord
from trinity.config.settings import named_file
from trinity.engine.context import Context
from trinity.flows import stored
from trinity.flows.gate import given
from trinity.flows.gate.candidates import Candidates
from trinity.flows.gate.gate import Gate
from trinity.flows.landing import record as landed
from trinity.flows.panel.directory import METADATA
from trinity.flows.panel.panel import Panel
from trinity.flows.pipeline.plan import Plan
from trinity.git import repository, worktree
from trinity.git.store import Difference, Store
from trinity.model import Flow, FlowKind, Status


class _EndedGate(NamedTuple):
    gate: Gate  # the best candidate
    candidates: tuple[Gate, ...]
    differences: list[Difference]
    prompt: str
    is_users: bool  # it was given a change of the user's

    @property
    def paths(self) -> set[str]:
        return {new.path for _, new in self.differences}


class EndedFlows:
    def __init__(self, context: Context) -> None:
        self._bus = context.bus
        self._gates: dict[str, _EndedGate | None] = {}
        self.checkouts = Checkouts()

    def is_dealt_with(self, work: TopWork, flow: Flow) -> bool:
        # A plan that has stopped still has steps to run, even if the others have landed.
        if not work.outcome.exit_code and landed.commit_of(self._bus, work.task.id):
            return True
        if flow.kind is FlowKind.GATE:
            return self._gate(flow)
        if flow.kind is FlowKind.PANEL:
            return bool(self._later(flow)) or self._was_committed(flow)
        return self._pipeline(work, flow)

    def _later(self, flow: Flow) -> list[str]:
        return self._bus.attention.later_flows(flow.project, flow.kind.value, flow.finished_at or "")

    def _was_committed(self, flow: Flow) -> bool:
        """Whether a panel was given an uncommitted change, which HEAD now has."""
        panel, root = stored.state_of(flow), repository.top(flow.project)
        if not (isinstance(panel, Panel) and panel.trees and root):
            return False
        if named_file(os.path.join(panel.directory, METADATA)).get("input").get("mode").value not in (
            "working-tree",
            "staged",
        ):
            return False
        differences = Store(os.path.join(flow.folder, "store")).differences(panel.trees[0], panel.trees[1])
        return bool(differences) and _is_in(flow, differences, self.checkouts.head(root))

    def _pipeline(self, work: TopWork, flow: Flow) -> bool:
        bus = self._bus
        if isinstance(plan := stored.state_of(flow), Plan):
            if not work.outcome.exit_code:
                return self._is_merged(flow, plan)
            if plan.gates and not any(os.path.isdir(gate.workspace.root) for gate in plan.gates):
                return True
        steps = bus.tasks.of_flow(flow.id)
        if merged_since(steps[0].id, flow.finished_at or "").undone:
            return True
        stopped = [each for each in steps if each.run.needs_input or (each.status is Status.FAILED and each.can_retry)]
        if stopped and all(bus.attention.is_followed(each.id) for each in stopped):
            return True
        handles = (
            task.id for each in self._later(flow) for task in bus.tasks.of_flow(each) if task.step.stands_for_flow
        )
        return any(bus.tasks.get(each).prompt == bus.tasks.get(work.task.id).prompt for each in handles)

    def _is_merged(self, flow: Flow, plan: Plan) -> bool:
        """Whether the user has merged a plan's branch, squashed it or deleted it."""
        if not (plan.branch and worktree.tip(plan.checkout, plan.branch)):
            return True
        if worktree.is_on_users_branch(plan.checkout, plan.tip):
            return True
        store = Store(os.path.join(flow.folder, "store"))
        differences = store.differences(store.tree_of(plan.base), store.tree_of(plan.tip))
        return _is_in(flow, differences, self.checkouts.head(plan.checkout))

    def _read(self, flow_id: str) -> _EndedGate | None:
        if flow_id not in self._gates:
            self._gates[flow_id] = None
            flow = self._bus.flows.get(flow_id)
            state = stored.state_of(flow) if self._bus.owns(flow) else None
            if isinstance(state, Candidates) and self._bus.tasks.exists(state.ranking[0].primary_id):
                gate, store = state.ranking[0], Store(os.path.join(flow.folder, "store"))
                tree = next((each.tree for each in reversed(gate.rounds) if each.tree), None)
                differences = store.differences(gate.workspace.before, tree) if tree else []
                is_users = given.is_given(self._bus, gate) and not given.is_instances(gate)
                prompt = self._bus.tasks.get(gate.primary_id).prompt
                self._gates[flow_id] = _EndedGate(gate, state.gates, differences, prompt, is_users)
        return self._gates[flow_id]

    def _gate(self, flow: Flow) -> bool:
        ended = self._read(flow.id)
        if ended is None:
            return False
        gate, workspace, paths = ended.gate, ended.gate.workspace, ended.paths
        if gate.accepted_at and not paths:
            return True
        if not os.path.isdir(workspace.root):
            if not self._is_still_staged(flow, ended):
                return True
        elif workspace.in_worktree:
            if self._has_left_worktree(flow, ended):
                return True
        elif merged_since(gate.primary_id, flow.finished_at or "").undone:
            return True
        elif not os.path.lexists(os.path.join(workspace.root, ".git")):
            if gate.accepted_at:  # there is nothing to land it on
                return True
        elif paths:
            paths = self.checkouts.still_open(workspace.root, paths, workspace.base, gate.round.head or workspace.base)
            paths = paths or self._not_yet_in_head(flow, ended)
            if not paths:
                return True
        return any(_replaces(later, ended, paths) for later in map(self._read, self._later(flow)) if later)

    def _not_yet_in_head(self, flow: Flow, ended: _EndedGate) -> set[str]:
        """The uncommitted files of which the user has committed only edits from before the work."""
        workspace, store = ended.gate.workspace, Store(os.path.join(flow.folder, "store"))
        head = self.checkouts.head(workspace.root)
        if not (uncommitted := self.checkouts.still_open(workspace.root, ended.paths, head, head)):
            return set()
        base, before = store.tree_of(workspace.base), workspace.before
        merged, conflicts = merge.of_trees(
            store, base, store.tree_of(self.checkouts.last_by_hand(workspace.root)), before
        )
        return uncommitted - {new.path for _, new in store.differences(before, merged)} - set(conflicts)

    def _is_still_staged(self, flow: Flow, ended: _EndedGate) -> bool:
        """Whether a staged change was accepted, which removed its worktree, and has not been committed or put back."""
        gate, root = ended.gate, ended.gate.workspace.source
        if not (gate.accepted_at and ended.is_users and os.path.isdir(root)) or gate.fixes or gate.plan.commits_from:
            return False
        head, backwards = self.checkouts.head(root), [Difference(new, old) for old, new in ended.differences]
        return _is_in(flow, backwards, head) and bool(self.checkouts.still_open(root, ended.paths, head, head))

    def _has_left_worktree(self, flow: Flow, ended: _EndedGate) -> bool:
        gate, workspace = ended.gate, ended.gate.workspace
        names = (os.path.basename(each.workspace.root) for each in ended.candidates)
        if any(merged_since(name, flow.finished_at or "").applied for name in names):
            return True
        record = WorktreeIndex(os.path.dirname(os.path.dirname(workspace.root))).get(os.path.basename(workspace.root))
        if any(landed.commit_of(self._bus, each.primary_id) for each in ended.candidates):
            return True
        if record is None or (record.folder and self._went_on(flow, gate, record)):
            return True
        if not ended.differences:
            return False
        head = self.checkouts.head(workspace.source)
        if head == workspace.base:
            return False
        return _is_in(flow, ended.differences, head) or _was_merged(record)

    def _went_on(self, flow: Flow, gate: Gate, record: WorktreeRecord) -> bool:
        """Whether the instance has had a later gate, or a later turn. Accepted work outlasts one that edits nothing."""
        ids = self._bus.instances.in_folder(gate.workspace.cwd, flow.finished_at or "")
        turns = map(self._bus.tasks.peek, ids)
        return record.gate_id != gate.primary_id or any(turn.run.changes or not gate.accepted_at for turn in turns)


def _is_in(flow: Flow, differences: list[Difference], commit: str | None) -> bool:
    """Whether `commit` has each file of the change just as the change left it."""
    store = Store(os.path.join(flow.folder, "store"))
    tree = store.tree_of(commit)
    return store.amended(tree, (new for _, new in differences)) == tree


def _was_merged(record: WorktreeRecord) -> bool:
    """Whether the worktree's change is committed, and its commit is on one of the user's branches."""
    head = repository.head(record.worktree_path)
    if head is None or head == record.base_commit or repository.uncommitted(record.worktree_path):
        return False
    return worktree.is_on_users_branch(record.repo_path, head)


def _replaces(later: _EndedGate, earlier: _EndedGate, paths: set[str]) -> bool:
    """Whether a later gate has the same work: the task was run again, or its `paths` were judged again."""
    accepted, in_checkout = earlier.gate.accepted_at, not earlier.gate.workspace.in_worktree
    if later.is_users and earlier.is_users:
        return bool(paths & later.paths)
    if not accepted and not given.is_instances(earlier.gate) and later.prompt == earlier.prompt:
        return True
    takes_over = later.is_users or not (accepted or later.gate.workspace.in_worktree)
    return in_checkout and takes_over and bool(paths) and paths <= later.paths
