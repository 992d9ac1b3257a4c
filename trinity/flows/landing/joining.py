"""One accepted change on its way onto a commit, away from the checkout. Each call of `advance` takes at most one step.

The two are merged. Unless that tree has passed before, a gate checks it in a new worktree. Its first round has no
review, since the change has had one. What its author does in a fix round is reviewed like any other work.
"""

from __future__ import annotations

import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from trinity.changes import losses, merge
from trinity.changes.worktrees import lifecycle
from trinity.changes.worktrees.records import WorktreeIndex
from trinity.checks.memory import Baselines
from trinity.checks.results import RunnerReport
from trinity.checks.rule import CheckRun
from trinity.engine.follow_up import session_of
from trinity.engine.launch import Run
from trinity.errors import StorageError, TrinityError
from trinity.flows.context import FlowContext, FollowUp
from trinity.flows.gate import check_runs, continuing
from trinity.flows.gate.gate import Gate
from trinity.flows.gate.rounds import NO_AGENT, CheckResult, Round
from trinity.flows.gate.states import Checks, Review, Work
from trinity.flows.gate.workspace import Workspace
from trinity.flows.landing import accepted, installed
from trinity.flows.landing.accepted import Accepted
from trinity.git import worktree
from trinity.git.store import Store
from trinity.model import FlowStep, Origin, RunResult, Status, Task, Terms, Times, identity, new_id, now
from trinity.patterns import lazy
from trinity.runner import takeover
from trinity.text import one_line, storable

MERGE = "merge"
_MARKER = lazy(rb"(?m)^(?:<{7}|>{7}) ")
_MOVED = (
    "This work was accepted, and the project has gained commits since. The work has been merged with those in {}. "
    "Work only in that folder, and keep what both sides do."
)


