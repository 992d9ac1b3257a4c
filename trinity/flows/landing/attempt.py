"""Landing one change: it is joined to the tip and committed as the user, and then the branch moves."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from typing import NamedTuple

from trinity import files, sensitive
from trinity.changes import losses, merge, transaction
from trinity.changes.worktrees import dependencies
from trinity.changes.worktrees.records import WorktreeIndex
from trinity.checks import scratch
from trinity.engine.context import Context
from trinity.errors import NotFoundError, TrinityError
from trinity.flows import continuing, preparation, steps, stored
from trinity.flows.context import FlowContext
from trinity.flows.continuing import ContinueRequest
from trinity.flows.gate.gate import Gate
from trinity.flows.gate.rounds import Check, CheckResult
from trinity.flows.gate.states import Checks
from trinity.flows.landing import forward, installed, message, record, sources
from trinity.flows.landing.accepted import Accepted
from trinity.flows.landing.joining import Joining
from trinity.flows.landing.record import Note
from trinity.flows.landing.sources import Landable
from trinity.flows.landing.state import Landing
from trinity.flows.steps import NewFlow
from trinity.git import branches, committing, repository
from trinity.git.branches import BranchMove
from trinity.git.committing import HookError, Hooks
from trinity.git.run import git, line
from trinity.git.store import Store
from trinity.model import FlowKind, Terms, Trigger
from trinity.runner import liveness
from trinity.text import one_line, printable, storable

MOST_MOVES = 5  # how often the branch may move under one change before it is refused
Wait = Callable[[Context, Sequence[str]], object]


@dataclass(frozen=True)
class Destination:
    root: str  # the checkout in which `land` was called
    branch: str
    folder: str  # for this call's own files
    store: Store
    hooks: Hooks

    def tip(self) -> str:
        if tip := branches.tip(self.root, self.branch):
            return tip
        raise TrinityError(f"the branch {one_line(self.branch, 80)} has been deleted")


class Landed(NamedTuple):
    id: str
    commit: str
    already: bool = False  # the branch had it, so no commit was made
    left_out: tuple[str, ...] = ()


class ChangeLanding:
    """One change's way onto the branch."""

    def __init__(self, context: Context, place: Destination, source: Landable, change: Accepted, wait: Wait) -> None:
        self.place, self.source, self.accepted, self.wait = place, source, change, wait
        self.context, self.fix_rounds = context.for_flow(source.flow), 0
        self.gate, self.change = source.gates.get(change.id), change  # the latter is replaced once it is mended
        self.asked = context.bus.tasks.get(change.id).prompt  # what the commit's subject is made of
        if name := source.step_names.get(change.id):
            self.asked = f"{name}: {message.subject(self.asked, ())}"
        self.last = record.read(source.flow, change.id)
        self.flow_id = self.last.flow_id if self.last.branch == place.branch else None
        self.mended_in: str | None = None  # an earlier landing's flow that holds its author's work
        self.landed_file = record.landed_file(source.flow, change.id)
        trees = transaction.load(self.landed_file)
        self.trees: dict[str, list[str]] = trees if isinstance(trees, dict) else {}  # before and after, by branch

    def note(self, commit: str | None = None, refusal: str | None = None) -> Note:
        """Work that has landed on one branch stays landed, whatever another makes of it."""
        commit = commit or (self.last.commit if self.last.branch != self.place.branch else None)
        note = Note(self.place.branch, commit, None if commit else refusal, self.flow_id)
        with suppress(NotFoundError):
            if self.flow_id:
                note = note._replace(flow_end=record.end_of(self.context.bus.flows.peek(self.flow_id)))
        record.write(self.source.flow, self.accepted.id, note)
        return note

    def land(self, checks: Sequence[Check], fix_rounds: int, terms: Terms) -> Landed:
        """It has to pass `checks` as well as its own. The cause of a refusal is raised as a `TrinityError`."""
        place, change, self.fix_rounds = self.place, self.accepted, fix_rounds
        if self.trees and (commit := self._commit_on_branch()):
            before, after = self.trees.get(place.branch) or [*self.trees.values()][-1]
            if after == change.after:
                return Landed(change.id, commit, already=True)
            # Its gate has been continued, and has accepted more. Only that is left to land.
            with_landed, conflicts = merge.of_trees(Store(change.store), before, change.before, after)
            change = change if conflicts else replace(change, before=with_landed)
            self.asked = change.messages[-1] if change.messages else self.asked
        self.change = self._as_last_left(change, terms).with_checks(checks).on_terms(terms)
        for _ in range(MOST_MOVES):
            tip = place.tip()
            try:
                return self._land_on(tip)
            except TrinityError:
                if place.tip() == tip:
                    raise
        raise TrinityError(f"the branch moved {MOST_MOVES} times while it was being checked")

    def _commit_on_branch(self) -> str | None:
        """The trailer finds it after a rebase too. The user may have reset the branch since, or reverted the commit."""
        root, tip = self.place.root, self.place.tip()
        commit = branches.commit_with_line(root, tip, message.task_trailer(self.accepted.id))
        return None if commit and branches.commit_with_line(root, tip, f"This reverts commit {commit}.") else commit

    def _as_last_left(self, change: Accepted, terms: Terms) -> Accepted:
        """An earlier `land` may have been killed or refused after the author had begun to mend it. That work stays."""
        with suppress(NotFoundError):
            if self.flow_id:
                store, joining = self._ended(self.flow_id)
                if joining.refusal and (mending := joining.mending):
                    self.mended_in = self.flow_id
                    if self.fix_rounds:
                        store, joining = self._continued(self.flow_id, mending, terms)
                elif joining.refusal and joining.onto == self.place.tip() and (begun := joining.half_checked):
                    store, joining = self._continued(self.flow_id, begun, terms)
                mended = joining.result if joining.was_mended else joining.change
                if mended and mended.turns != change.turns and os.path.isdir(store):
                    return replace(mended, store=store, plan=replace(mended.plan, commands=change.plan.commands))
        return change

    def _continued(self, flow_id: str, mending: Gate, terms: Terms) -> tuple[str, Joining]:
        continuing.begin(self.context, ContinueRequest(mending.primary_id, fix_rounds=self.fix_rounds, terms=terms))
        self.note()
        store, joining = self._ended(flow_id)
        if joining.commit is None:
            raise TrinityError(f"{joining.refusal}{self._hint(joining)}")
        self.fix_rounds -= joining.gate.fixes - mending.fixes if joining.gate else 0
        return store, joining

    def _land_on(self, tip: str) -> Landed:
        place, failed, rewritten = self.place, None, False
        change = self.change
        if not change.installed_in:
            found = installed.place_on_branch(self.context.bus, Store(change.store), change.before, place.root, tip)
            change = replace(change, installed_in=found)
        while True:
            joining = self._join(change, tip, failed)
            if joining.commit is None:
                raise TrinityError(f"{joining.refusal}{self._hint(joining)}")
            if joining.commit == tip:
                return Landed(change.id, tip, already=True)
            if joining.was_mended:
                self.change, rewritten = joining.joined, False
            change, tree = replace(joining.joined, store=place.store.path), joining.joined.after
            try:
                hooked, text = self._through_hooks(change, tip)
            except HookError as error:
                failed = _hook_failure(error)
                continue  # to its author, or to its refusal
            if hooked == tree:
                break
            if rewritten:
                raise TrinityError("your pre-commit hook changes its files anew each time that it runs")
            change, failed, rewritten = replace(change, after=hooked, passed=False), None, True
        commit = committing.commit(place.root, tree, tip, text)
        self._move(BranchMove(place.branch, tip, commit, f"trinity land {change.id}"))
        return Landed(change.id, commit, left_out=change.left_out)

    def _hint(self, refused: Joining) -> str:
        if refused.gate and refused.gate.round.checks is Checks.HELD:
            return f"; if that is right, run `trinity accept {refused.gate.primary_id} --why TEXT`, and land again"
        if refused.gate and refused.gate.fixes:
            return f"; `trinity continue {refused.gate.primary_id}` goes on with that"
        edits = self.gate.workspace.earlier_edits if self.gate else ()
        still = sorted(set(edits) & set(repository.uncommitted(self.place.root))) if edits else ()
        return f"; it was accepted beside your uncommitted edits to {losses.named(still)}" if still else ""

    def _join(self, change: Accepted, tip: str, failed: CheckResult | None) -> Joining:
        """A flow is begun only if there is something to run. It goes on by itself, should this process be killed."""
        place, ctx = self.place, FlowContext.new(self.context, FlowKind.LANDING)
        with steps.preparing(ctx), ExitStack() as held:
            Store.create(ctx.path("store"), place.root)
            joining = Joining(change, place.root, tip, self.fix_rounds, failed=failed)
            preparation.note_worktree(ctx.flow, WorktreeIndex().root, joining.task_id)
            step = Landing(joining).advance(ctx)
            assert isinstance(step.state, Landing)
            if not step.state.joining.gate:
                files.delete(ctx.flow.folder)
                return step.state.joining
            joining = step.state.joining
            held.callback(lambda: steps.begun(ctx) or joining.stopped(ctx, "it could not begin"))  # for its worktree
            held.callback(os.close, liveness.hold_file(liveness.caller_lock_file(ctx.flow)))
            steps.begin(self.context, [NewFlow(ctx, step)])
            self.flow_id = ctx.flow.id
            self.note()
            steps.advance(self.context, ctx.flow.id, Trigger.STEP_ENDED)
        joining = self._ended(ctx.flow.id)[1]
        if joining.gate and joining.gate.fixes:
            self.fix_rounds -= joining.gate.fixes
        elif joining.refusal and self.mended_in:  # so that the next `land` still finds the stopped mending
            self.flow_id = self.mended_in
        return joining

    def _ended(self, flow_id: str) -> tuple[str, Joining]:
        """Wait for a landing's flow. Returns its store and its state."""
        bus = self.context.bus
        self.wait(self.context, [task.id for task in bus.tasks.of_flow(flow_id) if task.step.stands_for_flow])
        flow = bus.flows.get(flow_id)
        if not bus.owns(flow) or not isinstance(state := stored.state_of(flow), Landing):
            raise TrinityError(f"the row of landing {flow_id} was changed by someone else")
        joining = state.joining if state.joining.ended else replace(state.joining, refusal=flow.stopped or "it stopped")
        return os.path.join(flow.folder, "store"), joining

    def _through_hooks(self, change: Accepted, tip: str) -> tuple[str, bytes]:
        """The tree and the message as the user's hooks leave them. They run in a copy, with the dependencies."""
        place, store = self.place, self.place.store
        paths = [new.path for _, new in store.differences(change.before, change.after)]
        text = message.of(self.context.bus, change, message.subject(self.asked, paths))
        if not any(map(place.hooks.has, committing.BEFORE_COMMIT)):
            return change.after, text
        copy = os.path.realpath(os.path.join(place.folder, "hooks", os.path.basename(place.root)))
        supplier = change.installed_in if os.path.isdir(change.installed_in or "") else None
        scratch.prepare(store, change.after, supplier or place.root, place.root, copy)
        given = line(git(copy, "write-tree"))
        env = dependencies.environment(place.root, copy, os.environ)
        text = place.hooks.before_commit(copy, place.branch, tip, text, env)
        if (left := line(git(copy, "write-tree"))) == given:
            return change.after, text
        store.copy_from(Store(os.path.join(copy, ".git")), (given, left))
        return store.amended(change.after, (new for _, new in store.differences(given, left))), text

    def _move(self, step: BranchMove) -> None:
        place, change, present = self.place, self.accepted, None
        if self.gate and (holder := sources.checkout_holding(self.context.bus, self.gate)):
            place.store.copy_from(Store(change.store), (change.before, change.after))
            present = forward.Present(holder, change.before, change.after)
        steps.check_free(self.context.bus, branches.checkout_with(place.root, place.branch))
        trees = {**self.trees, place.branch: [change.before, change.after]}
        if checkout := forward.move(place.root, place.store, step, present, self.landed_file, trees):
            with suppress(HookError):  # as for git, the commit stands
                place.hooks.run("post-commit", checkout, {})


def _hook_failure(error: HookError) -> CheckResult:
    output = sensitive.masked_output(storable(printable(error.output))).strip()
    said = f": {one_line(output[-600:], 700)}" if output else ""
    return CheckResult(f"{error.hook} hook", False, f"{error}{said}\n{output}".rstrip())