@dataclass(frozen=True)
class Joining:
    change: Accepted
    checkout: str
    onto: str  # a commit of the checkout's repository
    fix_rounds: int = 0
    worktree_root: str | None = None
    failed: CheckResult | None = None  # what is already known to be wrong with the merged tree
    merged: str = ""  # that tree, with git's markers where the two conflict
    conflicts: tuple[str, ...] = ()
    gate: Gate | None = None
    opened: str = ""  # the worktree's tree after its set-up, whose files are no part of the change
    result: Accepted | None = None
    commit: str | None = None  # on top of `onto`, with a checked tree. It is `onto` if the change adds nothing
    refusal: str | None = None
    task_id: str = field(default_factory=new_id)  # of its gate. It is chosen early, to find a half-made worktree

    @property
    def ended(self) -> bool:
        return bool(self.commit or self.refusal)

    @property
    def joined(self) -> Accepted:
        """The change as it lies on `onto`."""
        assert self.result
        return self.result

    @property
    def mending(self) -> Gate | None:
        """The gate in which its author has had a turn, as long as that gate's worktree is there."""
        return self.gate if self.gate and self.gate.fixes and os.path.isdir(self.gate.workspace.root) else None

    @property
    def half_checked(self) -> Gate | None:
        """The gate that was stopped in its checks of the merge, after some had passed."""
        gate = self.gate
        return gate if gate and not (gate.fixes or gate.accepted_at) and os.path.isdir(gate.workspace.root) else None

    @property
    def was_mended(self) -> bool:
        return bool(self.result and self.result.turns != self.change.turns)

    def advance(self, ctx: FlowContext) -> JoiningMove:
        try:
            return (self, ()) if self.ended else self._step(ctx)
        except StorageError:
            raise
        except (TrinityError, OSError) as error:
            return self.stopped(ctx, one_line(str(error), 500)), ()

    def stopped(self, ctx: FlowContext, cause: str) -> Joining:
        if self.ended:
            return self
        return replace(self, gate=self.gate and self.gate.stopped(ctx, cause))._refused(ctx, cause)

    def continued(self, ctx: FlowContext, follow_up: FollowUp) -> JoiningMove:
        """Go on after a refusal: with the author's mending or the checks if those had begun, else from the merge."""
        if not self.refusal:
            raise TrinityError(f"Nothing is left to do: the change of task {self.change.id} has been joined.")
        if self.gate and self.gate.accepted_at and not follow_up.message and self.mending:  # only its last step is left
            return replace(self, refusal=None), ()
        if begun := self.mending or (None if follow_up.message or follow_up.agent else self.half_checked):
            gate, runs = continuing.continued(ctx, begun, follow_up)
            return replace(self, gate=gate, refusal=None), runs
        self._remove_worktree(ctx)
        change, asked = self.change.on_terms(follow_up.terms, follow_up.agent), follow_up.message
        failed = CheckResult("the user's word", False, asked) if asked else self.failed
        fix_rounds = max(self.fix_rounds, 1) if follow_up.fix_rounds is None else follow_up.fix_rounds
        again = Joining(change, self.checkout, self.onto, fix_rounds, self.worktree_root, failed)
        return again, ()

    def with_accepted(self, ctx: FlowContext, gate: Gate) -> Joining:
        """With a person's acceptance of the gate that held it. Its last step starts nothing, and is taken at once."""
        state = replace(self, gate=gate, refusal=None)._accepted(ctx, gate)
        if state.refusal:
            raise TrinityError(f"It cannot be accepted: {state.refusal}.")
        return state

    def _step(self, ctx: FlowContext) -> JoiningMove:
        gate = self.gate
        if gate is None:
            return self._merge(ctx)
        if gate.ended:
            return (self._accepted(ctx, gate) if gate.accepted_at else self._refused(ctx, _cause(gate.round))), ()
        if not self.opened:
            return self._open(ctx, gate), ()
        this = self._judged(ctx, gate.round)
        gate, runs = replace(gate, rounds=(*gate.rounds[:-1], this)).advance(ctx)
        return replace(self, gate=gate), runs

    def _merge(self, ctx: FlowContext) -> JoiningMove:
        change, store = self.change, _store(ctx)
        if change.store != store.path:
            store.copy_from(Store(change.store), (change.before, change.after))
        tip = store.tree_of(self.onto)
        tree, conflicts = merge.of_trees(store, change.before, tip, change.after)
        state = replace(self, merged=tree, conflicts=tuple(conflicts))
        if conflicts:
            state = replace(state, failed=_conflict(conflicts))
        if state.failed and not self._may_mend:
            return state._refused(ctx, _first_line(state.failed)), ()
        if not state.failed and (tree == tip or self._has_passed(tree)):
            return state._ended_with(ctx, change, tree), ()
        if change.plan.has_verifier:
            return state._refused(ctx, "only the program that began its gate can run its verifier on new commits"), ()
        return state._begin_gate(ctx)

    @property
    def _may_mend(self) -> bool:
        """A change that a gate was given may have no agent for an author."""
        return bool(self.fix_rounds and self.change.plan.author.required)

    def _has_passed(self, tree: str) -> bool:
        as_accepted = self.change.passed and tree == self.change.after
        return as_accepted or Baselines(self.checkout).get(*self._key(tree)) is not None

    def _key(self, tree: str) -> tuple[object, ...]:
        plan = self.change.plan
        return "joined", tree, sorted(map(repr, plan.commands)), plan.junit, plan.setup

    def _begin_gate(self, ctx: FlowContext) -> JoiningMove:
        change, task_id = self.change, self.task_id
        self._remove_worktree(ctx)  # a process may have been killed in this step
        fix_rounds, author = self.fix_rounds * self._may_mend, replace(change.plan.author, required=self._may_mend)
        plan = replace(change.plan, author=author, fix_rounds=fix_rounds, require_test=False)
        plan = replace(plan, needs_edit=True, answer_type=None)  # to drop the whole change is no way to mend it
        original, turns = ctx.task(change.id), [ctx.task(each) for each in change.turns]
        other = identity(turns[-1].target_agent) not in (NO_AGENT, identity(author.name))
        commit, index = self._committed(ctx, self.merged), WorktreeIndex(self.worktree_root)
        record = lifecycle.create(index, self.checkout, original.prompt[:2000], author.name, task_id, commit)
        installed.copy(change.installed_in, record.worktree_path)
        cwd = os.path.normpath(os.path.join(record.worktree_path, change.folder))
        os.makedirs(cwd, exist_ok=True)
        workspace = Workspace(record.worktree_path, cwd, commit, checkout=self.checkout)
        gate = Gate(plan, workspace, (Round(task_id, Review.NOT_REQUIRED, cleared=change.ruled_on),))
        # Nobody runs this task. A fix round takes the task's text, the terms and the conversation from it.
        prompt = storable(f"{takeover.with_messages(original.prompt, change.messages)}\n\n{_MOVED.format(cwd)}")
        said = f"No agent ran: the change of task {change.id} was merged with commit {self.onto[:12]}."
        primary = Task(task_id, original.source_agent, NO_AGENT, original.task_type, prompt, cwd)._replace(
            run=RunResult(Status.COMPLETED, result=said, session_id=None if other else session_of(turns)),
            times=Times(finished_at=now()),
            terms=turns[-1].terms.then(Terms(), other),
            origin=Origin(original.origin.depth),
            step=FlowStep(ctx.flow.id, change.id if original.step.flow_id == ctx.flow.id else None),
        )
        if not plan.setup:
            return replace(self, gate=gate), [Run(primary, None)]
        try:
            setup = ctx.command(plan.setup, workspace.root, task_id, plan.check_seconds, workspace.environment())
        except TrinityError:
            lifecycle.discard(index, record)
            raise
        return replace(self, gate=replace(gate, setup_id=setup.task.id)), [Run(primary, None), setup]

    def _open(self, ctx: FlowContext, gate: Gate) -> Joining:
        if gate.setup_id and not ctx.ended(gate.setup_id):
            return self
        if gate.setup_id and (setup := ctx.task(gate.setup_id)).status is not Status.COMPLETED:
            raise TrinityError(check_runs.setup_failure(setup))
        store, workspace = _store(ctx), gate.workspace.opened(ctx)
        olds = (old for old, _ in store.differences(store.tree_of(self.onto), self.merged))
        judged = replace(workspace, before=store.amended(workspace.before, olds), earlier_edits=())
        this = _failing(gate.round, self.failed) if self.failed else gate.round
        return replace(self, gate=replace(gate, workspace=judged, rounds=(this,)), opened=workspace.before)

    def _judged(self, ctx: FlowContext, this: Round) -> Round:
        """The round, with what only a merge can know of it."""
        if this.tree and this.work is Work.DONE and not this.checked and (left := self._marked(ctx, this.tree)):
            return _failing(this, _conflict(left))
        if this.tests and this.checks is Checks.PASSED:
            bent = tuple(name for name in this.tests.bent if name not in self.change.ruled_on)
            return replace(this, tests=replace(this.tests, bent=bent))
        return this

    def _marked(self, ctx: FlowContext, tree: str) -> list[str]:
        """The conflicts that still have more of git's markers than either side had. No check need notice those."""
        if not self.conflicts:
            return []
        store = _store(ctx)

        def markers(of: str) -> dict[str, int]:
            files = (each for each in store.entries(of) if each.path in self.conflicts)
            return {each.path: len(_MARKER.findall(store.read(each))) for each in files}

        sides = markers(self.onto), markers(self.change.after)
        return [path for path, count in markers(tree).items() if count > max(each.get(path, 0) for each in sides)]

    def _accepted(self, ctx: FlowContext, gate: Gate) -> Joining:
        store, change, judged = _store(ctx), self.change, accepted.of_gate(ctx.flow, gate)
        tree = store.amended(self.merged, (new for _, new in store.differences(self.opened, judged.after)))
        if judged.left_out:
            return self._refused(ctx, f"it passed only beside {losses.named(judged.left_out)}, which no reviewer saw")
        Baselines(self.checkout).put(CheckRun(MERGE, True, RunnerReport()), *self._key(tree))
        change = replace(
            change,
            turns=(*change.turns, *judged.turns[1:]),
            reviewers=tuple(dict.fromkeys((*change.reviewers, *judged.reviewers))),
            ruled_on=tuple(dict.fromkeys((*change.ruled_on, *judged.ruled_on))),
            plan=replace(change.plan, author=gate.plan.author) if gate.fixes else change.plan,
        )
        state = self._ended_with(ctx, change, tree)
        self._remove_worktree(ctx)
        return state

    def _ended_with(self, ctx: FlowContext, change: Accepted, tree: str) -> Joining:
        store = _store(ctx)
        tip = store.tree_of(self.onto)
        result = replace(change, store=store.path, before=tip, after=tree, passed=tree != tip)
        return replace(self, result=result, commit=self.onto if tree == tip else self._committed(ctx, tree))

    def _committed(self, ctx: FlowContext, tree: str) -> str:
        _store(ctx).copy_to(self.checkout, tree)
        return worktree.commit_tree(self.checkout, tree, [self.onto], f"The change of task {self.change.id}")

    def _refused(self, ctx: FlowContext, cause: str) -> Joining:
        if self.gate and self.gate.fixes:
            check_runs.delete_copy(ctx, self.gate.primary_id)
            cause = f"{cause.rstrip('.')}; what its author did is in {self.gate.workspace.root}"
        elif self.gate and _has_passed_some(ctx, self.gate.round):
            check_runs.delete_copy(ctx, self.gate.primary_id)
        else:
            self._remove_worktree(ctx)
        if self.fix_rounds and not self._may_mend:
            cause = f"{cause.rstrip('.')}; its gate named no agent that could mend it"
        return replace(self, refusal=storable(cause))

    def _remove_worktree(self, ctx: FlowContext) -> None:
        """If this fails, `prune` takes it."""
        check_runs.delete_copy(ctx, self.task_id)
        with suppress(TrinityError, OSError):
            index = WorktreeIndex(self.worktree_root)
            lifecycle.discard(index, index.find(self.task_id))


JoiningMove = tuple[Joining, Sequence[Run]]


def _store(ctx: FlowContext) -> Store:
    return Store(ctx.path("store"))


def _has_passed_some(ctx: FlowContext, this: Round) -> bool:
    """Whether its checks were cut short after one had passed, which need not run again."""
    ran = filter(None, (*(each.task_id for each in this.checked), this.check_id))
    cut_short = this.checks is Checks.BROKEN and all(each.task_id for each in this.checked if each.broken)
    return cut_short and any(ctx.task(each).status is Status.COMPLETED for each in ran)


def _conflict(paths: Sequence[str]) -> CheckResult:
    step = "Resolve each conflict. Where both sides changed the same lines, git's markers are in the file:"
    listed = "\n".join(map(one_line, paths))
    return CheckResult(MERGE, False, storable(f"it conflicts in {losses.named(paths)}\n{step}\n{listed}"))


def _cause(this: Round) -> str:
    failed = next((each.task_id for each in this.checked if each.task_id and not each.ok), None)
    output = f"; `trinity logs {failed}` has the output" if failed else ""
    return this.note.removeprefix("it is held for you, since ").rstrip(".") + output


def _first_line(failure: CheckResult) -> str:
    return failure.detail.partition("\n")[0]


def _failing(this: Round, failure: CheckResult) -> Round:
    return replace(this, work=Work.DONE, checks=Checks.FAILED, checked=(failure,), note=_first_line(failure))
